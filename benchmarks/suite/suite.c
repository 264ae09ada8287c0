#include "suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Inputs go up a piece at a time, so that the host holds no second copy. */
enum { PIECE = 4 * PERIOD };

void suite_declare(bstore_benchmark *benchmark) {
    bstore_backends(benchmark, ALL_BACKENDS);
    bstore_axis(benchmark, "precision", "single", "double");
    bstore_boundary(benchmark, "the kernels, with their inputs already on the device");
}

void suite_declare_executors(bstore_benchmark *benchmark) {
    bstore_axis(benchmark, "executor", "device", "host");
}

bool is_host_executor(const bstore_state *state) {
    return bstore_is(state, "executor", "host");
}

void describe_executor(bstore_state *state, double held, double largest, const char *how) {
    if (!is_host_executor(state)) {
        describe_reals(state, held, largest);
        return;
    }
    bstore_cell_on_host(state);
    if (is_double(state))
        bstore_cell_needs_fp64(state);
    bstore_cell_boundary(state, how);
}

bool is_double(const bstore_state *state) {
    return bstore_is(state, "precision", "double");
}

size_t real_size(const bstore_state *state) {
    return is_double(state) ? sizeof(double) : sizeof(float);
}

void describe_reals(bstore_state *state, double held, double largest) {
    bstore_cell_memory(state, held * (double)real_size(state));
    bstore_cell_largest_buffer(state, largest * (double)real_size(state));
    if (is_double(state))
        bstore_cell_needs_fp64(state);
}

void describe_rates(bstore_state *state, double moved, double flops) {
    bstore_cell_bytes(state, moved * (double)real_size(state));
    bstore_cell_flops(state, flops);
}

/* SplitMix64, which gives any element without those before it. */
double uniform(unsigned stream, int64_t i) {
    uint64_t bits = (((uint64_t)stream << 48) + (uint64_t)i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return ((double)((bits ^ (bits >> 31)) >> 12) + 0.5) * 0x1p-52;
}

double periodic_uniform(unsigned stream, int64_t i) {
    return uniform(stream, i % PERIOD);
}

double normal(unsigned stream, int64_t i) {
    return sqrt(-2 * log(uniform(stream, 2 * i))) * cos(2 * M_PI * uniform(stream, 2 * i + 1));
}

double rounded(const bstore_state *state, double value) {
    return is_double(state) ? value : (float)value;
}

void *must_allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count, size);
    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return memory;
}

void fill_reals(const bstore_state *state, void *reals, int64_t first, int64_t count, Input *input,
                const void *data) {
    bool wide = is_double(state);
    for (int64_t i = 0; i < count; i++) {
        if (wide)
            ((double *)reals)[i] = input(first + i, data);
        else
            ((float *)reals)[i] = (float)input(first + i, data);
    }
}

bstore_buffer *alloc_reals(bstore_state *state, int64_t count) {
    return bstore_alloc(state, (size_t)count * real_size(state));
}

static bstore_buffer *upload_pieces(bstore_state *state, int64_t count, Input *input,
                                    const void *data, bool is_periodic) {
    size_t size = real_size(state);
    bstore_buffer *buffer = alloc_reals(state, count);
    void *piece = must_allocate(PIECE, size);
    for (int64_t first = 0; buffer && first < count; first += PIECE) {
        int64_t length = count - first < PIECE ? count - first : PIECE;
        if (first == 0 || !is_periodic)
            fill_reals(state, piece, first, length, input, data);
        bstore_upload(state, buffer, (size_t)first * size, piece, (size_t)length * size);
    }
    free(piece);
    return buffer;
}

bstore_buffer *upload_reals(bstore_state *state, int64_t count, Input *input, const void *data) {
    return upload_pieces(state, count, input, data, false);
}

bstore_buffer *upload_periodic_reals(bstore_state *state, int64_t count, Input *input,
                                     const void *data) {
    return upload_pieces(state, count, input, data, true);
}

void check_host_reals(bstore_state *state, const void *actual, int64_t count, Input *reference,
                      const void *data) {
    double *expected = must_allocate(count, sizeof *expected);
    for (int64_t i = 0; i < count; i++)
        expected[i] = reference(i, data);
    if (is_double(state))
        bstore_check_doubles(state, actual, (size_t)count, expected, (size_t)count);
    else
        bstore_check_floats(state, actual, (size_t)count, expected, (size_t)count);
    free(expected);
}

void check_reals(bstore_state *state, const bstore_buffer *buffer, int64_t count, Input *reference,
                 const void *data) {
    if (!bstore_checking(state) || !buffer)
        return;
    void *actual = must_allocate(count, real_size(state));
    bstore_download(state, actual, buffer, 0, (size_t)count * real_size(state));
    check_host_reals(state, actual, count, reference, data);
    free(actual);
}
