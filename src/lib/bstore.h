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
 * are given. The strings that they return are valid until bstore_main() returns.
 *
 * A "cell" is a benchmark with one value chosen on each of its axes. A "round" is one process that
 * measures one cell, and a "sample" is one timing of a number of iterations of its loop. */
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

/* The cell that is being described or run. It is valid until the function given it returns. */
typedef struct bstore_state {
    uint64_t remaining; /* private: for bstore_keep_running() */
} bstore_state;

typedef void bstore_function(bstore_state *state);

/* ---- Declaring benchmarks: in main(), before bstore_main(). ----
 *
 * Keep this code quick, since every round is a new process that runs it again. */

/* Declares a benchmark, which is run by calling `function`. The library owns the result. */
bstore_benchmark *bstore_add(const char *name, bstore_function *function);

/* Adds an axis with these values, which are strings. Naming an axis again adds values to it. */
#define bstore_axis(benchmark, name, ...)                                                          \
    bstore_add_axis((benchmark), (name), false, BSTORE_STRINGS(__VA_ARGS__))

/* Adds an axis that only scales the problem. Its smallest value always runs, and the output is
 * checked at that value. */
#define bstore_size_axis(benchmark, name, ...)                                                     \
    bstore_add_axis((benchmark), (name), true, BSTORE_STRINGS(__VA_ARGS__))

/* Adds an axis with the integers first, first + step, first + 2 * step and so on, up to `last`. */
void bstore_range(bstore_benchmark *benchmark, const char *name, int64_t first, int64_t last,
                  int64_t step);

/* Adds a size axis with the integers first, first * factor and so on, up to `last`. */
void bstore_size_range(bstore_benchmark *benchmark, const char *name, int64_t first, int64_t last,
                       int64_t factor);

/* Use this when you add an axis to a benchmark that already has results: the cells with this
 * value continue the earlier series. The axis must have been added first. */
void bstore_axis_default(bstore_benchmark *benchmark, const char *name, const char *value);

/* Names the back ends that the benchmark runs on: any of "cpu", "cuda", "hip", "level_zero" and
 * "opencl". The default is "cpu" alone. */
#define bstore_backends(benchmark, ...)                                                            \
    bstore_add_backends((benchmark), BSTORE_STRINGS(__VA_ARGS__))

/* Has the device's last-level cache overwritten before each iteration. That is not timed. */
void bstore_cold_cache(bstore_benchmark *benchmark);

/* Sets a function that says what each cell needs, by calling the bstore_cell_ functions below.
 * It is called for cells that will not run, too. */
void bstore_cells(bstore_benchmark *benchmark, bstore_function *describe);

/* Sets the benchmark's version. Change it when the benchmark starts to measure something else:
 * results of different versions are not compared. */
void bstore_version(bstore_benchmark *benchmark, const char *version);

/* These set free text that is shown with the results: what is inside the timed loop, how warm
 * the caches are, and what the output is checked against. */
void bstore_boundary(bstore_benchmark *benchmark, const char *text);
void bstore_cache(bstore_benchmark *benchmark, const char *text);
void bstore_reference(bstore_benchmark *benchmark, const char *text);

/* Names what bstore_cell_work() counts, in the plural, such as "bytes". The default is "items". */
void bstore_work_unit(bstore_benchmark *benchmark, const char *unit);

/* Sets the time limit for the set-up, and for one iteration. The default is 60 seconds. */
void bstore_timeout(bstore_benchmark *benchmark, double seconds);

typedef enum { BSTORE_SINGLE, BSTORE_DOUBLE } bstore_precision;

/* Checks accept an error of atol + rtol * |expected|. The defaults are rtol 1e-3 and atol 1e-4 for
 * single precision, and 1e-6 and 1e-9 for double. */
void bstore_tolerance(bstore_benchmark *benchmark, bstore_precision precision, double rtol,
                      double atol);

/* Stores a pointer that bstore_data() returns, so that one function can serve several
 * benchmarks. The data is neither copied nor freed. */
void bstore_set_data(bstore_benchmark *benchmark, const void *data);

/* Runs the benchmarks, frees them, and returns the exit status for main(). If bstore started the
 * program, it does what bstore asks. Otherwise it runs the cells that the arguments name and prints
 * a table. */
#define bstore_main(argc, argv)                                                                    \
    bstore_start_with((argc), (argv), __VERSION__, BSTORE_OPTIMISED, bstore_cuda_get_last_error)

/* ---- Describing a cell: only in the function given to bstore_cells() ---- */

/* These give the memory that the cell needs in all, and the size of its largest allocation. bstore
 * skips a cell that does not fit the device. */
void bstore_cell_memory(bstore_state *state, double bytes);
void bstore_cell_largest_buffer(bstore_state *state, double bytes);

/* Gives the work that one iteration does, from which bstore derives a throughput. */
void bstore_cell_work(bstore_state *state, double items);

/* These give the bytes that one iteration reads and writes in the device's memory, and its
 * floating-point operations, of which a multiply-add is two. bstore derives a rate from each, and
 * shows its share of what the device can attain. The operations count as double precision if the
 * cell needs fp64, and otherwise as single. */
void bstore_cell_bytes(bstore_state *state, double bytes);
void bstore_cell_flops(bstore_state *state, double operations);

/* Has the cell skipped on a device without double precision. */
void bstore_cell_needs_fp64(bstore_state *state);

/* Marks the cell as a smoke test, for `bstore run --smoke`. It is too small to judge speed by. */
void bstore_cell_smoke(bstore_state *state);

/* Replaces the text of bstore_boundary() for this cell. */
void bstore_cell_boundary(bstore_state *state, const char *text);

/* Runs the cell on the CPU whichever device is being measured, as a reference to compare with. Its
 * results are recorded with that device's own. */
void bstore_cell_on_host(bstore_state *state);

/* ---- Reading the cell, while describing or running it ---- */

/* These return the cell's value on an axis. An unknown axis, or a value that is not a number of
 * the kind asked for, ends the program with a message. A number may be a power, such as "2^20". */
const char *bstore_string(const bstore_state *state, const char *axis);
int64_t bstore_int(const bstore_state *state, const char *axis);
double bstore_double(const bstore_state *state, const char *axis);

/* Returns whether the cell has this value on this axis. */
bool bstore_is(const bstore_state *state, const char *axis, const char *value);

/* Returns the pointer that was given to bstore_set_data(), or NULL. */
const void *bstore_data(const bstore_state *state);

/* ---- Running ---- */

/* Use this as the condition of the timed loop. A benchmark has exactly one such loop, and must
 * not break out of it. What comes before and after the loop is not timed. */
static inline bool bstore_keep_running(bstore_state *state);

/* These stop and restart the timer, to leave a part of the loop's body untimed. Each waits for
 * the device. On the CPU, a pause and a resume together add some tens of nanoseconds. */
void bstore_pause(bstore_state *state);
void bstore_resume(bstore_state *state);

/* Starts a named stage of the loop's body, which lasts until the next stage starts. It does
 * nothing except under `bstore run --stages`. */
void bstore_stage(bstore_state *state, const char *name);

/* Makes the compiler compute a number or pointer, and whatever the pointer leads to. */
#define bstore_keep(value) __asm__ __volatile__("" : : "r,m"(value) : "memory")

/* Makes the compiler finish its writes to memory, and forget what it has read. */
#define bstore_clobber() __asm__ __volatile__("" : : : "memory")

/* These end the cell as skipped or as failed, with a reason. Only the first reason is kept. They
 * return normally; the timed loop then ends, or does not start. */
void bstore_skip(bstore_state *state, const char *format, ...) BSTORE_PRINTF(2);
void bstore_fail(bstore_state *state, const char *format, ...) BSTORE_PRINTF(2);

typedef enum { BSTORE_LOWER_IS_BETTER, BSTORE_HIGHER_IS_BETTER } bstore_better;

/* Reports a metric of your own for this round. A later value of the same name replaces it. */
void bstore_metric(bstore_state *state, const char *name, double value, const char *unit,
                   bstore_better better);

/* ---- Checking ---- */

/* Returns whether this process checks the cell's output. If so, the loop runs exactly once, so
 * that the output can be examined after it. If not, the checks below do nothing and return true. */
bool bstore_checking(const bstore_state *state);

/* These compare an output with its reference, at the tolerance of the output's precision, and
 * return whether it passed. It also fails if it is empty or of another length, if an element is
 * not finite, or if it is all zero while the reference is not. */
bool bstore_check_floats(bstore_state *state, const float *actual, size_t count,
                         const double *expected, size_t expected_count);
bool bstore_check_doubles(bstore_state *state, const double *actual, size_t count,
                          const double *expected, size_t expected_count);

/* Records the result of a check of your own, and returns it. The message says what is wrong, and
 * is used only when `passed` is false. */
bool bstore_check(bstore_state *state, bool passed, const char *format, ...) BSTORE_PRINTF(3);

/* ---- Devices: the library waits for the device before it starts or stops the clock. ---- */

/* Returns the name of the back end that the cell runs on. */
const char *bstore_backend(const bstore_state *state);

/* Returns the device being measured, as a cl_device_id or a ze_device_handle_t. On CUDA it
 * returns the primary CUcontext, and on HIP a pointer to the hipDevice_t; both are already current.
 * Do not release it. It returns NULL on the CPU, and once the cell is skipped or failed. */
void *bstore_device_handle(bstore_state *state);

/* Call this before the loop with your cl_command_queue or ze_command_queue_handle_t, so that the
 * library waits for it. On CUDA and HIP the library waits for all streams anyway, and this names
 * the one on which device time is measured. The queue stays yours, and must last until the loop
 * ends. */
void bstore_use_queue(bstore_state *state, void *queue);

/* If you use any other runtime, call bstore_wait_with() before the loop, with a function that
 * returns once that runtime's work is done. */
typedef void bstore_waiter(void *data);
void bstore_wait_with(bstore_state *state, bstore_waiter *waiter, void *data);

/* Waits for the device now. A benchmark of latency calls this inside its loop. */
void bstore_wait(bstore_state *state);

/* ---- Kernels: one benchmark for every back end, with bstore driving the device. ----
 *
 * An error fails the cell with the driver's message. These functions then do nothing and the loop
 * does not run, so their results need no checking. Buffers and kernels are freed when the
 * benchmark's function returns. */

typedef struct bstore_buffer bstore_buffer;
typedef struct bstore_kernel bstore_kernel;

/* Allocates uninitialised memory on the device. Returns NULL if the cell is skipped or failed. */
bstore_buffer *bstore_alloc(bstore_state *state, size_t bytes);

/* Waits for the device, and frees a buffer before the benchmark returns. */
void bstore_free(bstore_state *state, bstore_buffer *buffer);

/* These copy to and from the buffer at `offset`, and return once the copy is complete. A range
 * that does not fit the buffer fails the cell. */
void bstore_upload(bstore_state *state, bstore_buffer *to, size_t offset, const void *from,
                   size_t bytes);
void bstore_download(bstore_state *state, void *to, const bstore_buffer *from, size_t offset,
                     size_t bytes);

/* Every kernel takes a 64-bit integer, then pointers to its buffers. On the CPU it is a function of
 * this type, which bstore_host_kernel() wraps for bstore_launch(). */
typedef void bstore_host_function(int64_t n, void *const *buffers);
bstore_kernel *bstore_host_kernel(bstore_state *state, bstore_host_function *function);

/* Returns the kernel `name` from `code`, which is OpenCL C source for OpenCL, SPIR-V for Level
 * Zero, a fatbin, cubin or PTX for CUDA, or what `hipcc --genco` writes for HIP. Code at the same
 * address is loaded only once. */
bstore_kernel *bstore_load_kernel(bstore_state *state, const char *name, const void *code,
                                  size_t size);

/* Starts a kernel with `n` and up to 8 buffers, and does not wait. A device may start more or
 * fewer than `threads`, so a kernel strides over its items by the size of the grid. */
#define bstore_launch(state, kernel, threads, n, ...)                                              \
    bstore_launch_with((state), (kernel), (threads), (n), __VA_ARGS__, (bstore_buffer *)NULL)

/* ---- Used by the macros and the inline function above ---- */

/* Ends a list of strings with NULL. The unevaluated array makes the compiler complain about an
 * argument that is not a string. */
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

/* cudaGetLastError(), or NULL in a program that is not linked to the CUDA runtime. Only that knows
 * of a launch that was refused. */
typedef unsigned bstore_error_getter(void);
static bstore_error_getter bstore_cuda_get_last_error
    __attribute__((weakref("cudaGetLastError"), unused));
int bstore_start_with(int argc, char **argv, const char *compiler, bool optimised,
                      bstore_error_getter *cuda_get_last_error);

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
    __asm__ __volatile__(""); /* keeps the compiler from removing an empty loop */
    return true;
}

#ifdef __cplusplus
}
#endif

#endif
