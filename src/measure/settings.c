#include "measure/settings.h"

#include "stats/pairs.h"

const char *const SAMPLING_MODE_NAMES[] = {"undisturbed", "plain", NULL};

static const SamplingPlan SINGLE = {
    .samples = 5, .warm_ups = 3, .sample_seconds = PLAIN_SAMPLE_SECONDS};

/* A fork starts within milliseconds, so its samples are nearly all that a round costs. Having only
 * one loses little, since rounds differ much more than the samples of one round do. It keeps the
 * usual length, on which the time of a benchmark that changes its own data depends. */
static const SamplingPlan FORKED = {.samples = 1,
                                    .warm_ups = 2,
                                    .has_brief_warm_ups = true,
                                    .sample_seconds = PLAIN_SAMPLE_SECONDS};

/* Paired samples are short, so that a sample and its counterpart meet the machine in the same
 * state, and most fall between two timer interrupts. They are many, so that their median ignores
 * those that were disturbed. */
static const SamplingPlan PAIRED = {
    .samples = 21, .warm_ups = 3, .sample_seconds = 0.00025, .plain_pairs = 5};

guint settings_rounds(const MeasureSettings *settings, guint default_rounds) {
    if (settings->quick)
        return 1;
    return settings->rounds ? settings->rounds : default_rounds;
}

/* Shares the budget equally among so many rounds. */
static SamplingPlan apply_settings(const MeasureSettings *settings, SamplingPlan plan,
                                   guint rounds) {
    if (settings->repeat)
        plan.samples = settings->repeat;
    plan.round_seconds = settings->budget / rounds;
    return plan;
}

SamplingPlan settings_single_sampling(const MeasureSettings *settings, guint rounds) {
    return apply_settings(settings, SINGLE, rounds);
}

SamplingPlan settings_forked_sampling(const MeasureSettings *settings, guint rounds) {
    return apply_settings(settings, FORKED, rounds);
}

SamplingPlan settings_paired_sampling(const MeasureSettings *settings) {
    /* The budget must last both sides until the first look at the verdict. */
    guint pairs_until_first_look = pairs_next_look(1);
    return apply_settings(settings, PAIRED, 2 * pairs_until_first_look);
}
