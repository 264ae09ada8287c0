#include "workflow/paired_run.h"

#include "measure/references.h"
#include "measure/schedule_paired.h"
#include "measure/schedule_single.h"

/* How many times references are chosen anew, after all of them failed to build. */
enum { MAX_ATTEMPTS = 3 };

/* The measuring of one target in one environment. Each has references of its own, since a commit
 * may build in only some. */
typedef struct {
    Invocation *invocation;
    const ReferenceChooser *chooser;
    const Target *target;
    PairedCommit commit;
    MissingCells *missing; /* NULL without --skip-existing */
    bool is_measured, has_failed_to_build;
} PairedRun;

static bool is_other_environment(G_GNUC_UNUSED const Target *target, const Context *context,
                                 void *data) {
    const PairedRun *run = data;
    return !g_str_equal(context->environment, run->commit.context->environment);
}

static bool measure_spec(const RunSpec *spec, void *data, GError **error) {
    PairedRun *run = data;
    run->is_measured = true;
    if (run->missing && !missing_cells_narrow(run->missing, spec))
        return true;
    return spec->old_side ? schedule_paired_spec(spec, run->invocation, error)
                          : schedule_single(run->invocation, spec, error);
}

/* A reference that does not build is recorded so, but is no failure of this command. */
static bool record_build_failure(const Build *build, bool is_old_side, const Context *context,
                                 void *data, GError **error) {
    PairedRun *run = data;
    Invocation *invocation = run->invocation;
    invocation->request.observer->warn("%s%s: %s", is_old_side ? "the reference " : "",
                                       build->title, build->failure);
    if (!invocation_add_failure(invocation, build, context, error))
        return false;
    if (is_old_side)
        g_ptr_array_remove_index(invocation->runs, invocation->runs->len - 1);
    run->has_failed_to_build |= !is_old_side;
    return true;
}

/* `reference` is NULL for an ordinary run. */
static bool measure_beside(PairedRun *run, const char *reference, GError **error) {
    const Target old_side = {.kind = TARGET_COMMIT, .name = (char *)reference, .is_past = true};
    const RunSpecCallbacks callbacks = {.visit = measure_spec,
                                        .should_skip = is_other_environment,
                                        .on_build_failed = record_build_failure,
                                        .data = run};
    return invocation_for_each_spec(run->invocation, reference ? &old_side : NULL, run->target,
                                    &callbacks, error);
}

static bool measure_environment(PairedRun *run, GError **error) {
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int attempt = 0; attempt < MAX_ATTEMPTS && !run->is_measured; attempt++) {
        g_auto(GStrv) references = reference_chooser_choose(run->chooser, &run->commit);
        for (char **reference = references; *reference; reference++) {
            if (g_hash_table_add(tried, g_strdup(*reference)) &&
                !measure_beside(run, *reference, error))
                return false;
            if (run->has_failed_to_build)
                return true;
        }
    }
    if (run->is_measured)
        return true;
    if (!measure_beside(run, NULL, error))
        return false;
    g_autofree char *label = commit_abbreviate(run->commit.hash);
    if (run->is_measured)
        run->invocation->request.observer->say(
            "%s was measured alone: apart from itself, it has no reference that builds.", label);
    return true;
}

/* `run` lacks only its context. */
static bool measure_target(const PairedRun *run, bool skip_existing, SkipCounts *skip_counts,
                           GError **error) {
    Project *project = run->invocation->project;
    const Filter *filter = &run->invocation->request.selection->filter;
    g_autoptr(GPtrArray) environments = suite_environments(project->config, filter, error);
    if (!environments)
        return false;
    g_autofree char *machine = project_machine(project, filter->machine);
    EACH(const Environment, environment, environments) {
        const Context context = {
            .machine = machine, .device = NO_DEVICE, .environment = environment->name};
        PairedRun own = *run;
        own.commit.context = &context;
        g_autoptr(MissingCells) missing =
            skip_existing ? missing_cells_new(run->invocation, run->commit.hash, &context, true)
                          : NULL;
        own.missing = missing;
        bool is_skipped = missing && missing_cells_are_none(missing);
        if (!is_skipped && !measure_environment(&own, error))
            return false;
        if (missing)
            missing_cells_finish(missing, skip_counts);
    }
    return true;
}

static bool measure_working_tree(Invocation *invocation, const ReferenceChooser *chooser,
                                 GError **error) {
    Project *project = invocation->project;
    g_auto(GStrv) head = target_commits(project, "HEAD", &(CommitChoice){0}, error);
    g_autofree char *diff = NULL;
    if (!head || !project_diff(project, project->repository, &diff, error))
        return false;
    const PairedRun run = {.invocation = invocation,
                           .chooser = chooser,
                           .target = &(Target){.kind = TARGET_COPY},
                           .commit = {.hash = head[0], .is_dirty = diff != NULL}};
    return measure_target(&run, false, NULL, error);
}

bool measure_paired(Invocation *invocation, const PairedRunRequest *request,
                    SkipCounts *skip_counts, GError **error) {
    g_autoptr(ReferenceChooser) chooser =
        reference_chooser_new(invocation->project, request->references, error);
    if (!chooser)
        return false;
    if (!request->hashes)
        return measure_working_tree(invocation, chooser, error);

    guint count = g_strv_length((char **)request->hashes);
    for (guint i = 0; i < count; i++) {
        char *hash = request->hashes[i];
        announce_commit(invocation, request->hashes, i);
        const PairedRun run = {
            .invocation = invocation,
            .chooser = chooser,
            .target = &(Target){.kind = TARGET_COMMIT, .name = hash, .is_past = true},
            .commit = {.hash = hash, .earlier = i > 0 ? request->hashes[i - 1] : NULL}};
        g_autoptr(GError) cause = NULL;
        if (!measure_target(&run, request->skip_existing, skip_counts, &cause) &&
            !may_leave_out_commit(invocation, request->hashes, i, cause, skip_counts))
            return error_propagate(error, &cause);
    }
    return true;
}
