/* What on this host is known to disturb measurements, and what to do about each. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *source; /* one word, such as "governor" */
    char *finding;
    const char *remedy;
} Noise;

GPtrArray *noise_array_new(void);

/* Takes `finding`. */
void noise_add(GPtrArray *found, const char *source, char *finding, const char *remedy);

/* `root` is "/", below which proc and sys are read. */
void noise_of_settings(GPtrArray *found, const char *root);

/* The time of all CPUs so far, in the kernel's ticks. */
typedef struct {
    double total, busy, stolen;
    guint cpus;
} Ticks;

Ticks ticks_read(const char *root);

/* Between two readings during which bstore rested; and between two during which it measured. */
void noise_of_load(GPtrArray *found, const Ticks *before, const Ticks *after);
void noise_of_steal(GPtrArray *found, const Ticks *before, const Ticks *after);
