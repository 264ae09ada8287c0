/* Finds the functions that account for the difference between two profiles. */
#pragma once

#include "model/profile.h"

/* What one function costs by itself in one call of the benchmark, without what it calls. */
typedef struct {
    char *name;
    double old, new;
    double margin;      /* half the width of the difference's 95% interval; NaN for exact counts */
    GStrv callers;      /* on the stack in which it changed most, innermost first */
    GPtrArray *inlined; /* the names of the functions that are counted with it; see below */
} FunctionChange;

typedef struct {
    Profile *means[2];    /* of the old and the new side */
    double growth;        /* the difference of their totals */
    double margin;        /* of that, as above */
    GPtrArray *functions; /* FunctionChange, from the largest growth to the largest fall */
    GHashTable *touched; /* for the caller to fill: the set of the functions whose source changed */
} ProfileDiff;

/* Each side is an array of Profile, one for each process that was profiled. With `is_sampled`, a
 * count is a random sample, and the differences get margins.
 *
 * A function that only one side has may be inlined on the other. If its caller changed by half as
 * much or more in the other direction, the two are therefore counted as one. */
ProfileDiff *profile_diff_new(const GPtrArray *old, const GPtrArray *new, bool is_sampled);
void profile_diff_free(ProfileDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfileDiff, profile_diff_free)

/* Returns new - old. */
static inline double function_growth(const FunctionChange *function) {
    return function->new - function->old;
}

/* Returns the function's share of the change in the whole. It is NaN where the whole changed by
 * less than a hundredth of that function, or not at all. */
double profile_diff_share(const ProfileDiff *diff, const FunctionChange *function);

/* Lends where a function is, on the new side if it is there, or gives NULL. */
const SourceRange *profile_diff_source(const ProfileDiff *diff, const FunctionChange *function);

/* Returns the functions of one profile as changes from nothing, the most costly first. */
ProfileDiff *profile_diff_from_nothing(const Profile *profile);
