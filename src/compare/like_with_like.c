#include "compare/like_with_like.h"

#include "stats/crowding.h"

#include <math.h>

/* A busy sibling thread slows computing by a factor of 1.2 to 2. The logarithm of a plain value is
 * taken to be off by this standard deviation, times the share of its run that was disturbed. Even
 * a machine at rest disturbs a small share, which does not count. */
static const double DISTURBED_DEVIATION = 0.25, HARMLESS_SHARE = 0.05;

/* A sibling that is nearly always busy slows all samples alike, to within this deviation. */
static const double STEADY_LOAD_DEVIATION = 0.06;

/* And the ratio of two runs is off by this, times the difference of their shares. */
static const double UNEQUAL_LOAD_DEVIATION = 0.3;

/* At the shared level of crowding, the other thread may still use the caches more or less. */
static const double SHARED_CORE_DEVIATION = 0.005;

/* Its values are chosen over undisturbed ones only if their variance is less by this factor. */
static const double SHARED_CORE_HANDICAP = 1.5;

/* The values that are not chosen give a second estimate, if its standard error is at most this. */
static const double MAX_SECOND_ERROR = 0.025;

/* Short samples and plain ones of the same code may differ by a factor of 2 or 3. */
static const double UNLIKE_DEVIATION = 0.4;

/* The controls do not see other tenants' use of the memory and the last cache. A cell that waits
 * for those varies from run to run by the first of these, and by the second times the disturbed
 * share. */
static const double MEMORY_DEVIATION = 0.01, BUSY_MEMORY_DEVIATION = 0.11;

/* Two pairings have no readings to show how alike the machine was during them. */
static const double OTHER_PAIRING_DEVIATION = 0.1;

static bool is_on_same_device(const Row *row) {
    const Context *old = &row->old->run->context, *new = &row->new->run->context;
    return g_str_equal(old->machine, new->machine) && g_str_equal(old->device, new->device);
}

static double level_of(const Result *companion) {
    const ControlReadings readings = result_control_readings(companion);
    return control_readings_level(&readings, &companion->metric);
}

/* A run that never had its core to itself may have taken the shared level for the floor, so it is
 * the levels that must agree, and not the names. Those of different devices cannot be compared. */
static bool are_at_same_level(const Row *row, const Result *old, const Result *new) {
    if (is_on_same_device(row))
        return crowding_same_level(level_of(old), level_of(new));
    return g_str_equal(old->metric.name, METRIC_UNDISTURBED_TIME) &&
           g_str_equal(new->metric.name, METRIC_UNDISTURBED_TIME);
}

/* Returns the logarithm of how much faster the new side's clock ran. */
static double clock_change(const Row *row) {
    double change = log(result_control_readings(row->values[0]).chain /
                        result_control_readings(row->values[1]).chain);
    return is_on_same_device(row) && isfinite(change) ? change : 0;
}

static bool follows_clock(const Row *row) {
    return result_follows_clock(row->values[0]) && result_follows_clock(row->values[1]);
}

static bool is_of_shared_core(const Result *old, const Result *new) {
    return g_str_equal(old->metric.name, METRIC_SHARED_CORE_TIME) ||
           g_str_equal(new->metric.name, METRIC_SHARED_CORE_TIME);
}

/* Two companions that can be compared. */
typedef struct {
    const Result *values[2];
    double variance; /* of the logarithm of their ratio, with any handicap */
} Candidate;

static int steadiest_first(gconstpointer a, gconstpointer b) {
    return order_numbers(((const Candidate *)a)->variance, ((const Candidate *)b)->variance);
}

static GArray *list_candidates(const Row *row, CompanionIndex *companions) {
    static const char *const METRICS[] = {METRIC_UNDISTURBED_TIME, METRIC_SHARED_CORE_TIME, NULL};
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (const char *const *old_metric = METRICS; *old_metric; old_metric++) {
        for (const char *const *new_metric = METRICS; *new_metric; new_metric++) {
            const Result *old = companion_find(companions, row->old, *old_metric);
            const Result *new = companion_find(companions, row->new, *new_metric);
            if (!old || !new || !are_at_same_level(row, old, new))
                continue;
            double handicap = is_of_shared_core(old, new) ? SHARED_CORE_HANDICAP : 1;
            const Candidate candidate = {
                .values = {old, new},
                .variance = handicap * undisturbed_ratio_variance(&old->summary, &new->summary)};
            g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, steadiest_first);
    return candidates;
}

static bool choose_undisturbed(Row *row, CompanionIndex *companions) {
    g_autoptr(GArray) candidates = list_candidates(row, companions);
    if (candidates->len == 0)
        return false;
    const Candidate *ranked = (const Candidate *)candidates->data;
    row->values[0] = ranked[0].values[0];
    row->values[1] = ranked[0].values[1];
    RecordedPair *recorded = &row->recorded;
    recorded->is_undisturbed = true;
    if (follows_clock(row))
        recorded->clock_correction = clock_change(row);

    recorded->has_second_estimate =
        candidates->len > 1 && sqrt(ranked[1].variance) <= MAX_SECOND_ERROR;
    if (recorded->has_second_estimate)
        recorded->second_estimate =
            log(ranked[1].values[1]->summary.value / ranked[1].values[0]->summary.value) +
            recorded->clock_correction;
    return true;
}

static bool is_short(const Result *result) {
    return result_sampling(result) == SAMPLING_SHORT;
}

static bool are_unlike(const Row *row) {
    return is_short(row->values[0]) != is_short(row->values[1]);
}

/* A pairing's time meets that of an ordinary run. */
static void choose_plain_companion(Row *row, CompanionIndex *companions) {
    int paired = is_short(row->old) ? 0 : 1;
    const Result *plain = companion_find(companions, row->values[paired], METRIC_PLAIN_TIME);
    if (plain)
        row->values[paired] = plain;
}

void rows_choose_values(GPtrArray *rows) {
    g_autoptr(CompanionIndex) companions = companion_index_new();
    EACH(Row, row, rows) {
        if (!row_is_ok_on_both_sides(row) || row_is_paired(row))
            continue;
        if (!choose_undisturbed(row, companions) && are_unlike(row))
            choose_plain_companion(row, companions);
        for (int side = 0; side < 2; side++)
            row->recorded.sides[side] = row->values[side]->summary;
    }
}

static bool is_slowed_by_neighbours(const Result *result) {
    Sampling sampling = result_sampling(result);
    return sampling != SAMPLING_PLAIN && sampling != SAMPLING_SHORT && sampling != SAMPLING_WAITS;
}

static bool lacks_undisturbed(const Result *result) {
    Sampling sampling = result_sampling(result);
    return sampling == SAMPLING_DISTURBED || sampling == SAMPLING_SHARED_CORE;
}

static bool was_too_disturbed(const Row *row) {
    return lacks_undisturbed(row->old) || lacks_undisturbed(row->new);
}

/* Threads also compete for the processors, so no load is steady for them. */
static double deviation_at_share(const Result *result, double share) {
    double deviation = DISTURBED_DEVIATION * fmax(share - HARMLESS_SHARE, 0);
    if (result_sampling(result) == SAMPLING_THREADS)
        return deviation;
    return fmin(deviation, DISTURBED_DEVIATION * (1 - share) + STEADY_LOAD_DEVIATION);
}

static bool is_of_two_pairings(const Row *row) {
    return is_short(row->values[0]) && is_short(row->values[1]);
}

/* A history shows how disturbed the machine usually is, but not that these runs were more so. Of a
 * run without readings, it is only known that its machine can be as busy as the other's was. */
static double doubt_of_disturbance(const Row *row) {
    bool has_history = row->recorded.run_variances[1].df >= AMPLE_HISTORY_DF;
    if (is_of_two_pairings(row))
        return has_history ? 0 : OTHER_PAIRING_DEVIATION;
    bool is_affected = is_slowed_by_neighbours(row->old) || is_slowed_by_neighbours(row->new);
    if (!is_affected || (has_history && !was_too_disturbed(row)))
        return 0;
    double old = result_control_readings(row->old).disturbed;
    double new = result_control_readings(row->new).disturbed;
    if (isnan(old) || isnan(new))
        return G_SQRT2 * DISTURBED_DEVIATION * fmax(fmax(old, new) - HARMLESS_SHARE, 0);
    double of_difference = UNEQUAL_LOAD_DEVIATION * fmax(fabs(new - old) - HARMLESS_SHARE, 0);
    return hypot(hypot(deviation_at_share(row->old, old), deviation_at_share(row->new, new)),
                 of_difference);
}

static double doubt_of_memory(const Row *row) {
    if (row->recorded.run_variances[1].df >= AMPLE_HISTORY_DF || follows_clock(row))
        return 0;
    double doubt = 0;
    for (int side = 0; side < 2; side++)
        doubt = hypot(doubt, MEMORY_DEVIATION +
                                 BUSY_MEMORY_DEVIATION *
                                     fmax(result_control_readings(row->values[side]).disturbed, 0));
    return doubt;
}

double row_doubt(const Row *row) {
    if (!row->recorded.is_undisturbed)
        return are_unlike(row) ? UNLIKE_DEVIATION : doubt_of_disturbance(row);

    /* The two runs disagree on whether the cell follows the clock, so it may do so in part. */
    bool is_unclear = result_follows_clock(row->values[0]) != result_follows_clock(row->values[1]);
    double of_clock = is_unclear ? clock_change(row) / 2 : 0;
    double of_load = is_of_shared_core(row->values[0], row->values[1]) ? SHARED_CORE_DEVIATION : 0;
    return hypot(hypot(of_clock, of_load), doubt_of_memory(row));
}

const char *row_sampling_note(const Row *row) {
    if (row->recorded.is_undisturbed)
        return NULL;
    if (are_unlike(row))
        return "one side has only the short samples of a pairing";
    if (is_of_two_pairings(row))
        return "the sides are of two different pairings";
    if (was_too_disturbed(row))
        return "too few undisturbed samples";
    if (result_sampling(row->old) == SAMPLING_UNDISTURBED &&
        result_sampling(row->new) == SAMPLING_UNDISTURBED)
        return "one run mistook a steady load for a free core";
    return row->recorded.doubt > 0 && row->judgement.verdict == VERDICT_INCONCLUSIVE
               ? "the machine was busy"
               : NULL;
}

Sampling row_sampling(const Row *row) {
    if (row->recorded.is_undisturbed)
        return is_of_shared_core(row->values[0], row->values[1]) ? SAMPLING_SHARED_CORE
                                                                 : SAMPLING_UNDISTURBED;
    return is_short(row->values[0]) && is_short(row->values[1]) ? SAMPLING_SHORT : SAMPLING_PLAIN;
}
