#include "model/run_facts.h"

#include "base/json.h"

#include <math.h>

static const char *const SIDE_NAMES[] = {[SIDE_OLD] = "old", [SIDE_NEW] = "new"};

static void link_to_partner(Run *run, Side side, const Run *partner, guint contexts) {
    run->partner = g_strdup(partner->id);
    json_put_text(run->provenance, "side", SIDE_NAMES[side]);
    json_put_number(run->provenance, "contexts", contexts);
}

void run_link_partners(Run *old, Run *new, guint contexts) {
    link_to_partner(old, SIDE_OLD, new, contexts);
    link_to_partner(new, SIDE_NEW, old, contexts);
    old->started = MAX(old->started, new->started);
    new->started = old->started + 1;
}

bool run_is_side(const Run *run, Side side) {
    return g_strcmp0(json_text(run->provenance, "side"), SIDE_NAMES[side]) == 0;
}

guint run_paired_contexts(const Run *run) {
    /* A receipt may hold any number here, or none. */
    double contexts = fmax(json_number(run->provenance, "contexts"), 1);
    return (guint)fmin(contexts, G_MAXUINT16);
}

void run_set_variants(Run *run, const Variants *variants) {
    cJSON *object = cJSON_AddObjectToObject(run->provenance, "variants");
    json_put_text(object, "axis", variants->axis);
    for (Side side = 0; side < SIDE_COUNT; side++)
        json_put_text(object, SIDE_NAMES[side], variants->values[side]);
}

bool run_variants(const Run *run, Variants *variants) {
    const cJSON *object = json_get(run->provenance, "variants");
    variants->axis = json_text(object, "axis");
    for (Side side = 0; side < SIDE_COUNT; side++)
        variants->values[side] = json_text(object, SIDE_NAMES[side]);
    return variants->values[SIDE_OLD] && variants->values[SIDE_NEW];
}

void run_set_selection(Run *run, cJSON *selection) {
    cJSON_AddItemToObject(run->provenance, "selection", selection);
}

bool run_covers_selection(const Run *run, const cJSON *selection) {
    const cJSON *own = json_get(run->provenance, "selection");
    bool is_of_whole_suite = own && !own->child;
    return is_of_whole_suite || cJSON_Compare(own, selection, true);
}

SuiteExtent provenance_suite_extent(const cJSON *provenance) {
    const cJSON *selection = json_get(provenance, "selection");
    if (!selection)
        return EXTENT_UNKNOWN;
    EACH_JSON(member, selection)
        if (g_strcmp0(member->string, "device") != 0)
            return EXTENT_PART;
    return EXTENT_WHOLE;
}

void run_set_definition(Run *run, const SuiteDefinition *definition) {
    json_put_text(run->provenance, "config", definition->config);
    json_put_text(run->provenance, "suite", definition->suite);
}

bool run_has_definition(const Run *run, const SuiteDefinition *definition) {
    const char *suite = json_text(run->provenance, "suite");
    if (suite)
        return g_str_equal(suite, definition->suite);
    return g_strcmp0(json_text(run->provenance, "config"), definition->config) == 0;
}

void run_set_planned_devices(Run *run, const char *const *ids) {
    json_put_texts(run->provenance, "devices", ids);
}

bool run_planned_devices_are_among(const Run *run, GHashTable *measured) {
    EACH_JSON(id, json_get(run->provenance, "devices"))
        if (!cJSON_IsString(id) || !g_hash_table_contains(measured, id->valuestring))
            return false;
    return true;
}

void run_set_stage_mode(Run *run, const char *stage_mode) {
    json_put_text(run->provenance, "stages", stage_mode);
}

bool run_is_instrumented(const Run *run) {
    return json_get(run->provenance, "stages") != NULL;
}

void run_set_extras(Run *run, RunExtras extras) {
    if (extras.counts)
        json_put_flag(run->provenance, "count", true);
    if (extras.profiles)
        json_put_flag(run->provenance, "profile", true);
}

bool run_has_extras(const Run *run, RunExtras wanted) {
    return (!wanted.counts || json_flag(run->provenance, "count")) &&
           (!wanted.profiles || json_flag(run->provenance, "profile"));
}

void run_set_confidence(Run *run, double level) {
    json_put_number(run->provenance, "confidence", level);
}

double run_confidence(const Run *run) {
    double level = json_number(run->provenance, "confidence");
    return isnan(level) ? 0.95 : level;
}

void run_set_command_line(Run *run, const char *command_line) {
    json_put_text(run->provenance, "command", command_line);
}

const char *run_command_line(const Run *run) {
    return json_text(run->provenance, "command");
}

void run_set_branch(Run *run, const char *branch) {
    json_put_text(run->provenance, "branch", branch);
}

const char *provenance_branch(const cJSON *provenance) {
    return json_text(provenance, "branch");
}

const char *provenance_host_name(const cJSON *provenance) {
    return json_text(json_get(provenance, "host"), "name");
}

void run_set_duration(Run *run, const char *work, double seconds) {
    cJSON *duration = cJSON_AddObjectToObject(run->provenance, "duration");
    json_put_text(duration, "work", work);
    json_put_number(duration, "seconds", seconds);
}

double provenance_duration(const cJSON *provenance, const char *work) {
    const cJSON *duration = json_get(provenance, "duration");
    return g_strcmp0(json_text(duration, "work"), work) == 0 ? json_number(duration, "seconds")
                                                             : NAN;
}

const cJSON *run_device_description(const Run *run) {
    return json_get(run->provenance, "device");
}

bool run_describes_build(const Run *run) {
    return json_get(run->provenance, "build") != NULL;
}

const cJSON *run_build_part(const Run *run, BuildPart part) {
    static const char *const KEYS[] = {[BUILD_LINES] = "lines", [BUILD_VARIABLES] = "env"};
    const cJSON *value = json_get(json_get(run->provenance, "build"), KEYS[part]);
    return value && value->child ? value : NULL;
}
