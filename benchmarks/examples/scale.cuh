// The code that cuda.cu and hip.hip measure.
#pragma once

static __global__ void scale(float *values, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = 0.5F * values[i] + 1;
}

static void start_scale(float *values, size_t n) {
    scale<<<(n + 255) / 256, 256>>>(values, n);
}
