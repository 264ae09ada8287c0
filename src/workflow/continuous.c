#include "workflow/continuous.h"

#include "compare/warnings.h"
#include "host/files.h"
#include "measure/schedule_paired.h"
#include "suite/overlay.h"

void pairing_clear(Pairing *pairing) {
    target_clear(&pairing->targets[SIDE_OLD]);
    target_clear(&pairing->targets[SIDE_NEW]);
}

bool pairing_resolve(Pairing *pairing, Project *project, const SideArguments arguments[SIDE_COUNT],
                     const GatePolicy *policy, const Observer *observer, Gate **skipped,
                     GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        pairing->names[side] = arguments[side].revision;
    Target *old = &pairing->targets[SIDE_OLD], *new = &pairing->targets[SIDE_NEW];
    if (!target_for_new_side(project, &arguments[SIDE_NEW], new, error))
        return false;

    GError *cause = NULL;
    if (target_for_old_side(project, &arguments[SIDE_OLD], new, observer, old, &cause)) {
        overlay_warn_of_hidden_change(project->config, old, new, observer);
        return true;
    }
    *skipped = gate_new(NULL, cause, policy, error);
    return *skipped != NULL;
}

typedef struct {
    Invocation *invocation;
    bool skip_if_no_baseline;
} ContinuousArgs;

static bool measure_specs(const RunSpec *spec, void *data, GError **error) {
    const ContinuousArgs *args = data;
    return schedule_paired(args->invocation, spec->old_side, spec, UNTIL_VERDICT, error);
}

static bool record_build_failure(const Build *build, bool is_old_side, const Context *context,
                                 void *data, GError **error) {
    const ContinuousArgs *args = data;
    if (!invocation_add_failure(args->invocation, build, context, error))
        return false;
    if (!is_old_side || !args->skip_if_no_baseline)
        return error_set(error, "the %s side, %s: %s", is_old_side ? "old" : "new", build->title,
                         build->failure);
    args->invocation->request.observer->warn("the old side, %s: %s", build->title, build->failure);
    return true;
}

/* Moves one side's runs out of the invocation. */
static GPtrArray *take_runs(Invocation *invocation, Side side) {
    GPtrArray *runs = run_array_new();
    for (guint i = 0; i < invocation->runs->len;) {
        const Run *run = invocation->runs->pdata[i];
        /* A failed build has no partner. One of the new side would have ended the command. */
        bool is_of_side = run->failure ? side == SIDE_OLD : run_is_side(run, side);
        if (is_of_side)
            g_ptr_array_add(runs, g_ptr_array_steal_index(invocation->runs, i));
        else
            i++;
    }
    return runs;
}

static RevisionResults *take_side(Invocation *invocation, const Pairing *pairing, Side side,
                                  GError **error) {
    g_autoptr(GPtrArray) runs = take_runs(invocation, side);
    if (runs->len == 0) {
        error_set_code(error, side == SIDE_OLD ? ERROR_NO_RESULTS : ERROR_FAILED,
                       "the %s side has none of the cells chosen, so nothing was compared",
                       side == SIDE_OLD ? "old" : "new");
        return NULL;
    }
    const Run *first = runs->pdata[0];
    Commit *commit = store_commit_of_run(invocation->project->store, first, error);
    if (!commit)
        return NULL;
    g_autofree char *recorded_name = revision_name(first->commit, first->diff);
    const char *name = pairing->names[side] ? pairing->names[side] : recorded_name;
    return revision_results_of_runs(name, commit, g_steal_pointer(&runs));
}

static void warn_of_same_files(Comparison *comparison, Project *project) {
    warn_of_same_code(comparison->warnings, comparison->old, comparison->new,
                      project_repository(project, NULL));
}

/* The user may have built two folders from one commit in two ways. */
static bool may_be_built_differently(const Pairing *pairing) {
    const char *old = pairing->targets[SIDE_OLD].folder, *new = pairing->targets[SIDE_NEW].folder;
    return old && new ? !files_are_same(old, new) : old || new;
}

Comparison *continuous_compare(Invocation *invocation, const Pairing *pairing,
                               bool skip_if_no_baseline, const ComparisonView *view,
                               GError **error) {
    ContinuousArgs args = {.invocation = invocation, .skip_if_no_baseline = skip_if_no_baseline};
    const RunSpecCallbacks callbacks = {
        .visit = measure_specs,
        .on_build_failed = record_build_failure,
        .data = &args,
    };
    if (!invocation_for_each_spec(invocation, &pairing->targets[SIDE_OLD],
                                  &pairing->targets[SIDE_NEW], &callbacks, error))
        return NULL;

    g_autoptr(RevisionResults) old = take_side(invocation, pairing, SIDE_OLD, error);
    if (!old || !revision_results_require_results(old, error))
        return NULL;
    RevisionResults *new = take_side(invocation, pairing, SIDE_NEW, error);
    if (!new)
        return NULL;

    /* The rest of the filter has chosen what was measured. It may name devices in ways, such as by
     * their index, that recorded results cannot be matched by. */
    ComparisonView measured = *view;
    measured.filter = &(Filter){.metrics = view->filter->metrics};
    Comparison *comparison =
        compare_results(invocation->project, g_steal_pointer(&old), new, &measured, error);
    EACH_ENTRY(const char, name, const char, same, invocation->project->unmade)
        if (comparison)
            comparison_warn(
                comparison,
                g_strdup_printf("environment %s could not be made, so nothing was compared in it",
                                name));
    if (comparison && !may_be_built_differently(pairing))
        warn_of_same_files(comparison, invocation->project);
    return comparison;
}

Gate *continuous_gate(Invocation *invocation, const SideArguments arguments[SIDE_COUNT],
                      const ComparisonView *view, const GatePolicy *policy, GError **error) {
    g_auto(Pairing) pairing = {0};
    Gate *skipped = NULL;
    if (!pairing_resolve(&pairing, invocation->project, arguments, policy,
                         invocation->request.observer, &skipped, error))
        return NULL;
    if (skipped)
        return skipped;

    GError *cause = NULL;
    Comparison *comparison =
        continuous_compare(invocation, &pairing, policy->skip_if_no_baseline, view, &cause);
    return gate_new(comparison, cause, policy, error);
}

/* Whether the latest try to build a commit failed, on the filter's machine and in each of its
 * environments. If the store cannot be read, the gate that follows will say so. */
static bool failed_to_build_everywhere(Project *project, const char *hash, const Filter *filter) {
    g_autoptr(RevisionResults) recorded = revision_results_load(project, hash, NULL);
    g_autoptr(GPtrArray) environments = suite_environments(project->config, filter, NULL);
    if (!recorded || !environments)
        return false;
    EACH(const Environment, environment, environments)
        if (!revision_results_failed_to_build(recorded, filter->machine, environment->name))
            return false;
    return true;
}

Gate *continuous_gate_recorded(Project *project, const Pairing *pairing, const ComparisonView *view,
                               const GatePolicy *policy, GError **error) {
    if (!project_open_store(project, STORE_READ, error))
        return NULL;
    const char *old_hash = pairing->targets[SIDE_OLD].name;
    const char *new_hash = pairing->targets[SIDE_NEW].name;
    g_autofree char *machine = project_machine(project, view->filter->machine);
    Filter filter = *view->filter;
    filter.machine = machine;

    /* The job has then not measured the new side either, and no gate forgives that. */
    if (failed_to_build_everywhere(project, old_hash, &filter)) {
        GError *cause = NULL;
        error_set_code(&cause, ERROR_NO_RESULTS,
                       "%.7s has no results: it did not build. See why with: bstore show %.7s",
                       old_hash, old_hash);
        return gate_new(NULL, cause, policy, error);
    }
    ComparisonView of_machine = *view;
    of_machine.filter = &filter;
    Gate *gate = gate_recorded(project, old_hash, new_hash, &of_machine, policy, error);
    if (gate && gate->comparison)
        warn_of_same_files(gate->comparison, project);
    return gate;
}
