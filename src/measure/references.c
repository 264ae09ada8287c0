#include "measure/references.h"

#include "base/text.h"
#include "host/git_tool.h"
#include "model/results.h"
#include "model/run_facts.h"
#include "project/target.h"
#include "suite/overlay.h"

/* A pairing that lies further back than this does not continue the chain. */
#define MAX_ANCESTORS "1000"

struct ReferenceChooser {
    Project *project;
    char *suite_digest;
    GStrv named;         /* hashes, or NULL */
    GHashTable *assumed; /* a commit and an environment -> the hash of its last reference */
};

ReferenceChooser *reference_chooser_new(Project *project, char *const *named, GError **error) {
    g_autoptr(GStrvBuilder) hashes = g_strv_builder_new();
    for (char *const *revision = named; revision && *revision; revision++) {
        g_auto(Target) target = {0};
        if (!target_for_new_side(project, &(SideArguments){.revision = *revision}, &target, error))
            return NULL;
        if (!target.name) {
            error_set(error, "--reference %s: name a commit", *revision);
            return NULL;
        }
        g_strv_builder_add(hashes, target.name);
    }
    ReferenceChooser *chooser = g_new(ReferenceChooser, 1);
    *chooser = (ReferenceChooser){
        .project = project,
        .suite_digest = overlay_suite_digest(project->config),
        .named = named ? g_strv_builder_end(hashes) : NULL,
        .assumed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return chooser;
}

void reference_chooser_free(ReferenceChooser *chooser) {
    g_free(chooser->suite_digest);
    g_strfreev(chooser->named);
    g_hash_table_unref(chooser->assumed);
    g_free(chooser);
}

static char *assumed_key(const char *hash, const Context *context) {
    return g_strjoin(" ", hash, context->environment, NULL);
}

void reference_chooser_assume(ReferenceChooser *chooser, const PairedCommit *commit,
                              char *const *references) {
    guint count = g_strv_length((char **)references);
    g_hash_table_insert(chooser->assumed, assumed_key(commit->hash, commit->context),
                        g_strdup(count > 0 ? references[count - 1] : commit->hash));
}

static const char *assumed_reference(const ReferenceChooser *chooser, const char *hash,
                                     const Context *context) {
    g_autofree char *key = assumed_key(hash, context);
    return g_hash_table_lookup(chooser->assumed, key);
}

/* Returns a clean commit's runs on the context's machine and in its environment, oldest first. A
 * store that cannot be read has none, which at worst breaks the chain. */
static GPtrArray *runs_of(const ReferenceChooser *chooser, const char *hash,
                          const Context *context) {
    Store *store = chooser->project->store;
    GPtrArray *runs = store ? store_runs(store, hash, NULL) : NULL;
    if (!runs)
        return run_array_new();
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (run->diff || !g_str_equal(run->context.machine, context->machine) ||
            !g_str_equal(run->context.environment, context->environment))
            g_ptr_array_remove_index(runs, i);
    }
    return runs;
}

/* A change to the suite may have mended the build. */
static bool fails_to_build(const ReferenceChooser *chooser, const char *hash,
                           const Context *context) {
    g_autoptr(GPtrArray) runs = runs_of(chooser, hash, context);
    g_autoptr(GPtrArray) failures = runs_with_failed_build(runs);
    const SuiteDefinition definition = {.config = chooser->project->config->sha256,
                                        .suite = chooser->suite_digest};
    return failures->len > 0 && run_has_definition(failures->pdata[0], &definition);
}

/* A search or a --settle pairs only a few cells, and would link the chain for those alone. */
static bool is_link(const Run *run) {
    return run->partner && !run->partial && !run_is_auxiliary(run) &&
           !run_variants(run, &(Variants){0});
}

static bool is_in_chain(const ReferenceChooser *chooser, const char *hash, const Context *context) {
    g_autoptr(GPtrArray) runs = runs_of(chooser, hash, context);
    bool has_link = assumed_reference(chooser, hash, context) != NULL;
    EACH(const Run, run, runs)
        has_link |= is_link(run);
    return has_link;
}

static char *find_previous(const ReferenceChooser *chooser, const PairedCommit *commit) {
    g_autofree char *listed =
        git_tool_output(project_repository_folder(chooser->project), NULL,
                        ARGUMENTS("rev-list", "--first-parent", "--skip=1",
                                  ("--max-count=" MAX_ANCESTORS), commit->hash, "--"),
                        NULL);
    g_auto(GStrv) ancestors = g_strsplit(listed ? listed : "", "\n", -1);
    const char *nearest = NULL;
    for (char **hash = ancestors; *hash; hash++) {
        if (fails_to_build(chooser, *hash, commit->context))
            continue;
        if (is_in_chain(chooser, *hash, commit->context))
            return g_strdup(*hash);
        if (!nearest)
            nearest = *hash;
    }
    bool has_earlier =
        commit->earlier && !fails_to_build(chooser, commit->earlier, commit->context);
    return g_strdup(has_earlier ? commit->earlier : nearest);
}

static bool is_same_version(const Result *a, const Result *b) {
    return g_strcmp0(a->cell->benchmark->version, b->cell->benchmark->version) == 0;
}

/* Whether the old side has a value of the same version for all that the new side could fail a gate
 * by. */
static bool is_paired_in_full(Store *store, Run *old, Run *new) {
    if (!store_load_results(store, old, NULL) || !store_load_results(store, new, NULL))
        return false;
    g_autoptr(GHashTable) old_results = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, old->results)
        g_hash_table_add(old_results, result);
    EACH(const Result, result, new->results) {
        const Result *counterpart = g_hash_table_lookup(old_results, result);
        bool has_counterpart =
            counterpart && counterpart->status == STATUS_OK && is_same_version(counterpart, result);
        if (result->status == STATUS_OK && result_is_gating(result) && !has_counterpart)
            return false;
    }
    return true;
}

/* Returns the last commit with which `previous` was paired in full, or NULL. */
static char *find_fixed(const ReferenceChooser *chooser, const char *previous,
                        const Context *context) {
    const char *assumed = assumed_reference(chooser, previous, context);
    if (assumed)
        return g_strdup(assumed);
    Store *store = chooser->project->store;
    g_autoptr(GPtrArray) runs = runs_of(chooser, previous, context);
    for (guint i = runs->len; i-- > 0;) {
        Run *new = runs->pdata[i];
        if (!is_link(new) || !run_is_side(new, SIDE_NEW) || !g_str_equal(new->purpose, PURPOSE_RUN))
            continue;
        g_autoptr(Run) old = store_find_run(store, new->partner, NULL);
        if (old && !old->diff && !fails_to_build(chooser, old->commit, context) &&
            is_paired_in_full(store, old, new))
            return g_strdup(old->commit);
    }
    return NULL;
}

static GStrv choose_named(const ReferenceChooser *chooser, const PairedCommit *commit) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (char **hash = chooser->named; *hash; hash++)
        if ((commit->is_dirty || !g_str_equal(*hash, commit->hash)) &&
            !fails_to_build(chooser, *hash, commit->context))
            text_add_once(chosen, *hash);
    return g_strdupv((char **)chosen->pdata);
}

GStrv reference_chooser_choose(const ReferenceChooser *chooser, const PairedCommit *commit) {
    if (chooser->named)
        return choose_named(chooser, commit);
    if (commit->is_dirty) {
        bool builds = !fails_to_build(chooser, commit->hash, commit->context);
        return g_strdupv((char *[]){builds ? (char *)commit->hash : NULL, NULL});
    }

    g_autofree char *previous = find_previous(chooser, commit);
    g_autofree char *fixed = previous ? find_fixed(chooser, previous, commit->context) : NULL;

    /* The commit may be gone from git, as after a rebase. */
    g_autofree char *resolved =
        fixed ? repository_resolve(chooser->project->repository, fixed) : NULL;
    bool is_usable = resolved && !g_str_equal(fixed, previous) && !g_str_equal(fixed, commit->hash);
    return g_strdupv((char *[]){previous, is_usable ? fixed : NULL, NULL});
}
