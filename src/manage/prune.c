#include "manage/prune.h"

#include "base/text.h"
#include "host/files.h"
#include "store/prune.h"

static GHashTable *ids_of(const GPtrArray *runs) {
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Run, run, runs)
        g_hash_table_add(ids, run->id);
    return ids;
}

/* A folder that is named after no run of this store may be another store's, and is left alone. An
 * imported run may have any id, so only the names that the folder of artifacts lists are used. */
static bool plan_artifacts(PrunePlan *plan, Project *project, gint64 cutoff, GError **error) {
    g_autoptr(GPtrArray) all = store_list_all_runs(project->store, error);
    g_autoptr(GPtrArray) shown = all ? store_runs_without_provenance(project->store, error) : NULL;
    if (!shown)
        return false;
    g_autoptr(GHashTable) known = ids_of(all), kept = ids_of(shown);
    EACH(const Run, run, shown)
        if (run->started / G_USEC_PER_SEC < cutoff)
            g_hash_table_remove(kept, run->id);

    g_autofree char *top = project_state_path(project, "artifacts");
    g_autoptr(GDir) folders = g_dir_open(top, 0, NULL);
    for (const char *name = NULL; folders && (name = g_dir_read_name(folders));) {
        if (!g_hash_table_contains(known, name) || g_hash_table_contains(kept, name))
            continue;
        char *path = g_build_filename(top, name, NULL);
        g_ptr_array_add(plan->artifacts, path);
        plan->artifact_bytes += files_tree_size(path);
    }
    return true;
}

PrunePlan *prune_plan_make(Project *project, GPtrArray *thinned, gint64 cutoff, GError **error) {
    g_autoptr(PrunePlan) plan = g_new(PrunePlan, 1);
    *plan = (PrunePlan){.removed = store_removed_runs(project->store, error),
                        .thinned = g_ptr_array_ref(thinned),
                        .cutoff = cutoff,
                        .artifacts = g_ptr_array_new_with_free_func(g_free)};
    if (!plan->removed ||
        !store_space_of_runs(project->store, plan->removed, &plan->removed_bytes, error) ||
        !store_space_of_runs(project->store, plan->thinned, &plan->thinned_bytes, error) ||
        !plan_artifacts(plan, project, cutoff, error))
        return NULL;
    return g_steal_pointer(&plan);
}

void prune_plan_free(PrunePlan *plan) {
    g_clear_pointer(&plan->removed, g_ptr_array_unref);
    g_ptr_array_unref(plan->thinned);
    g_ptr_array_unref(plan->artifacts);
    g_free(plan);
}

bool prune_plan_is_empty(const PrunePlan *plan) {
    return plan->removed->len + plan->thinned->len + plan->artifacts->len == 0;
}

/* Returns NULL if the plan has no run. */
static Note *note_of_plan(const PrunePlan *plan) {
    if (plan->removed->len + plan->thinned->len == 0)
        return NULL;
    GPtrArray *ids = g_ptr_array_new();
    EACH(const Run, run, plan->removed)
        g_ptr_array_add(ids, g_strdup(run->id));
    EACH(const Run, run, plan->thinned)
        g_ptr_array_add(ids, g_strdup(run->id));
    Note *note = note_new(ACTION_PRUNE);
    note->runs = text_sort(ids);
    note->thinned_before = plan->thinned->len > 0 ? plan->cutoff * G_USEC_PER_SEC : 0;
    return note;
}

bool prune_apply(Project *project, const PrunePlan *plan, GError **error) {
    g_autoptr(Note) note = note_of_plan(plan);
    if (!store_prune(project->store, note, error))
        return false;
    EACH(const char, path, plan->artifacts) {
        if (!files_remove_tree(path))
            return error_set(error,
                             "the store is pruned, but %s cannot be removed; check its "
                             "permissions, and prune again",
                             path);
    }
    return true;
}
