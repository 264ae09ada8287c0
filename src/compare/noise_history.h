/* What the store knows of how much a series varies from run to run. */
#pragma once

#include "stats/run_variance.h"
#include "store/store.h"

/* From the latest runs of the result's series that started by `until`. Where `is_on_trial`, the
 * result's revision is the one being judged, so its distance from the others is no noise. */
bool recall_recent(Store *store, const Result *result, gint64 until, bool is_on_trial,
                   Spread *spread, GError **error);

/* From all runs in these contexts, which stand in for each other. */
bool recall_all(Store *store, const GPtrArray *contexts, const Result *result, Spread *spread,
                GError **error);
