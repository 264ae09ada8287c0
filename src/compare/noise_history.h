/* Estimates from the stored runs how much a series varies from one run to the next.
 *
 * The rounds of a single run cannot show that noise, and an unpaired comparison needs it. A
 * variance is all zero when the store has too few runs. The functions fail only when the store
 * cannot be read. */
#pragma once

#include "model/record.h"
#include "stats/run_variance.h"
#include "store/store.h"

/* Returns the RecentValues of the result's series in the latest runs that started no later than
 * `until`, in microseconds since 1970. They are oldest first, and only those that were sampled like
 * the result. Where that follows the clock, they are scaled to the clock rate of its run. */
GArray *noise_history_load(Store *store, const Result *result, gint64 until, GError **error);

/* Returns such an array for each of `results`, of which there is at least one. They must be of
 * one context. */
GPtrArray *noise_history_load_each(Store *store, const GPtrArray *results, gint64 until,
                                   GError **error);

/* Returns the text that a RecentValue has as its `revision` for this run. It is interned. */
const char *noise_history_revision(const Run *run);

/* Estimates the variance from such values. `under_test` is the revision being judged, or NULL: its
 * distance from the others may be the very change that is sought, so it is not taken for noise. */
RunVariance noise_history_variance(const GArray *values, const Metric *metric,
                                   const char *under_test);

/* Uses every run of the result's cell and metric in any of `contexts`, an array of Context, as if
 * they were one series. */
bool noise_history_all(Store *store, const GPtrArray *contexts, const Result *result,
                       RunVariance *run_variance, GError **error);
