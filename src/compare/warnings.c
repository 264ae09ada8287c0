#include "compare/warnings.h"

#include "base/text.h"
#include "model/provenance_diff.h"
#include "model/results.h"

void warnings_add(GPtrArray *warnings, char *warning) {
    if (g_ptr_array_find_with_equal_func(warnings, warning, g_str_equal, NULL))
        g_free(warning);
    else
        g_ptr_array_add(warnings, warning);
}

void warn_of_runs(GPtrArray *warnings, const Run *old, const Run *new, bool meant_to_differ) {
    g_autofree char *context = context_label(&new->context);
    if (!meant_to_differ) {
        g_auto(GStrv) differences = provenance_differences(old->provenance, new->provenance);
        for (char **difference = differences; *difference; difference++)
            warnings_add(warnings, g_strdup_printf("%s: %s", context, *difference));
    }
    if (old->partial || new->partial)
        warnings_add(warnings,
                     g_strdup_printf("%s: the %s run was interrupted before its last round",
                                     context, new->partial ? "new" : "old"));
}

/* Returns the set of the current results, which finds that of a series. */
static GHashTable *index_current(const RevisionResults *revision) {
    GHashTable *current = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, revision->results)
        g_hash_table_add(current, result);
    return current;
}

/* `hidden` has a result of a series whose current one is in `counted`. Returns a warning if it is
 * the later of the two, or may be. Otherwise returns NULL. */
static char *explain_hidden_run(const char *label, const Run *hidden, const Run *counted) {
    if (hidden->partial && hidden->started > counted->started)
        return g_strdup_printf("%s has a newer run that was interrupted, so its whole run is used",
                               label);
    if (hidden->row > counted->row && run_is_stamped_ahead(counted, g_get_real_time()))
        return g_strdup_printf(
            "a run of %s is stamped in the future, and hides one that was added later. If its "
            "clock was wrong, remove it with: bstore rm --run %s",
            label, counted->id);
    return NULL;
}

static void warn_of_hidden_runs(GPtrArray *warnings, const RevisionResults *revision,
                                const char *label) {
    if (revision->runs->len < 2)
        return;
    g_autoptr(GHashTable) current = index_current(revision);
    EACH(const Run, run, revision->runs) {
        EACH(const Result, result, run->results) {
            const Result *counted = g_hash_table_lookup(current, result);
            char *warning = counted ? explain_hidden_run(label, run, counted->run) : NULL;
            if (warning) {
                warnings_add(warnings, warning);
                break;
            }
        }
    }
}

void warn_of_revision(GPtrArray *warnings, const RevisionResults *revision) {
    g_autofree char *label = revision_results_label(revision);
    EACH(const Run, run, revision->failures)
        warnings_add(warnings, g_strdup_printf("%s did not build on %s, environment %s", label,
                                               run->context.machine, run->context.environment));
    warn_of_hidden_runs(warnings, revision, label);
}

/* Someone who has just measured uncommitted changes may expect "HEAD" to mean those. */
void warn_of_dirty(GPtrArray *warnings, const RevisionResults *old, const RevisionResults *new) {
    if (!new->has_newer_dirty || !g_str_equal(new->name, "HEAD"))
        return;
    g_autofree char *command = text_command_line(
        (const char *const[]){"bstore", "compare", old->name, ("HEAD" DIRTY_SUFFIX), NULL});
    warnings_add(
        warnings,
        g_strdup_printf("there are newer results with uncommitted changes; see them with: %s",
                        command));
}

static bool have_same_tree(Repository *repository, const Commit *old, const Commit *new) {
    g_autofree char *old_tree = repository_tree(repository, old->hash);
    g_autofree char *new_tree = old_tree ? repository_tree(repository, new->hash) : NULL;
    return new_tree && g_str_equal(old_tree, new_tree);
}

void warn_of_same_code(GPtrArray *warnings, const RevisionResults *old, const RevisionResults *new,
                       Repository *repository) {
    if (g_strcmp0(old->diff, new->diff) != 0)
        return;
    if (g_str_equal(old->commit->hash, new->commit->hash) ||
        (repository && have_same_tree(repository, old->commit, new->commit)))
        warnings_add(warnings,
                     g_strdup("the two sides have identical tracked files, so this cannot show "
                              "a change in them; check that they are the revisions you mean"));
}
