#include "compare/noise_history.h"

/* Twenty earlier runs, and the two that are compared. */
enum { RECENT_RUNS = 22 };

static int oldest_value_first(gconstpointer a, gconstpointer b) {
    gint64 first = ((const RecentValue *)a)->started, second = ((const RecentValue *)b)->started;
    return order_numbers((double)first, (double)second);
}

static int by_revision_position(gconstpointer a, gconstpointer b, void *positions) {
    return GPOINTER_TO_INT(g_hash_table_lookup(positions, ((const RecentValue *)a)->revision)) -
           GPOINTER_TO_INT(g_hash_table_lookup(positions, ((const RecentValue *)b)->revision));
}

/* Each revision's runs go together, where the first of them stood; those on trial go last. */
static RunVariance run_variance_of(GArray *recent, const char *under_test) {
    g_array_sort(recent, oldest_value_first);
    const RecentValue *runs = (const RecentValue *)recent->data;
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (guint i = recent->len; i-- > 0;)
        g_hash_table_insert(positions, (void *)runs[i].revision,
                            GUINT_TO_POINTER(runs[i].revision == under_test ? recent->len : i));
    g_array_sort_with_data(recent, by_revision_position, positions);

    g_autofree RunSummary *summaries = g_new(RunSummary, recent->len);
    for (guint i = 0; i < recent->len; i++) {
        CodeChange first = runs[i].revision == under_test ? CODE_UNDER_TEST : CODE_OTHER;
        bool follows = i > 0 && runs[i].revision == runs[i - 1].revision;
        summaries[i] =
            (RunSummary){.summary = runs[i].summary, .code = follows ? CODE_SAME : first};
    }
    return run_variance_estimate(summaries, recent->len);
}

bool noise_history_recent(Store *store, const Result *result, gint64 until, bool is_under_test,
                          RunVariance *run_variance, GError **error) {
    const Run *run = result->run;
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    if (!store_recent_values(store, &run->context, result, until, RECENT_RUNS, recent, error))
        return false;
    g_autofree char *revision = g_strconcat(run->commit, " ", run->diff, NULL);
    *run_variance = run_variance_of(recent, is_under_test ? g_intern_string(revision) : NULL);
    return true;
}

bool noise_history_all(Store *store, const GPtrArray *contexts, const Result *result,
                       RunVariance *run_variance, GError **error) {
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    EACH(const Context, context, contexts)
        if (!store_recent_values(store, context, result, G_MAXINT64, G_MAXUINT, recent, error))
            return false;
    *run_variance = run_variance_of(recent, NULL);
    return true;
}
