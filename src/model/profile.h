/* A profile says in which functions one call of a benchmark spends its instructions or its time.
 *
 * It is a set of *stacks* in the folded form that flame graphs take: the names of the functions
 * from the outermost to the innermost, with a semicolon between them. Each stack has a count, which
 * is that of its innermost function alone. */
#pragma once

#include "model/record.h"

/* The unit of Callgrind's counts, and that of a processor's. They differ for the same code, so they
 * never share a series. */
#define UNIT_SIMULATED "simulated instructions"
#define UNIT_RETIRED "retired instructions"
#define METRIC_INSTRUCTIONS "instructions"

/* The tool of a profile whose functions are the stages of a cell, as `run --stages` times them. */
#define STAGES_TOOL "stages"

/* Whether the metric is one of those counts, and not a benchmark's own of that name. */
bool metric_is_instruction_count(const Metric *metric);

/* Whether the result is the time that a benchmark is there to measure, which a profile breaks down.
 */
bool result_is_timing(const Result *result);

/* Where a function is. The lines are the first and the last at which it was seen, or 0. */
typedef struct {
    char *file; /* from the top of the checkout if it lies in that */
    guint first_line, last_line;
} SourceRange;

typedef struct {
    char *tool, *unit;
    double scale; /* what a count of 1 adds to one call of the benchmark, in that unit */
    double cache_misses, branch_misses; /* of one call; NaN where the tool gives none */
    GHashTable *stacks;                 /* a stack -> its count, as a double */
    GHashTable *sources; /* the name of a function -> its SourceRange, where that is known */
} Profile;

/* Returns a profile without stacks, whose scale is 1. */
Profile *profile_new(const char *tool, const char *unit);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Returns an empty array that owns its profiles. */
GPtrArray *profile_array_new(void);

/* Adds to the count of a stack. */
void profile_add(Profile *profile, const char *stack, double count);

/* Widens the range of a function to take in these lines, unless it is in another file. */
void profile_locate(Profile *profile, const char *name, const SourceRange *range);

/* Returns the cost of one call. */
double profile_total(const Profile *profile);

/* Whether it has some cost, and counts that the folded form can hold. */
bool profile_is_plausible(const Profile *profile);

/* Returns the mean of at least one profile of the same tool. */
Profile *profile_mean(const GPtrArray *profiles);

/* Lends the innermost function of a stack. */
const char *stack_function(const char *stack);

/* Returns a line for each stack, in order: the stack, a space, and its count as a whole number. */
char *profile_to_folded(const Profile *profile);

/* Adds the stacks of such a text. Returns false if it is anything else. */
bool profile_add_folded(Profile *profile, const char *folded);

/* A stored profile is its folded text, which the store keeps once under its SHA-256. The time of
 * its cell refers to it, and has the tool, the unit and the scale. */

/* Returns that SHA-256. */
char *folded_digest(const char *folded);

/* Makes the result refer to the profile, and gives the text to the run that is to have the result.
 */
void run_set_profile(Run *run, Result *result, const Profile *profile);

/* Gives the run a copy of a profile's text, whose SHA-256 is `digest`. */
void run_add_folded(Run *run, const char *digest, const char *folded);

/* Lends such a text, or gives NULL if the run has not loaded it. */
const char *run_folded(const Run *run, const char *digest);

/* Lends the SHA-256 to which the result refers, or gives NULL. */
const char *result_profile_digest(const Result *result);

/* Returns the profile to which the result refers, given its text, or NULL if that is malformed. */
Profile *result_profile(const Result *result, const char *folded);
