#include "workflow/explain.h"

#include "base/text.h"
#include "measure/capture.h"
#include "measure/cell_run.h"
#include "workflow/explain_choice.h"
#include "workflow/run_target.h"
#include "workflow/touched_functions.h"

#include <math.h>

/* The most cells of one context that are explained unasked: by the command, and under a gate. */
enum { MAX_CELLS = 10, MAX_REPORTED_CELLS = 3 };

/* A pairing has only to show which cells changed, and roughly by how much. */
static const double PAIRING_SECONDS = 3;

typedef struct {
    ChoiceRequest choice; /* without its spec */
    ProfiledCells *profiled;
} Explainer;

static void copy_time(ProfiledCell *cell, const Row *time) {
    if (!time)
        return;
    cell->time = time->judgement;
    for (Side side = 0; side < SIDE_COUNT; side++)
        cell->seconds[side] = time->values[side]->summary.value;
}

/* A cell without a known time may well be broken, and its own failure says more than a profiler's.
 */
static bool time_calls(ProfiledCell *cell, const ProfiledSide sides[SIDE_COUNT], GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (isnan(cell->seconds[side]))
            cell->seconds[side] =
                capturer_time_call(sides[side].capturer, sides[side].planned, error);
        if (isnan(cell->seconds[side])) {
            g_prefix_error(error, "on the %s side, ", side == SIDE_OLD ? "old" : "new");
            return false;
        }
    }
    return true;
}

static bool explain_cell(ProfiledCell *cell, const ChosenCell *chosen,
                         Capturer *const capturers[SIDE_COUNT], GError **error) {
    g_autoptr(GPtrArray) old = profile_array_new(), new = profile_array_new();
    ProfiledSide sides[] = {
        {.capturer = capturers[SIDE_OLD], .planned = chosen->sides[SIDE_OLD], .profiles = old},
        {.capturer = capturers[SIDE_NEW], .planned = chosen->sides[SIDE_NEW], .profiles = new}};
    copy_time(cell, chosen->time);
    if (!time_calls(cell, sides, error) ||
        !profile_sides(sides, SIDE_COUNT, fmax(cell->seconds[SIDE_OLD], cell->seconds[SIDE_NEW]),
                       error))
        return false;
    cell->diff = profile_diff_new(old, new, new->len > 1);
    for (Side side = 0; side < SIDE_COUNT; side++)
        cell->device_seconds[side] = sides[side].device_seconds;
    mark_touched_functions(cell->diff, (const char *[]){capturer_top(capturers[SIDE_OLD]),
                                                        capturer_top(capturers[SIDE_NEW])});
    return true;
}

static void remark_on_choice(const Explainer *explainer, const ChosenCells *chosen,
                             const Context *context) {
    g_autofree char *where = context_label(context);
    GPtrArray *remarks = explainer->profiled->remarks;
    if (chosen->left_out > 0)
        g_ptr_array_add(remarks,
                        g_strdup_printf("%u more cell%s changed with %s; name them with --bench.",
                                        chosen->left_out, text_plural(chosen->left_out), where));
    else if (explainer->choice.choice == CHOOSE_CHANGED && chosen->cells->len > 0 &&
             !g_array_index(chosen->cells, ChosenCell, 0).has_changed)
        g_ptr_array_add(
            remarks,
            g_strdup_printf("No cell changed by more than its threshold with %s, so those that "
                            "moved most are shown.",
                            where));
}

static bool explain_spec(const RunSpec *spec, void *data, GError **error) {
    const Explainer *explainer = data;
    const Invocation *invocation = explainer->choice.invocation;
    ChoiceRequest request = explainer->choice;
    request.spec = spec;
    g_autoptr(ChosenCells) chosen = choose_cells(&request, error);
    g_autoptr(Capturer) old = chosen ? capturer_new(invocation, spec->old_side, error) : NULL;
    g_autoptr(Capturer) new = old ? capturer_new(invocation, spec, error) : NULL;
    if (!new)
        return false;

    remark_on_choice(explainer, chosen, &spec->context);
    for (guint i = 0; i < chosen->cells->len; i++) {
        const ChosenCell *own = &g_array_index(chosen->cells, ChosenCell, i);
        ProfiledCell *cell =
            profiled_cells_add(explainer->profiled, &spec->context, own->sides[SIDE_NEW]->cell);
        g_autofree char *label = cell_label(cell->cell);
        invocation->request.observer->say("Profiling %s.", label);
        g_autoptr(GError) cause = NULL;
        if (!explain_cell(cell, own, (Capturer *[]){old, new}, &cause))
            profiled_cells_fail_last(explainer->profiled, cause);
        if (!check_not_interrupted(error))
            return false;
    }
    return true;
}

/* `choice` has neither its invocation nor its spec. */
static ProfiledCells *explain_targets(Project *project, const MeasureRequest *asked,
                                      const Target targets[SIDE_COUNT], ChoiceRequest choice,
                                      GError **error) {
    MeasureRequest request = *asked;
    request.settings =
        &(MeasureSettings){.budget = PAIRING_SECONDS, .profiler = asked->settings->profiler};
    g_autoptr(Invocation) invocation = invocation_new_unrecorded(project, &request, error);
    if (!invocation)
        return NULL;
    g_autoptr(ProfiledCells) profiled = profiled_cells_new();
    for (Side side = 0; side < SIDE_COUNT; side++)
        profiled->revisions[side] = target_label(&targets[side]);
    choice.invocation = invocation;
    Explainer explainer = {.choice = choice, .profiled = profiled};
    const RunSpecCallbacks callbacks = {.visit = explain_spec, .data = &explainer};
    if (!invocation_for_each_spec(invocation, &targets[SIDE_OLD], &targets[SIDE_NEW], &callbacks,
                                  error) ||
        !profiled_cells_require_one(profiled, error))
        return NULL;
    return g_steal_pointer(&profiled);
}

/* Returns NULL unless both sides are commits with comparable results from this machine. */
static Comparison *compare_stored(Project *project, const Target targets[SIDE_COUNT],
                                  const Filter *filter) {
    if (targets[SIDE_OLD].kind != TARGET_COMMIT || targets[SIDE_NEW].kind != TARGET_COMMIT ||
        !project_open_store(project, STORE_READ, NULL))
        return NULL;
    g_autofree char *machine = project_machine(project, filter->machine);
    return compare_recorded(project, targets[SIDE_OLD].name, targets[SIDE_NEW].name,
                            &(ComparisonView){.filter = &(Filter){.machine = machine}}, NULL);
}

ProfiledCells *explain_revisions(Project *project, const MeasureRequest *request,
                                 const SideArguments arguments[SIDE_COUNT], GError **error) {
    g_auto(Pairing) pairing = {0};
    if (!pairing_resolve(&pairing, project, arguments, &(GatePolicy){0}, request->observer,
                         &(Gate *){NULL}, error))
        return NULL;
    const Filter *filter = &request->selection->filter;
    g_autoptr(Comparison) stored = compare_stored(project, pairing.targets, filter);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const ChoiceRequest choice = {.known = stored ? stored->rows : none,
                                  .choice = filter->benches || filter->params ? CHOOSE_ALL
                                                                              : CHOOSE_CHANGED,
                                  .limit = MAX_CELLS};
    return explain_targets(project, request, pairing.targets, choice, error);
}

static Filter filter_for_rows(const GPtrArray *rows) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new(), devices = g_ptr_array_new(),
                         environments = g_ptr_array_new();
    EACH(const Row, row, rows) {
        g_ptr_array_add(cells, row->new->cell);
        text_add_once(devices, row->new->run->context.device);
        text_add_once(environments, row->new->run->context.environment);
    }
    g_ptr_array_add(devices, NULL);
    g_ptr_array_add(environments, NULL);
    Filter filter = filter_for_cells(&((const Row *)rows->pdata[0])->new->run->context, cells);
    g_strfreev(filter.devices);
    g_strfreev(filter.environments);
    filter.devices = g_strdupv((char **)devices->pdata);
    filter.environments = g_strdupv((char **)environments->pdata);
    return filter;
}

static bool find_target(Project *project, const Result *result, const char *folder, Target *target,
                        GError **error) {
    if (folder)
        return target_for_new_side(project, &(SideArguments){.folder = folder}, target, error);
    return target_of_run(project, result->run, target, error);
}

ProfiledCells *explain_rows(Project *project, const MeasureRequest *request, const GPtrArray *rows,
                            char *const folders[SIDE_COUNT], GError **error) {
    const Row *first = rows->pdata[0];
    g_auto(Pairing) pairing = {0};
    Target *targets = pairing.targets;
    if (!project_require_benchmarks(project, request->observer, error) ||
        !find_target(project, first->old, folders[SIDE_OLD], &targets[SIDE_OLD], error) ||
        !find_target(project, first->new, folders[SIDE_NEW], &targets[SIDE_NEW], error))
        return NULL;
    g_auto(Filter) filter = filter_for_rows(rows);
    MeasureRequest narrowed = *request;
    narrowed.selection = &(Selection){.filter = filter};
    const ChoiceRequest choice = {
        .known = rows, .choice = CHOOSE_KNOWN, .limit = MAX_REPORTED_CELLS};
    return explain_targets(project, &narrowed, targets, choice, error);
}
