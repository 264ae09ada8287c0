#include "work/suite_check.h"

#include "work/placeholders.h"

typedef struct {
    const Suite *suite;
    GHashTable *seen; /* names of files, which many cells share */
    GStrvBuilder *problems;
} Search;

static void add_missing(Search *search, const Entry *entry, const char *kind, const char *name) {
    g_autofree char *problem =
        g_strdup_printf("%s:%d: there is no %s %s; correct the path, or make it in \"build\"",
                        search->suite->config->origin, entry->line, kind, name);
    g_strv_builder_add(search->problems, problem);
}

static void find_program(Search *search, const Entry *entry, GStrv command, const Cell *cell) {
    const Suite *suite = search->suite;
    g_auto(GStrv) argv =
        command ? placeholders_fill(command, cell, suite->environment->name) : NULL;
    if (!argv || !g_hash_table_add(search->seen, g_strdup(argv[0])))
        return;
    g_autofree char *path = place_find_program(&suite->place, argv[0]);
    if (!path)
        add_missing(search, entry, "executable program", argv[0]);
}

static void find_inputs(Search *search, const Entry *entry, const Cell *cell) {
    const Suite *suite = search->suite;
    g_auto(GStrv) inputs =
        entry->inputs ? placeholders_fill(entry->inputs, cell, suite->environment->name) : NULL;
    for (char **input = inputs; input && *input; input++) {
        g_autofree char *path = g_canonicalize_filename(*input, suite->place.directory);
        if (g_hash_table_add(search->seen, g_strdup(path)) &&
            !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_missing(search, entry, "input file", *input);
    }
}

GStrv suite_problems(const Suite *suite) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    Search search = {suite, seen, problems};
    EACH(const Result, failure, suite->unlisted) {
        g_autofree char *problem =
            g_strdup_printf("%s: %s", failure->cell->benchmark->name, failure->reason);
        g_strv_builder_add(problems, problem);
    }
    EACH(const Member, member, suite->members) {
        Benchmark *benchmark = member->declaration->benchmark;
        for (guint i = 0; i < benchmark_cell_count(benchmark); i++) {
            g_autoptr(Cell) cell = cell_new(benchmark, i);
            find_program(&search, member->entry, member->entry->command, cell);
            find_program(&search, member->entry, member->entry->check, cell);
            find_inputs(&search, member->entry, cell);
        }
    }
    return g_strv_builder_end(problems);
}
