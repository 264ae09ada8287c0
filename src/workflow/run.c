#include "workflow/run.h"

#include "host/interrupt.h"
#include "measure/schedule_single.h"

static bool measure_spec(const RunSpec *spec, void *invocation, GError **error) {
    return schedule_single(invocation, spec, error);
}

static void announce_specs(const GPtrArray *specs, void *invocation) {
    schedule_single_announce(invocation, specs);
}

static bool record_failure(Invocation *invocation, const Build *build, const Context *context,
                           GError **error) {
    invocation->request.observer->warn("%s: %s", build->title, build->failure);
    return invocation_add_failure(invocation, build, context, error);
}

/* A build of the checkout has a `failure` only where a copy was built in its place. */
static bool record_failure_of_copy(const Build *build, G_GNUC_UNUSED bool is_old_side,
                                   const Context *context, void *invocation, GError **error) {
    return record_failure(invocation, build, context, error);
}

bool measure_checkout(Invocation *invocation, const char *label, GError **error) {
    const Target target = {.kind = TARGET_CHECKOUT, .name = (char *)label};
    const RunSpecCallbacks callbacks = {.visit = measure_spec,
                                        .on_planned = announce_specs,
                                        .on_build_failed = record_failure_of_copy,
                                        .data = invocation};
    return invocation_for_each_spec(invocation, NULL, &target, &callbacks, error);
}

/* The measuring of one commit. Its environments come one after the other. */
typedef struct {
    Invocation *invocation;
    SkipCounts *skip_counts;
    MissingCells *missing; /* of the environment in progress; NULL without --skip-existing */
} CommitRun;

static void end_environment(CommitRun *run) {
    if (run->missing)
        missing_cells_finish(run->missing, run->skip_counts);
    g_clear_pointer(&run->missing, missing_cells_free);
}

static bool skip_if_recorded(const Target *target, const Context *context, void *data) {
    CommitRun *run = data;
    end_environment(run);
    run->missing = missing_cells_new(run->invocation, target->name, context, false);
    return missing_cells_are_none(run->missing);
}

/* With --skip-existing, it is not yet known how many of the cells will be measured. */
static void announce_commit_specs(const GPtrArray *specs, void *data) {
    const CommitRun *run = data;
    if (run->missing)
        host_cells_clear(run->invocation->host_cells);
    else
        schedule_single_announce(run->invocation, specs);
}

static bool measure_missing(const RunSpec *spec, void *data, GError **error) {
    const CommitRun *run = data;
    if (run->missing && !missing_cells_narrow(run->missing, spec))
        return true;
    return schedule_single(run->invocation, spec, error);
}

static bool record_build_failure(const Build *build, G_GNUC_UNUSED bool is_old_side,
                                 const Context *context, void *data, GError **error) {
    const CommitRun *run = data;
    return record_failure(run->invocation, build, context, error);
}

static bool measure_commit(Invocation *invocation, char *hash, bool skip_existing,
                           SkipCounts *skip_counts, GError **error) {
    CommitRun run = {.invocation = invocation, .skip_counts = skip_counts};
    const RunSpecCallbacks callbacks = {
        .visit = measure_missing,
        .on_planned = announce_commit_specs,
        .should_skip = skip_existing ? skip_if_recorded : NULL,
        .on_build_failed = record_build_failure,
        .data = &run,
    };
    const Target target = {.kind = TARGET_COMMIT, .name = hash, .is_past = true};
    bool is_done = invocation_for_each_spec(invocation, NULL, &target, &callbacks, error);
    if (is_done)
        end_environment(&run);
    g_clear_pointer(&run.missing, missing_cells_free);
    return is_done;
}

void announce_commit(const Invocation *invocation, char *const *hashes, guint index) {
    g_autofree char *label = commit_abbreviate(hashes[index]);
    if (hashes[1])
        invocation->request.observer->say("Commit %u of %u: %s", index + 1,
                                          g_strv_length((char **)hashes), label);
}

/* A benchmark or an input may be younger than the commit. */
bool may_leave_out_commit(const Invocation *invocation, char *const *hashes, guint index,
                          const GError *cause, SkipCounts *skip_counts) {
    if (!hashes[1] || interrupt_requested() || error_has_code(cause, ERROR_NO_ENVIRONMENT))
        return false;
    g_autofree char *label = commit_abbreviate(hashes[index]);
    invocation->request.observer->warn("%s is left out: %s", label, cause->message);
    skip_counts->failed++;
    return true;
}

bool measure_commits(Invocation *invocation, char *const *hashes, bool skip_existing,
                     SkipCounts *skip_counts, GError **error) {
    for (guint i = 0; hashes[i]; i++) {
        announce_commit(invocation, hashes, i);
        g_autoptr(GError) cause = NULL;
        if (!measure_commit(invocation, hashes[i], skip_existing, skip_counts, &cause) &&
            !may_leave_out_commit(invocation, hashes, i, cause, skip_counts))
            return error_propagate(error, &cause);
    }
    return true;
}
