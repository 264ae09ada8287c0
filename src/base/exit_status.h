/* The exit statuses of bstore's commands, besides EXIT_SUCCESS. docs/output.md describes them. */
#pragma once

#include <stdlib.h>

enum {
    EXIT_REGRESSED = 1, /* a gate failed, and no cell is broken */
    EXIT_CANNOT = 2,    /* bstore could not do the job, and an error says why */
    EXIT_BROKEN = 3     /* a cell failed, timed out or was incorrect */
};
