/* Estimates how much the value of a series varies from run to run. Rounds within one run cannot
 * show that, since they share one build and one state of the machine. */
#pragma once

#include "model/record.h"

/* The variance of a series between runs. All fields are zero where nothing is known. */
typedef struct {
    double variance;
    guint df;              /* the degrees of freedom of that estimate */
    double round_variance; /* the variance between the rounds of the typical run */
    double rounds;         /* how many rounds the typical run has */
    double interval_width; /* of the typical run: log(high / low), or 0 if runs have none */
    bool is_log; /* the variances are of logarithms; they are not if any value is not positive */
} RunVariance;

/* From this many degrees of freedom, earlier runs give a better estimate of a value's error than
 * its own rounds do. */
enum { AMPLE_HISTORY_DF = 5 };

/* Returns log(high / low) of a summary's interval, or 0 if it has none that is positive. */
double summary_interval_width(const Summary *summary);

/* How a run's code relates to that of the run before it in the list. */
typedef enum {
    CODE_SAME,      /* the same revision, so a difference is noise */
    CODE_OTHER,     /* another revision, so a large and lasting difference may be real */
    CODE_UNDER_TEST /* the change that is being judged, so no difference counts as noise */
} CodeChange;

/* One run's result in a series. */
typedef struct {
    Summary summary;
    CodeChange code;
} RunSummary;

/* Estimates the variance from a series' runs, leaving out the differences that may be real steps.
 * `summaries` are oldest first, with the runs of each revision together. `is_undisturbed` says that
 * their rounds are of undisturbed samples, and so show nearly all the noise that there is. */
RunVariance run_variance_estimate(const RunSummary *summaries, guint count, bool is_undisturbed);

/* Converts the variances to those of logarithms, or of plain values, by the delta method. `value`
 * is a typical plain value. */
RunVariance run_variance_on_scale(const RunVariance *run_variance, bool is_log, double value);

/* Returns the variance to expect of the value of a run with this many rounds. With INFINITY, that
 * is the part which no number of rounds removes. Returns 0 where nothing is known. */
double run_variance_expected(const RunVariance *run_variance, double rounds);
