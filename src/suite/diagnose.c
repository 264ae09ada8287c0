#include "suite/diagnose.h"

#include "base/text.h"
#include "kinds/placeholders.h"

enum { MOST_SUGGESTED = 1000 };

typedef struct {
    const Suite *suite;
    GHashTable *seen; /* names of files, which many cells share */
    GStrvBuilder *problems;
} FileSearch;

static void add_missing(FileSearch *search, const BenchmarkEntry *entry, const char *kind,
                        const char *name) {
    g_autofree char *problem =
        g_strdup_printf("%s:%d: there is no %s %s; correct the path, or make it in \"build\"",
                        search->suite->config->origin, entry->line, kind, name);
    g_strv_builder_add(search->problems, problem);
}

static void find_program(FileSearch *search, const BenchmarkEntry *entry, GStrv command,
                         const Cell *cell) {
    const Suite *suite = search->suite;
    g_auto(GStrv) argv = placeholders_fill(command, cell, suite->environment->name);
    if (!argv[0] || !g_hash_table_add(search->seen, g_strdup(argv[0])))
        return;
    g_autofree char *path = exec_env_find_program(&suite->env, argv[0]);
    if (!path)
        add_missing(search, entry, "executable program", argv[0]);
}

static void find_inputs(FileSearch *search, const BenchmarkEntry *entry, const Cell *cell) {
    const Suite *suite = search->suite;
    g_auto(GStrv) inputs = placeholders_fill(entry->inputs, cell, suite->environment->name);
    for (char **input = inputs; *input; input++) {
        g_autofree char *path = g_canonicalize_filename(*input, suite->env.directory);
        if (g_hash_table_add(search->seen, g_strdup(path)) &&
            !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_missing(search, entry, "input file", *input);
    }
}

GStrv suite_problems(const Suite *suite) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    FileSearch search = {.suite = suite, .seen = seen, .problems = problems};
    EACH(const Result, failure, suite->list->unlisted) {
        g_autofree char *problem =
            g_strdup_printf("%s: %s", failure->cell->benchmark->name, failure->reason);
        g_strv_builder_add(problems, problem);
    }
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        Benchmark *benchmark = declared->declaration->benchmark;
        for (guint i = 0; i < benchmark_cell_count(benchmark); i++) {
            g_autoptr(Cell) cell = cell_new(benchmark, i);
            /* A program that declares its own benchmarks was found when it was asked for them. */
            if (declared->entry->declaration)
                find_program(&search, declared->entry, declared->entry->arguments, cell);
            find_program(&search, declared->entry, declared->entry->check, cell);
            find_inputs(&search, declared->entry, cell);
        }
    }
    return g_strv_builder_end(problems);
}

static void add_candidate(GPtrArray *names, const char *name) {
    if (names->len < MOST_SUGGESTED)
        text_add_once(names, name);
}

static char *explain_unknown(const char *option, const char *given, const char *word,
                             GPtrArray *names) {
    g_autofree char *suggestion = text_suggest((const char *const *)names->pdata, word);
    return g_strdup_printf("%s %s names none; %s", option, given, suggestion);
}

/* Explains a --param NAME=VALUE. Returns NULL when some benchmark has that value on that axis. */
static char *explain_param(const GPtrArray *benchmarks, const char *param) {
    g_auto(GStrv) halves = g_strsplit(param, "=", 2);
    g_autoptr(GPtrArray) axes = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    EACH(const Benchmark, benchmark, benchmarks) {
        EACH(const Axis, axis, benchmark->axes) {
            add_candidate(axes, axis->name);
            if (!g_str_equal(axis->name, halves[0]))
                continue;
            if (axis_has_match(axis, halves[1]))
                return NULL;
            for (char **value = axis->values; *value; value++)
                add_candidate(values, *value);
        }
    }
    return values->len > 0 ? explain_unknown("--param", param, halves[1], values)
                           : explain_unknown("--param", param, halves[0], axes);
}

char *suite_explain_no_match(const Suite *suite, const Filter *filter) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        Benchmark *benchmark = declared->declaration->benchmark;
        add_candidate(names, benchmark->name);
        if (filter_benchmark(filter, benchmark))
            g_ptr_array_add(chosen, benchmark);
    }
    if (chosen->len == 0 && filter->benches) {
        const char *pattern = g_regex_get_pattern(filter->benches->pdata[0]);
        return explain_unknown("--bench", pattern, pattern, names);
    }
    for (char **param = filter->params; param && *param; param++) {
        char *explanation = explain_param(chosen, *param);
        if (explanation)
            return explanation;
    }
    if (filter->smoke || filter->params)
        return g_strdup_printf("none %s on the devices chosen; `bstore check` lists the matrix",
                               filter->smoke ? "is a smoke cell" : "has all of those values");
    return g_strdup("no benchmark declares the back end of a device chosen; `bstore check` lists "
                    "their back ends");
}
