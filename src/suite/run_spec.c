#include "suite/run_spec.h"

#include "device/backend.h"
#include "device/inventory.h"
#include "device/selector.h"
#include "host/interrupt.h"
#include "suite/checkout.h"
#include "suite/diagnose.h"

static bool declares(const SuiteBenchmark *declared, const char *backend) {
    return g_strv_contains((const char *const *)declared->declaration->backends, backend);
}

/* Those that --device may name, or without it those that the chosen benchmarks declare. */
static GStrv backends_wanted(const GPtrArray *benchmarks, const Filter *filter,
                             const char *default_device) {
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    for (const char *const *backend = backend_names(); *backend; backend++) {
        bool is_wanted = !filter->devices && g_str_equal(*backend, BACKEND_CPU);
        for (char **pattern = filter->devices; pattern && *pattern; pattern++)
            is_wanted |= device_pattern_admits(*pattern, *backend);
        EACH(const SuiteBenchmark, declared, benchmarks)
            is_wanted |= !filter->devices &&
                         (declared->declaration->runs_once ? g_str_equal(*backend, default_device)
                                                           : declares(declared, *backend)) &&
                         filter_benchmark(filter, declared->declaration->benchmark);
        if (is_wanted)
            g_strv_builder_add(wanted, *backend);
    }
    return g_strv_builder_end(wanted);
}

static void warn_of_missing(const Suite *suite, const Inventory *inventory, const Filter *filter,
                            const Observer *observer) {
    EACH(const MissingBackend, missing, inventory->missing_backends)
        if (missing->is_broken)
            observer->warn("%s is left out: %s", missing->backend, missing->reason);
    EACH(const SuiteBenchmark, declared, suite->benchmarks) {
        const Declaration *declaration = declared->declaration;
        bool has_device = filter->devices != NULL;
        EACH(const Device, device, inventory->devices)
            has_device |= declares(declared, device->backend);
        if (!has_device && filter_benchmark(filter, declaration->benchmark)) {
            g_autofree char *backends = g_strjoinv(" or ", declaration->backends);
            observer->warn("%s is left out: it runs on %s, and `bstore devices` says why this host "
                           "has no such device",
                           declaration->benchmark->name, backends);
        }
    }
}

typedef struct {
    Project *project;
    const Selection *selection;
    const Target *targets[2]; /* the old side, or NULL, and the new */
    const Observer *observer;
    const RunSpecCallbacks *callbacks;
    char *machine;
    const Device *default_device; /* of the benchmarks that run once, in this environment */
    guint specs;                  /* those of other shards among them */
    char *no_match_reason;        /* why a suite had nothing to visit */
} RunSpecWalk;

static RunSpec plan_spec(const RunSpecWalk *walk, const Build *build, const Device *device) {
    if (!build)
        return (RunSpec){0};
    const Suite *suite = build->suite;
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    EACH(SuiteBenchmark, declared, suite->benchmarks)
        if (!declared->declaration->runs_once || device == walk->default_device)
            g_ptr_array_add(benchmarks, declared);
    Plan *plan =
        plan_make(benchmarks, device, suite->config->memory_fraction, &walk->selection->filter);
    return (RunSpec){.context = {.machine = walk->machine,
                                 .device = device->id,
                                 .environment = suite->environment->name},
                     .build = build,
                     .suite = suite,
                     .device = device,
                     .plan = plan,
                     .unlisted = suite->unlisted};
}

static void spec_clear(void *spec) {
    g_clear_pointer(&((RunSpec *)spec)->plan, plan_free);
}

static bool has_work(const RunSpec *spec) {
    return spec->plan && spec->plan->cells->len + spec->unlisted->len > 0;
}

static bool visit_devices(RunSpecWalk *walk, Build *const builds[2], const GPtrArray *devices,
                          GError **error) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GArray) specs = g_array_new(FALSE, FALSE, sizeof(RunSpec)); /* two for each device */
    g_array_set_clear_func(specs, spec_clear);
    EACH(const Device, device, devices) {
        RunSpec sides[2] = {plan_spec(walk, builds[0], device), plan_spec(walk, builds[1], device)};
        if (ids->len > 0)
            sides[0].unlisted = sides[1].unlisted = none;
        sides[0].devices = sides[1].devices = ids;
        g_array_append_vals(specs, sides, 2);
        if (has_work(&sides[0]) || has_work(&sides[1])) {
            g_ptr_array_add(ids, device->id);
        } else {
            walk->specs += sides[1].plan->dealt > 0;
            g_array_remove_range(specs, specs->len - 2, 2);
        }
    }
    for (guint i = 1; i < specs->len; i += 2) {
        RunSpec *spec = &g_array_index(specs, RunSpec, i);
        spec->base = builds[0] ? spec - 1 : NULL;
        if (!walk->callbacks->visit(spec, walk->callbacks->data, error))
            return false;
        walk->specs++;
    }
    return true;
}

/* The first device that --device names, or else of the back end that a selector variable does. */
static bool find_default_device(RunSpecWalk *walk, const Suite *suite, const GPtrArray *devices,
                                GError **error) {
    const char *backend = selector_backend(&suite->env);
    walk->default_device = NULL;
    EACH(const Device, device, devices)
        if (!walk->default_device &&
            (walk->selection->filter.devices || g_str_equal(device->backend, backend)))
            walk->default_device = device;
    EACH(const SuiteBenchmark, declared, suite->benchmarks)
        if (!walk->default_device && declared->declaration->runs_once &&
            filter_benchmark(&walk->selection->filter, declared->declaration->benchmark))
            return error_set(error,
                             "a selector variable picks a %s device for %s, and `bstore devices` "
                             "says why there is none; "
                             "unset it, or use --device cpu",
                             backend, declared->declaration->benchmark->name);
    return true;
}

/* Devices are found for each environment, whose variables may choose them or their driver. */
static bool visit_builds(RunSpecWalk *walk, Build *const builds[2], GError **error) {
    const Filter *filter = &walk->selection->filter;
    const Suite *suite = builds[1]->suite;
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    for (int side = !builds[0]; side < 2; side++)
        g_ptr_array_extend(benchmarks, builds[side]->suite->benchmarks, NULL, NULL);
    g_auto(GStrv) backends = backends_wanted(benchmarks, filter, selector_backend(&suite->env));
    g_autoptr(Inventory) inventory = inventory_take((const char *const *)backends, &suite->env,
                                                    suite->config->pool_devices, error);
    if (interrupt_requested() && inventory)
        return error_set(error, "interrupted");
    g_autoptr(GPtrArray) devices =
        inventory ? inventory_choose(inventory, filter->devices, error) : NULL;
    if (!devices || !find_default_device(walk, suite, devices, error))
        return false;
    warn_of_missing(suite, inventory, filter, walk->observer);
    if (!visit_devices(walk, builds, devices, error))
        return false;
    if (walk->specs == 0 && !walk->no_match_reason)
        walk->no_match_reason = suite_explain_no_match(suite, filter);
    return true;
}

static bool visit_environment(RunSpecWalk *walk, const Environment *environment, GError **error) {
    const RunSpecCallbacks *callbacks = walk->callbacks;
    const Context context = {
        .machine = walk->machine, .device = NO_DEVICE, .environment = environment->name};
    if (callbacks->should_skip &&
        callbacks->should_skip(walk->targets[1], &context, callbacks->data))
        return true;

    /* The new side goes first: it is the likelier to fail, and the user waits for that. */
    g_autoptr(Build) base = NULL;
    g_autoptr(Build) head = NULL;
    gint64 latest_start = 0;
    for (int side = 1; side >= !walk->targets[0]; side--) {
        latest_start = g_get_real_time();
        const Build *build = *(side ? &head : &base) =
            build_make(walk->project, walk->targets[side], environment, walk->selection->no_build,
                       walk->observer, error);
        if (!build)
            return false;
        if (build->failure)
            return callbacks->on_build_failed
                       ? callbacks->on_build_failed(build, side == 0, &context, callbacks->data,
                                                    error)
                       : error_set(error, "%s: %s", build->title, build->failure);
    }
    return (!base || checkout_check_unchanged(head->suite, latest_start, error)) &&
           visit_builds(walk, (Build *[]){base, head}, error);
}

static bool visit_environments(RunSpecWalk *walk, GError **error) {
    g_autoptr(GPtrArray) environments =
        suite_environments(walk->project->config, &walk->selection->filter, error);
    if (!environments)
        return false;
    EACH(const Environment, environment, environments)
        if (!visit_environment(walk, environment, error))
            return false;
    return walk->specs > 0 || !walk->no_match_reason ||
           error_set(error, "no cell matches: %s", walk->no_match_reason);
}

bool for_each_run_spec(Project *project, const Selection *selection, const Target *base,
                       const Target *head, const Observer *observer,
                       const RunSpecCallbacks *callbacks, GError **error) {
    g_autofree char *machine = project_machine(project, selection->filter.machine);
    RunSpecWalk walk = {.project = project,
                        .selection = selection,
                        .targets = {base, head},
                        .observer = observer,
                        .callbacks = callbacks,
                        .machine = machine};
    bool is_done = visit_environments(&walk, error);
    g_free(walk.no_match_reason);
    return is_done;
}
