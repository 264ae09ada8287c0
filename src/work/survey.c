#include "work/survey.h"

#include "device/inventory.h"
#include "host/interrupt.h"
#include "work/suite_check.h"

static bool declares(const Member *member, const char *backend) {
    return g_strv_contains((const char *const *)member->declaration->backends, backend);
}

/* Those that --device may name, or without it those that the chosen benchmarks declare. */
static GStrv backends_wanted(const Suite *suite, const Filter *filter) {
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    for (const char *const *backend = BACKEND_NAMES; *backend; backend++) {
        bool is_wanted = !filter->devices && g_str_equal(*backend, BACKEND_CPU);
        for (char **pattern = filter->devices; pattern && *pattern; pattern++)
            is_wanted |= device_pattern_admits(*pattern, *backend);
        EACH(const Member, member, suite->members)
            is_wanted |= !filter->devices && declares(member, *backend) &&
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
    const Scope *scope;
    const Observer *observer;
    const Visitor *visitor;
    char *machine;
    guint stops;
    char *objection; /* why a suite had nothing to visit */
} Tour;

static bool visit_devices(Tour *tour, const Suite *suite, const GPtrArray *devices,
                          GError **error) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const GPtrArray *unlisted = suite->unlisted;
    EACH(const Device, device, devices) {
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

/* Devices are found for each environment, whose variables may choose them or their driver. */
static bool visit_suite(Tour *tour, const Suite *suite, GError **error) {
    const Filter *filter = &tour->scope->filter;
    g_auto(GStrv) backends = backends_wanted(suite, filter);
    g_autoptr(Inventory) inventory = inventory_take((const char *const *)backends, &suite->place,
                                                    suite->config->pool_devices, error);
    if (interrupt_requested() && inventory)
        return error_set(error, "interrupted");
    g_autoptr(GPtrArray) devices =
        inventory ? inventory_choose(inventory, filter->devices, error) : NULL;
    if (!devices)
        return false;
    warn_of_missing(suite, inventory, filter, tour->observer);
    if (!visit_devices(tour, suite, devices, error))
        return false;
    if (tour->stops == 0 && !tour->objection)
        tour->objection = suite_explain_no_match(suite, filter);
    return true;
}

static bool visit_environments(Tour *tour, const Config *config, GError **error) {
    g_autoptr(GPtrArray) environments = suite_environments(config, &tour->scope->filter, error);
    if (!environments)
        return false;
    const Visitor *visitor = tour->visitor;
    EACH(const Environment, environment, environments) {
        if (visitor->before_build && !visitor->before_build(visitor->data, error))
            return false;
        g_autoptr(Suite) suite =
            suite_load(config, environment, !tour->scope->no_build, tour->observer, error);
        if (!suite || !visit_suite(tour, suite, error))
            return false;
    }
    return tour->stops > 0 || error_set(error, "no cell matches: %s", tour->objection);
}

bool survey(const Project *project, const Scope *scope, const Observer *observer,
            const Visitor *visitor, GError **error) {
    g_autofree char *machine = project_machine(project, scope->filter.machine);
    Tour tour = {scope, observer, visitor, machine};
    bool is_done = visit_environments(&tour, project->config, error);
    g_free(tour.objection);
    return is_done;
}
