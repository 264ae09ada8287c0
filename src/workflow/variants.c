#include "workflow/variants.h"

#include "measure/schedule_paired.h"

static bool find_variants(const Across *across, const Filter *filter, Variants *variants,
                          GError **error) {
    if (!across_variants(across, variants))
        return error_set(error,
                         "only environments and the values of an axis can be paired; for each %s, "
                         "use `bstore run` and then `bstore compare --across`",
                         across->name);
    if (across->sides[SIDE_COUNT])
        return error_set(error, "a pairing has two sides; give --across two values");
    if (!variants->axis && filter->environments)
        return error_set(error, "--across names the environments; leave out --environment");
    g_autofree char *prefix = g_strconcat(across->name, "=", NULL);
    for (char **param = filter->params; param && *param; param++)
        if (g_str_has_prefix(*param, prefix))
            return error_set(error, "--across names the values of %s; leave out --param %s",
                             across->name, *param);
    return true;
}

/* Moves the runs out of the invocation. `name` may be NULL. */
static RevisionResults *take_results(Invocation *invocation, const char *name, GError **error) {
    if (invocation->runs->len == 0) {
        error_set(error, "no cell has both values of --across, so nothing was measured");
        return NULL;
    }
    const Run *first = invocation->runs->pdata[0];
    Commit *commit = store_commit_of_run(invocation->project->store, first, error);
    if (!commit)
        return NULL;
    g_autofree char *recorded_name = revision_name(first->commit, first->diff);
    GPtrArray *runs = invocation->runs;
    invocation->runs = run_array_new();
    return revision_results_of_runs(name ? name : recorded_name, commit, runs);
}

Comparison *variants_compare(Project *project, const MeasureRequest *request,
                             const SideArguments *revision, const Across *across,
                             const ComparisonView *view, GError **error) {
    Variants variants;
    g_auto(Target) target = {0};
    if (!find_variants(across, &request->selection->filter, &variants, error) ||
        !target_for_new_side(project, revision, &target, error))
        return NULL;

    Selection selection = *request->selection;
    selection.variants = &variants;
    MeasureRequest own_request = *request;
    own_request.selection = &selection;
    g_autoptr(Invocation) invocation =
        invocation_new(project, &own_request, PURPOSE_CONTINUOUS, error);
    if (!invocation)
        return NULL;
    const RunSpecCallbacks callbacks = {.visit = schedule_paired_spec, .data = invocation};
    if (!invocation_for_each_spec(invocation, &target, &target, &callbacks, error))
        return NULL;

    RevisionResults *results = take_results(invocation, revision->revision, error);
    if (!results)
        return NULL;
    /* The rest of the filter has chosen what was measured. */
    ComparisonView measured = *view;
    measured.filter = &(Filter){.metrics = view->filter->metrics};
    return compare_results_across(project, results, across, &measured, error);
}
