// Times the kernel of examples/cuda.cu with CUDA's events and no bstore, for scripts/gpu-check.
#include "../examples/scale.cuh"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

int main(int, char **argv) {
    enum { SAMPLES = 25, CALLS = 100 };
    size_t n = strtoull(argv[1], nullptr, 10);
    float *values = nullptr, times[SAMPLES];
    cudaEvent_t begin, end;
    cudaMalloc(&values, n * sizeof *values);
    cudaMemset(values, 0, n * sizeof *values);
    cudaEventCreate(&begin);
    cudaEventCreate(&end);
    for (float &time : times) {
        cudaEventRecord(begin);
        for (int call = 0; call < CALLS; call++)
            start_scale(values, n);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&time, begin, end);
    }
    if (cudaError_t status = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return EXIT_FAILURE;
    }
    std::sort(times, times + SAMPLES);
    printf("%.6g\n", times[SAMPLES / 2] / CALLS / 1e3);
}
