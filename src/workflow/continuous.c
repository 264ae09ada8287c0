#include "workflow/continuous.h"

#include "measure/schedule_paired.h"

typedef struct {
    Invocation *invocation;
    bool skip_if_no_baseline;
} ContinuousArgs;

static bool pair_up(const RunSpec *spec, void *args, GError **error) {
    Invocation *invocation = ((ContinuousArgs *)args)->invocation;
    g_autoptr(DeviceLock) lock = NULL;
    return invocation_lock(invocation, spec->device, &lock, error) &&
           schedule_paired(invocation, spec->base, spec, UNTIL_SETTLED, error);
}

static bool record_build_failure(const Build *build, bool is_base, const Context *context,
                                 void *data, GError **error) {
    const ContinuousArgs *args = data;
    if (!invocation_add_failure(args->invocation, build, context, error))
        return false;
    if (!is_base || !args->skip_if_no_baseline)
        return error_set(error, "the %s side, %s: %s", is_base ? "old" : "new", build->title,
                         build->failure);
    args->invocation->request.observer->warn("the old side, %s: %s", build->title, build->failure);
    return true;
}

/* Moves one side's runs out of the invocation; NULL when it has none. Only the old side's failures
 * get this far. */
static RevisionResults *take_side(Invocation *invocation, const char *typed, const char *side) {
    g_autoptr(GPtrArray) runs = run_array_new();
    for (guint i = 0; i < invocation->runs->len;) {
        const Run *run = invocation->runs->pdata[i];
        if (g_strcmp0(run->failure ? "old" : json_text(run->provenance, "side"), side) == 0)
            g_ptr_array_add(runs, g_ptr_array_steal_index(invocation->runs, i));
        else
            i++;
    }
    if (runs->len == 0)
        return NULL;
    const Run *first = runs->pdata[0];
    g_autofree char *own = revision_name(first->commit, first->diff);
    return revision_results_of_runs(typed ? typed : own,
                                    store_commit_of_run(invocation->project->store, first, NULL),
                                    g_steal_pointer(&runs));
}

Comparison *continuous_compare(Invocation *invocation, const Sides *sides, bool skip_if_no_baseline,
                               const View *view, GError **error) {
    Project *project = invocation->project;
    const MeasureRequest *request = &invocation->request;
    g_auto(Target) base = {0};
    g_auto(Target) head = {0};
    const RunSpecCallbacks callbacks = {
        .visit = pair_up,
        .data =
            &(ContinuousArgs){.invocation = invocation, .skip_if_no_baseline = skip_if_no_baseline},
        .on_build_failed = record_build_failure};
    if (!target_pair(project, sides, request->observer, &base, &head, error) ||
        !for_each_run_spec(project, request->selection, &base, &head, request->observer, &callbacks,
                           error))
        return NULL;
    g_autoptr(RevisionResults) old = take_side(invocation, sides->revisions[0], "old");
    g_autoptr(RevisionResults) new = take_side(invocation, sides->revisions[1], "new");
    if (!old)
        error_set_code(error, ERROR_NO_RESULTS,
                       "the old side has none of the cells chosen, so nothing was compared");
    else if (revision_results_require_results(old, error) && !new)
        error_set(error, "the new side has none of the cells chosen, so nothing was compared");
    if (!old || !new || old->results->len == 0)
        return NULL;

    /* The machine and devices were chosen for measuring, in terms that stored results may lack. */
    View own = *view;
    own.filter = &(Filter){.metrics = view->filter->metrics};
    return compare_snapshots(project, g_steal_pointer(&old), g_steal_pointer(&new), &own, error);
}
