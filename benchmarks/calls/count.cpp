// Run under callgrind: dumps the profile of each operation, labelled with its name, its binding and its repetitions.
#include "operations.hpp"

#include <valgrind/callgrind.h>

#include <string>

int main() {
    constexpr std::size_t times = 10'000;
    for (const calls::Binding& binding : calls::bindings) {
        binding.run([&](const std::string& operation, const calls::Loop& loop) {
            const std::string label = operation + "|" + binding.name + "|" + std::to_string(times);
            loop(1);
            CALLGRIND_ZERO_STATS;
            loop(times);
            CALLGRIND_DUMP_STATS_AT(label.c_str());
        });
    }
}
