/* A chain of n dependent steps in one thread, which no processor takes in under n / 5 ns. */
__kernel void spin(long n, __global float *out) {
    if (get_global_id(0) == 0) {
        float x = out[0];
        for (long i = 0; i < n; i++)
            x = 0.5f * x + 1;
        out[0] = x;
    }
}
