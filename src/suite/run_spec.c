#include "suite/run_spec.h"

#include "base/text.h"
#include "device/backend.h"
#include "device/inventory.h"
#include "device/selector.h"
#include "device/unpinned.h"
#include "host/interrupt.h"
#include "suite/checkout.h"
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

/* The builds of one environment. */
typedef struct {
    const Build *old_side; /* NULL unless two targets are paired */
    const Build *target;
    const Device *default_device; /* for the benchmarks that run once */
    const Device *unpinned;       /* for those of them that are unpinned, or NULL */
    const Inventory *inventory;
} Builds;

/* ---- Devices ---- */

static bool is_named_by_any(char *const *device_patterns, const char *backend) {
    for (char *const *pattern = device_patterns; *pattern; pattern++)
        if (device_pattern_admits(*pattern, backend))
            return true;
    return false;
}

static bool is_needed_by_any(const Build *build, const Filter *filter, const char *backend,
                             const char *default_backend) {
    if (!build)
        return false;
    EACH(const SuiteBenchmark, declared, build->suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        bool runs_there = declaration->runs_once ? g_str_equal(backend, default_backend)
                                                 : declaration_has_backend(declaration, backend);
        if (runs_there && filter_benchmark(filter, declaration->benchmark))
            return true;
    }
    return false;
}

static bool has_unpinned(const Build *build, const Filter *filter) {
    if (!build)
        return false;
    EACH(const SuiteBenchmark, declared, build->suite->list->benchmarks)
        if (declared->declaration->is_unpinned &&
            filter_benchmark(filter, declared->declaration->benchmark))
            return true;
    return false;
}

/* Whether it depends on the host's devices where some benchmarks are recorded. */
static bool may_leave_choice(const Builds *builds, const Filter *filter) {
    return !filter->devices &&
           (has_unpinned(builds->old_side, filter) || has_unpinned(builds->target, filter));
}

/* Starting a driver takes time, so only some back ends are asked for their devices: those that
 * --device may name, or without it the CPU's and those that the chosen benchmarks need. */
static GStrv backends_to_probe(const Builds *builds, const Filter *filter) {
    const char *default_backend = selector_backend(&builds->target->suite->env);
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    for (const char *const *backend = backend_names(); *backend; backend++) {
        bool is_wanted = false;
        if (filter->devices)
            is_wanted = is_named_by_any(filter->devices, *backend);
        else
            is_wanted = g_str_equal(*backend, BACKEND_CPU) || may_leave_choice(builds, filter) ||
                        is_needed_by_any(builds->old_side, filter, *backend, default_backend) ||
                        is_needed_by_any(builds->target, filter, *backend, default_backend);
        if (is_wanted)
            g_strv_builder_add(wanted, *backend);
    }
    return g_strv_builder_end(wanted);
}

/* The default device is the first that --device names. Without that option, it is the first of the
 * back end that a selector variable points to, or else the CPU. */
static bool find_default_device(Builds *builds, const GPtrArray *devices, const Filter *filter,
                                GError **error) {
    const Suite *suite = builds->target->suite;
    const char *backend = selector_backend(&suite->env);
    EACH(const Device, device, devices) {
        if (filter->devices || (g_str_equal(device->backend, backend) && !device->is_unpinned)) {
            builds->default_device = device;
            return true;
        }
    }
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        if (declaration->runs_once && filter_benchmark(filter, declaration->benchmark))
            return error_set(error,
                             "a selector variable picks a %s device for %s, and `bstore devices` "
                             "says why there is none; unset it, or use --device cpu",
                             backend, declaration->benchmark->name);
    }
    return true;
}

static bool has_device_for(const Inventory *inventory, const Declaration *declaration) {
    EACH(const Device, device, inventory->devices)
        if (declaration_has_backend(declaration, device->backend))
            return true;
    return false;
}

static void warn_of_missing_devices(const RunSpecWalk *walk, const Suite *suite,
                                    const Inventory *inventory) {
    EACH(const MissingBackend, missing, inventory->missing_backends)
        if (missing->is_broken)
            walk->observer->warn("%s is left out: %s", missing->backend, missing->reason);

    const Filter *filter = &walk->selection->filter;
    if (filter->devices)
        return;
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        if (has_device_for(inventory, declaration) ||
            !filter_benchmark(filter, declaration->benchmark))
            continue;
        g_autofree char *backends = g_strjoinv(" or ", declaration->backends);
        walk->observer->warn(
            "%s is left out: it runs on %s, and `bstore devices` says why this host "
            "has no such device",
            declaration->benchmark->name, backends);
    }
}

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

static bool is_for_device(const Builds *builds, const Declaration *declaration,
                          const Device *device) {
    if (device->is_unpinned)
        return declaration->is_unpinned;
    if (declaration->is_unpinned && builds->unpinned)
        return false;
    return device == builds->default_device || !declaration->runs_once;
}

static RunSpec plan_spec(const RunSpecWalk *walk, const Builds *builds, Side side,
                         const Device *device) {
    const Build *build = side == SIDE_OLD && builds->old_side ? builds->old_side : builds->target;
    g_auto(GStrv) params = params_of_side(walk->selection, side);
    Filter filter = walk->selection->filter;
    filter.params = params;

    const Suite *suite = build->suite;
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    EACH(SuiteBenchmark, declared, suite->list->benchmarks)
        if (is_for_device(builds, declared->declaration, device))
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
        .is_only_choice = may_leave_choice(builds, &filter) && !builds->unpinned &&
                          device == builds->default_device,
    };
}

static DeviceSpecs *plan_device(const RunSpecWalk *walk, const Builds *builds,
                                const Device *device) {
    DeviceSpecs *specs = g_new0(DeviceSpecs, 1);
    specs->target = plan_spec(walk, builds, SIDE_NEW, device);
    if (builds->old_side) {
        specs->old_side = plan_spec(walk, builds, SIDE_OLD, device);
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
static bool visit_spec(const RunSpecWalk *walk, const Builds *builds, const RunSpec *spec,
                       GError **error) {
    const RunSpecCallbacks *callbacks = walk->callbacks;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    EACH(Device, device, builds->inventory->devices)
        if (callbacks->lock_holder && (device == spec->device || spec->device->is_unpinned))
            g_ptr_array_add(used, device);
    g_autoptr(GPtrArray) locks =
        device_wait_for_locks(used, callbacks->lock_holder, walk->observer, error);
    return locks && callbacks->visit(spec, callbacks->data, error);
}

/* All devices are planned before the first is visited, since each run names them all. */
static bool visit_devices(RunSpecWalk *walk, const Builds *builds, const GPtrArray *devices,
                          GError **error) {
    g_autoptr(GPtrArray) no_results = g_ptr_array_new();
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) planned =
        g_ptr_array_new_with_free_func((GDestroyNotify)device_specs_free);
    EACH(const Device, device, devices) {
        DeviceSpecs *specs = plan_device(walk, builds, device);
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

    EACH(const DeviceSpecs, specs, planned)
        if (!visit_spec(walk, builds, &specs->target, error))
            return false;
    return true;
}

/* Of two variants, it is the first without any cell that needs explaining. */
static char *explain_no_match(const RunSpecWalk *walk, const Build *build, const Device *device) {
    const RunSpec old =
        plan_spec(walk, &(Builds){.target = build, .default_device = device}, SIDE_OLD, device);
    g_auto(GStrv) params = params_of_side(walk->selection, has_work(&old) ? SIDE_NEW : SIDE_OLD);
    plan_free(old.plan);
    Filter filter = walk->selection->filter;
    filter.params = params;
    return suite_explain_no_match(build->suite, &filter);
}

/* Devices are found anew for each environment, whose variables may choose them or their driver. */
static bool visit_builds(RunSpecWalk *walk, Builds *builds, GError **error) {
    const Filter *filter = &walk->selection->filter;
    const Suite *suite = builds->target->suite;
    g_auto(GStrv) backends = backends_to_probe(builds, filter);
    g_autoptr(Inventory) inventory = inventory_discover((const char *const *)backends, &suite->env,
                                                        suite->config->pool_devices, error);
    if (!inventory)
        return false;
    if (interrupt_requested())
        return error_set(error, "interrupted");
    builds->inventory = inventory;
    if (text_index((const char *const *)filter->devices, UNKNOWN_DEVICE) >= 0 ||
        (may_leave_choice(builds, filter) && unpinned_has_choice(inventory, &suite->env)))
        builds->unpinned = unpinned_add(inventory);
    g_autoptr(GPtrArray) devices = inventory_choose(inventory, filter->devices, error);
    if (!devices || !find_default_device(builds, devices, filter, error))
        return false;

    warn_of_missing_devices(walk, suite, inventory);
    if (!visit_devices(walk, builds, devices, error))
        return false;
    if (!walk->has_matched && !walk->no_match_reason)
        walk->no_match_reason = explain_no_match(walk, builds->target, devices->pdata[0]);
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
        return visit_builds(walk, &(Builds){.target = target}, error);

    if (walk->selection->variants && old_environment == environment)
        return visit_builds(walk, &(Builds){.old_side = target, .target = target}, error);

    gint64 old_build_started = g_get_real_time();
    g_autoptr(Build) old_side = make_build(walk, walk->old_side, old_environment, error);
    if (!old_side)
        return false;
    if (old_side->failure)
        return report_build_failure(walk, old_side, true, &context, error);
    if (!checkout_check_unchanged(target->suite, old_build_started, error))
        return false;
    return visit_builds(walk, &(Builds){.old_side = old_side, .target = target}, error);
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
