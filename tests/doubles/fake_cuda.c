/* A double of libcuda.so.1. It has only the versioned names, and refuses calls made out of order.
 * Kernels are asynchronous: "spin" keeps the device busy for n microseconds, and any other runs the
 * program's host function of the same name.
 *
 * FAKE_CUDA_CARDS   name/bus/GiB for each card, with commas between them; the bus makes its UUID
 * FAKE_CUDA_FAULT   hang or crash at start; or lost, on the card at bus 1, at its third launch
 * FAKE_CUDA_LOG     a file to which the calls that tests look for are appended */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    NO_DEVICE = 100,
    INVALID_CONTEXT = 201,
    INVALID_PTX = 218,
    NOT_FOUND = 500,
    NOT_READY = 600,
    LAUNCH_FAILED = 719
};

typedef struct {
    char name[64];
    int bus, gib;
} Card;

static Card cards[16];
static int count, current = -1, launches;
static unsigned sticky_error;
static size_t allocated;
static double busy_until, other_stream_until;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double queue_end(void) {
    return busy_until > now() ? busy_until : now();
}

static int has_fault(const char *name) {
    const char *fault = getenv("FAKE_CUDA_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void log_call(const char *call, size_t number) {
    const char *path = getenv("FAKE_CUDA_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s %zu\n", call, number);
        fclose(log);
    }
}

static unsigned context_error(void) {
    return current < 0 ? INVALID_CONTEXT : sticky_error;
}

static int is_named(const Card *card, int index, const char *word) {
    char uuid[48], number[16];
    snprintf(uuid, sizeof uuid, "%s-%02x000000-0000-0000-0000-000000000000",
             strstr(card->name, " MIG ") ? "MIG" : "GPU", 0xff - card->bus);
    snprintf(number, sizeof number, "%d", index);
    return strcmp(word, uuid) == 0 || strcmp(word, number) == 0;
}

static void read_cards(const char *variable) {
    const char *list = getenv(variable);
    char *copy = strdup(list ? list : "");
    count = 0;
    for (char *word = strtok(copy, ","); word; word = strtok(NULL, ","), count++)
        sscanf(word, "%63[^/]/%d/%d", cards[count].name, &cards[count].bus, &cards[count].gib);
    free(copy);
}

/* Keeps the cards that the mask names, in its order. NULL keeps them all. */
static void apply_mask(const char *mask) {
    Card all[16];
    memcpy(all, cards, sizeof all);
    int total = count;
    char *copy = strdup(mask ? mask : "0,1,2,3,4,5,6,7");
    count = 0;
    for (char *word = strtok(copy, ","); word; word = strtok(NULL, ","))
        for (int i = 0; i < total; i++)
            if (is_named(&all[i], i, word))
                cards[count++] = all[i];
    free(copy);
}

unsigned cuInit(unsigned flags) {
    if (has_fault("hang"))
        pause();
    if (has_fault("crash"))
        abort();
    read_cards("FAKE_CUDA_CARDS");
    apply_mask(getenv("CUDA_VISIBLE_DEVICES"));
    return count > 0 ? 0 : NO_DEVICE;
}

static const struct {
    unsigned code;
    const char *texts[2];
} ERRORS[] = {
    {.code = OUT_OF_MEMORY, .texts = {"CUDA_ERROR_OUT_OF_MEMORY", "out of memory"}},
    {.code = NO_DEVICE, .texts = {"CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"}},
    {.code = INVALID_PTX, .texts = {"CUDA_ERROR_INVALID_PTX", "a PTX JIT compilation failed"}},
    {.code = NOT_FOUND, .texts = {"CUDA_ERROR_NOT_FOUND", "named symbol not found"}},
    {.code = LAUNCH_FAILED, .texts = {"CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"}},
};

static unsigned error_text(unsigned code, int which, const char **text) {
    for (size_t i = 0; i < sizeof ERRORS / sizeof *ERRORS; i++)
        if (ERRORS[i].code == code)
            *text = ERRORS[i].texts[which];
    return 0;
}

unsigned cuGetErrorName(unsigned code, const char **text) {
    return error_text(code, 0, text);
}
unsigned cuGetErrorString(unsigned code, const char **text) {
    return error_text(code, 1, text);
}
unsigned cuDriverGetVersion(int *version) {
    *version = 12080;
    return 0;
}
unsigned cuDeviceGetCount(int *result) {
    *result = count;
    return count > 0 ? 0 : NOT_INITIALIZED;
}
unsigned cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}
unsigned cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "%s", cards[device].name);
    return 0;
}

/* UUIDs descend as buses ascend, so that a test can tell which of them ordered the cards. */
unsigned cuDeviceGetUuid_v2(unsigned char *uuid, int device) {
    memset(uuid, 0, 16);
    uuid[0] = (unsigned char)(0xff - cards[device].bus);
    return 0;
}

unsigned cuDeviceGetAttribute(int *value, unsigned which, int device) {
    *value = which == 33 ? cards[device].bus : which == 38 ? 1 << 20 : which == 50 ? 0xf00d : 0;
    return 0;
}

unsigned cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = (size_t)cards[device].gib << 30;
    return 0;
}
unsigned cuDevicePrimaryCtxRetain(Card **context, int device) {
    *context = &cards[device];
    return 0;
}
unsigned cuDevicePrimaryCtxRelease_v2(int device) {
    log_call("release", allocated);
    current = -1;
    return 0;
}
unsigned cuCtxSetCurrent(Card *context) {
    current = (int)(context - cards);
    log_call("open", (size_t)context->bus);
    return 0;
}

/* Stands for a launch on a non-blocking stream, which events on the default one do not wait for. */
void launch_on_other_stream(double seconds) {
    other_stream_until = (other_stream_until > now() ? other_stream_until : now()) + seconds;
}

unsigned cuCtxSynchronize(void) {
    while (now() < busy_until || now() < other_stream_until)
        usleep(100);
    return context_error();
}

unsigned cuMemAlloc_v2(size_t **address, size_t bytes) {
    if (context_error())
        return context_error();
    if (allocated + bytes > (size_t)cards[current].gib << 30)
        return OUT_OF_MEMORY;
    size_t *block = malloc(bytes + 16);
    allocated += *block = bytes;
    *address = block + 2;
    return 0;
}

unsigned cuMemFree_v2(size_t *address) {
    allocated -= address[-2];
    free(address - 2);
    return context_error();
}

unsigned cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return cuCtxSynchronize();
}

unsigned cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
    return cuMemcpyHtoD_v2(to, from, bytes);
}

unsigned cuMemsetD8_v2(void *to, unsigned char value, size_t bytes) {
    log_call("memset", bytes);
    busy_until = queue_end() + 0.03;
    return context_error();
}

unsigned cuModuleLoadDataEx(const void **module, const char *image, unsigned options,
                            const unsigned *names, void **values) {
    *module = cards;
    if (memcmp(image, "\x50\xed\x55\xba", 4) == 0 || strncmp(image, ".version", 8) == 0 ||
        strncmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24) == 0)
        return context_error();
    if (options > 0)
        snprintf(values[0], (size_t)values[1], "ptxas fatal: line 1: syntax error");
    return INVALID_PTX;
}

unsigned cuModuleUnload(void *module) {
    return context_error();
}

unsigned cuModuleGetFunction(void **function, void *module, const char *name) {
    *function = strcmp(name, "spin") == 0 ? &busy_until : dlsym(RTLD_DEFAULT, name);
    return *function ? context_error() : NOT_FOUND;
}

unsigned cuLaunchKernel(void *function, unsigned x, unsigned y, unsigned z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared, void *stream,
                        void **arguments, void **extra) {
    int64_t n = *(int64_t *)arguments[0];
    void *buffers[8];
    for (int i = 0; arguments[i + 1]; i++)
        buffers[i] = *(void **)arguments[i + 1];
    unsigned before = context_error();
    log_call("launch", (size_t)n);
    if (has_fault("lost") && cards[current].bus == 1 && ++launches == 3)
        sticky_error = LAUNCH_FAILED;
    if (function == &busy_until)
        busy_until = queue_end() + (double)n / 1e6;
    else
        ((void (*)(int64_t, void **))function)(n, buffers);
    return before;
}

unsigned cuEventCreate(double **event, unsigned flags) {
    *event = calloc(1, sizeof **event);
    return context_error();
}
unsigned cuEventDestroy_v2(double *event) {
    free(event);
    return 0;
}

unsigned cuEventRecord(double *event, void *stream) {
    if (stream)
        log_call("stream", (size_t)stream);
    *event = queue_end();
    return context_error();
}

unsigned cuEventElapsedTime(float *milliseconds, const double *begin, const double *end) {
    *milliseconds = (float)((*end - *begin) * 1e3);
    return *end > now() ? NOT_READY : context_error();
}
