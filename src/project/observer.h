/* How work tells its caller what is going on, since it prints nothing itself. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *context; /* what is being measured, and where */
    const char *cell;
    guint round, rounds;
    double done;         /* as a fraction */
    double seconds_left; /* NaN until it can be estimated */
} Progress;

typedef struct {
    void (*say)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    void (*error)(const char *message);          /* an error that costs only a part of the work */
    void (*dump_receipts)(const char *receipts); /* lines of JSON that must not be lost */
    void (*advance)(const Progress *progress);
} Observer;
