#include "model/provenance_diff.h"

/* A part of the provenance whose change may move a result. */
typedef struct {
    const char *section;
    const char *field;    /* NULL for every member of the section */
    const char *title;    /* what the sentence calls it */
    const char *redacted; /* the whole sentence, where the usual one may show a path or command */
    bool absence_counts;  /* without this, a member is compared only where both runs have it */
} ComparedFact;

static const ComparedFact COMPARED_FACTS[] = {
    {.section = "host", .field = "cpu", .title = "the CPU"},
    {.section = "host", .field = "affinity", .title = "the set of CPUs"},
    {.section = "host", .field = "governor", .title = "the CPU governor"},
    {.section = "host", .field = "os", .title = "the OS"},
    {.section = "host", .field = "kernel", .title = "the kernel"},
    {.section = "device", .field = "driver", .title = "the driver"},
    {.section = "device",
     .field = "uuid",
     .title = "the device's UUID",
     .redacted = "the device differs"},
    {.section = "device", .field = "ecc", .title = "ECC"},
    {.section = "device", .field = "power_limit_watts", .title = "the power limit in watts"},
    {.section = "build", .field = "lines", .title = "the build", .redacted = "the build differs"},
    {.section = "build",
     .field = "flags",
     .title = "the set of build flags",
     .redacted = "the build flags differ"},
    {.section = "build",
     .field = "env",
     .title = "the environment's \"env\"",
     .redacted = "a variable differs"},
    {.section = "variables", .title = "the variable", .absence_counts = true},
    {.section = "compilers", .title = "the compiler of", .redacted = "a compiler differs"},
    {.section = "packages", .title = "the package", .redacted = "a package differs"},
    {.section = "inputs", .title = "the input", .redacted = "an input differs"},
};

static char *value_to_text(const cJSON *value) {
    if (!value || cJSON_IsNull(value))
        return g_strdup("none");
    return cJSON_IsString(value) ? g_strdup(value->valuestring) : json_print(value);
}

static void add_difference(GStrvBuilder *found, const ComparedFact *fact, const char *name,
                           const cJSON *old_section, const cJSON *new_section, bool redact) {
    const cJSON *old = json_get(old_section, name), *new = json_get(new_section, name);
    bool is_comparable = (old && new) || fact->absence_counts;
    if (!is_comparable || cJSON_Compare(old, new, true))
        return;
    if (redact && fact->redacted) {
        g_strv_builder_add(found, fact->redacted);
        return;
    }
    g_autofree char *before = value_to_text(old), *after = value_to_text(new);
    g_autofree char *subject = g_strjoin(" ", fact->title, fact->field ? NULL : name, NULL);
    g_autofree char *sentence =
        g_str_equal(fact->section, "inputs")
            ? g_strdup_printf("%s differs", subject)
            : g_strdup_printf("%s differs: %s, then %s", subject, before, after);
    g_strv_builder_add(found, sentence);
}

GStrv provenance_differences(const cJSON *old, const cJSON *new, bool redact) {
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (const ComparedFact *fact = COMPARED_FACTS;
         fact < COMPARED_FACTS + G_N_ELEMENTS(COMPARED_FACTS); fact++) {
        const cJSON *before = json_get(old, fact->section), *after = json_get(new, fact->section);
        if (!cJSON_IsObject(before) || !cJSON_IsObject(after))
            continue;
        if (fact->field) {
            add_difference(found, fact, fact->field, before, after, redact);
            continue;
        }
        EACH_JSON(member, before)
            add_difference(found, fact, member->string, before, after, redact);
        EACH_JSON(member, after)
            if (!json_get(before, member->string))
                add_difference(found, fact, member->string, before, after, redact);
    }
    return g_strv_builder_end(found);
}
