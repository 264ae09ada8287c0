#include "workflow/profile_revision.h"

#include "measure/capture.h"
#include "measure/cell_run.h"
#include "model/results.h"
#include "project/revision_results.h"

#include <math.h>

typedef struct {
    const Invocation *invocation;
    ProfiledCells *profiled;
} ProfileArgs;

static bool profile_cell(ProfiledCell *cell, const Capturer *capturer, const PlannedCell *planned,
                         GError **error) {
    g_autoptr(GPtrArray) profiles = profile_array_new();
    ProfiledSide side = {.capturer = capturer, .planned = planned, .profiles = profiles};
    double seconds = cell->seconds[SIDE_NEW] = capturer_time_call(capturer, planned, error);
    if (isnan(seconds) || !profile_sides(&side, 1, seconds, error))
        return false;
    g_autoptr(Profile) mean = profile_mean(profiles);
    cell->diff = profile_diff_from_nothing(mean);
    cell->device_seconds[SIDE_NEW] = side.device_seconds;
    return true;
}

static bool profile_spec(const RunSpec *spec, void *data, GError **error) {
    const ProfileArgs *args = data;
    g_autoptr(Capturer) capturer = capturer_new(args->invocation, spec, error);
    if (!capturer)
        return false;
    EACH(const PlannedCell, planned, spec->plan->cells) {
        if (!planned_cell_is_timed(planned))
            continue;
        g_autofree char *label = cell_label(planned->cell);
        args->invocation->request.observer->say("Profiling %s.", label);
        ProfiledCell *cell = profiled_cells_add(args->profiled, &spec->context, planned->cell);
        g_autoptr(GError) cause = NULL;
        if (!profile_cell(cell, capturer, planned, &cause))
            profiled_cells_fail_last(args->profiled, cause);
        if (!check_not_interrupted(error))
            return false;
    }
    return true;
}

ProfiledCells *profile_revision(Project *project, const MeasureRequest *request,
                                const char *revision, GError **error) {
    g_auto(Target) target = {0};
    if (!target_for_revision(project, revision, &target, error))
        return NULL;
    g_autoptr(Invocation) invocation = invocation_new_unrecorded(project, request, error);
    if (!invocation)
        return NULL;
    g_autoptr(ProfiledCells) profiled = profiled_cells_new();
    profiled->revisions[SIDE_NEW] = target_label(&target);
    ProfileArgs args = {.invocation = invocation, .profiled = profiled};
    const RunSpecCallbacks callbacks = {.visit = profile_spec, .data = &args};
    if (!invocation_for_each_spec(invocation, NULL, &target, &callbacks, error) ||
        !profiled_cells_require_one(profiled, error))
        return NULL;
    return g_steal_pointer(&profiled);
}

/* Returns the current ones among the results that have a profile, so that a later run without
 * profiles hides none. */
static GPtrArray *list_profiled_results(const RevisionResults *revision, const Filter *filter) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    EACH(const Run, run, revision->runs)
        EACH(Result, result, run->results)
            if (result_profile_digest(result) && filter_result(filter, result))
                g_ptr_array_add(all, result);
    GPtrArray *current = results_current(all);
    results_sort(current);
    return current;
}

static void read_stored(ProfiledCell *cell, Store *store, const Result *result) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *folded = NULL;
    store_find_profile(store, result_profile_digest(result), &folded, &cause);
    g_autoptr(Profile) profile = folded ? result_profile(result, folded) : NULL;
    if (profile)
        cell->diff = profile_diff_from_nothing(profile);
    else
        cell->failure = g_strdup(cause ? cause->message : "it was imported without its profile");
}

ProfiledCells *profile_stored(Project *project, const Filter *filter, const char *revision,
                              GError **error) {
    g_autoptr(RevisionResults) recorded = revision_results_load(project, revision, error);
    if (!recorded)
        return NULL;
    g_autoptr(ProfiledCells) profiled = profiled_cells_new();
    profiled->revisions[SIDE_NEW] = revision_results_label(recorded);
    g_autoptr(GPtrArray) results = list_profiled_results(recorded, filter);
    if (results->len == 0) {
        error_set(error,
                  "%s has no stored profile of the cells chosen; record some with `bstore run "
                  "--profile`, or leave out --stored",
                  profiled->revisions[SIDE_NEW]);
        return NULL;
    }
    EACH(const Result, result, results)
        read_stored(profiled_cells_add(profiled, &result->run->context, result->cell),
                    project->store, result);
    return profiled_cells_require_one(profiled, error) ? g_steal_pointer(&profiled) : NULL;
}
