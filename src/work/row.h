/* Matches the results of two revisions, and gives each pair its verdict. */
#pragma once

#include "stats/verdict.h"
#include "work/config.h"

typedef struct {
    const Result *old, *new; /* either may be NULL */
    Judgement judgement;
    double threshold_pct;
    char *note; /* what the verdict alone does not say, or NULL */
} Row;

/* The result that names the row: the new one, where there is one. */
const Result *row_subject(const Row *row);

/* Whether it is worth a look: all but the unchanged, and the unsure that lie within the threshold.
 */
bool row_has_changed(const Row *row);

/* The logarithm of the ratio, signed so that worse is more. Without a ratio it is infinite for a
 * change from zero or a broken cell, and else 0. */
double row_worsening(const Row *row);

GPtrArray *row_array_new(void);

/* The row borrows its results. */
void rows_add(GPtrArray *rows, const Result *old, const Result *new);

/* A row for each metric of a cell that is ok, and one for any other cell. Both lists are in display
 * order. */
GPtrArray *rows_match(const GPtrArray *old, const GPtrArray *new);

/* Gives all the rows of one comparison their verdicts. */
void rows_judge(GPtrArray *rows, const Config *config);
