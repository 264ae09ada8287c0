#include "model/provenance_diff.h"

#include <string.h>

const ComparedFact COMPARED_FACTS[] = {
    {.section = "host", .field = "cpu", .title = "the CPU", .anonymous = "the CPU differs"},
    {.section = "host",
     .field = "affinity",
     .title = "the set of CPUs",
     .anonymous = "the set of CPUs differs"},
    {.section = "host",
     .field = "governor",
     .title = "the CPU governor",
     .anonymous = "the CPU governor differs"},
    {.section = "host", .field = "os", .title = "the OS", .anonymous = "the OS differs"},
    {.section = "host",
     .field = "kernel",
     .title = "the kernel",
     .anonymous = "the kernel differs"},
    {.section = "device",
     .field = "driver",
     .title = "the driver",
     .anonymous = "the driver differs"},
    {.section = "device",
     .field = "uuid",
     .title = "the device's UUID",
     .anonymous = "the device differs"},
    {.section = "device", .field = "ecc", .title = "ECC", .anonymous = "ECC differs"},
    {.section = "device",
     .field = "power_limit_watts",
     .title = "the power limit in watts",
     .anonymous = "the power limit differs"},
    {.section = "build", .field = "lines", .title = "the build", .anonymous = "the build differs"},
    {.section = "build",
     .field = "flags",
     .title = "the set of build flags",
     .anonymous = "the build flags differ"},
    {.section = "build",
     .field = "env",
     .title = "the environment's \"env\"",
     .anonymous = "a variable differs"},
    {.section = "launch",
     .field = "method",
     .title = "the launch method",
     .anonymous = "the launch method differs"},
    {.section = "variables",
     .title = "the variable",
     .anonymous = "a variable differs",
     .absence_counts = true},
    {.section = "compilers", .title = "the compiler of", .anonymous = "a compiler differs"},
    {.section = "packages", .title = "the package", .anonymous = "a package differs"},
    {.section = "inputs",
     .title = "the input",
     .anonymous = "an input differs",
     .hides_values = true},
    {0},
};

static char *value_to_text(const cJSON *value) {
    if (!value || cJSON_IsNull(value))
        return g_strdup("none");
    return cJSON_IsString(value) ? g_strdup(value->valuestring) : json_print(value);
}

static void add_difference(GStrvBuilder *found, const ComparedFact *fact, const char *name,
                           const cJSON *old_section, const cJSON *new_section) {
    const cJSON *old = json_get(old_section, name), *new = json_get(new_section, name);
    bool is_comparable = (old && new) || fact->absence_counts;
    if (!is_comparable || cJSON_Compare(old, new, true))
        return;
    g_autofree char *before = value_to_text(old), *after = value_to_text(new);
    g_autofree char *subject = g_strjoin(" ", fact->title, fact->field ? NULL : name, NULL);
    g_autofree char *sentence =
        fact->hides_values ? g_strdup_printf("%s differs", subject)
                           : g_strdup_printf("%s differs: %s, then %s", subject, before, after);
    g_strv_builder_add(found, sentence);
}

GStrv provenance_differences(const cJSON *old, const cJSON *new) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (const ComparedFact *fact = COMPARED_FACTS; fact->section; fact++) {
        const cJSON *before = json_get(old, fact->section), *after = json_get(new, fact->section);
        if (!cJSON_IsObject(before) || !cJSON_IsObject(after))
            continue;
        if (fact->field) {
            add_difference(found, fact, fact->field, before, after);
            continue;
        }
        EACH_JSON(member, before)
            add_difference(found, fact, member->string, before, after);
        EACH_JSON(member, after)
            if (!json_get(before, member->string))
                add_difference(found, fact, member->string, before, after);
    }
    return g_strv_builder_end(found);
}

/* One title may be the start of another, as "the CPU" is of "the CPU governor". */
const ComparedFact *provenance_difference_fact(const char *sentence) {
    const ComparedFact *longest = NULL;
    for (const ComparedFact *fact = COMPARED_FACTS; fact->section; fact++)
        if (g_str_has_prefix(sentence, fact->title) &&
            (!longest || strlen(fact->title) > strlen(longest->title)))
            longest = fact;
    return longest;
}

cJSON *provenance_compared_parts(const cJSON *provenance) {
    cJSON *parts = cJSON_CreateObject();
    for (const ComparedFact *fact = COMPARED_FACTS; fact->section; fact++) {
        const cJSON *section = json_get(provenance, fact->section);
        if (!cJSON_IsObject(section))
            continue;
        if (!json_get(parts, fact->section))
            cJSON_AddObjectToObject(parts, fact->section);
        EACH_JSON(member, section)
            if (!fact->field || g_str_equal(member->string, fact->field))
                json_put_copy(json_get(parts, fact->section), member->string, member);
    }
    return parts;
}
