/* How the time of a cell was sampled. Values that were sampled in different ways may differ by a
 * factor of 2 for the same code, so only like may be compared with like.
 *
 * The metric "time" of an ordinary run always has plain samples, and that of a pairing has short
 * ones. The same run may hold the time again, as a diagnostic metric: METRIC_UNDISTURBED_TIME or
 * METRIC_SHARED_CORE_TIME in an ordinary run, and METRIC_PLAIN_TIME in a pairing. Such a result is
 * a *companion* of the time. */
#pragma once

#include "model/record.h"

typedef enum {
    SAMPLING_PLAIN,       /* long samples, whatever else the machine did meanwhile */
    SAMPLING_SHORT,       /* the short samples of a pairing */
    SAMPLING_UNDISTURBED, /* plain, with a companion of undisturbed samples */
    SAMPLING_SHARED_CORE, /* plain, with a companion only from the shared level of crowding */

    /* These are plain too, and say why there is no such companion. */
    SAMPLING_DISTURBED,  /* too few samples were undisturbed */
    SAMPLING_THREADS,    /* other threads did some of the work */
    SAMPLING_WAITS,      /* the calls wait, as for a file or another process */
    SAMPLING_LONG_CALLS, /* a single call is too long for a short sample */
    SAMPLING_COMMAND,    /* each sample is a whole process, which mostly computes */
} Sampling;
extern const char *const SAMPLING_NAMES[];

/* The getter also knows the results of format 1, which do not say how they were sampled. The
 * result must belong to a run. */
void result_set_sampling(Result *result, Sampling sampling);
Sampling result_sampling(const Result *result);

/* Whether a pairing would sample the result's cell in another way than an ordinary run does, or
 * the other way round. A command, for one, is sampled alike in both. */
bool result_is_sampled_by_worker(const Result *result);

/* The names of the metrics that companions have, and then NULL. */
extern const char *const COMPANION_METRICS[];

/* Whether the metric is one of those. */
bool metric_is_companion(const Metric *metric);

/* Whether it is one of the two whose samples the controls pick: any but METRIC_PLAIN_TIME. */
bool metric_is_picked_by_controls(const Metric *metric);

/* What the control loops read during a run. All members are NaN where they were not read. */
typedef struct {
    double disturbed;     /* the share of short samples that something disturbed */
    double floor, shared; /* see stats/crowding.h; NaN for a level that gave no samples */
    double chain;         /* the seconds of the chain loop, at the clock rate of the run's values */
} ControlReadings;

/* The readings are kept in the provenance of a run. A result of a baseline has them in its details
 * instead, since those of one entry may come from several runs. */
void control_readings_put(cJSON *provenance_or_details, const ControlReadings *readings);
ControlReadings control_readings_in(const cJSON *provenance_or_details);
ControlReadings result_control_readings(const Result *result);

/* Returns the level of crowding at which the samples of a metric were picked. It is NaN for any
 * metric but the two whose samples the controls pick. */
double control_readings_level(const ControlReadings *readings, const Metric *metric);

/* Whether the cell of an undisturbed result is taken to speed up and slow down with the clock. */
void result_set_follows_clock(Result *result, bool follows_clock);
bool result_follows_clock(const Result *result);

/* Finds the companions of times. It borrows the results of the runs that it is asked about. */
typedef struct CompanionIndex CompanionIndex;
CompanionIndex *companion_index_new(void);
void companion_index_free(CompanionIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CompanionIndex, companion_index_free)

/* Lends the result with this metric that the same run has for the same cell as `time`. Gives NULL
 * if there is none, or if `time` is of any other metric than the time. */
const Result *companion_find(CompanionIndex *index, const Result *time, const char *metric);
