#include "compare/across.h"

#include "base/common.h"
#include "base/json.h"
#include "base/text.h"
#include "device/device.h"
#include "model/benchmark.h"
#include "model/record.h"
#include "model/result_details.h"

#include <string.h>

/* Marks a name as an axis's, even if it is "device", "machine" or "environment". */
#define AXIS_PREFIX "params."

static bool has_repeat(GStrv values) {
    for (char **value = values; *value; value++)
        if (g_strv_contains((const char *const *)value + 1, *value))
            return true;
    return false;
}

Across *across_parse(const char *text, GError **error) {
    g_auto(GStrv) halves = g_strsplit(text, "=", 2);
    bool has_values = halves[0] && halves[1];
    /* The pattern is a comma without a backslash before it. */
    g_auto(GStrv) sides = has_values ? g_regex_split_simple("(?<!\\\\),", halves[1], 0, 0) : NULL;
    if (!sides || g_strv_length(sides) < 2 || !*halves[0] || has_repeat(sides)) {
        error_set(error, "give a name and two different values, or more, such as device=cpu,cuda");
        return NULL;
    }
    for (char **side = sides; *side; side++) {
        GString *value = g_string_new(*side);
        g_string_replace(value, "\\,", ",", 0);
        text_replace(side, g_string_free(value, FALSE));
    }
    Across *across = g_new(Across, 1);
    *across = (Across){.name = g_strdup(halves[0]), .sides = g_steal_pointer(&sides)};
    return across;
}

Across *across_select(const Across *across, guint index) {
    Across *selected = g_new(Across, 1);
    *selected =
        (Across){.name = g_strdup(across->name),
                 .sides = g_strdupv((char *[]){across->sides[0], across->sides[index], NULL})};
    return selected;
}

void across_free(Across *across) {
    g_free(across->name);
    g_strfreev(across->sides);
    g_free(across);
}

static bool is_across(const Across *across, const char *name) {
    return g_str_equal(across->name, name);
}

const char *across_axis(const Across *across) {
    if (is_across(across, "device") || is_across(across, "environment") ||
        is_across(across, "machine"))
        return NULL;
    if (g_str_has_prefix(across->name, AXIS_PREFIX))
        return across->name + strlen(AXIS_PREFIX);
    return across->name;
}

bool across_variants(const Across *across, Variants *variants) {
    *variants =
        (Variants){.axis = across_axis(across), .values = {across->sides[0], across->sides[1]}};
    return variants->axis || is_across(across, "environment");
}

/* Lends the result's device, machine, environment or axis value, whichever is being compared. Gives
 * NULL when its benchmark lacks the axis. */
static const char *value_of(const Across *across, const Result *result) {
    const Context *context = &result->run->context;
    if (across_axis(across)) {
        int axis = benchmark_find_axis(result->cell->benchmark, across_axis(across));
        return axis < 0 ? NULL : cell_value(result->cell, (guint)axis);
    }
    if (is_across(across, "device"))
        return context->device;
    if (is_across(across, "machine"))
        return context->machine;
    return context->environment;
}

static GPtrArray *names_new(void) {
    return g_ptr_array_new_null_terminated(1, NULL, TRUE);
}

/* Lends the one of the `values` of the results that the user means by `wanted`. A device may be
 * named in any way that --device takes. Its index is the one that it had when it was measured. */
static const char *resolve_side(const Across *across, const GPtrArray *results,
                                const GPtrArray *values, const char *wanted, GError **error) {
    EACH(const char, value, values)
        if (g_str_equal(value, wanted))
            return value;
    g_autoptr(GPtrArray) found = names_new();
    EACH(const Result, result, results) {
        const Run *run = result->run;
        if (is_across(across, "device") &&
            device_description_matches(run->context.device, run_device_description(run), wanted))
            text_add_once(found, run->context.device);
    }
    if (found->len == 1)
        return found->pdata[0];
    bool is_ambiguous = found->len > 1;
    /* For an empty word, text_suggest() lists all the names. */
    g_autofree char *advice = is_ambiguous
                                  ? text_suggest((const char *const *)found->pdata, "")
                                  : text_suggest((const char *const *)values->pdata, wanted);
    error_set(error, "--across %s: '%s' names %s in this revision; %s", across->name, wanted,
              is_ambiguous ? "several" : "no result", advice);
    return NULL;
}

/* The results that have one of the two values. The arrays borrow their elements. */
typedef struct {
    GPtrArray *results;
    GPtrArray *machines, *devices; /* the distinct names among the results */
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
        if (device_id_matches(device, backend))
            count++;
    return count;
}

/* Returns as much of a device's id as two results must share. Two machines that each have just one
 * device of a back end are compared on those devices, even if their models differ. */
static char *device_to_match(const Across *across, const AcrossSide *a, const AcrossSide *b,
                             const char *device) {
    if (is_across(across, "device"))
        return g_strdup("");
    g_autofree char *backend = g_strndup(device, strcspn(device, ":"));
    if (is_across(across, "machine") && count_devices(a, backend) == 1 &&
        count_devices(b, backend) == 1)
        return g_steal_pointer(&backend);
    return g_strdup(device);
}

/* Returns a text that is equal for two results whose cells are to be compared. It holds the cell
 * and the context, without the part in which the sides differ. */
static char *matching_key(const Across *across, const AcrossSide *a, const AcrossSide *b,
                          const Result *result, GError **error) {
    const Cell *cell = result->cell;
    g_autoptr(cJSON) key = json_parse_valid(cell->params, cell->benchmark->name, 1, error);
    if (!key)
        return NULL;
    if (across_axis(across))
        cJSON_DeleteItemFromObjectCaseSensitive(key, across_axis(across));

    /* Two devices that are each on a single machine are compared even if those machines differ. */
    bool ignores_machine =
        is_across(across, "machine") ||
        (is_across(across, "device") && a->machines->len == 1 && b->machines->len == 1);
    const Context *context = &result->run->context;
    const char *machine = ignores_machine ? "" : context->machine;
    g_autofree char *device = device_to_match(across, a, b, context->device);
    const char *environment = is_across(across, "environment") ? "" : context->environment;
    /* No axis has an empty name, so this member cannot be taken for one. */
    json_put_texts(key, "",
                   (const char *[]){cell->benchmark->name, machine, device, environment, NULL});
    return json_print(key);
}

static const Result *find_metric(const GPtrArray *results, const char *name) {
    EACH(const Result, result, results)
        if (g_str_equal(result->metric.name, name))
            return result;
    return NULL;
}

/* As in rows_match(), a cell that is ok on both sides gets a row for each metric, and any other
 * cell gets a single row. Here, what only one side has gets no row. */
static GPtrArray *match_sides(const Across *across, const AcrossSide *a, const AcrossSide *b,
                              GError **error) {
    g_autoptr(GHashTable) cells_of_a =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    EACH(Result, result, a->results) {
        g_autofree char *key = matching_key(across, a, b, result, error);
        if (!key)
            return NULL;
        if (!g_hash_table_contains(cells_of_a, key))
            g_hash_table_insert(cells_of_a, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(cells_of_a, key), result);
    }

    g_autoptr(GPtrArray) rows = row_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(const Result, result, b->results) {
        g_autofree char *key = matching_key(across, a, b, result, error);
        if (!key)
            return NULL;
        const GPtrArray *candidates = g_hash_table_lookup(cells_of_a, key);
        if (!candidates)
            continue;
        bool starts_cell = g_hash_table_add(seen, g_steal_pointer(&key));
        const Result *first = candidates->pdata[0];
        const Result *match = NULL;
        if (first->status == STATUS_OK && result->status == STATUS_OK)
            match = find_metric(candidates, result->metric.name);
        else if (starts_cell)
            match = first;
        if (match)
            rows_add(rows, match, result);
    }
    return g_steal_pointer(&rows);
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
    const char *first = resolve_side(across, results, values, across->sides[0], error);
    if (!first)
        return NULL;
    const char *second = resolve_side(across, results, values, across->sides[1], error);
    if (!second)
        return NULL;
    if (g_str_equal(first, second)) {
        error_set(error, "--across %s: '%s' and '%s' both name %s; name two different ones",
                  across->name, across->sides[0], across->sides[1], first);
        return NULL;
    }
    g_auto(AcrossSide) a = side_with_value(across, results, first);
    g_auto(AcrossSide) b = side_with_value(across, results, second);
    return match_sides(across, &a, &b, error);
}

bool across_mixes_hardware(const Row *row) {
    const Context *a = &row->old->run->context, *b = &row->new->run->context;
    if (!g_str_equal(a->device, b->device) || !g_str_equal(a->machine, b->machine))
        return true;
    /* A cell that is recorded under an accelerator may have run on the host's processor. */
    bool one_is_on_host = result_is_on_host(row->old) != result_is_on_host(row->new);
    return one_is_on_host && !device_id_matches(a->device, BACKEND_CPU);
}
