#include "workflow/run.h"

#include "host/interrupt.h"
#include "measure/already_recorded.h"
#include "measure/schedule_single.h"

typedef struct {
    Invocation *invocation;
    SkipCounts *skip_counts;
} RunArgs;

static bool measure_spec(const RunSpec *spec, void *data, GError **error) {
    const RunArgs *args = data;
    return schedule_single(args->invocation, spec, error);
}

bool measure_checkout(Invocation *invocation, const char *label, GError **error) {
    const Target target = {.kind = TARGET_CHECKOUT, .name = (char *)label};
    RunArgs args = {.invocation = invocation};
    const RunSpecCallbacks callbacks = {.visit = measure_spec, .data = &args};
    return invocation_for_each_spec(invocation, NULL, &target, &callbacks, error);
}

static bool skip_if_recorded(const Target *target, const Context *context, void *data) {
    const RunArgs *args = data;
    const Invocation *invocation = args->invocation;
    if (!is_already_recorded(invocation->project->store, target->name, context,
                             &invocation->request.selection->filter))
        return false;
    args->skip_counts->skipped++;
    return true;
}

static bool record_build_failure(const Build *build, G_GNUC_UNUSED bool is_old_side,
                                 const Context *context, void *data, GError **error) {
    const RunArgs *args = data;
    args->invocation->request.observer->warn("%s: %s", build->title, build->failure);
    return invocation_add_failure(args->invocation, build, context, error);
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
    if (!hashes[1] || interrupt_requested())
        return false;
    g_autofree char *label = commit_abbreviate(hashes[index]);
    invocation->request.observer->warn("%s is left out: %s", label, cause->message);
    skip_counts->failed++;
    return true;
}

bool measure_commits(Invocation *invocation, char *const *hashes, bool skip_existing,
                     SkipCounts *skip_counts, GError **error) {
    RunArgs args = {.invocation = invocation, .skip_counts = skip_counts};
    const RunSpecCallbacks callbacks = {
        .visit = measure_spec,
        .should_skip = skip_existing ? skip_if_recorded : NULL,
        .on_build_failed = record_build_failure,
        .data = &args,
    };
    for (guint i = 0; hashes[i]; i++) {
        announce_commit(invocation, hashes, i);
        const Target target = {.kind = TARGET_COMMIT, .name = hashes[i], .is_past = true};
        g_autoptr(GError) cause = NULL;
        if (!invocation_for_each_spec(invocation, NULL, &target, &callbacks, &cause) &&
            !may_leave_out_commit(invocation, hashes, i, cause, skip_counts))
            return error_propagate(error, &cause);
    }
    return true;
}
