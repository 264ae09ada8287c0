/* Estimates how slow the machine was at each commit, from the plain times of many series. It reads
 * a sample of the benchmarks, so that the steps of a series do not depend on which others are
 * shown. */
#pragma once

#include "history/series.h"

/* Returns an array with an element for each context. That is an array of double, with the result of
 * shifts_estimate_noise() for each commit, or NULL. Of `scan`, the filter and the callback are not
 * used. */
GPtrArray *common_shifts_load(const Store *store, const SeriesScan *scan, GError **error);

/* Whether the shifts are of any use for a series. */
bool series_may_shift(const Series *series);
