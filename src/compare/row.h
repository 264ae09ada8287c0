/* The rows of a comparison, and how the results of two revisions are matched into rows. */
#pragma once

#include "model/record.h"
#include "model/sampling.h"
#include "stats/recorded.h"
#include "stats/verdict.h"

/* One metric of one cell, on the old side and the new. */
typedef struct {
    const Result *old, *new; /* borrowed; one is NULL where only the other side has it */

    /* The results whose values are judged and shown, old and new: the same, or companions of them
     * that were sampled alike. rows_choose_values() sets the companions, and starts `recorded`. */
    const Result *values[2];
    RecordedPair recorded;  /* for a row that is not paired; rows_estimate_noise() completes it */
    double shift_deviation; /* of whole runs, where it was taken out of their variance; else NaN */

    /* judge_rows() sets the rest. */
    Judgement judgement;
    guint pairs;          /* how many pairs the verdict rests on; 0 for an unpaired row */
    double threshold_pct; /* the smallest change that matters, in percent */
    char *note;           /* owned; what the verdict alone does not say, or NULL */
} Row;

/* Lends the result that names the row's cell, metric and context: the new one, or else the old. */
const Result *row_result(const Row *row);

/* Whether --only-changed shows the row. It hides rows that are unchanged, rows that are skipped on
 * both sides, and inconclusive rows whose estimate lies within the threshold. */
bool row_has_changed(const Row *row);

/* Returns how much worse the row got, for sorting: the logarithm of its ratio, with the sign chosen
 * so that worse is positive. A row without a positive ratio gives infinity if it is broken or
 * regressed, minus infinity if it improved, and otherwise 0. */
double row_worsening(const Row *row);

/* Whether the row has a result that is ok on both sides. */
bool row_is_ok_on_both_sides(const Row *row);

/* Whether the row could fail a gate, and more measuring could give it a verdict. */
bool row_is_unsettled(const Row *row);

/* Whether it has the time or the instruction count of a cell that is ok on both sides. A profile
 * says nothing of memory, or of a benchmark's own metrics. */
bool row_can_be_profiled(const Row *row);

/* Whether it has both sides, and results_are_paired(). */
bool row_is_paired(const Row *row);

/* Puts a copy of `note` in front of the row's note, with a semicolon between them. */
void row_add_note(Row *row, const char *note);

/* Returns an empty array that frees its rows. A row that is taken out may leave a NULL. */
GPtrArray *row_array_new(void);

/* Appends a row that is not judged yet. The row borrows the results, of which one may be NULL. */
void rows_add(GPtrArray *rows, const Result *old, const Result *new);

/* Matches two lists of results, each in display order, by context, cell and metric. Returns a new
 * array of rows that are not judged yet. A cell gets a row for each of its metrics, unless it is
 * not ok on some side; it then gets a single row. */
GPtrArray *rows_match(const GPtrArray *old, const GPtrArray *new);

/* Whether two rows, which both have both sides, compare the same two runs. */
bool rows_are_of_same_runs(const Row *a, const Row *b);
