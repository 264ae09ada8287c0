#include "history/timeline.h"

#include "base/text.h"
#include "history/branches.h"
#include "model/provenance_diff.h"
#include "model/results.h"
#include "model/run_facts.h"

static void timeline_commit_free(TimelineCommit *measured) {
    g_array_unref(measured->runs);
    g_ptr_array_unref(measured->failed_builds);
    g_ptr_array_unref(measured->tags);
    g_free(measured->recorded_branch);
    g_free(measured);
}

static void branch_free(Branch *branch) {
    g_free(branch->name);
    g_free(branch);
}

static void change_clear(void *change) {
    g_strfreev(((ProvenanceChange *)change)->sentences);
}

static int order_contexts(gconstpointer a, gconstpointer b) {
    return context_order(a, b);
}

static void list_contexts(Timeline *timeline, GTree *positions) {
    EACH(Run, run, timeline->all_runs)
        if (!run->failure)
            g_tree_insert(positions, &run->context, NULL);
    for (GTreeNode *node = g_tree_node_first(positions); node; node = g_tree_node_next(node)) {
        const Context *context = g_tree_node_key(node);
        const Context copy = context_of(context->machine, context->device, context->environment);
        g_tree_insert(positions, (void *)context, GUINT_TO_POINTER(timeline->contexts->len));
        g_ptr_array_add(timeline->contexts, g_memdup2(&copy, sizeof copy));
    }
}

static void add_measured_commit(Timeline *timeline, const Commit *commit, GPtrArray *runs,
                                GTree *positions) {
    TimelineCommit *measured = g_new(TimelineCommit, 1);
    *measured = (TimelineCommit){.commit = commit,
                                 .runs = g_array_new(FALSE, FALSE, sizeof(TimelineRun)),
                                 .failed_builds = runs_unbuilt(runs),
                                 .tags = g_ptr_array_new_with_free_func(g_free)};
    runs_rank(runs);
    EACH(Run, run, runs)
        if (!run->failure)
            g_array_append_vals(measured->runs,
                                &(TimelineRun){.run = run,
                                               .context = GPOINTER_TO_UINT(
                                                   g_tree_lookup(positions, &run->context))},
                                1);
    g_ptr_array_add(timeline->commits, measured);
}

static void place_runs(Timeline *timeline) {
    g_autoptr(GTree) positions = g_tree_new(order_contexts);
    g_autoptr(GHashTable) by_commit =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    list_contexts(timeline, positions);
    EACH(Run, run, timeline->all_runs) {
        if (!run->failure)
            g_array_append_vals(timeline->runs,
                                &(TimelineRun){.run = run,
                                               .context = GPOINTER_TO_UINT(
                                                   g_tree_lookup(positions, &run->context))},
                                1);
        if (!run->diff && !g_hash_table_contains(by_commit, run->commit))
            g_hash_table_insert(by_commit, run->commit, g_ptr_array_new());
        if (!run->diff)
            g_ptr_array_add(g_hash_table_lookup(by_commit, run->commit), run);
    }
    EACH(const Commit, commit, timeline->all_commits)
        if (g_hash_table_contains(by_commit, commit->hash))
            add_measured_commit(timeline, commit, g_hash_table_lookup(by_commit, commit->hash),
                                positions);
}

/* The latest provenance of one context. Those of imports seldom differ, and are then parsed once.
 */
typedef struct {
    char *text;
    cJSON *json;
} LatestProvenance;

static void latest_clear(void *latest) {
    g_free(((LatestProvenance *)latest)->text);
    cJSON_Delete(((LatestProvenance *)latest)->json);
}

static bool read_provenance(Timeline *timeline, Store *store, guint position,
                            const TimelineRun *timeline_run, LatestProvenance *latest, bool redact,
                            GError **error) {
    g_autofree char *text = store_provenance(store, timeline_run->run, error);
    if (!text)
        return false;
    if (g_strcmp0(text, latest->text) == 0)
        return true;
    cJSON *json = json_parse_valid(text, "", 1, NULL);
    ProvenanceChange change = {.commit_index = position,
                               .context = timeline_run->context,
                               .sentences = provenance_differences(latest->json, json, redact)};
    if (*change.sentences)
        g_array_append_val(timeline->provenance_changes, change);
    else
        change_clear(&change);
    if (provenance_branch(json))
        text_replace(&timeline_commit(timeline, position)->recorded_branch,
                     g_strdup(provenance_branch(json)));
    const char *host = provenance_host_name(json), *machine = timeline_run->run->context.machine;
    if (host && !strstr(machine, host) && !g_str_has_prefix(host, machine))
        g_hash_table_add(timeline->aliased_machines, (void *)machine);
    latest_clear(latest);
    *latest = (LatestProvenance){.text = g_steal_pointer(&text), .json = json};
    return true;
}

static bool read_provenances(Timeline *timeline, Store *store, bool redact, GError **error) {
    g_autoptr(GArray) latest = g_array_new(FALSE, TRUE, sizeof(LatestProvenance));
    g_array_set_clear_func(latest, latest_clear);
    g_array_set_size(latest, timeline->contexts->len);
    for (guint position = 0; position < timeline->commits->len; position++) {
        const GArray *runs = timeline_commit(timeline, position)->runs;
        for (guint i = 0; i < runs->len; i++) {
            const TimelineRun *timeline_run = &g_array_index(runs, TimelineRun, i);
            if (!read_provenance(timeline, store, position, timeline_run,
                                 &g_array_index(latest, LatestProvenance, timeline_run->context),
                                 redact, error))
                return false;
        }
    }
    return true;
}

Timeline *timeline_load(Project *project, bool redact, GError **error) {
    STORE_HOLD(project->store);
    g_autoptr(GPtrArray) runs = store_bare_runs(project->store, error);
    GPtrArray *commits = runs ? store_commits(project->store, error) : NULL;
    if (!commits)
        return NULL;
    g_autoptr(Timeline) timeline = g_new(Timeline, 1);
    *timeline =
        (Timeline){.commits = g_ptr_array_new_with_free_func((GDestroyNotify)timeline_commit_free),
                   .branches = g_ptr_array_new_with_free_func((GDestroyNotify)branch_free),
                   .contexts = g_ptr_array_new_with_free_func((GDestroyNotify)context_free),
                   .runs = g_array_new(FALSE, FALSE, sizeof(TimelineRun)),
                   .provenance_changes = g_array_new(FALSE, FALSE, sizeof(ProvenanceChange)),
                   .aliased_machines = g_hash_table_new(g_str_hash, g_str_equal),
                   .all_commits = commits,
                   .all_runs = g_steal_pointer(&runs)};
    g_array_set_clear_func(timeline->provenance_changes, change_clear);
    place_runs(timeline);
    if (!read_provenances(timeline, project->store, redact, error))
        return NULL;
    g_clear_pointer(&hold, store_release);
    timeline_assign_branches(timeline, project);
    return g_steal_pointer(&timeline);
}

void timeline_free(Timeline *timeline) {
    g_ptr_array_unref(timeline->commits);
    g_ptr_array_unref(timeline->branches);
    g_ptr_array_unref(timeline->contexts);
    g_array_unref(timeline->runs);
    g_array_unref(timeline->provenance_changes);
    g_hash_table_unref(timeline->aliased_machines);
    g_ptr_array_unref(timeline->all_commits);
    g_ptr_array_unref(timeline->all_runs);
    g_free(timeline);
}

bool timeline_is_on_branch(const Timeline *timeline, guint commit_index, guint branch) {
    guint own = timeline_commit(timeline, commit_index)->branch;
    return own == branch ||
           (own == 0 &&
            (int)commit_index <= ((const Branch *)timeline->branches->pdata[branch])->fork);
}

int timeline_gap(const Timeline *timeline, guint earlier, guint later) {
    const TimelineCommit *from = timeline_commit(timeline, earlier),
                         *to = timeline_commit(timeline, later);
    if (g_strv_contains((const char *const *)to->commit->parents, from->commit->hash))
        return 0;
    return from->generation > 0 && to->generation > from->generation + 1
               ? (int)(to->generation - from->generation - 1)
               : -1;
}
