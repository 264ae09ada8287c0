/* A round is one process of one cell. This module holds what that process gave: samples of each
 * metric, or the reason why it gave none.
 *
 * A benchmark that fails is a result to be recorded, and not an error of bstore. The code that
 * takes rounds therefore reports failures in the round, and not through a GError. */
#pragma once

#include "host/process.h"
#include "model/record.h"
#include "model/sampling.h"
#include "stats/crowding.h"

typedef struct {
    Cell *cell;         /* borrowed; NULL when a worker is only asked for its list of benchmarks */
    GPtrArray *results; /* Result: one for each metric, with the samples of this round */
    Status status;
    char *reason; /* set when the status is not ok */
    char *output; /* what a process that failed had printed */
    cJSON *check; /* when one was made: "passed", and perhaps "error", "rtol" and "atol" */

    /* ShortSample: those that were taken between control loops, with so many iterations each. */
    GArray *short_samples;
    guint64 short_iterations;
    Sampling plain_reason; /* why the executor took none; SAMPLING_PLAIN if it cannot say */

    double shared_seconds; /* of a process that served all cells of its entry; else 0 */

    /* What a worker said about its round. The texts are interned. */
    GPtrArray *throttled; /* the reasons for which the device slowed down */
    const char *note;
    bool on_host;
    bool reports_own_time; /* in place of the one that bstore measured */
} Round;

/* Returns a round that is ok, and has no samples yet. */
Round round_new(Cell *cell);
void round_clear(Round *round);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

/* Lends the result of a metric, or gives NULL when the round has no sample of it. */
Result *round_find(const Round *round, const char *metric);

/* Adds a sample of a metric, and lends the result that holds it. */
Result *round_add(Round *round, const Metric *metric, double value);

/* Discards all samples so far, such as those of a warm-up. */
void round_discard_samples(Round *round);

/* Adds the metrics that a benchmark reported, as {"name": {"value": 1, "unit": "ms"}}. Each
 * replaces what bstore measured under that name. Bad JSON is reported through the reader. */
bool round_add_reported(Round *round, const Reader *reader, const cJSON *metrics);

/* Ends the round with a status and a reason, and keeps the output of `process`, which may be NULL.
 * A round that has failed already keeps its first reason. */
void round_fail(Round *round, Status status, const Process *process, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Fails the round after a wait of up to `seconds` that did not end as wanted, and stops the
 * process. The reason starts with `awaited`, such as "set-up" or "its check". */
void round_fail_waiting(Round *round, Process *process, Wait wait, const char *awaited,
                        double seconds);
