/* Imports what `go test -bench` prints. */
#include "formats/go.h"

#include "base/json.h"
#include "base/text.h"
#include "formats/importer.h"
#include "model/record.h"

#include <string.h>

#define BLANKS " \t\r"

/* The state of reading the output, line by line. */
typedef struct {
    ImportBuilder *builder;
    int line;
    char *package, *cpu; /* from the latest "pkg:" and "cpu:" lines, or NULL */
    char *pending; /* a name whose values are still to come, after the benchmark's own output */
} GoParser;

static bool recognises(const Document *document) {
    return g_regex_match_simple("^(Benchmark\\S*\\s+\\d+\\s+\\S+ \\S+/op|goarch: )", document->text,
                                G_REGEX_MULTILINE, 0);
}

static GStrv split_words(const char *text) {
    g_auto(GStrv) all = g_strsplit_set(text, BLANKS, -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **word = all; *word; word++)
        if (**word)
            g_strv_builder_add(words, *word);
    return g_strv_builder_end(words);
}

/* Go gives a value no name apart from its unit. */
static Quantity quantity_of(const char *unit) {
    if (g_str_equal(unit, "ns/op"))
        return (Quantity){.name = METRIC_TIME, .unit = "ns"};
    return (Quantity){.name = g_str_equal(unit, "MB/s") ? "bytes_per_second" : unit, .unit = unit};
}

bool go_add_values(ImportCell *cell, const char *values) {
    g_auto(GStrv) words = split_words(values);
    for (char **word = words; *word; word += 2) {
        char *end = NULL;
        double value = g_ascii_strtod(*word, &end);
        if (*end || !word[1])
            return false;
        const Quantity quantity = quantity_of(word[1]);
        import_cell_add(cell, &quantity, value);
    }
    return *words != NULL;
}

char *go_split_name(const char *name, cJSON *params) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    GString *rest = g_string_new(parts[0]);
    for (char **part = *parts ? parts + 1 : parts; *part; part++) {
        g_auto(GStrv) halves = g_strsplit(*part, "=", 2);
        if (**part && halves[1] && *halves[0] && !json_get(params, halves[0]))
            json_put_text(params, halves[0], halves[1]);
        else
            g_string_append_printf(rest, "/%s", *part);
    }
    return g_string_free(rest, FALSE);
}

/* Lends the cell for a name as Go prints it, which ends in "-8" if GOMAXPROCS was 8. */
static ImportCell *cell_of(const GoParser *parser, const char *printed) {
    const char *dash = strrchr(printed, '-');
    bool has_procs = dash && g_ascii_string_to_unsigned(dash + 1, 10, 2, G_MAXUINT16, NULL, NULL);
    g_autofree char *whole =
        g_strndup(printed, has_procs ? (gsize)(dash - printed) : strlen(printed));
    g_autoptr(cJSON) params = cJSON_CreateObject();
    g_autofree char *name = go_split_name(whole, params);
    if (has_procs)
        json_put_text(params, "gomaxprocs", dash + 1);
    if (parser->package)
        json_put_text(params, "pkg", parser->package);
    bool is_new = false;
    Run *run = import_run(parser->builder, parser->cpu ? parser->cpu : "", &is_new);
    if (is_new && parser->cpu)
        run->context.device = g_strconcat("cpu:", parser->cpu, NULL);
    return import_cell(parser->builder, run, parser->line, name, params);
}

/* If `text` is an iteration count followed by values, gives those to the pending benchmark. */
static void read_values(GoParser *parser, const char *text) {
    text += strspn(text, BLANKS);
    const char *values = text + strspn(text, "0123456789");
    bool has_count = values > text && strspn(values, BLANKS) > 0;
    if (!parser->pending || !has_count || !go_add_values(NULL, values))
        return;
    go_add_values(cell_of(parser, parser->pending), values);
    g_clear_pointer(&parser->pending, g_free);
}

static void read_line(GoParser *parser, const char *line) {
    const char *failed = strstr(line, "--- FAIL: Benchmark"),
               *skipped = strstr(line, "--- SKIP: Benchmark");
    if (failed || skipped) {
        const char *start = strchr(failed ? failed : skipped, 'B');
        g_autofree char *name = g_strndup(start, strcspn(start, BLANKS));
        bool is_pending = parser->pending && g_str_has_prefix(parser->pending, name) &&
                          parser->pending[strlen(name)] == '-';
        import_cell_end(cell_of(parser, is_pending ? parser->pending : name),
                        failed ? STATUS_FAILED : STATUS_SKIPPED,
                        failed ? "it failed under go test" : "go test skipped it");
    } else if (g_str_has_prefix(line, "Benchmark")) {
        text_replace(&parser->pending, g_strndup(line, strcspn(line, BLANKS)));
        read_values(parser, line + strlen(parser->pending));
    } else if (g_str_has_prefix(line, "pkg: ")) {
        text_replace(&parser->package, g_strstrip(g_strdup(line + strlen("pkg: "))));
    } else if (g_str_has_prefix(line, "cpu: ")) {
        text_replace(&parser->cpu, g_strstrip(g_strdup(line + strlen("cpu: "))));
    } else {
        read_values(parser, line);
    }
}

static void read_go(const Document *document, ImportBuilder *builder) {
    GoParser parser = {.builder = builder};
    g_auto(GStrv) lines = g_regex_split_simple("\\R", document->text, 0, 0);
    for (parser.line = 1; lines[parser.line - 1]; parser.line++)
        read_line(&parser, lines[parser.line - 1]);
    g_free(parser.package);
    g_free(parser.cpu);
    g_free(parser.pending);
}

const Importer GO_IMPORTER = {
    .name = "go",
    .endings = (const char *const[]){".txt", NULL},
    .recognises = recognises,
    .read = read_go,
};
