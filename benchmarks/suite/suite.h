/* What the programs of the device suite share: precision, inputs, kernels and checks. A "real" is a
 * float or a double, as the cell's axis "precision" says. */
#pragma once

#include <bstore.h>

#define ALL_BACKENDS "cpu", "cuda", "hip", "level_zero", "opencl"

/* Adds every back end, the axis "precision", and what is timed. */
void suite_declare(bstore_benchmark *benchmark);

/* Adds the axis "executor": the device, or the host doing the same work beside it. */
void suite_declare_executors(bstore_benchmark *benchmark);

/* Whether the cell's "executor" is the host. */
bool is_host_executor(const bstore_state *state);

/* Describes a cell that has the axis "executor". On the device, that is describe_reals(). On the
 * host, `how` says what the time covers. */
void describe_executor(bstore_state *state, double held, double largest, const char *how);

/* Whether the cell's reals are doubles, and the size of one in bytes. */
bool is_double(const bstore_state *state);
size_t real_size(const bstore_state *state);

/* Declares the memory of `held` reals, of which the largest buffer has `largest`. */
void describe_reals(bstore_state *state, double held, double largest);

/* Declares that a call reads and writes `moved` reals, each counted once, in so many operations. */
void describe_rates(bstore_state *state, double moved, double flops);

/* Computes element `i` of an input. A check can compute it again, so no copy need be kept. */
typedef double Input(int64_t i, const void *data);

/* Element `i` of one of the seeded streams: uniform in (0, 1), or standard normal. */
double uniform(unsigned stream, int64_t i);
double normal(unsigned stream, int64_t i);

/* Like uniform(), but it repeats after so many elements. That is a prime, so that an index which
 * wraps at a power of two still shows in a check. */
enum { PERIOD = 262139 };
double periodic_uniform(unsigned stream, int64_t i);

/* Returns the value as a buffer of the cell's precision would hold it. */
double rounded(const bstore_state *state, double value);

/* These return a device buffer of `count` reals. The second fills it from `input`, which is passed
 * `data`. */
bstore_buffer *alloc_reals(bstore_state *state, int64_t count);
bstore_buffer *upload_reals(bstore_state *state, int64_t count, Input *input, const void *data);

/* Like upload_reals(), for an input that repeats after PERIOD elements. It computes those only
 * once, since computing gigabytes would take many times as long as the kernel that reads them. */
bstore_buffer *upload_periodic_reals(bstore_state *state, int64_t count, Input *input,
                                     const void *data);

/* Returns the program's kernel of this name, for the cell's device and precision. */
bstore_kernel *find_kernel(bstore_state *state, const char *name);

/* Like find_kernel(), but a cell whose executor is the host gets the kernel's plain form. */
bstore_kernel *find_executor_kernel(bstore_state *state, const char *name);

/* Returns the kernel in single precision, for a benchmark without the axis "precision". */
bstore_kernel *find_single_kernel(bstore_state *state, const char *name);

/* Returns zeroed host memory, which the caller frees. Ends the program if there is none. */
void *must_allocate(int64_t count, size_t size);

/* Fills host memory with `count` elements of `input`, starting at element `first`. */
void fill_reals(const bstore_state *state, void *reals, int64_t first, int64_t count, Input *input,
                const void *data);

/* Compares each of `count` reals in host memory with `reference`, as the cell's check. */
void check_host_reals(bstore_state *state, const void *actual, int64_t count, Input *reference,
                      const void *data);

/* Like check_host_reals(), for a device buffer. It does nothing unless the cell is being
 * checked. */
void check_reals(bstore_state *state, const bstore_buffer *buffer, int64_t count, Input *reference,
                 const void *data);
