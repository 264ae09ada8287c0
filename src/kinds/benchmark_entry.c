#include "kinds/benchmark_entry.h"

#include <string.h>

static const double DEFAULT_TIMEOUT = 60;

void benchmark_entry_free(BenchmarkEntry *entry) {
    g_strfreev(entry->arguments);
    g_free(entry->python);
    g_free(entry->results);
    g_free(entry->format);
    g_strfreev(entry->check);
    g_strfreev(entry->inputs);
    g_strfreev(entry->backends);
    g_clear_pointer(&entry->declaration, declaration_free);
    g_free(entry);
}

double benchmark_entry_timeout(const BenchmarkEntry *entry) {
    return entry->timeout != 0 ? entry->timeout : DEFAULT_TIMEOUT;
}

bool read_argv(const Reader *reader, const cJSON *value, void *target) {
    const char *expectation = "a list of a program and its arguments, such as [\"xz\", \"-9\"]; "
                              "for a shell, write [\"sh\", \"-c\", \"...\"]";
    if (!cJSON_IsArray(value) || !value->child)
        return reader_expect(reader, value, expectation);
    if (!read_texts(reader, value, target))
        return false;
    const char *program = (*(GStrv *)target)[0];
    return *program != '\0' || reader_expect(reader, value, expectation);
}

bool read_program(const Reader *reader, const cJSON *value, void *target) {
    if (!cJSON_IsString(value))
        return read_argv(reader, value, target);
    const char *path = value->valuestring;
    if (*path == '\0')
        return reader_expect(reader, value, "the path of a program");
    GStrv argv = g_new0(char *, 2);
    argv[0] = g_strconcat(strchr(path, '/') ? "" : "./", path, NULL);
    *(GStrv *)target = argv;
    return true;
}

bool read_program_entry(const Reader *reader, const cJSON *object, const Field *fields,
                        BenchmarkEntry *entry) {
    static const Field SHARED_FIELDS[] = {
        {.key = "inputs", .read = read_texts, .offset = offsetof(BenchmarkEntry, inputs)},
        {.key = "timeout", .read = read_seconds, .offset = offsetof(BenchmarkEntry, timeout)},
        {0},
    };
    const FieldSet sets[] = {
        {.fields = fields, .base = entry}, {.fields = SHARED_FIELDS, .base = entry}, {0}};
    return fields_read_sets(reader, object, sets);
}
