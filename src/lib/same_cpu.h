/* Moves the two processes of an A/B pair to the same CPU. libbstore and bstore-launch share it.
 *
 * Two CPUs of one host may differ in speed by half, either by design or because another virtual
 * machine shares one of them. The processes are moved, but their CPU affinity is left as it was,
 * since the threads and processes that they start would inherit it. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The environment variable in which bstore gives the number of the CPU. */
#define SAME_CPU_VARIABLE "BSTORE_CPU"

/* Returns whether this process is known to have only one thread. */
static inline bool is_single_threaded(void) {
    /* The folder has two links of its own, and one for each thread. */
    struct stat threads;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink <= 3;
}

/* Moves this process to the CPU that the variable names, and leaves its affinity as it was. Does
 * nothing if the variable is unset, if that CPU is not allowed, or if the process has several
 * threads, since one of those may be running there. */
static inline void move_to_same_cpu(void) {
    const char *named = getenv(SAME_CPU_VARIABLE);
    int cpu = named ? (int)strtol(named, NULL, 10) : -1;
    if (cpu < 0 || cpu == sched_getcpu() || !is_single_threaded())
        return;
    cpu_set_t allowed, only;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || !CPU_ISSET(cpu, &allowed))
        return;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    if (sched_setaffinity(0, sizeof only, &only) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
