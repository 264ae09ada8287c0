#include "config/benchmark_entry.h"

#include "base/text.h"
#include "config/placeholders.h"
#include "host/files.h"

#include <string.h>

static bool read_argv(const Reader *reader, const cJSON *value, void *target) {
    const char *expectation = "a list of a program and its arguments, such as [\"xz\", \"-9\"]; "
                              "for a shell, write [\"sh\", \"-c\", \"...\"]";
    if (!cJSON_IsArray(value) || !value->child)
        return reader_expect(reader, value, expectation);
    return read_texts(reader, value, target) &&
           (***(GStrv *)target || reader_expect(reader, value, expectation));
}

/* A single text is a path, and so is not looked for on PATH. */
static bool read_program(const Reader *reader, const cJSON *value, void *target) {
    if (!cJSON_IsString(value))
        return read_argv(reader, value, target);
    GStrv argv = *(GStrv *)target = g_new0(char *, 2);
    argv[0] = g_strconcat(strchr(value->valuestring, '/') ? "" : "./", value->valuestring, NULL);
    return *value->valuestring || reader_expect(reader, value, "the path of a program");
}

void benchmark_entry_free(void *data) {
    BenchmarkEntry *entry = data;
    g_strfreev(entry->program);
    g_strfreev(entry->backends);
    g_strfreev(entry->command);
    g_strfreev(entry->check);
    g_clear_pointer(&entry->declaration, declaration_free);
    g_strfreev(entry->inputs);
    g_free(entry);
}

static bool read_python(const Reader *reader, const cJSON *value, void *target) {
    g_autofree char *folder = NULL, *helpers = files_part_folder(PART_HELPERS);
    g_autofree char *worker = g_build_filename(helpers, "bstore_asv_worker.py", NULL);
    if (!read_name(reader, value, &folder))
        return false;
    *(GStrv *)target = g_strdupv((char *[]){"python3", worker, folder, NULL});
    return true;
}

static bool read_interpreter(const Reader *reader, const cJSON *value, void *program) {
    return read_name(reader, value, &(*(GStrv *)program)[0]);
}

/* Each kind of program has these, and its own below. */
static const Field PROGRAM_FIELDS[] = {
    {.key = "inputs", .read = read_texts, .offset = offsetof(BenchmarkEntry, inputs)},
    {.key = "timeout", .read = read_seconds, .offset = offsetof(BenchmarkEntry, timeout)},
    {0},
};

/* The first key names the kind. */
static const Field KIND_FIELDS[][3] = {
    [ENTRY_PROGRAM] = {{.key = "program",
                        .read = read_program,
                        .offset = offsetof(BenchmarkEntry, program),
                        .required = true}},
    [ENTRY_PYTHON] = {{.key = "python",
                       .read = read_python,
                       .offset = offsetof(BenchmarkEntry, program),
                       .required = true},
                      {.key = "interpreter",
                       .read = read_interpreter,
                       .offset = offsetof(BenchmarkEntry, program)}},
    [ENTRY_GOOGLE_BENCHMARK] = {{.key = "google_benchmark",
                                 .read = read_program,
                                 .offset = offsetof(BenchmarkEntry, program),
                                 .required = true},
                                {.key = "backends",
                                 .read = read_backends,
                                 .offset = offsetof(BenchmarkEntry, backends)}},
    [ENTRY_NVBENCH] = {{.key = "nvbench",
                        .read = read_program,
                        .offset = offsetof(BenchmarkEntry, program),
                        .required = true}},
};

static const Field COMMAND_FIELDS[] = {
    {.key = "command",
     .read = read_argv,
     .offset = offsetof(BenchmarkEntry, command),
     .required = true},
    {.key = "check", .read = read_argv, .offset = offsetof(BenchmarkEntry, check)},
    {.key = "inputs", .read = read_texts, .offset = offsetof(BenchmarkEntry, inputs)},
    {0},
};

static bool read_kind(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    const char *keys[G_N_ELEMENTS(KIND_FIELDS) + 1] = {"command"};
    const char *found = json_get(object, "command") ? "command" : NULL;
    for (EntryKind kind = ENTRY_PROGRAM; kind < G_N_ELEMENTS(KIND_FIELDS); kind++) {
        keys[kind] = KIND_FIELDS[kind][0].key;
        if (json_get(object, keys[kind]) && found)
            return reader_refuse(reader, object, "give a \"%s\" or a \"%s\", not both", keys[kind],
                                 found);
        if (json_get(object, keys[kind])) {
            found = keys[kind];
            entry->kind = kind;
        }
    }
    bool is_misspelt = !found && cJSON_IsObject(object) && cJSON_GetArraySize(object) == 1 &&
                       !json_get(object, "name");
    return !is_misspelt ||
           reader_unknown(reader, object->child, "key", object->child->string, keys);
}

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    entry->line = json_line(object);
    if (!read_kind(reader, object, entry))
        return false;
    bool is_read =
        entry->kind == ENTRY_COMMAND
            ? (entry->declaration = declaration_read(
                   reader, object, (FieldSet){.fields = COMMAND_FIELDS, .base = entry})) != NULL
            : fields_read_sets(
                  reader, object,
                  (const FieldSet[]){{.fields = KIND_FIELDS[entry->kind], .base = entry},
                                     {.fields = PROGRAM_FIELDS, .base = entry},
                                     {0}});
    if (!is_read)
        return false;
    if (entry->declaration && entry->declaration->setup_timeout != 0)
        return reader_refuse(
            reader, object,
            "a command has no set-up; give it a \"timeout\" in place of \"setup_timeout\"");
    const Benchmark *benchmark = entry->declaration ? entry->declaration->benchmark : NULL;
    return placeholders_check(
               reader, entry->program ? json_get(object, KIND_FIELDS[entry->kind][0].key) : NULL,
               entry->program, NULL) &&
           placeholders_check(reader, json_get(object, "command"), entry->command, benchmark) &&
           placeholders_check(reader, json_get(object, "check"), entry->check, benchmark) &&
           placeholders_check(reader, json_get(object, "inputs"), entry->inputs, benchmark);
}

bool read_entries(const Reader *reader, const cJSON *list, void *target) {
    if (!cJSON_IsArray(list))
        return reader_expect(reader, list, "a list such as [{\"program\": \"build/bench\"}]");
    guint cells = 0;
    EACH_JSON(object, list) {
        BenchmarkEntry *entry = g_new0(BenchmarkEntry, 1);
        g_ptr_array_add(*(GPtrArray **)target, entry);
        if (!read_entry(reader, object, entry))
            return false;
        cells += entry->declaration ? benchmark_cell_count(entry->declaration->benchmark) : 0;
        if (cells > LIMIT_CELLS)
            return reader_refuse(reader, object,
                                 "the suite is over the limit of %d cells; split it", LIMIT_CELLS);
    }
    return true;
}
