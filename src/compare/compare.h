/* Compares two sets of results, cell by cell.
 *
 * A comparison is made in three steps. The results are matched into rows (row.h or across.h), each
 * row gets a verdict (judge.h), and the rows that the user asked for are kept and sorted. The
 * functions that make a comparison need the project's store to be open, since they estimate the
 * noise from its earlier runs. */
#pragma once

#include "compare/across.h"
#include "project/filter.h"
#include "project/project.h"
#include "project/revision_results.h"
#include "stats/suite_change.h"
#include "stats/verdict.h"

/* The order of the rows within each context. SORT_NAMES has the values of --sort, and then NULL.
 * Where the user has chosen none, data is sorted by name, and tables lead with what changed. */
typedef enum { SORT_NAME, SORT_RATIO, SORT_VERDICT, SORT_UNCHOSEN } SortOrder;
extern const char *const SORT_NAMES[];

/* A table for people with more rows than this lists only those that changed. */
enum { LONGEST_UNFOLDED_TABLE = 10 };

/* Which rows the user wants to see, and in what order. A view never changes a verdict. */
typedef struct {
    const Filter *filter;
    bool all_metrics;  /* include derived and diagnostic metrics, as naming a metric also does */
    bool only_changed; /* show only the rows for which row_has_changed() is true */
    bool all_rows;     /* fold no rows of a long table into counts */
    SortOrder sort;
} ComparisonView;

/* Judged rows, together with the results that they point to. */
typedef struct {
    RevisionResults *old, *new; /* owned; one and the same in a comparison across something */
    Across *across;             /* owned, with two values; NULL in a comparison of two revisions */
    GPtrArray *rows;            /* Row: all that the view selects, changed or not, sorted */
    GPtrArray *shown;           /* borrows from `rows` those that `only_changed` does not hide */
    GPtrArray *listed; /* borrows from `shown` those that a table for people lists, in its order */
    guint counts[VERDICT_COUNT]; /* how many of `rows` have each verdict */
    GPtrArray *warnings;         /* texts, each one different */
    char *settle_command; /* that would settle the inconclusive rows, or NULL; commands set it */
} Comparison;

/* Compares two sets of results. It takes both, and frees them if it fails.
 *
 * Fails with ERROR_NO_RESULTS when a side has no results, and with ERROR_NO_COMMON_CELLS when the
 * sides have no cell in common in any context. If they have some, and the view selects none of
 * them, the code is ERROR_FAILED. */
Comparison *compare_results(Project *project, RevisionResults *old, RevisionResults *new,
                            const ComparisonView *view, GError **error);

/* Loads two revisions from the store and compares them. Where they were measured as a pairing, its
 * results are used rather than newer unpaired ones. Errors are those of revision_results_load() and
 * compare_results(). */
Comparison *compare_recorded(Project *project, const char *old, const char *new,
                             const ComparisonView *view, GError **error);

/* Loads one revision, and compares its results for the first two values of `across`. Errors are
 * those of revision_results_load() and across_match(). It also fails when the view selects no cell
 * that was measured with both values. */
Comparison *compare_across(Project *project, const char *revision, const Across *across,
                           const ComparisonView *view, GError **error);

/* Does that for results that are loaded already. It takes them, and frees them if it fails. */
Comparison *compare_results_across(Project *project, RevisionResults *revision,
                                   const Across *across, const ComparisonView *view,
                                   GError **error);

/* Takes a comparison of two revisions to which runs have been added, and returns a new one with the
 * same sides and warnings. */
Comparison *compare_again(Project *project, Comparison *earlier, const ComparisonView *view,
                          GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Takes the text and adds it to the warnings, unless an equal one is there already. */
void comparison_warn(Comparison *comparison, char *warning);

/* Returns a new array that borrows the `count` listed rows most in need of attention, or all of
 * them if there are fewer. They are sorted by context, with the worst first in each. */
GPtrArray *comparison_worst(const Comparison *comparison, guint count);

/* Whether a cell in view failed, timed out or was incorrect on either side. */
bool comparison_has_failure(const Comparison *comparison);

/* Sums up the ratios of the times that are in view, without those of smoke cells. */
SuiteChange comparison_suite_change(const Comparison *comparison);

/* Lends a sentence that warns the reader when a comparison across something mixes hardware. Gives
 * NULL for any other comparison. */
const char *comparison_caveat(const Comparison *comparison);
