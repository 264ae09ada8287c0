/* Two CPUs of one host may differ by half in speed: by design, or because another guest shares one.
 * So the two sides of a pair are brought to the same CPU. They are not pinned there, which would
 * hold back the threads and processes that they start. */
#pragma once

#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>

#define SAME_CPU_VARIABLE "BSTORE_CPU"

/* Moves this process to the CPU that the variable names. One that has threads stays, since one of
 * those may be running there. */
static inline void move_to_same_cpu(void) {
    const char *named = getenv(SAME_CPU_VARIABLE);
    int cpu = named ? (int)strtol(named, NULL, 10) : -1;
    struct stat threads;
    cpu_set_t allowed, only;
    if (cpu < 0 || cpu == sched_getcpu() || stat("/proc/self/task", &threads) != 0 ||
        threads.st_nlink > 3 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        !CPU_ISSET(cpu, &allowed))
        return;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    if (sched_setaffinity(0, sizeof only, &only) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
}
