#include "history/timeline.h"

#include "base/json.h"
#include "base/text.h"
#include "model/provenance_diff.h"
#include "model/results.h"
#include "model/run_facts.h"
#include "project/commit_graph.h"
#include "stats/crowding.h"

#include <math.h>

/* A busy sibling thread raises the floor of the controls by at least this factor. */
static const double FALSE_FLOOR_FACTOR = 1.15;

static void timeline_commit_free(TimelineCommit *measured) {
    g_array_unref(measured->runs);
    g_ptr_array_unref(measured->failed_builds);
    g_ptr_array_unref(measured->tags);
    g_ptr_array_unref(measured->passed_tags);
    g_free(measured->recorded_branch);
    g_free(measured);
}

static void branch_free(Branch *branch) {
    g_free(branch->name);
    g_free(branch);
}

static void provenance_change_clear(void *change) {
    g_strfreev(((ProvenanceChange *)change)->sentences);
}

/* Takes both arrays. */
static Timeline *timeline_new(GPtrArray *all_commits, GPtrArray *all_runs) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline =
        (Timeline){.commits = g_ptr_array_new_with_free_func((GDestroyNotify)timeline_commit_free),
                   .branches = g_ptr_array_new_with_free_func((GDestroyNotify)branch_free),
                   .contexts = g_ptr_array_new(),
                   .runs = g_array_new(FALSE, FALSE, sizeof(TimelineRun)),
                   .provenance_changes = g_array_new(FALSE, FALSE, sizeof(ProvenanceChange)),
                   .all_circumstances = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                              (GDestroyNotify)cJSON_Delete),
                   .all_commits = all_commits,
                   .all_runs = all_runs};
    g_array_set_clear_func(timeline->provenance_changes, provenance_change_clear);
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_ptr_array_unref(timeline->commits);
    g_ptr_array_unref(timeline->branches);
    g_ptr_array_unref(timeline->contexts);
    g_array_unref(timeline->runs);
    g_array_unref(timeline->provenance_changes);
    g_hash_table_unref(timeline->all_circumstances);
    g_ptr_array_unref(timeline->all_commits);
    g_ptr_array_unref(timeline->all_runs);
    g_free(timeline);
}

/* Sorting the runs by context and commit */

static int order_contexts(gconstpointer a, gconstpointer b) {
    return context_order(a, b);
}

/* Fills in the timeline's contexts, and returns a map from each Context to its index. */
static GTree *number_contexts(Timeline *timeline) {
    GTree *indices = g_tree_new(order_contexts);
    EACH(Run, run, timeline->all_runs)
        if (!run->failure)
            g_tree_insert(indices, &run->context, NULL);
    for (GTreeNode *node = g_tree_node_first(indices); node; node = g_tree_node_next(node)) {
        Context *context = g_tree_node_key(node);
        g_tree_insert(indices, context, GUINT_TO_POINTER(timeline->contexts->len));
        g_ptr_array_add(timeline->contexts, context);
    }
    return indices;
}

/* Appends a TimelineRun for each of `runs` whose build succeeded. */
static void append_built_runs(GArray *built, const GPtrArray *runs, GTree *context_indices) {
    EACH(const Run, run, runs) {
        if (run->failure)
            continue;
        guint context = GPOINTER_TO_UINT(g_tree_lookup(context_indices, &run->context));
        g_array_append_vals(built, &(TimelineRun){.run = run, .context = context}, 1);
    }
}

/* Returns a map from the hash of a commit to its runs of clean trees, oldest first. */
static GHashTable *group_by_commit(const GPtrArray *runs) {
    GHashTable *by_commit =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH(Run, run, runs) {
        if (run->diff)
            continue;
        if (!g_hash_table_contains(by_commit, run->commit))
            g_hash_table_insert(by_commit, run->commit, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_commit, run->commit), run);
    }
    return by_commit;
}

/* `runs` are the commit's, oldest first. It reorders them. */
static TimelineCommit *timeline_commit_new(const Commit *commit, GPtrArray *runs,
                                           GTree *context_indices) {
    TimelineCommit *measured = g_new(TimelineCommit, 1);
    *measured = (TimelineCommit){.commit = commit,
                                 .runs = g_array_new(FALSE, FALSE, sizeof(TimelineRun)),
                                 .failed_builds = runs_with_failed_build(runs),
                                 .tags = g_ptr_array_new_with_free_func(g_free),
                                 .passed_tags = g_ptr_array_new_with_free_func(g_free)};
    runs_sort_by_precedence(runs);
    append_built_runs(measured->runs, runs, context_indices);
    return measured;
}

static void arrange_runs(Timeline *timeline) {
    g_autoptr(GTree) context_indices = number_contexts(timeline);
    append_built_runs(timeline->runs, timeline->all_runs, context_indices);

    g_autoptr(GHashTable) by_commit = group_by_commit(timeline->all_runs);
    EACH(const Commit, commit, timeline->all_commits) {
        GPtrArray *runs = g_hash_table_lookup(by_commit, commit->hash);
        if (runs)
            g_ptr_array_add(timeline->commits, timeline_commit_new(commit, runs, context_indices));
    }
}

/* Reading their provenance */

/* The provenance of one run. Its text is kept because imported runs seldom differ in it, and
 * comparing the text is much faster than parsing it. */
typedef struct {
    char *text;
    cJSON *json;
    const cJSON *circumstances;
} LatestProvenance;

static void latest_provenance_clear(void *data) {
    LatestProvenance *latest = data;
    g_free(latest->text);
    cJSON_Delete(latest->json);
}

/* One pass over the runs of the timeline's commits, in order. */
typedef struct {
    Timeline *timeline;
    Store *store;
    GArray *latest; /* LatestProvenance, of the last run that was read in each context */
} ProvenanceReader;

/* Lends the timeline's one copy of those parts of the provenance that may move a result. */
static const cJSON *intern_circumstances(Timeline *timeline, const cJSON *provenance) {
    g_autoptr(cJSON) own = provenance_compared_parts(provenance);
    g_autofree char *text = json_print(own);
    const cJSON *known = g_hash_table_lookup(timeline->all_circumstances, text);
    if (known)
        return known;
    g_hash_table_insert(timeline->all_circumstances, g_steal_pointer(&text), own);
    return g_steal_pointer(&own);
}

static void take_facts(TimelineRun *run, const cJSON *provenance) {
    bool is_part = run->run->partial || run_is_auxiliary(run->run);
    run->readings = control_readings_in(provenance);
    run->extent = is_part ? EXTENT_PART : provenance_suite_extent(provenance);
}

/* Adds to the timeline what is new in the provenance of one run. */
static bool read_provenance(ProvenanceReader *reader, guint commit_index, TimelineRun *run,
                            GError **error) {
    g_autofree char *text = store_provenance(reader->store, run->run, error);
    if (!text)
        return false;
    LatestProvenance *latest = &g_array_index(reader->latest, LatestProvenance, run->context);
    if (g_strcmp0(text, latest->text) == 0) {
        take_facts(run, latest->json);
        run->circumstances = latest->circumstances;
        return true;
    }

    Timeline *timeline = reader->timeline;
    cJSON *json = json_parse_valid(text, store_path(reader->store), 1, NULL);
    take_facts(run, json);
    run->circumstances = intern_circumstances(timeline, json);
    const char *branch = provenance_branch(json);
    if (branch)
        text_replace(&timeline_commit(timeline, commit_index)->recorded_branch, g_strdup(branch));

    latest_provenance_clear(latest);
    *latest = (LatestProvenance){
        .text = g_steal_pointer(&text), .json = json, .circumstances = run->circumstances};
    return true;
}

static bool read_provenances(Timeline *timeline, Store *store, GError **error) {
    g_autoptr(GArray) latest = g_array_new(FALSE, TRUE, sizeof(LatestProvenance));
    g_array_set_clear_func(latest, latest_provenance_clear);
    g_array_set_size(latest, timeline->contexts->len);
    ProvenanceReader reader = {.timeline = timeline, .store = store, .latest = latest};
    for (guint commit_index = 0; commit_index < timeline->commits->len; commit_index++) {
        const GArray *runs = timeline_commit(timeline, commit_index)->runs;
        for (guint i = 0; i < runs->len; i++)
            if (!read_provenance(&reader, commit_index, &g_array_index(runs, TimelineRun, i),
                                 error))
                return false;
    }
    return true;
}

/* The floor of a context is the lowest that its runs saw, since a run may take a steady neighbour
 * for the floor. Its shared level is that of its latest commit. */
static void mark_other_levels(Timeline *timeline) {
    g_autofree CrowdingLevels *levels = g_new0(CrowdingLevels, timeline->contexts->len);
    for (guint context = 0; context < timeline->contexts->len; context++)
        levels[context] = (CrowdingLevels){.floor = INFINITY, .shared = INFINITY};
    EACH(const TimelineCommit, measured, timeline->commits) {
        for (guint i = 0; i < measured->runs->len; i++) {
            const TimelineRun *run = &g_array_index(measured->runs, TimelineRun, i);
            levels[run->context].floor = fmin(levels[run->context].floor, run->readings.floor);
            if (!isnan(run->readings.shared))
                levels[run->context].shared = run->readings.shared;
        }
    }
    EACH(const TimelineCommit, measured, timeline->commits) {
        for (guint i = 0; i < measured->runs->len; i++) {
            TimelineRun *run = &g_array_index(measured->runs, TimelineRun, i);
            run->has_other_floor =
                run->readings.floor > FALSE_FLOOR_FACTOR * levels[run->context].floor;
            run->has_other_shared_level =
                !crowding_same_level(run->readings.shared, levels[run->context].shared);
        }
    }
}

Timeline *timeline_load(Project *project, GHashTable *left_out, GError **error) {
    Store *store = project->store;
    STORE_HOLD(store);
    g_autoptr(GPtrArray) runs = store_runs_without_provenance(store, error);
    if (!runs)
        return NULL;
    for (guint i = runs->len; left_out && i-- > 0;)
        if (g_hash_table_contains(left_out, ((const Run *)runs->pdata[i])->id))
            g_ptr_array_remove_index(runs, i);
    GPtrArray *commits = commit_graph_load(project, error);
    if (!commits)
        return NULL;
    g_autoptr(Timeline) timeline = timeline_new(commits, g_steal_pointer(&runs));
    arrange_runs(timeline);
    if (!read_provenances(timeline, store, error))
        return NULL;
    mark_other_levels(timeline);
    return g_steal_pointer(&timeline);
}

/* Changes of provenance */

static void add_provenance_change(Timeline *timeline, guint commit_index, const TimelineRun *run,
                                  const cJSON *earlier) {
    g_auto(GStrv) sentences = provenance_differences(earlier, run->circumstances);
    if (!sentences[0])
        return;
    const ProvenanceChange change = {.commit_index = commit_index,
                                     .context = run->context,
                                     .sentences = g_steal_pointer(&sentences)};
    g_array_append_val(timeline->provenance_changes, change);
}

void timeline_find_provenance_changes(Timeline *timeline) {
    gsize context_count = timeline->contexts->len;
    /* For each commit and context, the circumstances of its last run up to that commit. */
    g_autofree const cJSON **table = g_new0(const cJSON *, timeline->commits->len *context_count);
    for (guint i = 0; i < timeline->commits->len; i++) {
        const TimelineCommit *measured = timeline_commit(timeline, i);
        for (gsize context = 0; measured->previous != NO_COMMIT && context < context_count;
             context++)
            table[i * context_count + context] =
                table[measured->previous * context_count + context];
        for (guint k = 0; k < measured->runs->len; k++) {
            const TimelineRun *run = &g_array_index(measured->runs, TimelineRun, k);
            const cJSON **latest = &table[i * context_count + run->context];
            if (*latest && *latest != run->circumstances)
                add_provenance_change(timeline, i, run, *latest);
            *latest = run->circumstances;
        }
    }
}

/* Queries */

bool timeline_is_on_branch(const Timeline *timeline, guint commit_index, guint branch) {
    guint own_branch = timeline_commit(timeline, commit_index)->branch;
    if (own_branch == branch)
        return true;
    return own_branch == MAIN_BRANCH &&
           (int)commit_index <= timeline_branch(timeline, branch)->fork;
}

int timeline_gap(const Timeline *timeline, guint earlier_index, guint later_index) {
    const TimelineCommit *earlier = timeline_commit(timeline, earlier_index);
    const TimelineCommit *later = timeline_commit(timeline, later_index);
    if (g_strv_contains((const char *const *)later->commit->parents, earlier->commit->hash))
        return 0;
    if (earlier->generation == 0 || later->generation <= earlier->generation + 1)
        return -1;
    return (int)(later->generation - earlier->generation - 1);
}
