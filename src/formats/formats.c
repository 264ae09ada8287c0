#include "formats/formats.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/asv.h"
#include "formats/criterion.h"
#include "formats/importer.h"
#include "formats/json_in_log.h"
#include "formats/log_text.h"

#include <string.h>

extern const Importer RECEIPT_IMPORTER, ASV_IMPORTER, GOOGLE_BENCHMARK_IMPORTER, NVBENCH_IMPORTER,
    NANOBENCH_IMPORTER, HYPERFINE_IMPORTER, PYTEST_IMPORTER, PYPERF_IMPORTER, JMH_IMPORTER,
    BENCHMARKDOTNET_IMPORTER, JULIA_IMPORTER, VITEST_IMPORTER, VMAF_IMPORTER,
    GITHUB_ACTION_IMPORTER, GITHUB_ACTION_LIST_IMPORTER, BENCHER_IMPORTER, CATCH2_IMPORTER,
    CRITERION_IMPORTER, GO_IMPORTER, LIBTEST_IMPORTER, GOOGLE_BENCHMARK_CSV_IMPORTER,
    HYPERFINE_CSV_IMPORTER, CSV_IMPORTER;

/* The first importer that recognises a file reads it, so the least particular come last. */
static const Importer *const IMPORTERS[] = {
    &RECEIPT_IMPORTER,
    &ASV_IMPORTER,
    &GOOGLE_BENCHMARK_IMPORTER,
    &NVBENCH_IMPORTER,
    &NANOBENCH_IMPORTER,
    &HYPERFINE_IMPORTER,
    &PYTEST_IMPORTER,
    &PYPERF_IMPORTER,
    &JMH_IMPORTER,
    &BENCHMARKDOTNET_IMPORTER,
    &JULIA_IMPORTER,
    &VITEST_IMPORTER,
    &VMAF_IMPORTER,
    &GITHUB_ACTION_IMPORTER,
    &GITHUB_ACTION_LIST_IMPORTER,
    &BENCHER_IMPORTER,
    &CATCH2_IMPORTER,
    &CRITERION_IMPORTER,
    &GO_IMPORTER,
    &LIBTEST_IMPORTER,
    &GOOGLE_BENCHMARK_CSV_IMPORTER,
    &HYPERFINE_CSV_IMPORTER,
    &CSV_IMPORTER,
};

static void *list_names(G_GNUC_UNUSED void *unused) {
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        text_add_once(names, IMPORTERS[i]->name);
    return g_ptr_array_free(names, FALSE);
}

const char *const *importer_names(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_names, NULL);
}

static void *list_endings(G_GNUC_UNUSED void *unused) {
    GPtrArray *endings = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        for (const char *const *ending = IMPORTERS[i]->endings; *ending; ending++)
            text_add_once(endings, *ending);
    return g_ptr_array_free(endings, FALSE);
}

const char *const *importer_endings(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_endings, NULL);
}

/* Returns NULL where `name` is NULL or unknown. */
static const Importer *find_importer(const char *name) {
    int index = text_index(importer_names(), name);
    return index >= 0 ? IMPORTERS[index] : NULL;
}

/* A file of receipts may have any size, because each of its lines is parsed by itself. */
static gsize size_limit(const char *path, const Importer *importer) {
    bool has_receipts = g_str_has_suffix(path, ".jsonl") || importer == &RECEIPT_IMPORTER;
    return has_receipts ? G_MAXSSIZE : LIMIT_JSON_BYTES;
}

/* Only a format with a document on each line can start as JSON does, and yet be no document. */
static const Importer *recognise_text(const Document *document, bool starts_as_json) {
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++) {
        const Importer *importer = IMPORTERS[i];
        bool is_possible = starts_as_json ? importer->has_json_lines : !importer->is_json;
        if (is_possible && importer->recognises(document))
            return importer;
    }
    return NULL;
}

static const Importer *recognise_json(const Document *document) {
    for (gsize i = 0; i < G_N_ELEMENTS(IMPORTERS); i++)
        if (IMPORTERS[i]->is_json && IMPORTERS[i]->recognises(document))
            return IMPORTERS[i];
    return NULL;
}

static void refuse_unknown(const Document *document, const char *path, GError **error) {
    g_autofree char *names = g_strjoinv(", ", (char **)importer_names());
    if (asv_is_metadata_file(document->json))
        error_set_code(error, ERROR_METADATA_FILE,
                       "%s is asv's, but holds no results; name its results folder", path);
    else if (g_str_has_suffix(path, ".xml"))
        error_set_code(error, ERROR_METADATA_FILE, "%s is XML, but no report of Catch2", path);
    else if (!document->text[strspn(document->text, " \t\r\n")])
        error_set(error, "%s is empty", path);
    else
        error_set(error,
                  "%s holds no results in a format that bstore knows: %s. A table needs a header "
                  "such as benchmark,value,unit",
                  path, names);
}

ImportBuilder *formats_read_folder(const char *folder, gint64 since, GError **error) {
    g_autoptr(ImportBuilder) builder = import_builder_new(folder, CRITERION_IMPORTER.name);
    criterion_read_folder(folder, since, builder);
    return import_builder_close(builder, error) ? g_steal_pointer(&builder) : NULL;
}

ImportBuilder *formats_read(const char *path, const char *format, ImportCache *cache,
                            GError **error) {
    if (criterion_is_folder(path))
        return formats_read_folder(path, 0, error);
    const Importer *importer = find_importer(format);
    g_autofree char *text = text_read_file(path, path, size_limit(path, importer), error);
    if (!text)
        return NULL;
    Document document = {.text = text, .cache = cache};
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        document.text += strlen(BYTE_ORDER_MARK);
    g_autofree char *cleaned = log_text_clean(document.text);
    if (cleaned)
        document.text = cleaned;

    if (!importer)
        importer = recognise_text(&document, json_starts_text(document.text));
    bool is_json = importer ? importer->is_json : json_find_in_log(document.text) != NULL;
    bool has_other_lines = false;
    g_auto(Arena) arena = {0};
    const cJSON *json =
        is_json ? json_read_in_log(&arena, document.text, path, &has_other_lines, error) : NULL;
    if (is_json && !json)
        return NULL;
    document.json = json;
    if (!importer && json)
        importer = recognise_json(&document);
    if (!importer || asv_is_metadata_file(json)) {
        refuse_unknown(&document, path, error);
        return NULL;
    }

    g_autoptr(ImportBuilder) builder = import_builder_new(path, importer->name);
    if (has_other_lines)
        import_remark(builder, "the lines around its JSON are left out");
    importer->read(&document, builder);
    return import_builder_close(builder, error) ? g_steal_pointer(&builder) : NULL;
}
