/* Turns a comparison into a pass or a failure, for a CI job. docs/gate.md gives the rules.
 *
 * Each row's verdict gives an outcome, each cell takes the worst outcome of its rows, and the
 * outcomes of all cells give the gate's ruling. */
#pragma once

#include "compare/compare.h"
#include "compare/row.h"
#include "project/project.h"

/* The options that make a gate stricter or more lenient. */
typedef struct {
    bool advisory;            /* report a failure, but exit with success */
    bool strict;              /* fail on cells that are inconclusive or have lost coverage too */
    bool skip_if_no_baseline; /* skip the gate if there is no old side; see gate_new() */
    bool allow_mismatch;      /* use a baseline's nearest entry where none matches */
} GatePolicy;

/* What a row or a cell means for the gate, from the worst to the most harmless. The code relies on
 * this order. OUTCOME_NAMES has the names used in JSON, and then NULL. */
typedef enum {
    OUTCOME_BROKEN,
    OUTCOME_REGRESSED,
    OUTCOME_LOST_COVERAGE, /* it was ok, and now is skipped or not run */
    OUTCOME_INCONCLUSIVE,  /* its verdict is inconclusive or incomparable */
    OUTCOME_PASSED,
    OUTCOME_PASSED_OVER, /* it cannot gate: it is new, was not ok, or is not a gating metric */
    OUTCOME_COUNT
} GateOutcome;
extern const char *const OUTCOME_NAMES[];

/* Returns the outcome of a row that has been judged. */
GateOutcome gate_outcome_of(const Row *row);

/* One cell in one context. */
typedef struct {
    GateOutcome outcome; /* the worst among its rows */
    GPtrArray *rows;     /* borrows at least one Row from the comparison */
} GateCell;

/* The gate's overall decision. RULING_NAMES has the names used in JSON, and then NULL. */
typedef enum {
    RULING_PASSED,
    RULING_FAILED,
    RULING_SKIPPED, /* there was no old side, and the policy allows that */
    RULING_EMPTY    /* no cell that may gate could be compared, which commands treat as an error */
} Ruling;
extern const char *const RULING_NAMES[];

/* A ruling, and all that it rests on. */
typedef struct {
    GatePolicy policy;
    Ruling ruling;               /* an advisory gate is RULING_FAILED too, where it would fail */
    Comparison *comparison;      /* owned; NULL when the gate was skipped */
    char *reason;                /* why the gate is skipped or empty; otherwise NULL */
    GPtrArray *cells;            /* GateCell, with those of one context together */
    guint counts[OUTCOME_COUNT]; /* how many cells have each outcome */
} Gate;

/* Makes a gate from an attempt to compare. Exactly one of `comparison` and `cause`, the error of an
 * attempt that failed, is not NULL, and the function takes it.
 *
 * A cause is passed on as the error, and the result is NULL. The exception is that
 * `skip_if_no_baseline` forgives these four codes, and returns a gate that is skipped:
 * - ERROR_UNKNOWN_REVISION: neither git nor the store knows the old revision, as after a typo.
 * - ERROR_NO_RESULTS: the old revision was not measured, did not build, or was removed.
 * - ERROR_NO_COMMON_CELLS: the sides have no cell in common on one machine, device and environment.
 * - ERROR_NO_BASELINE_ENTRY: the baseline file is missing, or has no entry that fits any context.
 *
 * It forgives nothing else, such as a malformed baseline, a store that cannot be read, an ambiguous
 * hash or a filter that matches no cell. The codes do not say which side they are about, so the
 * caller must report an error about the new side itself, and not pass it as `cause`. */
Gate *gate_new(Comparison *comparison, GError *cause, const GatePolicy *policy, GError **error);

/* Gates the stored revision `new` against the stored revision `old`. The project's store must be
 * open, and `new` may be NULL, as for revision_results_load().
 *
 * Whatever the policy, it fails when the new revision is unknown, has no results, or did not build
 * in an environment that the view selects. Other errors are treated as gate_new() describes. */
Gate *gate_recorded(Project *project, const char *old, const char *new, const ComparisonView *view,
                    const GatePolicy *policy, GError **error);

/* Works like gate_recorded(), but the old side is the file at `path`; see baseline_load(). */
Gate *gate_baseline(Project *project, const char *path, const char *new, const ComparisonView *view,
                    const GatePolicy *policy, GError **error);

void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* Whether a cell with this outcome makes the ruling RULING_FAILED, advisory or not. */
bool gate_fails_on(const Gate *gate, GateOutcome outcome);

/* Returns how many cells are inconclusive or have lost coverage. Only --strict fails them. */
guint gate_count_unjudged(const Gate *gate);

/* Returns EXIT_SUCCESS for a gate that passed, was skipped or is advisory. One that failed gives
 * EXIT_BROKEN if a cell is broken, and otherwise EXIT_REGRESSED. An empty gate, advisory or not,
 * gives EXIT_CANNOT and sets the error. */
int gate_exit_status(const Gate *gate, GError **error);
