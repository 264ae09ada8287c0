/* Passes or fails a comparison, for a CI job. docs/gate.md gives the rules. */
#pragma once

#include "compare/compare.h"

typedef struct {
    bool advisory; /* it reports, and never fails */
    bool strict;   /* cells that it could not judge fail it */
    bool skip_if_no_baseline;
    bool allow_mismatch;
} GatePolicy;

typedef enum {
    /* From the most to the least in need of attention. A cell's is the first among its rows'. */
    OUTCOME_BROKEN,
    OUTCOME_REGRESSED,
    OUTCOME_LOST_COVERAGE, /* it was ok, and now is skipped or not run */
    OUTCOME_INCONCLUSIVE,
    OUTCOME_PASSED,
    OUTCOME_PASSED_OVER, /* it cannot gate */
    OUTCOME_COUNT
} GateOutcome;
extern const char *const OUTCOME_NAMES[];

GateOutcome gate_outcome_of(const Row *row);

typedef struct {
    GateOutcome outcome;
    GPtrArray *rows; /* lent */
} GateCell;

typedef enum { RULING_PASSED, RULING_FAILED, RULING_SKIPPED, RULING_EMPTY } Ruling;
extern const char *const RULING_NAMES[];

typedef struct {
    GatePolicy policy;
    Ruling ruling;          /* as it would be if it were not advisory */
    Comparison *comparison; /* NULL when it was skipped */
    char *reason;           /* why it was skipped, or is empty */
    GPtrArray *cells;       /* GateCell */
    guint counts[OUTCOME_COUNT];
} Gate;

/* Takes the comparison; or else `cause`, the reason why there is none, which becomes the error
 * unless the policy forgives it. */
Gate *gate_new(Comparison *comparison, GError *cause, const GatePolicy *policy, GError **error);

/* The store is open. `new` may be NULL, as for revision_results_load(). */
Gate *gate_recorded(Project *project, const char *old, const char *new, const View *view,
                    const GatePolicy *policy, GError **error);
Gate *gate_baseline(Project *project, const char *path, const char *new, const View *view,
                    const GatePolicy *policy, GError **error);

void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* Whether cells with this outcome fail it. */
bool gate_fails_on(const Gate *gate, GateOutcome outcome);

/* How many cells it could not judge. */
guint gate_count_unjudged(const Gate *gate);
