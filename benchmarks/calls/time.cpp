// Times each operation with Google Benchmark.
#include "operations.hpp"

#include <benchmark/benchmark.h>

#include <string>

namespace {

void time_one(benchmark::State& state, calls::Binding binding, const std::string& wanted) {
    constexpr std::size_t batch = 1000;
    binding.run([&](const std::string& operation, const calls::Loop& loop) {
        while (operation == wanted && state.KeepRunningBatch(batch)) {
            loop(batch);
        }
    });
}

} // namespace

int main(int argc, char** argv) {
    for (const calls::Binding& binding : calls::bindings) {
        binding.run([&](const std::string& operation, const calls::Loop&) {
            benchmark::RegisterBenchmark((operation + "/" + binding.name).c_str(), time_one, binding, operation);
        });
    }
    benchmark::Initialize(&argc, argv);
    return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
