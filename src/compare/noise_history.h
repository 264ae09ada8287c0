/* What the store knows of how much a series varies from run to run. */
#pragma once

#include "stats/run_variance.h"
#include "store/store.h"

/* From the latest runs of the result's series that started by `until`. Where `is_under_test`, the
 * result's revision is the one being judged, so its distance from the others is no noise. */
bool noise_history_recent(Store *store, const Result *result, gint64 until, bool is_under_test,
                          RunVariance *run_variance, GError **error);

/* From all runs in these contexts, which stand in for each other. */
bool noise_history_all(Store *store, const GPtrArray *contexts, const Result *result,
                       RunVariance *run_variance, GError **error);
