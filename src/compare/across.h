/* Matches results within one revision, for `compare --across`. The two results of a row differ in
 * one thing only: the device, the environment, the machine, or the value of one axis. */
#pragma once

#include "compare/row.h"
#include "model/run_facts.h"

/* The argument of --across. */
typedef struct {
    char *name;  /* "device", "environment", "machine", or the name of an axis */
    GStrv sides; /* at least two values; the first two, A and B, take the places of old and new */
} Across;

/* Parses "NAME=A,B", where a comma within a value is written "\,". Fails unless there is a name and
 * at least two values, all different. The caller frees the result with across_free(). */
Across *across_parse(const char *text, GError **error);
void across_free(Across *across);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Across, across_free)

/* Returns a new Across with two values: the first, and the one at `index`. */
Across *across_select(const Across *across, guint index);

/* Whether A and B can be measured in pairs, as environments and the values of an axis can. If so,
 * it fills `variants`, which borrows its texts. */
bool across_variants(const Across *across, Variants *variants);

/* Lends the name of the axis that is compared, or gives NULL when the comparison is across devices,
 * environments or machines. An axis with one of those three names is written "params.NAME". */
const char *across_axis(const Across *across);

/* Returns a new array of Row, without verdicts, for the cells that were measured with both values.
 * The rows borrow from `results`, which must be in display order. Fails when no result has the
 * axis, or when a value matches no result or several devices. */
GPtrArray *across_match(const Across *across, const GPtrArray *results, GError **error);

/* Whether the two sides of a row from across_match() ran on different hardware. */
bool across_mixes_hardware(const Row *row);
