/* What the programs of the device suite share: precision, inputs, kernels and checks. */
#pragma once

#include <bstore.h>

#define ALL_BACKENDS "cpu", "cuda", "level_zero", "opencl"

/* Adds every back end, the axis "precision", and what is timed. */
void suite_declare(bstore_benchmark *benchmark);

/* Adds the axis "executor": the device, or the host doing the same work beside it. */
void suite_declare_executors(bstore_benchmark *benchmark);
bool is_host_executor(const bstore_state *state);

/* For such a cell; `how` is what the host's time covers. */
void describe_executor(bstore_state *state, double held, double largest, const char *how);

bool is_double(const bstore_state *state);
size_t real_size(const bstore_state *state);

/* Declares the memory of `held` reals, of which the largest buffer has `largest`. */
void describe_reals(bstore_state *state, double held, double largest);

/* Element `i` of an input, which can be had again at any time for a reference. */
typedef double Input(int64_t i, const void *data);

/* Element `i` of one of the seeded streams: uniform in (0, 1), or standard normal. */
double uniform(unsigned stream, int64_t i);
double normal(unsigned stream, int64_t i);

/* As a buffer of the cell's precision holds it. */
double rounded(const bstore_state *state, double value);

bstore_buffer *alloc_reals(bstore_state *state, int64_t count);
bstore_buffer *upload_reals(bstore_state *state, int64_t count, Input *input, const void *data);

/* The program's kernel of this name, for the cell's device and precision. */
bstore_kernel *find_kernel(bstore_state *state, const char *name);

/* The same, or for the host executor its plain form. */
bstore_kernel *find_executor_kernel(bstore_state *state, const char *name);

/* For a benchmark without the axis "precision". */
bstore_kernel *find_single_kernel(bstore_state *state, const char *name);

/* Ends the program when there is no memory. */
void *must_allocate(int64_t count, size_t size);
void fill_reals(const bstore_state *state, void *reals, int64_t first, int64_t count, Input *input,
                const void *data);
void check_host_reals(bstore_state *state, const void *actual, int64_t count, Input *reference,
                      const void *data);

/* In the cell's check, compares each of `count` elements with `reference`. */
void check_reals(bstore_state *state, const bstore_buffer *buffer, int64_t count, Input *reference,
                 const void *data);
