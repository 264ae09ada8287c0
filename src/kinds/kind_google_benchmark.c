/* An unmodified program of Google Benchmark. Each instance of a benchmark is a cell. */
#include "formats/google_benchmark.h"
#include "kinds/executor_harness.h"
#include "kinds/harness.h"
#include "kinds/kind.h"

#include <string.h>

#define LIST_OPTION "--benchmark_list_tests=true"

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    static const Field FIELDS[] = {
        {.key = "google_benchmark",
         .read = read_program,
         .offset = offsetof(BenchmarkEntry, arguments),
         .required = true},
        {.key = "backends", .read = read_backends, .offset = offsetof(BenchmarkEntry, backends)},
        {0},
    };
    return read_program_entry(reader, object, FIELDS, entry);
}

/* Returns the option that selects one instance. Its value is a POSIX extended regular expression.
 */
static char *filter_option(const char *instance) {
    GString *option = g_string_new("--benchmark_filter=^");
    for (const char *at = instance; *at; at++) {
        if (strchr("\\.[{()*+?|^$", *at))
            g_string_append_c(option, '\\');
        g_string_append_c(option, *at);
    }
    g_string_append_c(option, '$');
    return g_string_free(option, FALSE);
}

/* Returns a line without its digits, which may be those of a clock or a process. */
static char *without_digits(const char *line) {
    g_auto(GStrv) parts = g_strsplit_set(line, "0123456789", -1);
    return g_strjoinv("", parts);
}

/* Returns the set of lines, without digits, that the program prints besides its list. A list that
 * is filtered down to nothing shows them. */
static GHashTable *other_lines(const ListRequest *request, const char *list) {
    GHashTable *set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = harness_output(request, LIST_OPTION, "--benchmark_filter=^$", NULL);
    bool heeds_filter = text && !g_str_equal(text, list);
    g_auto(GStrv) lines = g_strsplit(heeds_filter ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        g_hash_table_add(set, without_digits(*line));
    return set;
}

/* The list has one instance a line, such as "BM_copy/64/threads:2". Instances of one name run
 * together, and are numbered as the importer numbers them. */
static bool parse_list(const ListRequest *request, const char *text, cJSON *cells,
                       G_GNUC_UNUSED GError **error) {
    g_autoptr(GHashTable) others = other_lines(request, text);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) instances = g_strsplit(text, "\n", -1);
    for (char **instance = instances; *instance; instance++) {
        g_autofree char *letters = without_digits(*instance);
        if (**instance == '\0' || g_hash_table_contains(others, letters))
            continue;
        g_autoptr(cJSON) params = cJSON_CreateObject();
        g_autofree char *name = google_benchmark_split_name(*instance, params);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, *instance)) + 1;
        g_hash_table_insert(counts, *instance, GUINT_TO_POINTER(count));
        g_autofree char *number = g_strdup_printf("%u", count);
        if (count > 1)
            json_put_text(params, DUPLICATE_AXIS, number);
        g_autofree char *filter = filter_option(*instance);
        harness_add_cell(cells, name, params, harness_backends(request->entry),
                         (const char *[]){filter, NULL});
    }
    return true;
}

static bool list_benchmarks(const ListRequest *request, BenchmarkList *list, GError **error) {
    return harness_list(request, LIST_OPTION, parse_list, list, error);
}

static GStrv output_arguments(const char *path) {
    g_autofree char *option = g_strconcat("--benchmark_out=", path, NULL);
    return g_strdupv((char *[]){option, "--benchmark_out_format=json", NULL});
}

/* A number of iterations takes version 1.8. Plain seconds are all that earlier ones take. */
static GStrv repetition_arguments(const Repetition *repetition) {
    g_autofree char *length =
        repetition->calls
            ? g_strdup_printf("--benchmark_min_time=%" G_GUINT64_FORMAT "x", repetition->calls)
            : g_strdup_printf("--benchmark_min_time=%f", repetition->seconds);
    return g_strdupv((char *[]){length, "--benchmark_repetitions=1", NULL});
}

/* A benchmark may ask for repetitions itself. The last one that is no aggregate is the last run. */
static guint64 read_calls(const cJSON *results) {
    double calls = 0;
    EACH_JSON(run, json_get(results, "benchmarks"))
        if (g_strcmp0(json_text(run, "run_type"), "aggregate") != 0)
            calls = json_number(run, "iterations");
    return calls >= 1 && calls < (double)G_MAXINT64 ? (guint64)calls : 0;
}

const BenchmarkKind GOOGLE_BENCHMARK_KIND = {
    .key = "google_benchmark",
    .read = read_entry,
    .list = list_benchmarks,
    .executor = &HARNESS_EXECUTOR,
    .result_format = "google-benchmark",
    .output_arguments = output_arguments,
    .loop_bounds = LOOP_OF_GOOGLE_BENCHMARK,
    .repetition_arguments = repetition_arguments,
    .read_calls = read_calls,
};
