// Run under callgrind: dumps the profile of each operation, labelled with its name and its driver calls.
#include "operations.hpp"

#include <valgrind/callgrind.h>

#include <string>

int main() {
    constexpr std::size_t times = 10'000;
    for (const calls::Binding& binding : calls::bindings) {
        binding.run([&](const std::string& operation, const calls::Loop& loop) {
            const std::size_t before = (loop(1), calls::idle_driver_calls());
            loop(1);
            const std::size_t driver_calls = calls::idle_driver_calls() - before;
            const std::string label =
                operation + "|" + binding.name + "|" + std::to_string(times) + "|" + std::to_string(driver_calls);
            CALLGRIND_ZERO_STATS;
            loop(times);
            CALLGRIND_DUMP_STATS_AT(label.c_str());
        });
    }
}
