#include "suite/device_choice.h"

#include "base/text.h"
#include "device/backend.h"
#include "device/selector.h"
#include "device/unpinned.h"
#include "host/interrupt.h"

static bool is_named_by_any(char *const *device_patterns, const char *backend) {
    for (char *const *pattern = device_patterns; *pattern; pattern++)
        if (device_pattern_admits(*pattern, backend))
            return true;
    return false;
}

static bool is_needed_by_any(const Build *build, const Filter *filter, const char *backend,
                             bool may_be_default) {
    if (!build)
        return false;
    EACH(const SuiteBenchmark, declared, build->suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        bool runs_there =
            declaration->runs_once ? may_be_default : declaration_has_backend(declaration, backend);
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
static bool may_leave_choice(const DeviceChoice *choice, const Filter *filter) {
    return !filter->devices &&
           (has_unpinned(choice->old_side, filter) || has_unpinned(choice->target, filter));
}

/* Starting a driver takes time, so only some back ends are asked for their devices: those that
 * --device may name, or without it the CPU's and those that the chosen benchmarks need. */
static GStrv backends_to_probe(const DeviceChoice *choice, const Filter *filter) {
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    for (const char *const *backend = backend_names(); *backend; backend++) {
        bool may_be_default = selector_points_to(&choice->target->suite->env, *backend);
        bool is_wanted = false;
        if (filter->devices)
            is_wanted = is_named_by_any(filter->devices, *backend);
        else
            is_wanted = g_str_equal(*backend, BACKEND_CPU) || may_leave_choice(choice, filter) ||
                        is_needed_by_any(choice->old_side, filter, *backend, may_be_default) ||
                        is_needed_by_any(choice->target, filter, *backend, may_be_default);
        if (is_wanted)
            g_strv_builder_add(wanted, *backend);
    }
    return g_strv_builder_end(wanted);
}

/* The default device is the first that --device names. Without that option, it is the first of the
 * back end that a selector variable points to, or else the CPU. */
static bool find_default_device(DeviceChoice *choice, const GPtrArray *devices,
                                const Filter *filter, GError **error) {
    const Suite *suite = choice->target->suite;
    const char *backend = selector_backend(&suite->env, devices);
    EACH(const Device, device, devices) {
        if (filter->devices || (g_str_equal(device->backend, backend) && !device->is_unpinned)) {
            choice->default_device = device;
            return true;
        }
    }
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        bool needs_default =
            declaration->runs_once && !(declaration->is_unpinned && choice->unpinned);
        if (needs_default && filter_benchmark(filter, declaration->benchmark))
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

static void warn_of_missing_devices(const Suite *suite, const Inventory *inventory,
                                    const Filter *filter, const Observer *observer) {
    EACH(const MissingBackend, missing, inventory->missing_backends)
        if (missing->is_broken)
            observer->warn("%s is left out: %s", missing->backend, missing->reason);

    if (filter->devices)
        return;
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        if (has_device_for(inventory, declaration) ||
            !filter_benchmark(filter, declaration->benchmark))
            continue;
        g_autofree char *backends = g_strjoinv(" or ", declaration->backends);
        observer->warn("%s is left out: it runs on %s, and `bstore devices` says why this host "
                       "has no such device",
                       declaration->benchmark->name, backends);
    }
}

static bool choose(DeviceChoice *choice, const Filter *filter, GError **error) {
    const Suite *suite = choice->target->suite;
    g_auto(GStrv) backends = backends_to_probe(choice, filter);
    choice->inventory = inventory_discover((const char *const *)backends, &suite->env,
                                           suite->config->pool_devices, error);
    if (!choice->inventory)
        return false;
    if (interrupt_requested())
        return error_set(error, "interrupted");

    bool depends_on_host = may_leave_choice(choice, filter);
    if (text_index((const char *const *)filter->devices, UNKNOWN_DEVICE) >= 0 ||
        (depends_on_host && unpinned_has_choice(choice->inventory, &suite->env)))
        choice->unpinned = unpinned_add(choice->inventory);
    choice->has_no_alternative = depends_on_host && !choice->unpinned;
    choice->devices = inventory_choose(choice->inventory, filter->devices, error);
    return choice->devices && find_default_device(choice, choice->devices, filter, error);
}

DeviceChoice *device_choice_new(const Build *old_side, const Build *target, const Filter *filter,
                                const Observer *observer, GError **error) {
    g_autoptr(DeviceChoice) choice = g_new(DeviceChoice, 1);
    *choice = (DeviceChoice){.old_side = old_side, .target = target};
    if (!choose(choice, filter, error))
        return NULL;
    warn_of_missing_devices(target->suite, choice->inventory, filter, observer);
    return g_steal_pointer(&choice);
}

void device_choice_free(DeviceChoice *choice) {
    g_clear_pointer(&choice->devices, g_ptr_array_unref);
    g_clear_pointer(&choice->inventory, inventory_free);
    g_free(choice);
}

bool device_choice_runs(const DeviceChoice *choice, const Declaration *declaration,
                        const Device *device) {
    if (device->is_unpinned)
        return declaration->is_unpinned;
    if (declaration->is_unpinned && choice->unpinned)
        return false;
    return device == choice->default_device || !declaration->runs_once;
}
