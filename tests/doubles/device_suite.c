/* Benchmarks for the tests of devices. The file `spin.code` holds their kernel, which is to keep
 * the device busy for a time that grows with the variable STEPS. No body here waits for it. */
#include <bstore.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int64_t steps(void) {
    const char *text = getenv("STEPS");
    return text ? strtoll(text, NULL, 10) : 1;
}

static bstore_kernel *load(bstore_state *state, const char *name) {
    static _Alignas(8) char code[1 << 16];
    FILE *file = fopen("spin.code", "r");
    size_t size = file ? fread(code, 1, sizeof code, file) : 0;
    if (file)
        fclose(file);
    return bstore_load_kernel(state, name, code, size);
}

static void enqueues(bstore_state *state) {
    bstore_free(state, bstore_alloc(state, 3000));
    bstore_buffer *buffer = bstore_alloc(state, 1000);
    bstore_alloc(state, 1000);
    bstore_upload(state, buffer, 0, &(float){0}, sizeof(float));
    bstore_kernel *kernel = load(state, "spin");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, 1, steps(), buffer);
}

/* The work in set-up and in the pause is twenty times that which is timed. */
static void excludes(bstore_state *state) {
    bstore_buffer *buffer = bstore_alloc(state, 4);
    bstore_kernel *kernel = load(state, "spin");
    bstore_launch(state, kernel, 1, 20 * steps(), buffer);
    while (bstore_keep_running(state)) {
        bstore_launch(state, kernel, 1, steps(), buffer);
        bstore_pause(state);
        bstore_launch(state, kernel, 1, 20 * steps(), buffer);
        bstore_resume(state);
    }
}

static void staged(bstore_state *state) {
    bstore_buffer *buffer = bstore_alloc(state, 4);
    bstore_kernel *kernel = load(state, "spin");
    float result = 0;
    while (bstore_keep_running(state)) {
        bstore_stage(state, "kernel");
        bstore_launch(state, kernel, 1, steps(), buffer);
        bstore_stage(state, "output");
        bstore_download(state, &result, buffer, 0, sizeof result);
    }
}

static void fails(bstore_state *state) {
    bstore_buffer *buffer =
        bstore_alloc(state, bstore_is(state, "how", "memory") ? (size_t)1 << 45 : 4);
    bstore_kernel *kernel = bstore_is(state, "how", "build")
                                ? bstore_load_kernel(state, "spin", "not a kernel at all", 19)
                                : load(state, bstore_is(state, "how", "name") ? "spun" : "spin");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, 1, 1, buffer);
}

static void wait_for_pending(void *pending) {
    usleep(*(unsigned *)pending);
    *(unsigned *)pending = 0;
}

static void own_runtime(bstore_state *state) {
    unsigned pending = 0;
    if (bstore_is(state, "declares", "waiter"))
        bstore_wait_with(state, wait_for_pending, &pending);
    if (bstore_is(state, "declares", "stream"))
        bstore_use_queue(state, (void *)2); /* cudaStreamPerThread */
    while (bstore_keep_running(state))
        pending += 5000;
}

static void other_stream(bstore_state *state) {
    void (*work)(double) =
        (void (*)(double))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "launch_on_other_stream");
    while (bstore_keep_running(state))
        work(0.005);
}

void refuse_cuda_launch(void);

static void refused(bstore_state *state) {
    void (*refuse)(void) = refuse_cuda_launch;
    if (strcmp(bstore_backend(state), "hip") == 0)
        refuse = (void (*)(void))dlsym(dlopen("libamdhip64.so.6", RTLD_NOW), "refuse_hip_launch");
    if (bstore_is(state, "where", "setup"))
        refuse();
    while (bstore_keep_running(state)) {
        if (!bstore_is(state, "where", "setup"))
            refuse();
        if (bstore_is(state, "where", "before_wait"))
            bstore_wait(state);
    }
}

static void describe_executors(bstore_state *state) {
    bstore_cell_needs_fp64(state);
    if (bstore_is(state, "executor", "host")) {
        bstore_cell_on_host(state);
        bstore_cell_boundary(state, "a nap");
    }
}

static void executors(bstore_state *state) {
    if (!bstore_is(state, "executor", "host")) {
        enqueues(state);
        return;
    }
    while (bstore_keep_running(state))
        usleep(1000);
}

static bstore_benchmark *add(const char *name, bstore_function *function) {
    bstore_benchmark *benchmark = bstore_add(name, function);
    bstore_backends(benchmark, "cuda", "hip", "level_zero", "opencl");
    return benchmark;
}

int main(int argc, char **argv) {
    add("enqueues", enqueues);
    add("excludes", excludes);
    add("staged", staged);
    add("other_stream", other_stream);
    bstore_cold_cache(add("cold", enqueues));
    bstore_axis(add("fails", fails), "how", "memory", "build", "name", "not");
    bstore_axis(add("own_runtime", own_runtime), "declares", "waiter", "stream", "nothing");
    bstore_axis(add("refused", refused), "where", "loop", "before_wait", "setup");
    bstore_benchmark *benchmark = add("executors", executors);
    bstore_axis(benchmark, "executor", "host", "device");
    bstore_boundary(benchmark, "one kernel");
    bstore_cells(benchmark, describe_executors);
    return bstore_main(argc, argv);
}
