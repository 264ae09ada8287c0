#include "kinds/kind_table.h"

#include "base/text.h"
#include "kinds/kind.h"
#include "kinds/placeholders.h"

extern const BenchmarkKind COMMAND_KIND, PROGRAM_KIND, PYTHON_KIND, GOOGLE_BENCHMARK_KIND,
    NVBENCH_KIND, HARNESS_KIND;

/* An element that has the key of no kind is read as the first, which then says what is missing. */
static const BenchmarkKind *const KINDS[] = {
    &COMMAND_KIND,          &PROGRAM_KIND, &PYTHON_KIND,
    &GOOGLE_BENCHMARK_KIND, &NVBENCH_KIND, &HARNESS_KIND,
};

static bool refuse_misspelt_kind(const Reader *reader, const cJSON *member) {
    const char *keys[G_N_ELEMENTS(KINDS) + 1] = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++)
        keys[i] = KINDS[i]->key;
    return reader_unknown(reader, member, "key", member->string, keys);
}

static bool read_kind(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (!json_get(object, KINDS[i]->key))
            continue;
        if (entry->kind)
            return reader_fail(reader, object, "give a \"%s\" or a \"%s\", not both", KINDS[i]->key,
                               entry->kind->key);
        entry->kind = KINDS[i];
    }
    if (entry->kind)
        return true;

    bool has_one_key = cJSON_IsObject(object) && cJSON_GetArraySize(object) == 1;
    if (has_one_key && !json_get(object, "name"))
        return refuse_misspelt_kind(reader, object->child);
    entry->kind = KINDS[0];
    return true;
}

static bool check_placeholders(const Reader *reader, const cJSON *object,
                               const BenchmarkEntry *entry) {
    const Benchmark *benchmark = entry->declaration ? entry->declaration->benchmark : NULL;
    g_auto(GStrv) command = entry_command(entry);
    return placeholders_check(reader, json_get(object, entry->kind->key), command, benchmark) &&
           placeholders_check(reader, json_get(object, "check"), entry->check, benchmark) &&
           placeholders_check(reader, json_get(object, "inputs"), entry->inputs, benchmark);
}

bool read_benchmark_entries(const Reader *reader, const cJSON *list, void *target) {
    if (!cJSON_IsArray(list))
        return reader_expect(reader, list, "a list such as [{\"program\": \"build/bench\"}]");

    GPtrArray *entries = target;
    g_ptr_array_set_free_func(entries, (GDestroyNotify)benchmark_entry_free);
    guint cell_count = 0;
    EACH_JSON(object, list) {
        BenchmarkEntry *entry = g_new0(BenchmarkEntry, 1);
        entry->line = json_line(object);
        g_ptr_array_add(entries, entry);
        if (!read_kind(reader, object, entry) || !entry->kind->read(reader, object, entry) ||
            !check_placeholders(reader, object, entry))
            return false;

        if (entry->declaration)
            cell_count += benchmark_cell_count(entry->declaration->benchmark);
        if (cell_count > LIMIT_CELLS)
            return reader_fail(reader, object, "the suite is over the limit of %d cells; split it",
                               LIMIT_CELLS);
    }
    return true;
}

void entries_use_python(Config *config, const char *interpreter) {
    EACH(BenchmarkEntry, entry, config->entries)
        text_replace(&entry->python, g_strdup(interpreter));
}

bool entries_lack_install(const Config *config) {
    bool has_interpreted = false, lacks_build = false;
    EACH(const BenchmarkEntry, entry, config->entries)
        has_interpreted |= entry_is_interpreted(entry);
    EACH(const Environment, environment, config->environments)
        lacks_build |= !*environment->build && !environment->python;
    return has_interpreted && lacks_build;
}

bool entries_name_interpreter(const Config *config) {
    EACH(const BenchmarkEntry, entry, config->entries)
        if (entry->python)
            return true;
    return false;
}
