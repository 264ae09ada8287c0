#include "suite/run_spec.h"

#include "suite/checkout.h"
#include "suite/device_choice.h"
#include "suite/device_wait.h"
#include "suite/diagnose.h"

/* The arguments of for_each_run_spec(), and what it has seen so far. */
typedef struct {
    Project *project;
    const Selection *selection;
    const Target *old_side, *target;
    const Observer *observer;
    const RunSpecCallbacks *callbacks;
    char *machine;
    bool has_matched;      /* some cell passed the filter, if only in another shard */
    char *no_match_reason; /* why the first suite without such a cell had none */
} RunSpecWalk;

/* ---- Run specs ---- */

/* The specs of one device. Without an old side, `old_side` is all zeros. */
typedef struct {
    RunSpec old_side, target;
} DeviceSpecs;

static void device_specs_free(DeviceSpecs *specs) {
    g_clear_pointer(&specs->old_side.plan, plan_free);
    g_clear_pointer(&specs->target.plan, plan_free);
    g_free(specs);
}

/* Returns the filter's `params` for one side, with its variant's value if that is of an axis. */
static GStrv params_of_side(const Selection *selection, Side side) {
    const Variants *variants = selection->variants;
    if (!variants || !variants->axis)
        return g_strdupv(selection->filter.params);
    g_autoptr(GStrvBuilder) params = g_strv_builder_new();
    if (selection->filter.params)
        g_strv_builder_addv(params, (const char **)selection->filter.params);
    g_autofree char *own = g_strconcat(variants->axis, "=", variants->values[side], NULL);
    g_strv_builder_add(params, own);
    return g_strv_builder_end(params);
}

static RunSpec plan_spec(const RunSpecWalk *walk, const DeviceChoice *choice, Side side,
                         const Device *device) {
    const Build *build = side == SIDE_OLD && choice->old_side ? choice->old_side : choice->target;
    g_auto(GStrv) params = params_of_side(walk->selection, side);
    Filter filter = walk->selection->filter;
    filter.params = params;

    const Suite *suite = build->suite;
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    EACH(SuiteBenchmark, declared, suite->list->benchmarks)
        if (device_choice_runs(choice, declared->declaration, device))
            g_ptr_array_add(benchmarks, declared);
    return (RunSpec){
        .context = {.machine = walk->machine,
                    .device = device->id,
                    .environment = suite->environment->name},
        .build = build,
        .suite = suite,
        .device = device,
        .plan = plan_make(benchmarks, device, suite->config->memory_fraction, &filter),
        .unlisted = suite->list->unlisted,
        .is_only_choice = choice->has_no_alternative && device == choice->default_device,
    };
}

static DeviceSpecs *plan_device(const RunSpecWalk *walk, const DeviceChoice *choice,
                                const Device *device) {
    DeviceSpecs *specs = g_new0(DeviceSpecs, 1);
    specs->target = plan_spec(walk, choice, SIDE_NEW, device);
    if (choice->old_side) {
        specs->old_side = plan_spec(walk, choice, SIDE_OLD, device);
        specs->target.old_side = &specs->old_side;
    }
    return specs;
}

static bool has_work(const RunSpec *spec) {
    return spec->plan && spec->plan->cells->len + spec->unlisted->len > 0;
}

/* A revision's cells are measured even where the other lacks them. A variant's are not. */
static bool is_worth_visiting(const RunSpecWalk *walk, const DeviceSpecs *specs) {
    if (walk->selection->variants)
        return has_work(&specs->old_side) && has_work(&specs->target);
    return has_work(&specs->old_side) || has_work(&specs->target);
}

/* Unpinned benchmarks may use any device, and so need the locks of all. */
static bool visit_spec(const RunSpecWalk *walk, const DeviceChoice *choice, const RunSpec *spec,
                       GError **error) {
    const RunSpecCallbacks *callbacks = walk->callbacks;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    EACH(Device, device, choice->inventory->devices)
        if (callbacks->lock_holder && (device == spec->device || spec->device->is_unpinned))
            g_ptr_array_add(used, device);
    g_autoptr(GPtrArray) locks =
        device_wait_for_locks(used, callbacks->lock_holder, walk->observer, error);
    return locks && callbacks->visit(spec, callbacks->data, error);
}

/* All devices are planned before the first is visited, since each run names them all. */
static bool visit_devices(RunSpecWalk *walk, const DeviceChoice *choice, GError **error) {
    g_autoptr(GPtrArray) no_results = g_ptr_array_new();
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) planned =
        g_ptr_array_new_with_free_func((GDestroyNotify)device_specs_free);
    EACH(const Device, device, choice->devices) {
        DeviceSpecs *specs = plan_device(walk, choice, device);
        specs->old_side.device_ids = specs->target.device_ids = ids;
        if (planned->len > 0)
            specs->old_side.unlisted = specs->target.unlisted = no_results;

        if (is_worth_visiting(walk, specs)) {
            walk->has_matched = true;
            g_ptr_array_add(planned, specs);
            g_ptr_array_add(ids, device->id);
        } else {
            walk->has_matched |=
                !walk->selection->variants && specs->target.plan->groups_in_all_shards > 0;
            device_specs_free(specs);
        }
    }

    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    EACH(DeviceSpecs, specs, planned)
        g_ptr_array_add(targets, &specs->target);
    if (walk->callbacks->on_planned && targets->len > 0)
        walk->callbacks->on_planned(targets, walk->callbacks->data);
    EACH(const RunSpec, spec, targets)
        if (!visit_spec(walk, choice, spec, error))
            return false;
    return true;
}

/* Of two variants, it is the first without any cell that needs explaining. */
static char *explain_no_match(const RunSpecWalk *walk, const Build *build, const Device *device) {
    const RunSpec old = plan_spec(walk, &(DeviceChoice){.target = build, .default_device = device},
                                  SIDE_OLD, device);
    g_auto(GStrv) params = params_of_side(walk->selection, has_work(&old) ? SIDE_NEW : SIDE_OLD);
    plan_free(old.plan);
    Filter filter = walk->selection->filter;
    filter.params = params;
    return suite_explain_no_match(build->suite, &filter);
}

/* Devices are found anew for each environment, whose variables may choose them or their driver. */
static bool visit_builds(RunSpecWalk *walk, const Build *old_side, const Build *target,
                         GError **error) {
    g_autoptr(DeviceChoice) choice =
        device_choice_new(old_side, target, &walk->selection->filter, walk->observer, error);
    if (!choice || !visit_devices(walk, choice, error))
        return false;
    if (!walk->has_matched && !walk->no_match_reason)
        walk->no_match_reason = explain_no_match(walk, target, choice->devices->pdata[0]);
    return true;
}

/* ---- Environments ---- */

static Build *make_build(const RunSpecWalk *walk, const Target *target,
                         const Environment *environment, GError **error) {
    return build_make(walk->project, target, environment, walk->selection->no_build, walk->observer,
                      error);
}

static bool report_build_failure(const RunSpecWalk *walk, const Build *build, bool is_old_side,
                                 const Context *context, GError **error) {
    const RunSpecCallbacks *callbacks = walk->callbacks;
    if (!callbacks->on_build_failed)
        return error_set(error, "%s: %s", build->title, build->failure);
    return callbacks->on_build_failed(build, is_old_side, context, callbacks->data, error);
}

/* The two environments are the same, unless they are the variants that are paired. */
static bool visit_environment(RunSpecWalk *walk, const Environment *old_environment,
                              const Environment *environment, GError **error) {
    const RunSpecCallbacks *callbacks = walk->callbacks;
    const Context context = {
        .machine = walk->machine, .device = NO_DEVICE, .environment = environment->name};
    if (callbacks->should_skip && callbacks->should_skip(walk->target, &context, callbacks->data))
        return true;

    /* The new side is built first: it is the likelier to fail, and the user is waiting for that. */
    g_autoptr(Build) target = make_build(walk, walk->target, environment, error);
    if (!target)
        return false;
    if (target->failure)
        return report_build_failure(walk, target, false, &context, error);
    if (!walk->old_side)
        return visit_builds(walk, NULL, target, error);

    if (walk->selection->variants && old_environment == environment)
        return visit_builds(walk, target, target, error);

    gint64 old_build_started = g_get_real_time();
    g_autoptr(Build) old_side = make_build(walk, walk->old_side, old_environment, error);
    if (!old_side)
        return false;
    if (old_side->failure)
        return report_build_failure(walk, old_side, true, &context, error);
    if (!checkout_check_unchanged(target->suite, old_build_started, error))
        return false;
    return visit_builds(walk, old_side, target, error);
}

static const Environment *find_environment(const Config *config, const char *name, GError **error) {
    const Filter filter = {.environments = (char *[]){(char *)name, NULL}};
    g_autoptr(GPtrArray) found = suite_environments(config, &filter, error);
    return found ? found->pdata[0] : NULL;
}

static bool visit_two_environments(RunSpecWalk *walk, GError **error) {
    const Environment *sides[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sides[side] =
            find_environment(walk->project->config, walk->selection->variants->values[side], error);
        if (!sides[side])
            return false;
    }
    return visit_environment(walk, sides[SIDE_OLD], sides[SIDE_NEW], error);
}

static bool visit_environments(RunSpecWalk *walk, GError **error) {
    if (walk->selection->variants && !walk->selection->variants->axis)
        return visit_two_environments(walk, error);
    g_autoptr(GPtrArray) environments =
        suite_environments(walk->project->config, &walk->selection->filter, error);
    if (!environments)
        return false;
    guint unmade = 0;
    EACH(const Environment, environment, environments) {
        bool was_reported = g_hash_table_contains(walk->project->unmade, environment->name);
        g_autoptr(GError) cause = NULL;
        if (visit_environment(walk, environment, environment, &cause))
            continue;
        if (!error_has_code(cause, ERROR_NO_ENVIRONMENT) || ++unmade == environments->len)
            return error_propagate(error, &cause);
        if (!was_reported)
            walk->observer->warn("%s", cause->message);
    }
    return true;
}

bool for_each_run_spec(Project *project, const Selection *selection, const Target *old_side,
                       const Target *target, const Observer *observer,
                       const RunSpecCallbacks *callbacks, GError **error) {
    RunSpecWalk walk = {
        .project = project,
        .selection = selection,
        .old_side = old_side,
        .target = target,
        .observer = observer,
        .callbacks = callbacks,
        .machine = project_machine(project, selection->filter.machine),
    };
    bool is_done = visit_environments(&walk, error);
    if (is_done && !walk.has_matched && walk.no_match_reason)
        is_done = error_set(error, "no cell matches: %s", walk.no_match_reason);
    g_free(walk.machine);
    g_free(walk.no_match_reason);
    return is_done;
}
