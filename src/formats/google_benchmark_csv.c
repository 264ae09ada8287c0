/* Imports Google Benchmark's CSV, whose columns are the members of the rows in its JSON. */
#include "base/text.h"
#include "formats/csv_reader.h"
#include "formats/google_benchmark.h"
#include "formats/importer.h"

#include <string.h>

#define HEADER "name,iterations,real_time,cpu_time,time_unit"

/* A whole row has more than these. */
enum { HEADER_FIELDS = 5 };

static bool recognises(const Document *document) {
    return csv_find_table(document->text, HEADER, &(CsvReader){0});
}

static void convert_fields(cJSON *row, ImportBuilder *builder) {
    static const char *const TEXTS[] = {"name",           "time_unit",     "label",
                                        "error_occurred", "error_message", NULL};
    for (cJSON *field = row->child; field; field = field->next)
        if (text_index(TEXTS, field->string) < 0)
            csv_convert_number(field, builder);
    /* A skip has a message too, and "false" here. */
    const char *has_failed = json_text(row, "error_occurred");
    if (!has_failed)
        return;
    bool is_error = g_ascii_strcasecmp(has_failed, "true") == 0;
    cJSON_DeleteItemFromObjectCaseSensitive(row, "error_occurred");
    json_put_flag(row, is_error ? "error_occurred" : "skipped", true);
    json_put_text(row, "skip_message", json_text(row, "error_message"));
}

/* The rows of an instance stand together, with its aggregates last. The JSON has this index too, by
 * which instances of one name are told apart. */
static void number_instances(cJSON *rows) {
    const char *previous = NULL;
    int index = 0;
    for (cJSON *row = rows->child; row; row = row->next) {
        const char *name = json_text(row, "name");
        bool is_aggregate = name && g_regex_match_simple("_(mean|median|stddev|cv)$", name, 0, 0);
        if (!is_aggregate && g_strcmp0(name, previous) != 0)
            index++;
        json_put_number(row, "family_index", index);
        previous = name;
    }
}

static void read_table(const Document *document, ImportBuilder *builder) {
    CsvReader reader;
    if (!csv_find_table(document->text, HEADER, &reader)) {
        import_fail(builder, 0, "it has no header that starts with " HEADER);
        return;
    }
    /* Above the header, a file has what the program says of its machine, starting with the date. */
    g_autofree char *first_line = g_strndup(document->text, strcspn(document->text, ",;\t\r\n"));
    import_run(builder, "", NULL)->started = time_from_text(first_line);
    g_autoptr(cJSON) rows = csv_read_objects(reader, HEADER_FIELDS + 1, builder);
    for (cJSON *row = rows->child; row; row = row->next)
        convert_fields(row, builder);
    number_instances(rows);
    google_benchmark_read_rows(builder, rows);
}

const Importer GOOGLE_BENCHMARK_CSV_IMPORTER = {
    .name = "google-benchmark-csv",
    .endings = (const char *const[]){".csv", NULL},
    .recognises = recognises,
    .read = read_table,
};
