#include "formats/importer.h"

#include "base/text.h"

#include <string.h>

const char *const FORMAT_NAMES[] = {"receipt",
                                    "asv",
                                    "google-benchmark",
                                    "nvbench",
                                    "hyperfine",
                                    "pytest-benchmark",
                                    "vmaf",
                                    "github-action-benchmark",
                                    "go",
                                    "csv",
                                    NULL};
static const Importer *const IMPORTERS[] = {
    &RECEIPT_IMPORTER, &ASV_IMPORTER,           &GOOGLE_BENCHMARK_IMPORTER,
    &NVBENCH_IMPORTER, &HYPERFINE_IMPORTER,     &PYTEST_IMPORTER,
    &VMAF_IMPORTER,    &GITHUB_ACTION_IMPORTER, &GO_IMPORTER,
    &CSV_IMPORTER};

/* Only receipts, whose lines are documents of their own, may be larger. */
static gsize limit_for(const char *path, const char *format) {
    bool has_receipts = g_str_has_suffix(path, ".jsonl") || g_strcmp0(format, "receipt") == 0;
    return has_receipts ? G_MAXSSIZE : LIMIT_JSON_BYTES;
}

static bool starts_as_json(const char *text) {
    text += strspn(text, " \t\r\n");
    return *text == '{' || g_str_has_prefix(text, "//") || g_str_has_prefix(text, "/*");
}

static int recognise(const Document *document, bool is_json) {
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        if (IMPORTERS[i]->is_json == is_json && IMPORTERS[i]->recognises(document))
            return (int)i;
    return -1;
}

static void refuse_unknown(const Document *document, const char *path, GError **error) {
    g_autofree char *names = g_strjoinv(", ", (char **)FORMAT_NAMES);
    if (asv_is_metadata_file(document->json))
        error_set_code(error, ERROR_METADATA_FILE,
                       "%s is asv's, but holds no results; name its results folder", path);
    else if (!document->text[strspn(document->text, " \t\r\n")])
        error_set(error, "%s is empty", path);
    else
        error_set(error,
                  "%s holds no results in a format that bstore knows: %s. A table needs a header "
                  "such as benchmark,value,unit",
                  path, names);
}

ImportBuilder *formats_read(const char *path, const char *format, ImportCache *cache,
                            GError **error) {
    g_autofree char *text = text_read_file(path, path, limit_for(path, format), error);
    if (!text)
        return NULL;
    Document document = {.text = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0),
                         .cache = cache};
    int index = format ? text_index(FORMAT_NAMES, format) : -1;
    bool is_json = index >= 0
                       ? IMPORTERS[index]->is_json
                       : starts_as_json(document.text) && !RECEIPT_IMPORTER.recognises(&document);
    g_autoptr(cJSON) json = is_json ? json_parse_valid(text, path, 1, error) : NULL;
    if (is_json && !json)
        return NULL;
    document.json = json;
    if (index < 0)
        index = recognise(&document, is_json);
    if (index < 0 || asv_is_metadata_file(json)) {
        refuse_unknown(&document, path, error);
        return NULL;
    }
    g_autoptr(ImportBuilder) builder = import_builder_new(path, FORMAT_NAMES[index]);
    IMPORTERS[index]->read(&document, builder);
    return import_builder_close(builder, error) ? g_steal_pointer(&builder) : NULL;
}

const char *const *importer_names(void) {
    return FORMAT_NAMES;
}
