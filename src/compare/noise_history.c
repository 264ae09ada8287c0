#include "compare/noise_history.h"

/* Twenty earlier runs, and the two that are compared. */
enum { RECENT_RUNS = 22 };

static int oldest_first(gconstpointer a, gconstpointer b) {
    gint64 first = ((const Recalled *)a)->started, second = ((const Recalled *)b)->started;
    return order_numbers((double)first, (double)second);
}

static int by_place(gconstpointer a, gconstpointer b, void *places) {
    return GPOINTER_TO_INT(g_hash_table_lookup(places, ((const Recalled *)a)->revision)) -
           GPOINTER_TO_INT(g_hash_table_lookup(places, ((const Recalled *)b)->revision));
}

/* Each revision's runs go together, where the first of them stood; those on trial go last. */
static Spread spread_of(GArray *recalled, const char *on_trial) {
    g_array_sort(recalled, oldest_first);
    const Recalled *runs = (const Recalled *)recalled->data;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = recalled->len; i-- > 0;)
        g_hash_table_insert(places, (void *)runs[i].revision,
                            GUINT_TO_POINTER(runs[i].revision == on_trial ? recalled->len : i));
    g_array_sort_with_data(recalled, by_place, places);

    g_autofree Level *levels = g_new(Level, recalled->len);
    for (guint i = 0; i < recalled->len; i++) {
        Code first = runs[i].revision == on_trial ? CODE_ON_TRIAL : CODE_OTHER;
        bool follows = i > 0 && runs[i].revision == runs[i - 1].revision;
        levels[i] = (Level){runs[i].summary, follows ? CODE_SAME : first};
    }
    return spread_of_levels(levels, recalled->len);
}

bool recall_recent(Store *store, const Result *result, gint64 until, bool is_on_trial,
                   Spread *spread, GError **error) {
    const Run *run = result->run;
    g_autoptr(GArray) recalled = g_array_new(FALSE, FALSE, sizeof(Recalled));
    if (!store_recall(store, &run->context, result, until, RECENT_RUNS, recalled, error))
        return false;
    g_autofree char *revision = g_strconcat(run->commit, " ", run->diff, NULL);
    *spread = spread_of(recalled, is_on_trial ? g_intern_string(revision) : NULL);
    return true;
}

bool recall_all(Store *store, const GPtrArray *contexts, const Result *result, Spread *spread,
                GError **error) {
    g_autoptr(GArray) recalled = g_array_new(FALSE, FALSE, sizeof(Recalled));
    EACH(const Context, context, contexts)
        if (!store_recall(store, context, result, G_MAXINT64, G_MAXUINT, recalled, error))
            return false;
    *spread = spread_of(recalled, NULL);
    return true;
}
