#include "suite/suite.h"

#include "base/text.h"
#include "base/timings.h"
#include "config/placeholders.h"
#include "host/files.h"
#include "host/git_tool.h"
#include "host/interrupt.h"
#include "kinds/harness.h"
#include "worker/client.h"

#include <string.h>

static const double DEFAULT_TIMEOUT = 60;

static ExecEnv env_for(const Config *config, const Environment *environment,
                       const char *directory) {
    ExecEnv env = {.directory = g_strdup(directory), .variables = g_get_environ()};
    if (!g_str_equal(directory, config->directory))
        env.variables = git_tool_isolate(env.variables);
    g_autofree char *headers = files_part_folder(PART_HEADERS);
    g_autofree char *libraries = files_part_folder(PART_LIBRARIES);
    exec_env_set(&env, "PWD", directory);
    exec_env_set(&env, "BSTORE_INCLUDEDIR", headers);
    exec_env_set(&env, "BSTORE_LIBDIR", libraries);
    exec_env_set(&env, "BSTORE_ENVIRONMENT", environment->name);
    exec_env_set_all(&env, environment->variables);
    return env;
}

bool suite_build(const Suite *suite, const char *title, const Observer *observer, GError **error) {
    TIME_PHASE(PHASE_BUILD);
    const Environment *environment = suite->environment;
    for (char **line = environment->build; *line; line++) {
        observer->say("Building %s: %s", title, *line);
        g_autofree char *output = process_run_shell(*line, &suite->env, NO_TIME_LIMIT, error);
        if (!output) {
            g_prefix_error(error, "the build of environment %s failed: ", environment->name);
            return false;
        }
    }
    /* A build may be the first to write there, as the starter's is in a new clone. */
    g_autofree char *state = g_build_filename(suite->env.directory, STATE_FOLDER, NULL);
    return !*environment->build || !g_file_test(state, G_FILE_TEST_IS_DIR) ||
           files_make_folder(state, error);
}

static bool read_packages(Suite *suite, GError **error) {
    TIME_PHASE(PHASE_PROVENANCE);
    for (char **package = suite->config->packages; *package; package++) {
        g_auto(GStrv) halves = g_strsplit(*package, "=", 2);
        g_autofree char *version =
            process_run_shell(halves[1], &suite->env, DEFAULT_TIMEOUT, error);
        if (!version) {
            g_prefix_error(error,
                           "%s: cannot tell the version of package \"%s\": ", suite->config->origin,
                           halves[0]);
            return false;
        }
        json_put_text(suite->packages, halves[0], g_strstrip(version));
    }
    return true;
}

static double timeout_of(const BenchmarkEntry *entry) {
    return entry->timeout != 0 ? entry->timeout : DEFAULT_TIMEOUT;
}

static bool add_benchmark(Suite *suite, const BenchmarkEntry *entry, const Declaration *declaration,
                          GError **error) {
    SuiteBenchmark *declared = g_new(SuiteBenchmark, 1);
    *declared = (SuiteBenchmark){.entry = entry,
                                 .declaration = declaration,
                                 .timeout = declaration->timeout != 0 ? declaration->timeout
                                                                      : timeout_of(entry)};
    g_ptr_array_add(suite->benchmarks, declared);
    suite->cells += benchmark_cell_count(declaration->benchmark);
    return suite->cells <= LIMIT_CELLS ||
           error_set(error, "%s:%d: the suite is over the limit of %d cells; split it",
                     suite->config->origin, entry->line, LIMIT_CELLS);
}

static bool take_listing(Suite *suite, const BenchmarkEntry *entry, const char *program,
                         const cJSON *listing, GError **error) {
    const cJSON *benchmarks = json_get(listing, "benchmarks");
    if (!cJSON_IsArray(benchmarks) || !benchmarks->child)
        return error_set(error, "%s declares no benchmarks; call bstore_add() before bstore_main()",
                         program);
    EACH_JSON(object, benchmarks) {
        const char *name = json_text(object, "name");
        g_autofree char *shown = text_last_line(name ? name : "");
        g_autofree char *origin = g_strdup_printf("%s: benchmark \"%s\"", program, shown);
        Declaration *declaration =
            declaration_read(&(Reader){.origin = origin, .error = error}, object, (FieldSet){0});
        if (!declaration)
            return false;
        g_ptr_array_add(suite->declarations, declaration);
        if (!add_benchmark(suite, entry, declaration, error))
            return false;
    }

    const cJSON *packages = json_get(listing, "packages");
    for (const cJSON *each = cJSON_IsObject(packages) ? packages->child : NULL; each;
         each = each->next)
        if (!json_get(suite->packages, each->string))
            json_put_copy(suite->packages, each->string, each);
    return true;
}

/* A program that crashes costs its own benchmarks only, and stays in view under its path. */
static void add_unlisted(Suite *suite, const char *program, const Round *round) {
    g_autoptr(Benchmark) benchmark = benchmark_new(program);
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    g_autofree char *reason = g_strdup_printf("it listed no benchmarks: %s", round->reason);
    Result *result = result_new_status(
        cell, status_is_failure(round->status) ? round->status : STATUS_FAILED, reason);
    json_put_text(result->details, "output", round->output);
    json_put_flag(result->details, "unlisted", true);
    g_ptr_array_add(suite->unlisted, result);
}

/* Instances that differ only in how long they are measured are one cell. */
static bool list_harness(Suite *suite, const BenchmarkEntry *entry, const char *const *argv,
                         const char *program, GError **error) {
    static const Field SELECTION_FIELDS[] = {{.key = "selection", .read = read_texts}, {0}};
    g_auto(Round) round = round_new(NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(cJSON) listing = harness_list(entry, argv, &suite->env, timeout_of(entry), &cause);
    if (!listing) {
        round_fail(&round, STATUS_FAILED, NULL, "%s", cause->message);
        add_unlisted(suite, program, &round);
        return !interrupt_requested() || error_set(error, "interrupted");
    }
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(cell_hash, cell_equal, (GDestroyNotify)cell_unref, NULL);
    EACH_JSON(object, listing) {
        g_auto(GStrv) selection = NULL;
        Declaration *declaration =
            declaration_read(&(Reader){.origin = program, .error = error}, object,
                             (FieldSet){.fields = SELECTION_FIELDS, .base = (void *)&selection});
        if (!declaration)
            return false;
        declaration->selection = g_steal_pointer(&selection);
        g_ptr_array_add(suite->declarations, declaration);
        if (g_hash_table_add(seen, cell_new(declaration->benchmark, 0)) &&
            !add_benchmark(suite, entry, declaration, error))
            return false;
    }
    return true;
}

static bool list_program(Suite *suite, const BenchmarkEntry *entry, const Observer *observer,
                         GError **error) {
    g_auto(GStrv) argv = placeholders_fill(entry->program, NULL, suite->environment->name);
    g_autofree char *program =
        text_command_line((const char *const *)argv + (entry->kind == ENTRY_PYTHON ? 2 : 0));
    g_autofree char *path = exec_env_find_program(&suite->env, argv[0]);
    if (!path)
        return error_set_code(
            error, ERROR_NO_PROGRAM,
            "%s:%d: there is no executable program %s; correct the path, or add a "
            "\"build\" line that makes it",
            suite->config->origin, entry->line, argv[0]);

    if (entry->kind == ENTRY_GOOGLE_BENCHMARK || entry->kind == ENTRY_NVBENCH)
        return list_harness(suite, entry, (const char *const *)argv, program, error);

    g_auto(Round) round = round_new(NULL);
    g_autoptr(Worker) worker =
        worker_start((const char *const *)argv, &suite->env, timeout_of(entry), &round);
    g_autoptr(cJSON) listing = worker_list(worker);
    if (!listing) {
        add_unlisted(suite, program, &round);
        return !interrupt_requested() || error_set(error, "interrupted");
    }

    if (cJSON_IsFalse(json_get(listing, "optimised")))
        observer->warn("%s was compiled without optimisation; add -O2 to its flags", program);
    if (json_text(listing, "compiler"))
        json_put_text(suite->compilers, program, json_text(listing, "compiler"));
    return take_listing(suite, entry, program, listing, error);
}

static bool check_names(const Suite *suite, GError **error) {
    g_autoptr(GHashTable) entries = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const SuiteBenchmark, declared, suite->benchmarks) {
        const Benchmark *benchmark = declared->declaration->benchmark;
        const BenchmarkEntry *earlier = g_hash_table_lookup(entries, benchmark->name);
        if (earlier && !(earlier == declared->entry && declared->declaration->selection))
            return error_set(
                error, "%s:%d: there is already a benchmark \"%s\", from line %d; rename one",
                suite->config->origin, declared->entry->line, benchmark->name, earlier->line);
        g_hash_table_insert(entries, benchmark->name, (void *)declared->entry);
    }
    return true;
}

Suite *suite_new(const Config *config, const Environment *environment, const char *directory) {
    Suite *suite = g_new(Suite, 1);
    *suite = (Suite){
        .config = config,
        .environment = environment,
        .env = env_for(config, environment, directory),
        .benchmarks = g_ptr_array_new_with_free_func(g_free),
        .declarations = g_ptr_array_new_with_free_func((GDestroyNotify)declaration_free),
        .unlisted = result_array_new(),
        .compilers = cJSON_CreateObject(),
        .packages = cJSON_CreateObject(),
    };
    return suite;
}

bool suite_list(Suite *suite, bool may_lack, const Observer *observer, GError **error) {
    TIME_PHASE(PHASE_BENCHMARKS);
    if (suite->config->unsupported_env_type)
        observer->warn("%s asks for %s environments, and bstore creates none: the suite runs in "
                       "the python3 on PATH. Name another with --python PATH",
                       suite->config->origin, suite->config->unsupported_env_type);
    if (!read_packages(suite, error))
        return false;
    g_autofree char *lack = NULL;
    EACH(const BenchmarkEntry, entry, suite->config->entries) {
        g_autoptr(GError) cause = NULL;
        if (entry->declaration ? add_benchmark(suite, entry, entry->declaration, &cause)
                               : list_program(suite, entry, observer, &cause))
            continue;
        if (!may_lack || !error_has_code(cause, ERROR_NO_PROGRAM))
            return error_propagate(error, &cause);
        observer->warn("this revision has no program %s, whose benchmarks are left out",
                       *entry->program);
        text_replace(&lack, g_strdup(cause->message));
    }
    return lack && suite->benchmarks->len == 0 ? error_set(error, "%s", lack)
                                               : check_names(suite, error);
}

void suite_free(Suite *suite) {
    exec_env_clear(&suite->env);
    g_ptr_array_unref(suite->benchmarks);
    g_ptr_array_unref(suite->declarations);
    g_ptr_array_unref(suite->unlisted);
    cJSON_Delete(suite->compilers);
    cJSON_Delete(suite->packages);
    g_free(suite);
}

GPtrArray *suite_environments(const Config *config, const Filter *filter, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    EACH(Environment, environment, config->environments) {
        g_ptr_array_add(names, environment->name);
        if (filter_environment(filter, environment->name))
            g_ptr_array_add(chosen, environment);
    }
    const char *const *known = (const char *const *)names->pdata;
    for (char **name = filter->environments; name && *name; name++) {
        if (text_index(known, *name) < 0) {
            g_autofree char *suggestion = text_suggest(known, *name);
            error_set(error, "%s has no environment \"%s\"; %s", config->origin, *name, suggestion);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}
