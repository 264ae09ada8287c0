/* Runs the cells of one spec apart from their timing: under a profiler, by stage, or by hand.
 * Nothing that goes wrong here is a result of the cell. It is an error that costs only what was
 * asked for. */
#pragma once

#include "measure/device_env.h"
#include "measure/invocation.h"

/* The processes of one spec. It borrows the spec. */
typedef struct Capturer Capturer;

Capturer *capturer_new(const Invocation *invocation, const RunSpec *spec, GError **error);
void capturer_free(Capturer *capturer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capturer, capturer_free)

/* Returns the context of a round of the cell, which the caller clears. */
RoundContext capturer_context(const Capturer *capturer, const PlannedCell *planned);

/* A series of captures of one cell. Set the first members, and leave `calls` 0. */
typedef struct {
    const PlannedCell *planned;
    const Profiler *profiler;
    bool is_for_counts; /* only the totals matter, and the misses are wanted too */
    guint64 calls;      /* in each process of an exact profiler, once that is known */
} CellCapture;

/* Profiles one process of the cell. If the profiler is not installed, the error is
 * ERROR_NO_PROGRAM, and says what to install. If no profiler could see the cell, it is
 * ERROR_NO_RESULTS. `error` must not be NULL. */
Profile *capturer_profile(const Capturer *capturer, CellCapture *cell, GError **error);

/* Times one call of the cell without any tool. Returns its seconds, or NaN with an error. That is
 * ERROR_NO_RESULTS for a benchmark that measures something other than time. */
double capturer_time_call(const Capturer *capturer, const PlannedCell *planned, GError **error);

/* Lends the top of the tree that was built, from which a profile's files are named. */
const char *capturer_top(const Capturer *capturer);

/* One side of what profile_sides() does. It fills `profiles` with one for each process. */
typedef struct {
    const Capturer *capturer;
    const PlannedCell *planned;
    GPtrArray *profiles;   /* Profile */
    double device_seconds; /* of one call, if it was profiled by stage; otherwise NaN */
} ProfiledSide;

/* Profiles a cell on one or more sides in turns. It uses the profiler of the settings if they have
 * one. Otherwise it times the stages of a cell on a device, and for one on the CPU takes the best
 * profiler that is installed and works; the observer is told why a better one did not.
 * `call_seconds` is about what a call takes, or NaN. */
bool profile_sides(ProfiledSide *sides, guint count, double call_seconds, GError **error);
