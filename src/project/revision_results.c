#include "project/revision_results.h"

#include "base/common.h"
#include "base/text.h"
#include "model/record.h"
#include "model/results.h"
#include "model/run_facts.h"
#include "project/revision_name.h"
#include "store/store.h"

#include <string.h>

static char *without_suffix(const char *name) {
    bool is_dirty = g_str_has_suffix(name, DIRTY_SUFFIX);
    return g_strndup(name, strlen(name) - (is_dirty ? strlen(DIRTY_SUFFIX) : 0));
}

static char *label_of(const char *name, const char *hash, bool is_dirty) {
    g_autofree char *abbreviation = commit_abbreviate(hash);
    g_autofree char *plain = g_strconcat(abbreviation, is_dirty ? DIRTY_SUFFIX : "", NULL);
    g_autofree char *typed = without_suffix(name);
    return g_str_has_prefix(hash, typed) ? g_steal_pointer(&plain)
                                         : g_strdup_printf("%s (%s)", name, plain);
}

char *revision_results_label(const RevisionResults *revision) {
    return label_of(revision->name, revision->commit->hash, revision->diff != NULL);
}

GStrv revision_results_commands(const RevisionResults *revision) {
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Result, result, revision->results) {
        const char *command = run_command_line(result->run);
        if (!command)
            continue;
        bool is_new = g_hash_table_add(seen, (void *)command);
        if (is_new)
            g_strv_builder_add(commands, command);
    }
    return g_strv_builder_end(commands);
}

/* Sets `results`. Later runs in the ranking override earlier ones, and the `preferred` results
 * override all. Those are NULL unless the revision is being compared. */
static void select_current_results(RevisionResults *revision, GPtrArray *preferred) {
    g_autoptr(GPtrArray) ranked = g_ptr_array_new(), all = g_ptr_array_new();
    g_ptr_array_extend(ranked, revision->runs, NULL, NULL);
    if (preferred)
        runs_put_paired_first(ranked);
    runs_sort_by_precedence(ranked);
    EACH(Run, run, ranked)
        g_ptr_array_extend(all, run->results, NULL, NULL);
    if (preferred)
        g_ptr_array_extend(all, preferred, NULL, NULL);
    g_clear_pointer(&revision->results, g_ptr_array_unref);
    revision->results = results_current(all);
    results_sort(revision->results);
}

/* Adds the results of one side of a pairing to `preferred`. --settle only refines values that were
 * recorded, so a cell that it failed to measure, as for lack of an untracked input, keeps those. */
static void prefer_side(GPtrArray *preferred, const Run *run, const Run *partner) {
    g_autoptr(GHashTable) partner_values = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, partner->results)
        if (result->status == STATUS_OK)
            g_hash_table_add(partner_values, result);
    EACH(Result, result, run->results)
        if (!g_str_equal(run->purpose, PURPOSE_SETTLE) ||
            (result->status == STATUS_OK && g_hash_table_contains(partner_values, result)))
            g_ptr_array_add(preferred, result);
}

RevisionResults *revision_results_of_runs(const char *name, Commit *commit, GPtrArray *runs) {
    const Run *first = runs->pdata[0];
    RevisionResults *revision = g_new(RevisionResults, 1);
    *revision = (RevisionResults){.name = g_strdup(name),
                                  .commit = commit,
                                  .diff = g_strdup(first->diff),
                                  .runs = runs,
                                  .failures = runs_with_failed_build(runs)};
    select_current_results(revision, NULL);
    return revision;
}

static bool form_complete_pairing(const Run *old, const Run *new) {
    if (!run_is_partner(old, new) || old->partial || run_variants(old, &(Variants){0}))
        return false;
    /* A revision that was paired with itself has both runs on each side of the comparison. Only the
     * combination that has them the right way round counts. */
    return !run_same_revision(old, new) || run_is_side(old, SIDE_OLD);
}

void revision_results_prefer_pairings(RevisionResults *old, RevisionResults *new) {
    g_autoptr(GPtrArray) old_sides = g_ptr_array_new(), new_sides = g_ptr_array_new();
    EACH(Run, old_run, old->runs) {
        EACH(Run, new_run, new->runs) {
            if (form_complete_pairing(old_run, new_run)) {
                prefer_side(old_sides, old_run, new_run);
                prefer_side(new_sides, new_run, old_run);
            }
        }
    }
    select_current_results(old, old_sides);
    select_current_results(new, new_sides);
}

static bool pairs_variants(const Run *run, const Variants *wanted) {
    Variants own;
    if (run->partial || !run_variants(run, &own) || g_strcmp0(own.axis, wanted->axis) != 0)
        return false;
    const char *const values[] = {own.values[SIDE_OLD], own.values[SIDE_NEW], NULL};
    return g_strv_contains(values, wanted->values[SIDE_OLD]) &&
           g_strv_contains(values, wanted->values[SIDE_NEW]);
}

void revision_results_prefer_variants(RevisionResults *revision, const Variants *variants) {
    g_autoptr(GPtrArray) preferred = g_ptr_array_new();
    EACH(Run, run, revision->runs)
        if (variants && pairs_variants(run, variants))
            g_ptr_array_extend(preferred, run->results, NULL, NULL);
    select_current_results(revision, preferred);
}

void revision_results_add_side(RevisionResults *revision, Run *run, const Run *partner) {
    g_ptr_array_add(revision->runs, run);
    g_autoptr(GPtrArray) all = g_steal_pointer(&revision->results);
    prefer_side(all, run, partner);
    revision->results = results_current(all);
    results_sort(revision->results);
}

/* Lends the diff of the newest run that has one, or gives NULL. */
static const char *newest_diff(const GPtrArray *runs) {
    const char *diff = NULL;
    EACH(const Run, run, runs)
        if (run->diff)
            diff = run->diff;
    return diff;
}

/* Keeps the runs of the clean commit, or those of its latest measured uncommitted changes. */
static void keep_runs_of_one_tree(GPtrArray *runs, bool wants_dirty) {
    const char *diff = newest_diff(runs);
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        bool is_wanted = run->diff ? wants_dirty && g_str_equal(run->diff, diff) : !wants_dirty;
        if (!is_wanted)
            g_ptr_array_remove_index(runs, i);
    }
}

static bool newest_is_dirty(const GPtrArray *runs) {
    if (runs->len == 0)
        return false;
    const Run *newest = runs->pdata[runs->len - 1];
    return newest->diff != NULL;
}

static void fail_without_runs(const char *name, const char *hash, bool wants_dirty, bool has_dirty,
                              GError **error) {
    g_autofree char *label = label_of(name, hash, wants_dirty);
    g_autofree char *command = text_command_line((const char *[]){"bstore", "run", name, NULL});
    if (wants_dirty)
        error_set_code(error, ERROR_NO_RESULTS,
                       "no results for %s. Change a tracked file, then: bstore run", label);
    else if (has_dirty)
        error_set_code(error, ERROR_NO_RESULTS,
                       "%s was only measured with uncommitted changes; name those results as "
                       "%s" DIRTY_SUFFIX ", or record the commit with: %s",
                       label, name, command);
    else
        error_set_code(error, ERROR_NO_RESULTS, "no results for %s. Record them with: %s", label,
                       command);
}

RevisionResults *revision_results_load(Project *project, const char *revision, GError **error) {
    g_autofree char *name = without_suffix(revision ? revision : "HEAD");
    g_autofree char *hash = revision_name_resolve(project, name, error);
    if (!hash)
        return NULL;
    g_autoptr(GPtrArray) runs = store_runs(project->store, hash, error);
    if (!runs)
        return NULL;

    bool ends_dirty = newest_is_dirty(runs);
    g_autofree char *tree_diff = NULL;
    if (!revision) {
        if (project->repository)
            project_diff(project, project->repository, &tree_diff, NULL);
        revision = ends_dirty && tree_diff ? "HEAD" DIRTY_SUFFIX : "HEAD";
    }
    bool wants_dirty = g_str_has_suffix(revision, DIRTY_SUFFIX);
    keep_runs_of_one_tree(runs, wants_dirty);
    if (runs->len == 0) {
        fail_without_runs(revision, hash, wants_dirty, ends_dirty, error);
        if (!g_str_equal(name, hash) && revision_name_is_label(project, name))
            g_prefix_error(
                error,
                "git decides what '%s' means, and the label of that name is " LABEL_PREFIX "%s; ",
                name, name);
        return NULL;
    }

    g_autoptr(Commit) commit = store_commit_of_run(project->store, runs->pdata[0], error);
    if (!commit)
        return NULL;
    EACH(Run, run, runs)
        if (!store_load_results(project->store, run, error))
            return NULL;
    RevisionResults *loaded =
        revision_results_of_runs(revision, g_steal_pointer(&commit), g_steal_pointer(&runs));
    loaded->has_newer_dirty = ends_dirty && !wants_dirty;
    loaded->is_behind_tree = tree_diff && g_strcmp0(tree_diff, loaded->diff) != 0;
    return loaded;
}

bool revision_results_require_results(const RevisionResults *revision, GError **error) {
    if (revision->results->len > 0)
        return true;
    g_autofree char *label = revision_results_label(revision);
    if (revision->failures->len > 0)
        return error_set_code(error, ERROR_NO_RESULTS,
                              "%s has no results: it did not build. See why with: bstore show %s",
                              label, revision->name);
    return error_set_code(
        error, ERROR_NO_RESULTS,
        "%s has no results left after `bstore rm`. Record some with: bstore run %s", label,
        revision->name);
}

void revision_results_free(RevisionResults *revision) {
    g_free(revision->name);
    commit_free(revision->commit);
    g_free(revision->diff);
    g_ptr_array_unref(revision->results);
    g_ptr_array_unref(revision->failures);
    g_ptr_array_unref(revision->runs);
    g_free(revision);
}

bool revision_results_failed_to_build(const RevisionResults *revision, const char *machine,
                                      const char *environment) {
    return runs_have_environment(revision->failures, machine, environment);
}
