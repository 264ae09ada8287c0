/* Imports what hyperfine's --export-csv writes: its JSON, without the single times. */
#include "formats/csv_reader.h"
#include "formats/hyperfine.h"
#include "formats/importer.h"

#include <string.h>

#define HEADER "command,mean,stddev,median,user,system"
#define PARAMETER "parameter_"

/* A whole row has more than these. */
enum { HEADER_FIELDS = 6 };

static bool recognises(const Document *document) {
    return csv_find_table(document->text, HEADER, &(CsvReader){0});
}

static void convert_fields(cJSON *row, ImportBuilder *builder) {
    cJSON *parameters = cJSON_CreateObject();
    for (cJSON *field = row->child; field; field = field->next) {
        if (g_str_has_prefix(field->string, PARAMETER))
            json_put_text(parameters, field->string + strlen(PARAMETER), field->valuestring);
        else if (!g_str_equal(field->string, "command"))
            csv_convert_number(field, builder);
    }
    cJSON_AddItemToObject(row, "parameters", parameters);
}

static void read_table(const Document *document, ImportBuilder *builder) {
    CsvReader reader;
    if (!csv_find_table(document->text, HEADER, &reader)) {
        import_fail(builder, 0, "it has no header that starts with " HEADER);
        return;
    }
    g_autoptr(cJSON) rows = csv_read_objects(reader, HEADER_FIELDS + 1, builder);
    for (cJSON *row = rows->child; row; row = row->next)
        convert_fields(row, builder);
    hyperfine_read_results(builder, rows);
    import_remark(builder, "hyperfine's CSV has neither the single times nor the exit codes; "
                           "--export-json keeps them");
}

const Importer HYPERFINE_CSV_IMPORTER = {
    .name = "hyperfine-csv",
    .endings = (const char *const[]){".csv", NULL},
    .recognises = recognises,
    .read = read_table,
};
