/* The targets that read a file. */
#include "tests/fuzz/fuzz.h"

#include "compare/baseline_file.h"
#include "formats/formats.h"
#include "kinds/kind_table.h"
#include "kinds/placeholders.h"
#include "manage/import_context.h"
#include "measure/journal.h"
#include "suite/plan.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MOST_PLANNED_CELLS = 1000 };

static bool is_read(const void *value, const GError *error) {
    g_assert_true(value ? !error : error && *error->message);
    return value != NULL;
}

void fuzz_json(const Input *input) {
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) value = json_parse(input->text, input->size, "input", &error);
    if (!is_read(value, error))
        return;
    /* cJSON's parser is the judge of what is printed. */
    g_autofree char *indented = json_print_indented(value), *line = json_print(value);
    g_autoptr(cJSON) again = cJSON_Parse(indented);
    g_assert_nonnull(again);
    g_autofree char *line_again = json_print(again);
    g_assert_cmpstr(line, ==, line_again);
}

static void plan_command(const BenchmarkEntry *entry, const Config *config) {
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    SuiteBenchmark declared = {.entry = entry, .declaration = entry->declaration};
    g_ptr_array_add(benchmarks, &declared);
    const Device device = {.backend = *entry->declaration->backends, .memory_bytes = 1e9};
    g_autoptr(Plan) plan = plan_make(benchmarks, &device, config->memory_fraction, &(Filter){0});
    EACH(const PlannedCell, planned, plan->cells)
        g_strfreev(placeholders_fill(entry->arguments, planned->cell, DEFAULT_ENVIRONMENT));
}

void fuzz_config(const Input *input) {
    g_autofree char *path = fuzz_write(CONFIG_NAME, input->text, input->size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_load(path, read_benchmark_entries, &error);
    if (!is_read(config, error))
        return;
    g_strfreev(slurm_options_arguments(&config->slurm_options));
    EACH(const BenchmarkEntry, entry, config->entries)
        if (entry->declaration &&
            benchmark_cell_count(entry->declaration->benchmark) <= MOST_PLANNED_CELLS)
            plan_command(entry, config);
}

/* What follows a form feed is asv's benchmarks.json. */
static char *write_results(const Input *input) {
    const char *feed = g_str_equal(input->target, "asv") ? strchr(input->text, '\f') : NULL;
    g_autofree char *catalogue =
        fuzz_write("benchmarks.json", feed ? feed + 1 : "", feed ? strlen(feed + 1) : 0);
    if (!feed)
        g_unlink(catalogue);
    return fuzz_write("machine/results", input->text,
                      feed ? (gsize)(feed - input->text) : input->size);
}

/* No mutation would find a digest, so a first line's is taken from the refusal. */
static void mend_digest(const Input *input) {
    enum { DIGITS = 64 };
    static const char KEY[] = "\"sha256\":\"", TOLD[] = "digest is now ";
    g_autofree char *path = write_results(input);
    g_autoptr(GError) error = NULL;
    g_autoptr(ImportBuilder) builder = formats_read(path, input->target, NULL, &error);
    char *stated = strstr(input->text, KEY),
         *actual = builder ? NULL : strstr(error->message, TOLD);
    if (stated && actual && strlen(stated + strlen(KEY)) > DIGITS &&
        strlen(actual + strlen(TOLD)) == DIGITS)
        memcpy(stated + strlen(KEY), actual + strlen(TOLD), DIGITS);
}

void fuzz_importer(const Input *input) {
    if (g_str_equal(input->target, "receipt"))
        mend_digest(input);
    g_autofree char *path = write_results(input), *config = fuzz_write(CONFIG_NAME, "{}", 2);
    g_autoptr(ImportCache) cache = import_cache_new();
    g_autoptr(GError) error = NULL;
    /* Half of all inputs are left to be recognised. */
    g_autoptr(ImportBuilder) builder =
        formats_read(path, input->size % 2 ? input->target : NULL, cache, &error);
    if (!is_read(builder, error))
        return;
    g_autoptr(Project) project = project_open(config, NULL, read_benchmark_entries, NULL);
    g_autoptr(ImportResolver) resolver =
        import_resolver_new(project, &(ImportOverrides){.commit = "v1"});
    if (import_resolver_resolve(resolver, builder, NULL))
        fuzz_keep(&(WriteBatch){
            .commits = builder->commits, .runs = builder->runs, .notes = builder->notes});
}

void fuzz_baseline(const Input *input) {
    g_autofree char *path = fuzz_write("baseline.json", input->text, input->size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) entries = baseline_read(path, &error);
    if (!is_read(entries, error))
        return;
    g_autofree char *text = baseline_print(entries);
    g_free(fuzz_write("baseline.json", text, strlen(text)));
    g_autoptr(GPtrArray) again = baseline_read(path, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->len, ==, entries->len);
}

static void ignore(G_GNUC_UNUSED const char *format, ...) {}

void fuzz_journal(const Input *input) {
    Store *store = fuzz_store();
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new("v1", NULL, 0, ""));
    store_add_commits(store, commits, NULL);
    g_free(fuzz_write("store.db-run-1.jsonl", input->text, input->size));
    journals_recover(store, &(Observer){.say = ignore, .warn = ignore});
}
