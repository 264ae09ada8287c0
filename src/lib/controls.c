#include "lib/controls.h"

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

/* The loops are written in assembly language, and aligned, so that they are the same in every
 * program whatever its compiler and flags. Changing them makes new results incomparable with
 * stored ones. */
#if defined(__x86_64__)
#define MULTIPLY "imul %1, %1"
#define COUNT_DOWN "dec %0\n jnz 1b"
#elif defined(__aarch64__)
#define MULTIPLY "mul %1, %1, %1"
#define COUNT_DOWN "subs %0, %0, 1\n b.ne 1b"
#endif

#ifdef MULTIPLY

/* The untimed turns bring a loop back into the caches after a sample has evicted it. */
enum { UNTIMED_TURNS = 20, TIMED_TURNS = 1000 };

__attribute__((noinline)) static void run_chain(uint64_t turns) {
    uint64_t product = 3;
    __asm__ volatile(".p2align 6\n 1:\n .rept 8\n" MULTIPLY "\n .endr\n" COUNT_DOWN
                     : "+r"(turns), "+r"(product)
                     :
                     : "cc");
}

/* Instructions that do nothing are limited only by the width of the core, which its hardware
 * threads share. A busy sibling slows them even while it waits for memory, and arithmetic hardly.
 */
__attribute__((noinline)) static void run_wide(uint64_t turns) {
    __asm__ volatile(".p2align 6\n 1:\n .rept 118\n nop\n .endr\n" COUNT_DOWN
                     : "+r"(turns)
                     :
                     : "cc");
}

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double time_loop(void (*loop)(uint64_t)) {
    loop(UNTIMED_TURNS);
    double started = read_clock(CLOCK_MONOTONIC);
    loop(TIMED_TURNS);
    return read_clock(CLOCK_MONOTONIC) - started;
}

static void read_scheduler(Controls *controls) {
    const Controls before = *controls;
    controls->process_cpu = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    controls->thread_cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    controls->wall = read_clock(CLOCK_MONOTONIC);
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    controls->voluntary_switches = (double)usage.ru_nvcsw;
    controls->involuntary_switches = (double)usage.ru_nivcsw;

    double own = controls->thread_cpu - before.thread_cpu;
    double all = controls->process_cpu - before.process_cpu;
    controls->other_threads = own > 0 ? (all - own) / own : 0;
    controls->waits = controls->voluntary_switches - before.voluntary_switches;

    /* Time for which the benchmark chose to wait is part of its cost. Any other time off the
     * processor was taken by the scheduler, or by a hypervisor that reports what it steals. */
    bool was_preempted = controls->involuntary_switches > before.involuntary_switches;
    bool only_waited = controls->waits > 0 && !was_preempted;
    controls->lost = only_waited ? 0 : controls->wall - before.wall - own;
}

bool bstore_controls_read(Controls *controls) {
    read_scheduler(controls);
    controls->chain = time_loop(run_chain);
    controls->wide = time_loop(run_wide);
    return true;
}

#else

bool bstore_controls_read(Controls *controls) {
    (void)controls;
    return false;
}

#endif
