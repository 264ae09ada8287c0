// The same benchmarks as ours.c, for Google Benchmark.
#include "kernel.h"

#include <benchmark/benchmark.h>

static void empty(benchmark::State &state) {
    for (auto _ : state)
        benchmark::ClobberMemory();
}

static void hash(benchmark::State &state) {
    static unsigned char bytes[MOST_BYTES];
    size_t count = state.range(0);
    for (auto _ : state)
        benchmark::DoNotOptimize(fnv1a(bytes, count));
}

BENCHMARK(empty);
BENCHMARK(hash)->Arg(64)->Arg(MOST_BYTES);
BENCHMARK_MAIN();
