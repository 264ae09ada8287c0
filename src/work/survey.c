#include "work/survey.h"

static GPtrArray *choose_devices(const GPtrArray *devices, GStrv patterns, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char **pattern = patterns; pattern && *pattern; pattern++) {
        bool is_present = false;
        EACH(Device, device, devices) {
            if (!device_matches(device, *pattern))
                continue;
            is_present = true;
            if (!g_ptr_array_find(chosen, device, NULL))
                g_ptr_array_add(chosen, device);
        }
        if (!is_present) {
            error_set(error, "this host has no device '%s'; `bstore devices` lists those it has",
                      *pattern);
            return NULL;
        }
    }
    if (!patterns)
        g_ptr_array_extend(chosen, (GPtrArray *)devices, NULL, NULL);
    return g_steal_pointer(&chosen);
}

static void warn_of_homeless(const Suite *suite, const GPtrArray *devices, const Filter *filter,
                             const Observer *observer) {
    EACH(const Member, member, suite->members) {
        const Declaration *declaration = member->declaration;
        bool has_device = false;
        EACH(const Device, device, devices)
            has_device |=
                g_strv_contains((const char *const *)declaration->backends, device->backend);
        if (!has_device && filter_benchmark(filter, declaration->benchmark)) {
            g_autofree char *backends = g_strjoinv(" or ", declaration->backends);
            observer->warn("%s is left out: it runs on %s, and this host has no such device",
                           declaration->benchmark->name, backends);
        }
    }
}

typedef struct {
    const Scope *scope;
    const Visitor *visitor;
    char *machine;
    const GPtrArray *devices;
    guint stops;
} Tour;

static bool visit_devices(Tour *tour, const Suite *suite, GError **error) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const GPtrArray *unlisted = suite->unlisted;
    EACH(const Device, device, tour->devices) {
        g_autoptr(Plan) plan =
            plan_make(suite->members, device, suite->config->memory_fraction, &tour->scope->filter);
        if (plan->tasks->len == 0 && unlisted->len == 0)
            continue;
        const Stop stop = {
            {tour->machine, device->id, suite->environment->name}, suite, device, plan, unlisted};
        if (!tour->visitor->visit(&stop, tour->visitor->data, error))
            return false;
        unlisted = none;
        tour->stops++;
    }
    return true;
}

bool survey(const Project *project, const Scope *scope, const Observer *observer,
            const Visitor *visitor, GError **error) {
    const Filter *filter = &scope->filter;
    g_autoptr(GPtrArray) environments = suite_environments(project->config, filter, error);
    if (!environments)
        return false;
    g_autoptr(GPtrArray) present = devices_find();
    g_autoptr(GPtrArray) devices = choose_devices(present, filter->devices, error);
    if (!devices)
        return false;

    g_autofree char *machine = project_machine(project, filter->machine);
    Tour tour = {scope, visitor, machine, devices};
    EACH(const Environment, environment, environments) {
        if (visitor->before_build && !visitor->before_build(visitor->data, error))
            return false;
        g_autoptr(Suite) suite =
            suite_load(project->config, environment, !scope->no_build, observer, error);
        if (!suite)
            return false;
        warn_of_homeless(suite, present, filter, observer);
        if (!visit_devices(&tour, suite, error))
            return false;
    }
    return tour.stops > 0 ||
           error_set(error, "no cell matches the options given; `bstore check` lists the matrix");
}
