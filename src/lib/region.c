#include "lib/region.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* The numbers of Callgrind's client requests. */
typedef enum {
    DUMP_STATS = 'C' << 24 | 'T' << 16,
    ZERO_STATS,
    TOGGLE_COLLECT,
    START_INSTRUMENTATION = DUMP_STATS + 4
} ClientRequest;

/* Valgrind recognises a series of rotations that add up to none, followed by an instruction that
 * does nothing. A register then points to the request and its five arguments. */
static inline __attribute__((always_inline)) void ask_callgrind(ClientRequest request) {
    volatile uint64_t words[6] = {request};
#if defined(__x86_64__)
    uint64_t answer = 0;
    __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi;"
                     "xchgq %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(words)
                     : "cc", "memory");
#elif defined(__aarch64__)
    __asm__ volatile("mov x3, xzr; mov x4, %0;"
                     "ror x12, x12, #3; ror x12, x12, #13; ror x12, x12, #51; ror x12, x12, #61;"
                     "orr x10, x10, x10"
                     :
                     : "r"(words)
                     : "cc", "memory", "x3", "x4");
#else
    (void)words;
#endif
}

static FILE *regions;
static int counters = -1;
static int64_t entered_ns;

static int64_t nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* perf starts disabled, so that a long set-up does not fill its file. */
static void enable_perf(void) {
    enum { TIME_TO_OBEY_US = 20000 };
    static const char COMMAND[] = "enable\n";
    const char *path = getenv(PERF_CONTROL_VARIABLE);
    int control = path ? open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (control < 0)
        return;
    if (write(control, COMMAND, sizeof COMMAND - 1) > 0)
        usleep(TIME_TO_OBEY_US);
    close(control);
}

/* Callgrind collects from every thread unless that is toggled, so this thread toggles itself off
 * whenever it is outside a region. */
void bstore_region_begin(void) {
    const char *path = getenv(REGIONS_VARIABLE), *descriptor = getenv(COUNTERS_VARIABLE);
    regions = path ? fopen(path, "we") : NULL;
    counters = descriptor ? (int)strtol(descriptor, NULL, 10) : -1;
    if (counters >= 0)
        ioctl(counters, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
    enable_perf();
    ask_callgrind(START_INSTRUMENTATION);
    ask_callgrind(TOGGLE_COLLECT);
    ask_callgrind(ZERO_STATS);
}

void bstore_region_enter(void) {
    if (regions)
        entered_ns = nanoseconds();
    if (counters >= 0)
        ioctl(counters, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
    ask_callgrind(TOGGLE_COLLECT);
}

void bstore_region_leave(void) {
    ask_callgrind(TOGGLE_COLLECT);
    if (counters >= 0)
        ioctl(counters, PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
    if (regions)
        fwrite((const int64_t[]){entered_ns, nanoseconds()}, sizeof(int64_t), 2, regions);
}

void bstore_region_end(void) {
    ask_callgrind(DUMP_STATS);
    ask_callgrind(TOGGLE_COLLECT);
    if (regions)
        fclose(regions);
    regions = NULL;
}
