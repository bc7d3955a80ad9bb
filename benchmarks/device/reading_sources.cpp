// What joining a source and the split's proof cost, at a usual size and at ten and a hundred times that. No driver
// runs.
#include <clef/detail/split/proof.hpp>
#include <clef/source.hpp>

#include <benchmark/benchmark.h>

namespace reading_sources {

using clef::detail::concat;

/// Kernels that each have a helper, a macro and a conditional.
std::string source_of(const benchmark::State& state) {
    std::string source;
    for (int i = 0; source.size() < static_cast<std::size_t>(state.range(0)) * 1000; ++i) {
        source += concat("#ifndef SCALE", i, "\n#define SCALE", i, " 2.0f\n#endif\n",
                         "/// Scales a value, and keeps the result within the range of a colour.\n", "float scaled", i,
                         "(float value) { return clamp(value * SCALE", i, ", 0.0f, 1.0f); }\n", "kernel void scale", i,
                         "(global float* values) {\n    const size_t index = get_global_id(0);\n",
                         "    values[index] = scaled", i, "(values[index]);\n}\n");
    }
    return source;
}

void join(benchmark::State& state) {
    const std::string source = source_of(state);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(clef::join_source({{"main.cl", source}}));
    }
}

void prove(benchmark::State& state) {
    const std::string source = source_of(state);
    while (state.KeepRunning()) {
        if (!clef::detail::prove_kernels(source, "", {"scale0"}).kernels[0].is_independent) {
            state.SkipWithError("the kernel was not proved");
        }
    }
}

BENCHMARK(join)->ArgName("KB")->Arg(20)->Arg(200)->Arg(2000)->Unit(benchmark::kMillisecond);
BENCHMARK(prove)->ArgName("KB")->Arg(20)->Arg(200)->Arg(2000)->Unit(benchmark::kMillisecond);

} // namespace reading_sources

BENCHMARK_MAIN();
