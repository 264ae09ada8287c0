#include "suite/run_spec.h"

#include "device/inventory.h"
#include "device/selector.h"
#include "host/interrupt.h"
#include "suite/checkout.h"
#include "suite/diagnose.h"

static bool declares(const Member *member, const char *backend) {
    return g_strv_contains((const char *const *)member->declaration->backends, backend);
}

/* Those that --device may name, or without it those that the chosen benchmarks declare. */
static GStrv backends_wanted(const GPtrArray *members, const Filter *filter, const char *home) {
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    for (const char *const *backend = BACKEND_NAMES; *backend; backend++) {
        bool is_wanted = !filter->devices && g_str_equal(*backend, BACKEND_CPU);
        for (char **pattern = filter->devices; pattern && *pattern; pattern++)
            is_wanted |= device_pattern_admits(*pattern, *backend);
        EACH(const Member, member, members)
            is_wanted |= !filter->devices &&
                         (member->declaration->runs_once ? g_str_equal(*backend, home)
                                                         : declares(member, *backend)) &&
                         filter_benchmark(filter, member->declaration->benchmark);
        if (is_wanted)
            g_strv_builder_add(wanted, *backend);
    }
    return g_strv_builder_end(wanted);
}

static void warn_of_missing(const Suite *suite, const Inventory *inventory, const Filter *filter,
                            const Observer *observer) {
    EACH(const Absence, absence, inventory->absences)
        if (absence->is_broken)
            observer->warn("%s is left out: %s", absence->backend, absence->reason);
    EACH(const Member, member, suite->members) {
        const Declaration *declaration = member->declaration;
        bool has_device = filter->devices != NULL;
        EACH(const Device, device, inventory->devices)
            has_device |= declares(member, device->backend);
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
    const Scope *scope;
    const Target *targets[2]; /* the old side, or NULL, and the new */
    const Observer *observer;
    const Visitor *visitor;
    char *machine;
    const Device *home; /* of the benchmarks that run once, in this environment */
    guint stops;        /* those of other shards among them */
    char *objection;    /* why a suite had nothing to visit */
} Tour;

static Stop plan_stop(const Tour *tour, const Build *build, const Device *device) {
    if (!build)
        return (Stop){0};
    const Suite *suite = build->suite;
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    EACH(Member, member, suite->members)
        if (!member->declaration->runs_once || device == tour->home)
            g_ptr_array_add(members, member);
    Plan *plan = plan_make(members, device, suite->config->memory_fraction, &tour->scope->filter);
    return (Stop){{tour->machine, device->id, suite->environment->name},
                  build,
                  suite,
                  device,
                  plan,
                  suite->unlisted};
}

static void stop_clear(void *stop) {
    g_clear_pointer(&((Stop *)stop)->plan, plan_free);
}

static bool has_work(const Stop *stop) {
    return stop->plan && stop->plan->tasks->len + stop->unlisted->len > 0;
}

static bool visit_devices(Tour *tour, Build *const builds[2], const GPtrArray *devices,
                          GError **error) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop)); /* two for each device */
    g_array_set_clear_func(stops, stop_clear);
    EACH(const Device, device, devices) {
        Stop sides[2] = {plan_stop(tour, builds[0], device), plan_stop(tour, builds[1], device)};
        if (ids->len > 0)
            sides[0].unlisted = sides[1].unlisted = none;
        sides[0].devices = sides[1].devices = ids;
        g_array_append_vals(stops, sides, 2);
        if (has_work(&sides[0]) || has_work(&sides[1])) {
            g_ptr_array_add(ids, device->id);
        } else {
            tour->stops += sides[1].plan->dealt > 0;
            g_array_remove_range(stops, stops->len - 2, 2);
        }
    }
    for (guint i = 1; i < stops->len; i += 2) {
        Stop *stop = &g_array_index(stops, Stop, i);
        stop->base = builds[0] ? stop - 1 : NULL;
        if (!tour->visitor->visit(stop, tour->visitor->data, error))
            return false;
        tour->stops++;
    }
    return true;
}

/* The first device that --device names, or else of the back end that a selector variable does. */
static bool find_home(Tour *tour, const Suite *suite, const GPtrArray *devices, GError **error) {
    const char *backend = selector_backend(&suite->place);
    tour->home = NULL;
    EACH(const Device, device, devices)
        if (!tour->home && (tour->scope->filter.devices || g_str_equal(device->backend, backend)))
            tour->home = device;
    EACH(const Member, member, suite->members)
        if (!tour->home && member->declaration->runs_once &&
            filter_benchmark(&tour->scope->filter, member->declaration->benchmark))
            return error_set(error,
                             "a selector variable picks a %s device for %s, and `bstore devices` "
                             "says why there is none; "
                             "unset it, or use --device cpu",
                             backend, member->declaration->benchmark->name);
    return true;
}

/* Devices are found for each environment, whose variables may choose them or their driver. */
static bool visit_builds(Tour *tour, Build *const builds[2], GError **error) {
    const Filter *filter = &tour->scope->filter;
    const Suite *suite = builds[1]->suite;
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    for (int side = !builds[0]; side < 2; side++)
        g_ptr_array_extend(members, builds[side]->suite->members, NULL, NULL);
    g_auto(GStrv) backends = backends_wanted(members, filter, selector_backend(&suite->place));
    g_autoptr(Inventory) inventory = inventory_take((const char *const *)backends, &suite->place,
                                                    suite->config->pool_devices, error);
    if (interrupt_requested() && inventory)
        return error_set(error, "interrupted");
    g_autoptr(GPtrArray) devices =
        inventory ? inventory_choose(inventory, filter->devices, error) : NULL;
    if (!devices || !find_home(tour, suite, devices, error))
        return false;
    warn_of_missing(suite, inventory, filter, tour->observer);
    if (!visit_devices(tour, builds, devices, error))
        return false;
    if (tour->stops == 0 && !tour->objection)
        tour->objection = suite_explain_no_match(suite, filter);
    return true;
}

static bool visit_environment(Tour *tour, const Environment *environment, GError **error) {
    const Visitor *visitor = tour->visitor;
    const Context context = {tour->machine, NO_DEVICE, environment->name};
    if (visitor->passes_over && visitor->passes_over(tour->targets[1], &context, visitor->data))
        return true;

    /* The new side goes first: it is the likelier to fail, and the user waits for that. */
    g_autoptr(Build) base = NULL;
    g_autoptr(Build) head = NULL;
    gint64 latest_start = 0;
    for (int side = 1; side >= !tour->targets[0]; side--) {
        latest_start = g_get_real_time();
        const Build *build = *(side ? &head : &base) =
            build_make(tour->project, tour->targets[side], environment, tour->scope->no_build,
                       tour->observer, error);
        if (!build)
            return false;
        if (build->failure)
            return visitor->unbuilt
                       ? visitor->unbuilt(build, side == 0, &context, visitor->data, error)
                       : error_set(error, "%s: %s", build->title, build->failure);
    }
    return (!base || tree_check_unchanged(head->suite, latest_start, error)) &&
           visit_builds(tour, (Build *[]){base, head}, error);
}

static bool visit_environments(Tour *tour, GError **error) {
    g_autoptr(GPtrArray) environments =
        suite_environments(tour->project->config, &tour->scope->filter, error);
    if (!environments)
        return false;
    EACH(const Environment, environment, environments)
        if (!visit_environment(tour, environment, error))
            return false;
    return tour->stops > 0 || !tour->objection ||
           error_set(error, "no cell matches: %s", tour->objection);
}

bool survey(Project *project, const Scope *scope, const Target *base, const Target *head,
            const Observer *observer, const Visitor *visitor, GError **error) {
    g_autofree char *machine = project_machine(project, scope->filter.machine);
    Tour tour = {project, scope, {base, head}, observer, visitor, machine};
    bool is_done = visit_environments(&tour, error);
    g_free(tour.objection);
    return is_done;
}
