#include "compare/noise_history.h"

#include "base/common.h"
#include "stats/crowding.h"

#include <math.h>

/* Twenty earlier runs, and the two that are compared. */
enum { RECENT_RUNS = 22 };

static int oldest_value_first(gconstpointer a, gconstpointer b) {
    gint64 first = ((const RecentValue *)a)->started, second = ((const RecentValue *)b)->started;
    return order_numbers((double)first, (double)second);
}

static int by_revision_position(gconstpointer a, gconstpointer b, void *positions) {
    const RecentValue *first = a, *second = b;
    return GPOINTER_TO_INT(g_hash_table_lookup(positions, first->revision)) -
           GPOINTER_TO_INT(g_hash_table_lookup(positions, second->revision));
}

/* Puts the runs of each revision together, and keeps them oldest first. The revisions come in the
 * order in which they were first measured, except that the one under test comes last. */
static void group_by_revision(GArray *recent, const char *under_test) {
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    /* Going backwards leaves each revision with the position of its oldest run. */
    for (guint i = recent->len; i-- > 0;) {
        const char *revision = g_array_index(recent, RecentValue, i).revision;
        guint position = revision == under_test ? recent->len : i;
        g_hash_table_insert(positions, (void *)revision, GUINT_TO_POINTER(position));
    }
    bool is_in_order = g_hash_table_size(positions) == recent->len &&
                       (!g_hash_table_contains(positions, under_test) ||
                        g_array_index(recent, RecentValue, recent->len - 1).revision == under_test);
    if (!is_in_order)
        g_array_sort_with_data(recent, by_revision_position, positions);
}

RunVariance noise_history_variance(const GArray *values, const Metric *metric,
                                   const char *under_test) {
    g_autoptr(GArray) recent = g_array_copy((GArray *)values);
    group_by_revision(recent, under_test);
    const RecentValue *runs = (const RecentValue *)recent->data;
    g_autofree RunSummary *summaries = g_new(RunSummary, recent->len);
    for (guint i = 0; i < recent->len; i++) {
        CodeChange code = CODE_OTHER;
        if (i > 0 && runs[i].revision == runs[i - 1].revision)
            code = CODE_SAME;
        else if (runs[i].revision == under_test)
            code = CODE_UNDER_TEST;
        summaries[i] = (RunSummary){.summary = runs[i].summary, .code = code};
    }
    return run_variance_estimate(summaries, recent->len, metric_is_picked_by_controls(metric));
}

const char *noise_history_revision(const Run *run) {
    /* A NULL diff ends the text early. */
    g_autofree char *revision = g_strconcat(run->commit, " ", run->diff, NULL);
    return g_intern_string(revision);
}

/* Keeps the values that were sampled like the result, and scales them to its clock rate. */
static void keep_like(GArray *recent, const Result *result) {
    const ControlReadings readings = result_control_readings(result);
    double level = control_readings_level(&readings, &result->metric);
    double chain = result_follows_clock(result) ? readings.chain : NAN;
    bool is_by_worker = result_is_sampled_by_worker(result);
    guint kept = 0;
    for (guint i = 0; i < recent->len; i++) {
        RecentValue value = g_array_index(recent, RecentValue, i);
        double own_level = control_readings_level(&value.readings, &result->metric);
        bool is_paired_alike = !is_by_worker || value.is_paired == (result->run->partner != NULL);
        if (!(isnan(level) ? is_paired_alike : crowding_same_level(own_level, level)))
            continue;
        if (isfinite(chain / value.readings.chain))
            value.summary = summary_scale(value.summary, chain / value.readings.chain);
        g_array_index(recent, RecentValue, kept++) = value;
    }
    g_array_set_size(recent, kept);
}

GPtrArray *noise_history_load_each(Store *store, const GPtrArray *results, gint64 until,
                                   GError **error) {
    g_autoptr(GPtrArray) recents = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < results->len; i++)
        g_ptr_array_add(recents, g_array_sized_new(FALSE, FALSE, sizeof(RecentValue), RECENT_RUNS));
    const Result *first = results->pdata[0];
    if (!store_recent_values_of_each(store, &first->run->context, results, until, RECENT_RUNS,
                                     recents, error))
        return NULL;
    for (guint i = 0; i < results->len; i++) {
        keep_like(recents->pdata[i], results->pdata[i]);
        g_array_sort(recents->pdata[i], oldest_value_first);
    }
    return g_steal_pointer(&recents);
}

GArray *noise_history_load(Store *store, const Result *result, gint64 until, GError **error) {
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_ptr_array_add(results, (void *)result);
    g_autoptr(GPtrArray) recents = noise_history_load_each(store, results, until, error);
    return recents ? g_ptr_array_steal_index(recents, 0) : NULL;
}

bool noise_history_all(Store *store, const GPtrArray *contexts, const Result *result,
                       RunVariance *run_variance, GError **error) {
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    EACH(const Context, context, contexts)
        if (!store_recent_values(store, context, result, G_MAXINT64, G_MAXUINT, recent, error))
            return false;
    keep_like(recent, result);
    g_array_sort(recent, oldest_value_first);
    *run_variance = noise_history_variance(recent, &result->metric, NULL);
    return true;
}
