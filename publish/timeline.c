#include "publish/timeline.h"

#include "base/results.h"

static gboolean is_same_context(gconstpointer a, gconstpointer b) {
    return context_order(a, b) == 0;
}

static int order_contexts(gconstpointer a, gconstpointer b) {
    return context_order(*(const Context *const *)a, *(const Context *const *)b);
}

guint timeline_context(const Timeline *timeline, const Context *context) {
    guint position = timeline->contexts->len;
    g_ptr_array_find_with_equal_func(timeline->contexts, context, is_same_context, &position);
    return position;
}

static void keep_clean(Timeline *timeline, GPtrArray *runs) {
    for (guint i = runs->len; i-- > 0;) {
        Run *run = runs->pdata[i];
        g_clear_pointer(&run->provenance, cJSON_Delete); /* it would outweigh all the rest */
        if (run->diff || run->failure)
            g_ptr_array_remove_index(runs, i);
        else if (timeline_context(timeline, &run->context) == timeline->contexts->len)
            g_ptr_array_add(timeline->contexts, &run->context);
    }
}

Timeline *timeline_load(Store *store, GError **error) {
    g_autoptr(GPtrArray) commits = store_measured_commits(store, error);
    if (!commits)
        return NULL;
    g_autoptr(Timeline) timeline = g_new(Timeline, 1);
    *timeline = (Timeline){commit_array_new(),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                           g_ptr_array_new()};
    EACH(const Commit, commit, commits) {
        g_autoptr(GPtrArray) runs = store_runs(store, commit->hash, error);
        if (!runs)
            return NULL;
        keep_clean(timeline, runs);
        runs_rank(runs);
        if (runs->len > 0) {
            g_ptr_array_add(timeline->commits,
                            commit_new(commit->hash, "", commit->date, commit->subject));
            g_ptr_array_add(timeline->runs, g_steal_pointer(&runs));
        }
    }
    g_ptr_array_sort(timeline->contexts, order_contexts);
    return g_steal_pointer(&timeline);
}

void timeline_free(Timeline *timeline) {
    g_ptr_array_unref(timeline->commits);
    g_ptr_array_unref(timeline->runs);
    g_ptr_array_unref(timeline->contexts);
    g_free(timeline);
}
