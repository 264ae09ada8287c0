#include "compare/across.h"

#include "base/text.h"
#include "device/device.h"
#include "model/result_details.h"

#include <string.h>

/* For an axis that is named like a part of the context. */
#define AXIS_PREFIX "params."

Across *across_parse(const char *text, GError **error) {
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    g_auto(GStrv) sides =
        *text && halves[1] ? g_regex_split_simple("(?<!\\\\),", halves[1], 0, 0) : NULL;
    if (!sides || g_strv_length(sides) != 2 || !*halves[0] || g_str_equal(sides[0], sides[1])) {
        error_set(error, "give a name and two different values, such as device=cpu,cuda");
        return NULL;
    }
    Across *across = g_new(Across, 1);
    across->name = g_strdup(halves[0]);
    for (int side = 0; side < 2; side++) {
        GString *value = g_string_new(sides[side]);
        g_string_replace(value, "\\,", ",", 0);
        across->sides[side] = g_string_free(value, FALSE);
    }
    return across;
}

void across_free(Across *across) {
    g_free(across->name);
    g_free(across->sides[0]);
    g_free(across->sides[1]);
    g_free(across);
}

static bool is_across(const Across *across, const char *name) {
    return g_str_equal(across->name, name);
}

const char *across_axis(const Across *across) {
    if (is_across(across, "device") || is_across(across, "environment") ||
        is_across(across, "machine"))
        return NULL;
    return across->name + (g_str_has_prefix(across->name, AXIS_PREFIX) ? strlen(AXIS_PREFIX) : 0);
}

/* What the result has for the thing compared; NULL when its benchmark lacks the axis. */
static const char *value_of(const Across *across, const Result *result) {
    const Context *context = &result->run->context;
    if (across_axis(across)) {
        int axis = benchmark_find_axis(result->cell->benchmark, across_axis(across));
        return axis < 0 ? NULL : cell_value(result->cell, (guint)axis);
    }
    return is_across(across, "device")    ? context->device
           : is_across(across, "machine") ? context->machine
                                          : context->environment;
}

static GPtrArray *names_new(void) {
    return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}

/* The one recorded value that `wanted` names. */
static const char *resolve_side(const Across *across, const GPtrArray *values, const char *wanted,
                                GError **error) {
    g_autoptr(GPtrArray) found = names_new();
    EACH(const char, value, values) {
        if (g_str_equal(value, wanted))
            return value;
        if (is_across(across, "device") && device_id_matches(value, wanted))
            text_add_once(found, value);
    }
    if (found->len == 1)
        return found->pdata[0];
    g_autofree char *advice =
        text_suggest((const char *const *)(found->len > 1 ? found : values)->pdata,
                     found->len > 1 ? "" : wanted);
    error_set(error, "--across %s: '%s' names %s in this revision; %s", across->name, wanted,
              found->len > 1 ? "several" : "no result", advice);
    return NULL;
}

typedef struct {
    GPtrArray *results;
    GPtrArray *machines, *devices;
} AcrossSide;

static void across_side_clear(AcrossSide *side) {
    g_clear_pointer(&side->results, g_ptr_array_unref);
    g_clear_pointer(&side->machines, g_ptr_array_unref);
    g_clear_pointer(&side->devices, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AcrossSide, across_side_clear)

static AcrossSide side_with_value(const Across *across, const GPtrArray *results,
                                  const char *value) {
    AcrossSide side = {
        .results = g_ptr_array_new(), .machines = names_new(), .devices = names_new()};
    EACH(Result, result, results) {
        if (g_strcmp0(value_of(across, result), value) != 0)
            continue;
        g_ptr_array_add(side.results, result);
        text_add_once(side.machines, result->run->context.machine);
        text_add_once(side.devices, result->run->context.device);
    }
    return side;
}

static guint count_devices(const AcrossSide *side, const char *backend) {
    guint count = 0;
    EACH(const char, device, side->devices)
        count += device_id_matches(device, backend);
    return count;
}

/* What two results share when they are to be paired. Two devices may each be on a machine of their
 * own, and two machines may each have one device, of different models, for a back end. */
static char *matching_key(const Across *across, const AcrossSide *a, const AcrossSide *b,
                          const Result *result) {
    const Context *context = &result->run->context;
    g_autofree char *backend = g_strndup(context->device, strcspn(context->device, ":"));
    bool any_machine =
        is_across(across, "machine") ||
        (is_across(across, "device") && a->machines->len == 1 && b->machines->len == 1);
    bool any_model = is_across(across, "machine") && count_devices(a, backend) == 1 &&
                     count_devices(b, backend) == 1;
    g_autoptr(cJSON) key = cJSON_Parse(result->cell->params);
    if (across_axis(across))
        cJSON_DeleteItemFromObjectCaseSensitive(key, across_axis(across));
    const char *const rest[] = {result->cell->benchmark->name, any_machine ? "" : context->machine,
                                is_across(across, "device") ? ""
                                : any_model                 ? backend
                                                            : context->device,
                                is_across(across, "environment") ? "" : context->environment, NULL};
    json_put_texts(key, "", rest);
    return json_print(key);
}

static const Result *find_metric(const GPtrArray *results, const char *name) {
    EACH(const Result, result, results)
        if (g_str_equal(result->metric.name, name))
            return result;
    return NULL;
}

static GPtrArray *match_sides(const Across *across, const AcrossSide *a, const AcrossSide *b) {
    g_autoptr(GHashTable) cells =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    EACH(Result, result, a->results) {
        g_autofree char *key = matching_key(across, a, b, result);
        if (!g_hash_table_contains(cells, key))
            g_hash_table_insert(cells, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(cells, key), result);
    }
    GPtrArray *rows = row_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(const Result, result, b->results) {
        char *key = matching_key(across, a, b, result);
        const GPtrArray *others = g_hash_table_lookup(cells, key);
        bool is_first = g_hash_table_add(seen, key);
        if (!others)
            continue;
        const Result *other = others->pdata[0];
        if (other->status == STATUS_OK && result->status == STATUS_OK)
            other = find_metric(others, result->metric.name);
        else if (!is_first)
            other = NULL;
        if (other)
            rows_add(rows, other, result);
    }
    return rows;
}

GPtrArray *across_match(const Across *across, const GPtrArray *results, GError **error) {
    g_autoptr(GPtrArray) values = names_new();
    EACH(const Result, result, results)
        text_add_once(values, value_of(across, result));
    if (values->len == 0) {
        error_set(error,
                  "--across: no benchmark in this revision has an axis \"%s\"; name an axis, "
                  "or device, environment or machine",
                  across->name);
        return NULL;
    }
    const char *first = resolve_side(across, values, across->sides[0], error);
    const char *second = first ? resolve_side(across, values, across->sides[1], error) : NULL;
    if (!second)
        return NULL;
    g_auto(AcrossSide) a = side_with_value(across, results, first);
    g_auto(AcrossSide) b = side_with_value(across, results, second);
    return match_sides(across, &a, &b);
}

bool across_mixes_hardware(const Row *row) {
    const Context *a = &row->old->run->context, *b = &row->new->run->context;
    bool one_is_on_host = result_is_on_host(row->old) != result_is_on_host(row->new);
    return !g_str_equal(a->device, b->device) || !g_str_equal(a->machine, b->machine) ||
           (one_is_on_host && !device_id_matches(a->device, BACKEND_CPU));
}
