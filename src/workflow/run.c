#include "workflow/run.h"

#include "base/text.h"
#include "host/interrupt.h"
#include "measure/schedule_single.h"
#include "model/results.h"
#include "model/run_facts.h"

#include <string.h>

typedef struct {
    Invocation *invocation;
    SkipCounts *skip_counts;
} RunArgs;

static bool measure_spec(const RunSpec *spec, void *data, GError **error) {
    Invocation *invocation = ((RunArgs *)data)->invocation;
    g_autoptr(DeviceLock) lock = NULL;
    return invocation_lock(invocation, spec->device, &lock, error) &&
           schedule_single(invocation, spec, error);
}

bool measure_checkout(Invocation *invocation, const char *label, GError **error) {
    const MeasureRequest *request = &invocation->request;
    return for_each_run_spec(
        invocation->project, request->selection, NULL,
        &(Target){.kind = TARGET_CHECKOUT, .name = (char *)label}, request->observer,
        &(RunSpecCallbacks){.visit = measure_spec, .data = &(RunArgs){.invocation = invocation}},
        error);
}

/* Whether the run was whole, and of all that `selection` asks for. */
static bool serves(const Run *run, const Context *context, const cJSON *selection) {

    return !run->diff && !run->partial && !run_is_instrumented(run) && !run_is_auxiliary(run) &&
           g_str_equal(run->context.machine, context->machine) &&
           g_str_equal(run->context.environment, context->environment) &&
           (run->failure || run_covers_selection(run, selection));
}

/* A run names the devices that its invocation set out to measure, and each must have its own. */
static bool is_recorded(const GPtrArray *runs, const Context *context, const cJSON *selection) {
    g_autoptr(GHashTable) measured = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Run, run, runs) {
        if (!serves(run, context, selection))
            continue;
        g_hash_table_add(measured, run->context.device);
        if (run_planned_devices_are_among(run, measured))
            return true;
    }
    return false;
}

bool measure_is_recorded(Store *store, const char *hash, const Context *context,
                         const Filter *filter) {
    g_autoptr(GPtrArray) runs = store ? store_runs(store, hash, NULL) : NULL;
    g_autoptr(cJSON) selection = filter_selection(filter);
    return runs && is_recorded(runs, context, selection);
}

static bool skip_if_recorded(const Target *target, const Context *context, void *data) {
    RunArgs *args = data;
    const Invocation *invocation = args->invocation;
    bool skips = measure_is_recorded(invocation->project->store, target->name, context,
                                     &invocation->request.selection->filter);
    args->skip_counts->skipped += skips;
    return skips;
}

static bool record_build_failure(const Build *build, G_GNUC_UNUSED bool is_base,
                                 const Context *context, void *data, GError **error) {
    Invocation *invocation = ((RunArgs *)data)->invocation;
    invocation->request.observer->warn("%s: %s", build->title, build->failure);
    return invocation_add_failure(invocation, build, context, error);
}

bool measure_commits(Invocation *invocation, char *const *hashes, bool skip_existing,
                     SkipCounts *skip_counts, GError **error) {
    const MeasureRequest *request = &invocation->request;
    const RunSpecCallbacks callbacks = {
        .visit = measure_spec,
        .data = &(RunArgs){.invocation = invocation, .skip_counts = skip_counts},
        .should_skip = skip_existing ? skip_if_recorded : NULL,
        .on_build_failed = record_build_failure};
    guint count = g_strv_length((char **)hashes);
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = commit_abbreviate(hashes[i]);
        if (count > 1)
            request->observer->say("Commit %u of %u: %s", i + 1, count, name);
        g_autoptr(GError) cause = NULL;
        if (for_each_run_spec(invocation->project, request->selection, NULL,
                              &(Target){.kind = TARGET_COMMIT, .name = hashes[i], .is_past = true},
                              request->observer, &callbacks, &cause))
            continue;
        if (count == 1 || interrupt_requested())
            return error_set(error, "%s", cause->message);
        /* A benchmark or an input may be younger than this commit. */
        request->observer->warn("%s is left out: %s", name, cause->message);
        skip_counts->failed++;
    }
    return true;
}
