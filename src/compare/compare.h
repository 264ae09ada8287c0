/* Sets two recorded revisions side by side, cell by cell. */
#pragma once

#include "compare/across.h"
#include "project/filter.h"
#include "project/revision_results.h"

typedef enum { SORT_NAME, SORT_RATIO, SORT_VERDICT } Sort;
extern const char *const SORT_NAMES[];

typedef struct {
    const Filter *filter;
    bool all_metrics; /* derived and diagnostic ones too, which --metric also brings in */
    bool only_changed;
    Sort sort;
} View;

typedef struct {
    RevisionResults *old, *new; /* the same one, when it is across something */
    const Across *across;
    GPtrArray *rows;             /* Row: those that pass the filter, by context */
    GPtrArray *shown;            /* lends those of them that the view shows */
    guint counts[VERDICT_COUNT]; /* of `rows` */
    GPtrArray *warnings;         /* text */
} Comparison;

/* Takes both snapshots. It is an error when no cell in view is on both sides. */
Comparison *compare_snapshots(Project *project, RevisionResults *old, RevisionResults *new,
                              const View *view, GError **error);

/* The same for two revisions of the store, with any pairing of them preferred. */
Comparison *compare_recorded(Project *project, const char *old, const char *new, const View *view,
                             GError **error);

/* The same within one revision, with the two sides of `across` as old and new. */
Comparison *compare_across(Project *project, const char *revision, const Across *across,
                           const View *view, GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Takes the text, unless it has been said. */
void comparison_warn(Comparison *comparison, char *warning);

/* Lends the `count` shown rows most in need of attention: by context, and worst first within each.
 */
GPtrArray *comparison_worst(const Comparison *comparison, guint count);

/* What the reader of its ratios must know, or NULL. */
const char *comparison_caveat(const Comparison *comparison);
