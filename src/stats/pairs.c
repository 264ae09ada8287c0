#include "stats/pairs.h"

#include "model/profile.h"
#include "stats/descriptive.h"
#include "stats/estimator.h"

#include <math.h>

enum {
    FIRST_LOOK = 8,     /* pairs */
    TRIM_DIVISOR = 5,   /* a fifth of the changes is trimmed at each end */
    SPENDING_OFFSET = 6 /* the larger it is, the more of the error rate is left for late looks */
};

Pairs pairs_of_changes(double *changes, guint count, bool is_log, double old_value) {
    guint trimmed = count / TRIM_DIVISOR, kept = count - 2 * trimmed;
    stats_sort(changes, count);
    /* Winsorise: Yuen's variance replaces each trimmed value by the nearest that is kept. */
    for (guint i = 0; i < trimmed; i++) {
        changes[i] = changes[trimmed];
        changes[count - 1 - i] = changes[count - 1 - trimmed];
    }
    double squares = stats_moments(changes, count).variance * (count - 1);
    const Moments moments = {.mean = stats_moments(changes + trimmed, kept).mean,
                             .variance = squares / (kept - 1)};
    return (Pairs){.count = count,
                   .is_log = is_log,
                   .old_value = old_value,
                   .kept = kept,
                   .moments = moments,
                   .of_sums = moments};
}

static bool has_only_positive_samples(const Result *result) {
    for (guint i = 0; i < result->samples->len; i++)
        if (g_array_index(result->samples, double, i) <= 0)
            return false;
    return true;
}

Pairs pairs_of_results(const Result *old, const Result *new) {
    bool is_log = has_only_positive_samples(old) && has_only_positive_samples(new);
    guint count = MIN(old->round_sizes->len, new->round_sizes->len);
    g_autofree double *changes = g_new(double, count), *of_sums = g_new(double, count);
    g_autofree double *scratch = g_memdup2(old->samples->data, old->samples->len * sizeof(double));
    double old_value = stats_median(scratch, old->samples->len);

    const double *before = (const double *)old->samples->data;
    const double *after = (const double *)new->samples->data;
    for (guint pair = 0; pair < count; pair++) {
        guint32 old_size = g_array_index(old->round_sizes, guint32, pair);
        guint32 new_size = g_array_index(new->round_sizes, guint32, pair);
        guint32 size = MIN(old_size, new_size);
        double old_sum = 0, new_sum = 0;
        for (guint32 i = 0; i < size; i++) {
            scratch[i] = is_log ? log(after[i] / before[i]) : after[i] - before[i];
            old_sum += before[i];
            new_sum += after[i];
        }
        of_sums[pair] = is_log ? log(new_sum / old_sum) : (new_sum - old_sum) / size;
        changes[pair] = estimator_default()->reduce_round(scratch, size);
        before += old_size;
        after += new_size;
    }
    Pairs pairs = pairs_of_changes(changes, count, is_log, old_value);
    pairs.of_sums = pairs_of_changes(of_sums, count, is_log, old_value).moments;
    return pairs;
}

static guint find_look(guint count, guint *looks_before) {
    guint look = FIRST_LOOK;
    for (*looks_before = 0; look < count; ++*looks_before)
        look += look / 2;
    return look;
}

guint pairs_next_look(guint count) {
    guint before = 0;
    return find_look(count, &before);
}

/* The shares are 1/7, 3/28, 1/12 and so on, a telescoping series whose sum is 1. */
double pairs_look_share(guint count) {
    guint before = 0;
    find_look(count, &before);
    return (double)SPENDING_OFFSET / ((before + SPENDING_OFFSET) * (before + SPENDING_OFFSET + 1));
}

bool results_are_paired(const Result *old, const Result *new) {
    if (!old || !run_is_partner(old->run, new->run) || metric_is_instruction_count(&new->metric))
        return false;
    guint old_rounds = old->round_sizes->len, new_rounds = new->round_sizes->len;
    if (old_rounds == 0 || new_rounds == 0)
        return false;
    /* A metric that some rounds lack cannot be lined up. In a partial run the counts may differ for
     * a harmless reason: it was killed between the two sides of its last pair. */
    return old_rounds == new_rounds || new->run->partial;
}
