/* The one verdict function: whether two summaries differ. docs/statistics.md gives the method. */
#pragma once

#include "base/record.h"

typedef enum {
    /* From the most to the least in need of attention. */
    VERDICT_BROKEN,
    VERDICT_REGRESSED,
    VERDICT_INCONCLUSIVE,
    VERDICT_INCOMPARABLE,
    VERDICT_IMPROVED,
    VERDICT_FIXED,
    VERDICT_SKIPPED,
    VERDICT_REMOVED,
    VERDICT_ADDED,
    VERDICT_UNCHANGED,
    VERDICT_COUNT
} Verdict;
extern const char *const VERDICT_NAMES[];

/* The chance that any interval of a whole comparison misses its true ratio. */
#define VERDICT_ALPHA 0.05

typedef struct {
    double threshold; /* the least change that matters, as a fraction */
    guint family;     /* how many verdicts share VERDICT_ALPHA */
    Better better;
} Rule;

typedef struct {
    Verdict verdict;
    double ratio;        /* new over old; NaN when old alone is zero */
    double low, high;    /* the ratio's interval, or NaN */
    bool past_threshold; /* the estimate is, however unsure */
    bool single_values;  /* neither side has a spread, so the threshold alone decided */
    guint rounds_needed; /* when inconclusive, rounds a side that may settle it; 0 for too many */
} Judgement;

/* A judgement that has no ratio. */
Judgement judgement_of(Verdict verdict);

/* Regressed, improved, unchanged or inconclusive. Both summaries have a value. */
Judgement verdict_judge(const Summary *old, const Summary *new, const Rule *rule);
