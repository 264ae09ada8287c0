/* libbstore: declare benchmarks in C or C++, for bstore to measure.
 *
 *     static void sum(bstore_state *state) {
 *         size_t n = bstore_int(state, "n");
 *         double *values = calloc(n, sizeof *values);
 *         while (bstore_keep_running(state))
 *             bstore_keep(my_sum(values, n));
 *         free(values);
 *     }
 *
 *     int main(int argc, char **argv) {
 *         bstore_benchmark *benchmark = bstore_add("sum", sum);
 *         bstore_size_axis(benchmark, "n", "1000", "1000000");
 *         return bstore_main(argc, argv);
 *     }
 *
 * Link with -lbstore -lm. Call these functions from one thread. They copy the strings that they
 * are given, and those that they return last until bstore_main() does. */
#ifndef BSTORE_H
#define BSTORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BSTORE_PRINTF(position) __attribute__((format(printf, (position), (position) + 1)))

typedef struct bstore_benchmark bstore_benchmark;

/* One cell of a benchmark's matrix, being described or run. */
typedef struct bstore_state {
    uint64_t remaining; /* private: for bstore_keep_running() */
} bstore_state;

typedef void bstore_function(bstore_state *state);

/* ---- Declaring: in main(), before bstore_main(). Keep it quick; every round repeats it. ---- */

bstore_benchmark *bstore_add(const char *name, bstore_function *function);

/* Adds an axis with these values, which are strings. Naming an axis again adds values to it. */
#define bstore_axis(benchmark, name, ...)                                                          \
    bstore_add_axis((benchmark), (name), false, BSTORE_STRINGS(__VA_ARGS__))

/* An axis that only scales the problem. Its smallest value always runs, and is the one checked. */
#define bstore_size_axis(benchmark, name, ...)                                                     \
    bstore_add_axis((benchmark), (name), true, BSTORE_STRINGS(__VA_ARGS__))

/* For an axis that is new: cells with this value continue the series from before it. */
void bstore_axis_default(bstore_benchmark *benchmark, const char *name, const char *value);

/* Any of "cpu", "cuda", "level_zero" and "opencl". The default is "cpu" alone. */
#define bstore_backends(benchmark, ...)                                                            \
    bstore_add_backends((benchmark), BSTORE_STRINGS(__VA_ARGS__))

/* Overwrites the device's last-level cache, untimed, before each call. */
void bstore_cold_cache(bstore_benchmark *benchmark);

/* `describe` is called for each cell without running it, and calls the bstore_cell_ functions. */
void bstore_cells(bstore_benchmark *benchmark, bstore_function *describe);

/* Change the version when the benchmark starts to measure something else. */
void bstore_version(bstore_benchmark *benchmark, const char *version);

/* Free text, shown with the results: what is timed, how warm caches are, what checks rely on. */
void bstore_boundary(bstore_benchmark *benchmark, const char *text);
void bstore_cache(bstore_benchmark *benchmark, const char *text);
void bstore_reference(bstore_benchmark *benchmark, const char *text);

/* What bstore_cell_work() counts, in the plural: "bytes", "options". The default is "items". */
void bstore_work_unit(bstore_benchmark *benchmark, const char *unit);

/* The limit for set-up, and for one call. The default is 60 seconds. */
void bstore_timeout(bstore_benchmark *benchmark, double seconds);

typedef enum { BSTORE_SINGLE, BSTORE_DOUBLE } bstore_precision;

/* Checks accept an error of atol + rtol * |expected|. The defaults are rtol 1e-3 and atol 1e-4 for
 * single precision, and 1e-6 and 1e-9 for double. */
void bstore_tolerance(bstore_benchmark *benchmark, bstore_precision precision, double rtol,
                      double atol);

/* For a function that serves several benchmarks: bstore_data() gives the pointer back. */
void bstore_set_data(bstore_benchmark *benchmark, const void *data);

/* Serves bstore; or, started by hand, runs the cells that the arguments name and prints a table.
 * Returns the exit status. */
#define bstore_main(argc, argv) bstore_start((argc), (argv), __VERSION__, BSTORE_OPTIMISED)

/* ---- Describing a cell: only in the function given to bstore_cells() ---- */

void bstore_cell_memory(bstore_state *state, double bytes);
void bstore_cell_largest_buffer(bstore_state *state, double bytes);
void bstore_cell_work(bstore_state *state, double items); /* done by one call */
void bstore_cell_needs_fp64(bstore_state *state);
void bstore_cell_smoke(bstore_state *state); /* too small to judge speed by; `run --smoke` */
void bstore_cell_boundary(bstore_state *state, const char *text); /* in place of the benchmark's */

/* The cell is a yardstick that runs on the CPU, and is filed beside each device's own cells. */
void bstore_cell_on_host(bstore_state *state);

/* ---- Reading the cell, while describing or running it ---- */

/* An unknown axis, or a value that is not such a number, ends the program with a message. */
const char *bstore_string(const bstore_state *state, const char *axis);
int64_t bstore_int(const bstore_state *state, const char *axis);
double bstore_double(const bstore_state *state, const char *axis);

/* Whether the cell has this value on this axis. */
bool bstore_is(const bstore_state *state, const char *axis, const char *value);

const void *bstore_data(const bstore_state *state);

/* ---- Running ---- */

/* The condition of the timed loop. What comes before and after the loop is not timed. */
static inline bool bstore_keep_running(bstore_state *state);

/* Leave a part of the loop's body untimed. Each waits for the device; on the CPU, a pair adds some
 * tens of nanoseconds. */
void bstore_pause(bstore_state *state);
void bstore_resume(bstore_state *state);

/* In the loop: starts a named stage, which lasts until the next. Only `run --stages` heeds it. */
void bstore_stage(bstore_state *state, const char *name);

/* Makes the compiler compute a number or pointer, and whatever the pointer leads to. */
#define bstore_keep(value) __asm__ __volatile__("" : : "r,m"(value) : "memory")

/* Makes the compiler finish its writes to memory, and forget what it has read. */
#define bstore_clobber() __asm__ __volatile__("" : : : "memory")

/* Give the cell up, with a reason. The first reason stands; the loop ends, or does not start. */
void bstore_skip(bstore_state *state, const char *format, ...) BSTORE_PRINTF(2);
void bstore_fail(bstore_state *state, const char *format, ...) BSTORE_PRINTF(2);

typedef enum { BSTORE_LOWER_IS_BETTER, BSTORE_HIGHER_IS_BETTER } bstore_better;

/* Reports one more quantity of this round. A later value replaces an earlier one. */
void bstore_metric(bstore_state *state, const char *name, double value, const char *unit,
                   bstore_better better);

/* ---- Checking ---- */

/* Whether this process is the cell's check. Its loop then runs exactly once, so that the output
 * can be examined after it. In other processes the checks below do nothing, and return true. */
bool bstore_checking(const bstore_state *state);

/* Compare an output with its reference, at that precision's tolerance. An output of another
 * length fails, as does one that is not finite, or is all zero where the reference is not. */
bool bstore_check_floats(bstore_state *state, const float *actual, size_t count,
                         const double *expected, size_t expected_count);
bool bstore_check_doubles(bstore_state *state, const double *actual, size_t count,
                          const double *expected, size_t expected_count);

/* Any other check. The message says what is wrong when `passed` is false. */
bool bstore_check(bstore_state *state, bool passed, const char *format, ...) BSTORE_PRINTF(3);

/* ---- Devices: the library waits for the device before it starts or stops the clock. ---- */

/* The back end that the cell runs on. */
const char *bstore_backend(const bstore_state *state);

/* The device being measured, as a cl_device_id or ze_device_handle_t. On CUDA it is the primary
 * CUcontext, which is already current. */
void *bstore_device_handle(bstore_state *state);

/* Before the loop: names your cl_command_queue or ze_command_queue_handle_t, to be waited for. On
 * CUDA all streams are, and this names the one that device time is taken on. */
void bstore_use_queue(bstore_state *state, void *queue);

/* Before the loop: for any other runtime, a function that returns once its work is done. */
typedef void bstore_waiter(void *data);
void bstore_wait_with(bstore_state *state, bstore_waiter *waiter, void *data);

/* Waits for the device now, as a benchmark of latency does in its loop. */
void bstore_wait(bstore_state *state);

/* ---- Kernels: one benchmark for every back end, with bstore driving the device. ----
 *
 * An error fails the cell with the driver's message. These functions then do nothing and the loop
 * does not run, so their results need no checking. All is freed when the benchmark returns. */

typedef struct bstore_buffer bstore_buffer;
typedef struct bstore_kernel bstore_kernel;

bstore_buffer *bstore_alloc(bstore_state *state, size_t bytes);
void bstore_free(bstore_state *state, bstore_buffer *buffer);

/* Both return once the copy is complete. */
void bstore_upload(bstore_state *state, bstore_buffer *to, size_t offset, const void *from,
                   size_t bytes);
void bstore_download(bstore_state *state, void *to, const bstore_buffer *from, size_t offset,
                     size_t bytes);

/* A kernel takes a 64-bit integer, then pointers to its buffers. On the CPU it is a function. */
typedef void bstore_host_function(int64_t n, void *const *buffers);
bstore_kernel *bstore_host_kernel(bstore_state *state, bstore_host_function *function);

/* On a device, `code` is OpenCL C source, SPIR-V for Level Zero, or a fatbin, cubin or PTX. */
bstore_kernel *bstore_load_kernel(bstore_state *state, const char *name, const void *code,
                                  size_t size);

/* Starts a kernel with `n` and up to 8 buffers, and does not wait. A device may start more or
 * fewer than `threads`, so a kernel strides over its items by the size of the grid. */
#define bstore_launch(state, kernel, threads, n, ...)                                              \
    bstore_launch_with((state), (kernel), (threads), (n), __VA_ARGS__, (bstore_buffer *)NULL)

/* ---- Used by the macros and the inline function above ---- */

/* Ends the list, and has the compiler object to a number in it. */
#define BSTORE_STRINGS(...)                                                                        \
    __VA_ARGS__, ((void)sizeof(__extension__(const char *const[]){__VA_ARGS__}), (const char *)NULL)

#ifdef __OPTIMIZE__
#define BSTORE_OPTIMISED true
#else
#define BSTORE_OPTIMISED false
#endif

void bstore_add_axis(bstore_benchmark *benchmark, const char *name, int is_size, ...);
void bstore_launch_with(bstore_state *state, bstore_kernel *kernel, int64_t threads, int64_t n,
                        ...);
void bstore_add_backends(bstore_benchmark *benchmark, ...);
int bstore_start(int argc, char **argv, const char *compiler, bool optimised);

/* Ends one sample and starts the next. Returns its iterations, or 0 when the loop is over. */
uint64_t bstore_next_sample(bstore_state *state);

static inline bool bstore_keep_running(bstore_state *state) {
    uint64_t remaining = state->remaining;
    if (__builtin_expect(remaining == 0, 0)) {
        remaining = bstore_next_sample(state);
        if (remaining == 0)
            return false;
    }
    state->remaining = remaining - 1;
    __asm__ __volatile__(""); /* or an empty loop would be folded away */
    return true;
}

#ifdef __cplusplus
}
#endif

#endif
