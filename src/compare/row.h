/* One line of a comparison, and how the results of two revisions are matched into such lines. */
#pragma once

#include "stats/verdict.h"

typedef struct {
    const Result *old, *new;      /* either may be NULL */
    RunVariance run_variances[2]; /* from run to run, of each; given before it is judged */
    Judgement judgement;
    guint pairs; /* that the verdict rests on; 0 when the sides were recorded apart */
    double threshold_pct;
    char *note; /* what the verdict alone does not say, or NULL */
} Row;

/* The result that names the row: the new one, where there is one. */
const Result *row_result(const Row *row);

/* Whether it is worth a look: all but the unchanged, and the unsure that lie within the threshold.
 */
bool row_has_changed(const Row *row);

/* The logarithm of the ratio, signed so that worse is more. Without a ratio it is infinite for a
 * change from zero or a broken cell, and else 0. */
double row_worsening(const Row *row);

/* Whether both sides have values, and those were measured beside each other. */
bool row_is_paired(const Row *row);

/* Puts `note` before what the row says already. */
void row_add_note(Row *row, const char *note);

GPtrArray *row_array_new(void);

/* The row borrows its results. */
void rows_add(GPtrArray *rows, const Result *old, const Result *new);

/* A row for each metric of a cell that is ok, and one for any other cell. Both lists are in display
 * order. */
GPtrArray *rows_match(const GPtrArray *old, const GPtrArray *new);
