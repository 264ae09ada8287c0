/* Imports what the XML reporter of Catch2 writes, in versions 2 and 3. */
#include "base/json.h"
#include "base/text.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

/* The state of reading the report, element by element. */
typedef struct {
    ImportBuilder *builder;
    int lines_before; /* other output, above the report */
    GPtrArray *path;  /* the names of the test case and of the sections that are open */
    GPtrArray *cells; /* ImportCell: those of the open test case */
    ImportCell *cell; /* of the open benchmark, or NULL */
    double mean, samples;
    bool has_failed_check, has_error; /* in the open test case */
} Catch2Parser;

/* Lends the start of the report's outermost element, or gives NULL. */
static const char *find_report(const char *text) {
    const char *start = strstr(text, "<Catch2TestRun ");
    return start ? start : strstr(text, "<Catch name=");
}

static bool recognises(const Document *document) {
    return find_report(document->text);
}

static const char *attribute(const char **names, const char **values, const char *name) {
    int index = text_index(names, name);
    return index >= 0 ? values[index] : "";
}

static double number_of(const char *text) {
    return *text ? g_ascii_strtod(text, NULL) : NAN;
}

static void start_benchmark(Catch2Parser *parser, const char *own_name, int line) {
    g_autofree char *groups = g_strjoinv("/", (char **)parser->path->pdata);
    g_autofree char *name = g_strconcat(groups, "/", own_name, NULL);
    g_autoptr(cJSON) none = cJSON_CreateObject();
    parser->cell = import_distinct_cell(parser->builder, import_run(parser->builder, "", NULL),
                                        parser->lines_before + line, name, none, METRIC_TIME);
    parser->mean = NAN;
    g_ptr_array_add(parser->cells, parser->cell);
}

/* A test case that ends early never reaches its later benchmarks, and so does not name them. */
static void end_test_case(Catch2Parser *parser) {
    for (guint i = 0; parser->has_failed_check && i < parser->cells->len; i++)
        import_cell_end(parser->cells->pdata[i], STATUS_INCORRECT,
                        "an assertion of its test case failed");
    if ((parser->has_failed_check || parser->has_error) && parser->path->len > 0)
        import_remark(parser->builder, "the test case \"%.80s\" failed, and may lack benchmarks",
                      (const char *)parser->path->pdata[0]);
    g_ptr_array_set_size(parser->cells, 0);
    parser->has_failed_check = parser->has_error = false;
}

static bool is_group(const char *element) {
    return g_str_equal(element, "TestCase") || g_str_equal(element, "Section");
}

static void start_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, G_GNUC_UNUSED GError **error) {
    Catch2Parser *parser = data;
    if (is_group(element)) {
        g_ptr_array_add(parser->path, g_strdup(attribute(names, values, "name")));
    } else if (g_str_equal(element, "BenchmarkResults")) {
        int line = 0;
        g_markup_parse_context_get_position(context, &line, NULL);
        start_benchmark(parser, attribute(names, values, "name"), line);
        parser->samples = number_of(attribute(names, values, "samples"));
    } else if (g_str_equal(element, "mean")) {
        parser->mean = number_of(attribute(names, values, "value"));
    } else if (g_str_equal(element, "standardDeviation")) {
        import_cell_summarise(parser->cell, &(Quantity){.name = METRIC_TIME, .unit = "ns"},
                              parser->mean, number_of(attribute(names, values, "value")),
                              parser->samples);
    } else if (g_str_equal(element, "failed")) {
        import_cell_end(parser->cell, STATUS_FAILED, attribute(names, values, "message"));
    } else if (g_str_equal(element, "Expression") || g_str_equal(element, "Failure")) {
        parser->has_failed_check |= !g_str_equal(attribute(names, values, "success"), "true");
    } else if (g_str_equal(element, "Exception") || g_str_equal(element, "FatalErrorCondition")) {
        parser->has_error = true;
        import_cell_end(parser->cell, STATUS_FAILED, "it crashed, or threw an exception");
    }
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element, void *data,
                        G_GNUC_UNUSED GError **error) {
    Catch2Parser *parser = data;
    if (g_str_equal(element, "BenchmarkResults"))
        parser->cell = NULL;
    if (g_str_equal(element, "TestCase"))
        end_test_case(parser);
    if (is_group(element))
        g_ptr_array_remove_index(parser->path, parser->path->len - 1);
}

/* What tests print lands among the elements of a report on standard output. So this blanks each "&"
 * that starts no entity, and each "<" that starts no tag of interest, which leaves mere text. */
static char *blank_printed_markup(const char *report) {
    g_autoptr(GRegex) stray =
        g_regex_new("&(?!(amp|lt|gt|quot|apos|#[1-9]\\d*|#x[[:xdigit:]]+);)|"
                    "<(?!/?(Catch2TestRun|Catch|TestCase|Section|BenchmarkResults|mean|"
                    "standardDeviation|failed|Expression|Failure|Exception|FatalErrorCondition)"
                    "[\\s/>])",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(stray, report, -1, 0, " ", 0, NULL);
}

/* Returns the report without what follows it, and without printed markup if that spoils the XML. */
static char *extract_report(const char *start) {
    const char *last_tag = g_strrstr(start, "</Catch");
    const char *end = last_tag ? strchr(last_tag, '>') : NULL;
    g_autofree char *report = end ? g_strndup(start, (gsize)(end + 1 - start)) : g_strdup(start);
    const GMarkupParser nothing = {0};
    g_autoptr(GMarkupParseContext) trial = g_markup_parse_context_new(&nothing, 0, NULL, NULL);
    bool is_sound = g_markup_parse_context_parse(trial, report, -1, NULL) &&
                    g_markup_parse_context_end_parse(trial, NULL);
    return is_sound ? g_steal_pointer(&report) : blank_printed_markup(report);
}

static void read_catch2(const Document *document, ImportBuilder *builder) {
    static const GMarkupParser CALLBACKS = {.start_element = start_element,
                                            .end_element = end_element};
    const char *start = find_report(document->text);
    if (!start) {
        import_fail(builder, 0, "it has no report of Catch2; run the tests with --reporter xml");
        return;
    }
    g_autofree char *report = extract_report(start);
    g_autoptr(GPtrArray) path = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    Catch2Parser parser = {.builder = builder,
                           .lines_before = text_line_at(document->text, start) - 1,
                           .path = path,
                           .cells = cells};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&CALLBACKS, 0, &parser, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_markup_parse_context_parse(context, report, -1, &cause) &&
        g_markup_parse_context_end_parse(context, &cause))
        return;
    int line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    const char *detail = strstr(cause->message, ": "); /* after a position of its own */
    import_fail(
        builder, parser.lines_before + line,
        "its XML is damaged%s. If the tests print text of their own, have Catch2 write to a "
        "file with --out",
        detail ? detail : "");
}

const Importer CATCH2_IMPORTER = {
    .name = "catch2",
    .endings = (const char *const[]){".xml", NULL},
    .recognises = recognises,
    .read = read_catch2,
};
