#include "history/timeline.h"

#include "base/text.h"
#include "history/branches.h"
#include "model/results.h"
#include "suite/provenance.h"

static void moment_free(Moment *moment) {
    g_array_unref(moment->visits);
    g_ptr_array_unref(moment->unbuilt);
    g_ptr_array_unref(moment->tags);
    g_free(moment->recorded_branch);
    g_free(moment);
}

static void branch_free(Branch *branch) {
    g_free(branch->name);
    g_free(branch);
}

static void change_clear(void *change) {
    g_strfreev(((Change *)change)->sentences);
}

static int order_contexts(gconstpointer a, gconstpointer b) {
    return context_order(a, b);
}

static void list_contexts(Timeline *timeline, GTree *places) {
    EACH(Run, run, timeline->runs)
        if (!run->failure)
            g_tree_insert(places, &run->context, NULL);
    for (GTreeNode *node = g_tree_node_first(places); node; node = g_tree_node_next(node)) {
        const Context *context = g_tree_node_key(node);
        const Context copy = context_of(context->machine, context->device, context->environment);
        g_tree_insert(places, (void *)context, GUINT_TO_POINTER(timeline->contexts->len));
        g_ptr_array_add(timeline->contexts, g_memdup2(&copy, sizeof copy));
    }
}

static void add_moment(Timeline *timeline, const Commit *commit, GPtrArray *runs, GTree *places) {
    Moment *moment = g_new(Moment, 1);
    *moment = (Moment){commit, g_array_new(FALSE, FALSE, sizeof(Visit)), runs_unbuilt(runs),
                       .tags = g_ptr_array_new_with_free_func(g_free)};
    runs_rank(runs);
    EACH(Run, run, runs)
        if (!run->failure)
            g_array_append_vals(
                moment->visits,
                &(Visit){run, GPOINTER_TO_UINT(g_tree_lookup(places, &run->context))}, 1);
    g_ptr_array_add(timeline->moments, moment);
}

static void place_runs(Timeline *timeline) {
    g_autoptr(GTree) places = g_tree_new(order_contexts);
    g_autoptr(GHashTable) by_commit =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    list_contexts(timeline, places);
    EACH(Run, run, timeline->runs) {
        if (!run->failure)
            g_array_append_vals(
                timeline->visits,
                &(Visit){run, GPOINTER_TO_UINT(g_tree_lookup(places, &run->context))}, 1);
        if (!run->diff && !g_hash_table_contains(by_commit, run->commit))
            g_hash_table_insert(by_commit, run->commit, g_ptr_array_new());
        if (!run->diff)
            g_ptr_array_add(g_hash_table_lookup(by_commit, run->commit), run);
    }
    EACH(const Commit, commit, timeline->commits)
        if (g_hash_table_contains(by_commit, commit->hash))
            add_moment(timeline, commit, g_hash_table_lookup(by_commit, commit->hash), places);
}

/* The latest provenance of one context. Those of imports seldom differ, and are then parsed once.
 */
typedef struct {
    char *text;
    cJSON *json;
} Latest;

static void latest_clear(void *latest) {
    g_free(((Latest *)latest)->text);
    cJSON_Delete(((Latest *)latest)->json);
}

static void read_provenance(Timeline *timeline, Store *store, guint place, const Visit *visit,
                            Latest *latest, bool is_discreet) {
    g_autofree char *text = store_provenance(store, visit->run);
    if (g_strcmp0(text, latest->text) == 0)
        return;
    cJSON *json = json_parse_valid(text, "", 1, NULL);
    Change change = {place, visit->context,
                     provenance_differences(latest->json, json, is_discreet)};
    if (*change.sentences)
        g_array_append_val(timeline->changes, change);
    else
        change_clear(&change);
    if (json_text(json, "branch"))
        text_replace(&timeline_moment(timeline, place)->recorded_branch,
                     g_strdup(json_text(json, "branch")));
    const char *host = json_text(json_get(json, "host"), "name"),
               *machine = visit->run->context.machine;
    if (host && !strstr(machine, host) && !g_str_has_prefix(host, machine))
        g_hash_table_add(timeline->aliases, (void *)machine);
    latest_clear(latest);
    *latest = (Latest){g_steal_pointer(&text), json};
}

static void read_provenances(Timeline *timeline, Store *store, bool is_discreet) {
    g_autoptr(GArray) latest = g_array_new(FALSE, TRUE, sizeof(Latest));
    g_array_set_clear_func(latest, latest_clear);
    g_array_set_size(latest, timeline->contexts->len);
    for (guint place = 0; place < timeline->moments->len; place++) {
        const GArray *visits = timeline_moment(timeline, place)->visits;
        for (guint i = 0; i < visits->len; i++) {
            const Visit *visit = &g_array_index(visits, Visit, i);
            read_provenance(timeline, store, place, visit,
                            &g_array_index(latest, Latest, visit->context), is_discreet);
        }
    }
}

Timeline *timeline_load(Project *project, bool is_discreet, GError **error) {
    STORE_HOLD(project->store);
    g_autoptr(GPtrArray) runs = store_bare_runs(project->store, error);
    GPtrArray *commits = runs ? store_commits(project->store, error) : NULL;
    if (!commits)
        return NULL;
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){g_ptr_array_new_with_free_func((GDestroyNotify)moment_free),
                           g_ptr_array_new_with_free_func((GDestroyNotify)branch_free),
                           g_ptr_array_new_with_free_func((GDestroyNotify)context_free),
                           g_array_new(FALSE, FALSE, sizeof(Visit)),
                           g_array_new(FALSE, FALSE, sizeof(Change)),
                           g_hash_table_new(g_str_hash, g_str_equal),
                           commits,
                           g_steal_pointer(&runs)};
    g_array_set_clear_func(timeline->changes, change_clear);
    place_runs(timeline);
    read_provenances(timeline, project->store, is_discreet);
    g_clear_pointer(&hold, store_release);
    lineage_trace(timeline, project);
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_ptr_array_unref(timeline->moments);
    g_ptr_array_unref(timeline->branches);
    g_ptr_array_unref(timeline->contexts);
    g_array_unref(timeline->visits);
    g_array_unref(timeline->changes);
    g_hash_table_unref(timeline->aliases);
    g_ptr_array_unref(timeline->commits);
    g_ptr_array_unref(timeline->runs);
    g_free(timeline);
}

bool timeline_is_on(const Timeline *timeline, guint moment, guint branch) {
    guint own = timeline_moment(timeline, moment)->branch;
    return own == branch ||
           (own == 0 && (int)moment <= ((const Branch *)timeline->branches->pdata[branch])->fork);
}

int timeline_gap(const Timeline *timeline, guint earlier, guint later) {
    const Moment *from = timeline_moment(timeline, earlier), *to = timeline_moment(timeline, later);
    if (g_strv_contains((const char *const *)to->commit->parents, from->commit->hash))
        return 0;
    return from->generation > 0 && to->generation > from->generation + 1
               ? (int)(to->generation - from->generation - 1)
               : -1;
}
