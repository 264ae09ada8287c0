/* Kernels whose true cost is known: the file "work" holds a factor for the steps of each call. */
#include <bstore.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Twice the last-level cache of most processors. */
enum { WORDS = 8 << 20, BLOCK = 16 };

static size_t scaled(const bstore_state *state) {
    char text[32] = "1";
    FILE *file = fopen("work", "re");
    if (!file || !fgets(text, sizeof text, file))
        abort();
    fclose(file);
    return (size_t)lround(bstore_double(state, "steps") * strtod(text, NULL));
}

static uint64_t next_random(uint64_t seed) {
    return seed * 6364136223846793005U + 1442695040888963407U;
}

static void hash(bstore_state *state) {
    size_t steps = scaled(state) * BLOCK;
    uint64_t value = 1;
    while (bstore_keep_running(state))
        for (size_t i = 0; i < steps; i++)
            value = (value ^ (i & 0xff)) * 1099511628211U;
    bstore_keep(value);
}

static void mandelbrot(bstore_state *state) {
    size_t steps = scaled(state);
    while (bstore_keep_running(state)) {
        for (size_t i = 0; i < steps; i++) {
            double x = 0, y = 0, real = -0.5 + 1e-7 * (double)i;
            for (int turn = 0; turn < BLOCK && x * x + y * y < 4; turn++) {
                double next = x * x - y * y + real;
                y = 2 * x * y + 0.1;
                x = next;
            }
            bstore_keep(x);
        }
    }
}

static void sines(bstore_state *state) {
    size_t steps = scaled(state);
    while (bstore_keep_running(state))
        for (size_t i = 0; i < steps; i++)
            bstore_keep(sin((double)(i % 100) / 10) * exp((double)(i % 50) / 50));
}

static void multiply(bstore_state *state) {
    size_t steps = scaled(state);
    static float matrix[BLOCK][BLOCK], vector[BLOCK], product[BLOCK];
    bstore_keep(matrix[0]);
    bstore_keep(&vector[0]);
    while (bstore_keep_running(state)) {
        for (size_t i = 0; i < steps; i++) {
            for (int row = 0; row < BLOCK; row++)
                for (int column = 0; column < BLOCK; column++)
                    product[column] += matrix[row][column] * vector[row];
            bstore_keep(&product[0]);
        }
    }
}

static int order_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void sort(bstore_state *state) {
    size_t steps = scaled(state) / 5;
    uint64_t block[BLOCK], seed = 1;
    while (bstore_keep_running(state)) {
        for (size_t i = 0; i < steps; i++) {
            for (int k = 0; k < BLOCK; k++)
                block[k] = seed = next_random(seed);
            qsort(block, BLOCK, sizeof *block, order_words);
        }
    }
}

/* Each call goes on where the last one ended, so none finds its data in a cache. */
static void stream(bstore_state *state) {
    size_t steps = scaled(state), at = 0;
    uint64_t *words = memset(malloc(WORDS * sizeof *words), 1, WORDS * sizeof *words), total = 0;
    while (bstore_keep_running(state))
        for (size_t i = 0; i < steps; i++, at = (at + 8) % WORDS)
            total += words[at];
    bstore_keep(total);
    free(words);
}

static void chase(bstore_state *state) {
    size_t steps = scaled(state);
    uint64_t *words = memset(malloc(WORDS * sizeof *words), 1, WORDS * sizeof *words), seed = 1;
    while (bstore_keep_running(state))
        for (size_t i = 0; i < steps; i++)
            seed = next_random(seed) + words[(seed >> 32) % WORDS];
    bstore_keep(seed);
    free(words);
}

static void add_compute(const char *name, bstore_function *function) {
    bstore_size_axis(bstore_add(name, function), "steps", "500", "1000", "2000", "4000");
}

int main(int argc, char **argv) {
    add_compute("compute.hash", hash);
    add_compute("compute.mandelbrot", mandelbrot);
    add_compute("compute.sines", sines);
    bstore_size_axis(bstore_add("compute.multiply", multiply), "steps", "500", "1000", "2000");
    bstore_size_axis(bstore_add("compute.sort", sort), "steps", "1000");
    bstore_size_axis(bstore_add("memory.stream", stream), "steps", "100000");
    bstore_size_axis(bstore_add("memory.chase", chase), "steps", "2000");
    return bstore_main(argc, argv);
}
