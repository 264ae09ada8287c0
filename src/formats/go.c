/* Imports what `go test -bench` prints, with or without -json. */
#include "formats/go.h"

#include "base/json.h"
#include "base/text.h"
#include "formats/go_names.h"
#include "formats/importer.h"
#include "formats/json_lines.h"
#include "model/record.h"

#include <string.h>

#define BLANKS " \t\r"

/* The state of reading the output, line by line. */
typedef struct {
    ImportBuilder *builder;
    int line;
    GHashTable *directions; /* a unit -> the Direction that a "Unit" line gives it */
    GoNames *names;
    char *package, *cpu, *system, *architecture; /* from the latest lines that name them, or NULL */
    char *first_platform;
    char *pending; /* a name whose values are still to come, after the benchmark's own output */
} GoParser;

/* This is asked of every file, so a quick search goes before the pattern. */
static bool has_line(const Document *document, const char *word, const char *pattern) {
    return strstr(document->text, word) &&
           g_regex_match_simple(pattern, document->text, G_REGEX_MULTILINE, 0);
}

static bool has_events(const Document *document) {
    return has_line(document, "\"Action\":", "^\\{(\"Time\":\"[^\"]*\",)?\"Action\":");
}

static bool recognises(const Document *document) {
    return has_events(document) || has_line(document, "goarch: ", "^goarch: ") ||
           has_line(document, "/op", "^Benchmark\\S*\\s+\\d+\\s+\\S+ \\S+/op");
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
    return (Quantity){.name = g_str_equal(unit, "MB/s") ? "bytes_per_second"
                                                        : quantity_of_counter(unit).name,
                      .unit = unit};
}

bool go_add_values(ImportCell *cell, const char *values, GHashTable *directions) {
    g_auto(GStrv) words = split_words(values);
    for (char **word = words; *word; word += 2) {
        char *end = NULL;
        double value = g_ascii_strtod(*word, &end);
        if (*end || !word[1])
            return false;
        Quantity quantity = quantity_of(word[1]);
        if (directions)
            quantity.direction = GPOINTER_TO_UINT(g_hash_table_lookup(directions, word[1]));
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

/* Logs of several platforms may have been joined. Each later one becomes an environment. */
static Run *run_of(GoParser *parser) {
    g_autofree char *platform =
        g_strconcat(parser->system ? parser->system : "", "-", parser->architecture, NULL);
    if (!parser->first_platform)
        parser->first_platform = g_strdup(platform);
    g_autofree char *key = g_strjoin(" ", platform, parser->cpu, NULL);
    bool is_new = false;
    Run *run = import_run(parser->builder, key, &is_new);
    if (is_new)
        import_set_cpu(run, parser->cpu);
    if (is_new && !g_str_equal(platform, parser->first_platform))
        run->context.environment = g_steal_pointer(&platform);
    return run;
}

/* Lends the cell for a name as Go prints it, which ends in "-8" if GOMAXPROCS was 8. */
static ImportCell *cell_of(GoParser *parser, const char *printed) {
    const char *dash = strrchr(printed, '-');
    bool has_procs = go_names_ends_in_processors(parser->names, printed);
    g_autofree char *whole =
        g_strndup(printed, has_procs ? (gsize)(dash - printed) : strlen(printed));
    g_autoptr(cJSON) params = cJSON_CreateObject();
    g_autofree char *name = go_split_name(whole, params);
    if (has_procs)
        json_put_text(params, "gomaxprocs", dash + 1);
    if (parser->package)
        json_put_text(params, "pkg", parser->package);
    return import_cell(parser->builder, run_of(parser), parser->line, name, params);
}

/* Lends the values that follow an iteration count at the start of the text, or gives NULL. */
static const char *values_after_count(const char *text) {
    text += strspn(text, BLANKS);
    const char *values = text + strspn(text, "0123456789");
    bool has_count = values > text && strspn(values, BLANKS) > 0;
    return has_count && go_add_values(NULL, values, NULL) ? values : NULL;
}

/* Gives the pending benchmark its outcome, if the text has that. The benchmark may have printed
 * words of its own before the count, and Go puts a tab after it. */
static void read_values(GoParser *parser, const char *text) {
    if (!parser->pending)
        return;
    const char *values = values_after_count(text), *tab = strchr(text + strspn(text, BLANKS), '\t');
    if (!values && tab && g_ascii_isdigit(tab[-1]) && strstr(tab, "/op") &&
        go_add_values(NULL, tab, NULL))
        values = tab;
    if (values && !strstr(values, "ns/op") && g_regex_match_simple(" n(s/?o?)?$", values, 0, 0))
        import_omit(parser->builder, parser->line, "this line is cut short");
    else if (values)
        go_add_values(cell_of(parser, parser->pending), values, parser->directions);
    else if (g_str_has_prefix(text + strspn(text, BLANKS), "panic: "))
        import_cell_end(cell_of(parser, parser->pending), STATUS_FAILED,
                        text + strspn(text, BLANKS));
    else
        return;
    g_clear_pointer(&parser->pending, g_free);
}

/* If the line has the form "KEY: VALUE", sets `*target` to the value and returns true. */
static bool read_setting(const char *line, const char *key, char **target) {
    if (!g_str_has_prefix(line, key) || !g_str_has_prefix(line + strlen(key), ": "))
        return false;
    text_replace(target, g_strstrip(g_strdup(line + strlen(key) + 1)));
    return true;
}

static bool read_header_line(GoParser *parser, const char *line) {
    return read_setting(line, "pkg", &parser->package) || read_setting(line, "cpu", &parser->cpu) ||
           read_setting(line, "goos", &parser->system) ||
           read_setting(line, "goarch", &parser->architecture);
}

static bool ends_package(const char *line) {
    return g_str_has_prefix(line, "ok  \t") || g_str_has_prefix(line, "FAIL\t");
}

/* Go prints a package's header with its first result, so failures may come before it. */
static void read_header_ahead(GoParser *parser, char **lines) {
    bool has_header = false;
    for (; *lines && !ends_package(*lines); lines++) {
        bool is_header = read_header_line(parser, *lines);
        if (has_header && !is_header)
            return;
        has_header = is_header;
    }
}

static void read_line(GoParser *parser, const char *line) {
    const char *named = go_names_find(line);
    const char *failed = strstr(line, "--- FAIL: Benchmark"),
               *skipped = strstr(line, "--- SKIP: Benchmark");
    if (failed || skipped) {
        const char *start = strchr(failed ? failed : skipped, 'B');
        g_autofree char *name = g_strndup(start, strcspn(start, BLANKS));
        bool is_pending = parser->pending && g_str_has_prefix(parser->pending, name) &&
                          parser->pending[strlen(name)] == '-';
        g_autofree char *completed = go_names_complete(parser->names, name);
        import_cell_end(cell_of(parser, is_pending ? parser->pending : completed),
                        failed ? STATUS_FAILED : STATUS_SKIPPED,
                        failed ? "it failed under go test" : "go test skipped it");
    } else if (named) {
        text_replace(&parser->pending, g_strndup(named, strcspn(named, BLANKS)));
        read_values(parser, named + strlen(parser->pending));
    } else if (!read_header_line(parser, line)) {
        read_values(parser, line);
    }
}

/* Reads a line such as "Unit hit-ratio better=higher", which holds for the whole file. */
static void read_unit(GoParser *parser, const char *line) {
    g_auto(GStrv) words = split_words(line);
    for (char **word = words[1] ? words + 2 : words + 1; *word; word++)
        if (g_str_has_prefix(*word, "better="))
            g_hash_table_insert(parser->directions, g_strdup(words[1]),
                                GUINT_TO_POINTER(direction_from_text(*word + strlen("better="))));
}

static void read_log(const char *text, ImportBuilder *builder) {
    g_autoptr(GHashTable) directions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = text_lines(text);
    g_autoptr(GoNames) names = go_names_new(lines);
    GoParser parser = {.builder = builder, .directions = directions, .names = names};
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "Unit "))
            read_unit(&parser, *line);
    for (char **line = lines; *line; line++) {
        if (line == lines || ends_package(line[-1]))
            read_header_ahead(&parser, line);
        parser.line++;
        read_line(&parser, *line);
    }
    if (go_names_are_ambiguous(names))
        import_remark(builder, "the numbers that end its names are taken for counts of processors; "
                               "if they are sizes, name the benchmarks as in size=64");
    g_free(parser.package);
    g_free(parser.cpu);
    g_free(parser.system);
    g_free(parser.architecture);
    g_free(parser.first_platform);
    g_free(parser.pending);
}

static int order_packages(gconstpointer a, gconstpointer b) {
    return g_strcmp0(json_text(*(const cJSON *const *)a, "Package"),
                     json_text(*(const cJSON *const *)b, "Package"));
}

/* Returns the log that the events of -json were cut from. One line may be spread over several, and
 * those of different packages may be mixed. */
static char *join_events(const Document *document, ImportBuilder *builder) {
    g_autoptr(cJSON) events = json_lines_read(document->text, builder);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    EACH_JSON(event, events)
        if (json_text(event, "Output"))
            g_ptr_array_add(outputs, (void *)event);
    g_ptr_array_sort(outputs, order_packages); /* which is stable */
    GString *log = g_string_new(NULL);
    EACH(const cJSON, event, outputs)
        g_string_append(log, json_text(event, "Output"));
    return g_string_free(log, FALSE);
}

static void read_go(const Document *document, ImportBuilder *builder) {
    g_autofree char *joined = has_events(document) ? join_events(document, builder) : NULL;
    read_log(joined ? joined : document->text, builder);
}

const Importer GO_IMPORTER = {
    .name = "go",
    .endings = (const char *const[]){".txt", ".json", ".jsonl", NULL},
    .has_json_lines = true,
    .recognises = recognises,
    .read = read_go,
};
