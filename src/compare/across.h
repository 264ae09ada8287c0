/* Pairs the results of one revision that differ in one thing: the device, the environment, the
 * machine, or the value of an axis. */
#pragma once

#include "compare/row.h"

typedef struct {
    char *name;
    char *sides[2];
} Across;

/* Reads "NAME=A,B". A comma in a value is written "\,". */
Across *across_parse(const char *text, GError **error);
void across_free(Across *across);

/* The axis that it names, or NULL for a part of the context. */
const char *across_axis(const Across *across);

/* Rows without verdicts, for the cells that both sides have. `results` are in display order. */
GPtrArray *across_match(const Across *across, const GPtrArray *results, GError **error);

/* Whether the row's two sides ran on different hardware. */
bool across_mixes_hardware(const Row *row);
