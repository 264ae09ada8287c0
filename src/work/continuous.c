#include "work/continuous.h"

#include "work/pairing.h"

static bool pair_up(const Stop *stop, void *invocation, GError **error) {
    g_autoptr(DeviceLock) lock = NULL;
    return invocation_lock(invocation, stop->device, &lock, error) &&
           pairing_run(invocation, stop->base, stop, UNTIL_SETTLED, error);
}

static bool refuse_unbuilt(const Build *build, bool is_base, const Context *context,
                           void *invocation, GError **error) {
    if (!invocation_add_failure(invocation, build, context, error))
        return false;
    if (is_base)
        return error_set_absence(error, "the old side, %s: %s", build->title, build->failure);
    return error_set(error, "the new side, %s: %s", build->title, build->failure);
}

/* Moves one side's runs out of the invocation. Of each two, the old side's started first. */
static Snapshot *take_side(Invocation *invocation, const char *typed, bool is_new) {
    GPtrArray *runs = run_array_new();
    for (guint i = 0; i < invocation->runs->len; i += !is_new)
        g_ptr_array_add(runs, g_ptr_array_steal_index(invocation->runs, i));
    const Run *first = runs->pdata[0];
    g_autofree char *own = g_strconcat(first->commit, first->diff ? DIRTY_SUFFIX : "", NULL);
    return snapshot_of_runs(typed ? typed : own,
                            store_find_commit(invocation->project->store, first->commit), runs);
}

Comparison *continuous_compare(Invocation *invocation, const Sides *sides, const View *view,
                               GError **error) {
    Project *project = invocation->project;
    const Request *request = &invocation->request;
    g_auto(Target) base = {0};
    g_auto(Target) head = {0};
    const Visitor visitor = {pair_up, invocation, .unbuilt = refuse_unbuilt};
    if (!target_pair(project, sides, request->observer, &base, &head, error) ||
        !survey(project, request->scope, &base, &head, request->observer, &visitor, error))
        return NULL;
    Snapshot *old = take_side(invocation, sides->revisions[0], false);
    Snapshot *new = take_side(invocation, sides->revisions[1], true);

    /* The machine and devices were chosen for measuring, in terms that stored results may lack. */
    const Filter metrics = {.metrics = view->filter->metrics};
    View own = *view;
    own.filter = &metrics;
    return compare_snapshots(project, old, new, &own, error);
}
