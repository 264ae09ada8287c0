/* Finds what is known to disturb measurements on this host, for `bstore calibrate`. Each noise_of
 * function adds what it finds to `found`, an array from noise_array_new(). */
#pragma once

#include "base/common.h"

/* One source of noise. */
typedef struct {
    const char *source; /* one word, such as "governor" */
    char *finding;      /* a sentence that says what was seen */
    const char *remedy; /* what the user can do about it */
} Noise;

/* Returns an empty array that owns its Noise elements. */
GPtrArray *noise_array_new(void);

/* Adds a source of noise. It takes `finding`, and the other two texts must outlive the array. */
void noise_add(GPtrArray *found, const char *source, char *finding, const char *remedy);

/* Checks the settings of the CPUs and the container. `root` is the folder that holds proc and sys,
 * which is "/" except in tests. */
void noise_of_settings(GPtrArray *found, const char *root);

/* The time that all CPUs together have spent since booting, in the kernel's ticks. Stolen time is
 * what a hypervisor gave to other guests. */
typedef struct {
    double total, busy, stolen;
    guint cpus;
} CpuTicks;

/* Reads proc/stat below `root`. Returns all zeros if that fails. */
CpuTicks cpu_ticks_read(const char *root);

/* Checks whether other processes kept CPUs busy. bstore must have been idle between the two
 * readings. */
void noise_of_load(GPtrArray *found, const CpuTicks *before, const CpuTicks *after);

/* Checks whether a hypervisor stole time. bstore must have been measuring between the two
 * readings. */
void noise_of_steal(GPtrArray *found, const CpuTicks *before, const CpuTicks *after);
