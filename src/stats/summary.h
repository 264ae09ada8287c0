/* Summarises one result: its median, the interval of that, and the moments that verdicts need. */
#pragma once

#include "model/record.h"
#include "stats/descriptive.h"

/* Summarises `samples`, which holds the samples of one round after another. Each round has at least
 * one. No rounds give NO_SUMMARY.
 *
 * The value is the median of all samples. Its 95% interval comes from a hierarchical percentile
 * bootstrap with a fixed seed, which resamples rounds and then samples within them. A single sample
 * has no interval. The moments are of the rounds' values, as stats/estimator.h defines them. */
Summary stats_summarise(const double *samples, const guint32 *round_sizes, guint rounds);

/* Makes the summary of a value that comes without samples, as imported values may. `deviation` is
 * the standard deviation between its rounds. It and `rounds` may be NaN where they are unknown. */
Summary stats_summary_without_samples(double value, double rounds, double deviation);
