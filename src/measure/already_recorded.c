#include "measure/already_recorded.h"

#include "model/results.h"
#include "model/run_facts.h"

/* Whether a run is as good as the one that would be made now. */
static bool is_substitute(const Run *run, const Context *context, const cJSON *selection) {
    bool is_ordinary =
        !run->diff && !run->partial && !run_is_instrumented(run) && !run_is_auxiliary(run);
    bool is_of_context = g_str_equal(run->context.machine, context->machine) &&
                         g_str_equal(run->context.environment, context->environment);
    return is_ordinary && is_of_context && (run->failure || run_covers_selection(run, selection));
}

/* A command that was cut off may have measured only some devices. So some run must have a
 * substitute, up to its own time, on every device that its command set out to measure. */
static bool has_substitutes(Store *store, const char *hash, const Context *context,
                            const Filter *filter, bool needs_pairing) {
    g_autoptr(GPtrArray) runs = store ? store_runs(store, hash, NULL) : NULL;
    if (!runs)
        return false;

    g_autoptr(cJSON) selection = filter_selection(filter);
    g_autoptr(GHashTable) measured_devices = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Run, run, runs) {
        bool is_paired = run_is_side(run, SIDE_NEW) && !run_variants(run, &(Variants){0});
        if (!is_substitute(run, context, selection) ||
            (needs_pairing && !is_paired && !run->failure))
            continue;
        g_hash_table_add(measured_devices, run->context.device);
        if (run_planned_devices_are_among(run, measured_devices))
            return true;
    }
    return false;
}

bool is_already_recorded(Store *store, const char *hash, const Context *context,
                         const Filter *filter) {
    return has_substitutes(store, hash, context, filter, false);
}

bool is_already_paired(Store *store, const char *hash, const Context *context,
                       const Filter *filter) {
    return has_substitutes(store, hash, context, filter, true);
}
