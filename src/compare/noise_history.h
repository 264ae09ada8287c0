/* Estimates from the stored runs how much a series varies from one run to the next.
 *
 * The rounds of a single run cannot show that noise, and an unpaired comparison needs it. Both
 * functions set `*run_variance`, which is all zero when the store has too few runs. They fail only
 * when the store cannot be read. */
#pragma once

#include "model/record.h"
#include "stats/run_variance.h"
#include "store/store.h"

/* Uses the latest runs of the result's series that started no later than `until`, in microseconds
 * since 1970. Set `is_under_test` when the result's revision is the one being judged: its distance
 * from the other revisions may be the very change that is sought, so it is not taken for noise. */
bool noise_history_recent(Store *store, const Result *result, gint64 until, bool is_under_test,
                          RunVariance *run_variance, GError **error);

/* Uses every run of the result's cell and metric in any of `contexts`, an array of Context, as if
 * they were one series. */
bool noise_history_all(Store *store, const GPtrArray *contexts, const Result *result,
                       RunVariance *run_variance, GError **error);
