// A program of Google Benchmark, whose times are set by hand.
#include <benchmark/benchmark.h>

template <typename Number> static void scripted(benchmark::State &state) {
    for (auto _ : state)
        state.SetIterationTime(static_cast<double>(state.range(0)) * 1e-3);
}
BENCHMARK_TEMPLATE(scripted, char *)
    ->ArgName("ms")
    ->Arg(2)
    ->Arg(20)
    ->UseManualTime()
    ->MinTime(0.01);

static void broken(benchmark::State &state) {
    state.SkipWithError("no input");
}
BENCHMARK(broken);

BENCHMARK_MAIN();
