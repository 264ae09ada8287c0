#include "suite/suite.h"

#include "base/text.h"
#include "base/timings.h"
#include "host/files.h"
#include "host/git_tool.h"
#include "kinds/kind.h"
#include "kinds/placeholders.h"
#include "model/axis_numbers.h"

#include <math.h>
#include <string.h>

/* The time that a line of "packages" may take to print a version. */
static const double VERSION_SECONDS = 60;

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
    /* A build may have created the .bstore folder, as the starter project's does in a new clone.
     * "Making" that folder again adds the file that has git ignore it. */
    g_autofree char *state = g_build_filename(suite->env.directory, STATE_FOLDER, NULL);
    if (*environment->build && g_file_test(state, G_FILE_TEST_IS_DIR))
        return files_make_folder(state, error);
    return true;
}

static bool read_packages(Suite *suite, GError **error) {
    TIME_PHASE(PHASE_PROVENANCE);
    for (char **package = suite->config->packages; *package; package++) {
        g_auto(GStrv) halves = g_strsplit(*package, "=", 2);
        g_autofree char *version =
            process_run_shell(halves[1], &suite->env, VERSION_SECONDS, error);
        if (!version) {
            g_prefix_error(error,
                           "%s: cannot tell the version of package \"%s\": ", suite->config->origin,
                           halves[0]);
            return false;
        }
        json_put_text(suite->list->packages, halves[0], g_strstrip(version));
    }
    return true;
}

static bool list_program(Suite *suite, const BenchmarkEntry *entry, const Observer *observer,
                         GError **error) {
    const char *environment = suite->environment->name;
    g_auto(GStrv) argv = entry_command_for(entry, NULL, environment);
    g_autofree char *path = exec_env_find_program(&suite->env, argv[0]);
    if (!path)
        return error_set_code(
            error, ERROR_NO_PROGRAM,
            "%s:%d: there is no executable program %s; correct the path, or add a "
            "\"build\" line that makes it",
            suite->config->origin, entry->line, argv[0]);

    g_auto(GStrv) arguments = placeholders_fill(entry->arguments, NULL, environment);
    g_autofree char *label = text_command_line((const char *const *)arguments);
    const ListRequest request = {
        .entry = entry,
        .argv = (const char *const *)argv,
        .label = label,
        .env = &suite->env,
        .observer = observer,
    };
    return entry->kind->list(&request, suite->list, error);
}

/* A program that is given "2^20" for a number is likely to read it as 2, and say nothing. */
static void warn_of_powers(const Suite *suite, const BenchmarkEntry *entry,
                           const Observer *observer) {
    EACH(const Axis, axis, entry->declaration->benchmark->axes) {
        for (char **value = axis->values; *value; value++) {
            if (!strchr(*value, '^') || isnan(axis_number(*value)))
                continue;
            observer->warn("%s:%d: the command gets %s as it is written. To give it the number, "
                           "write \"%s\": {\"numbers\": [...]}",
                           suite->config->origin, entry->line, *value, axis->name);
            return;
        }
    }
}

static bool list_entry(Suite *suite, const BenchmarkEntry *entry, const Observer *observer,
                       GError **error) {
    if (entry->kind->list)
        return list_program(suite, entry, observer, error);
    warn_of_powers(suite, entry, observer);
    return benchmark_list_add_entry(suite->list, entry, error);
}

static bool check_names_are_unique(const Suite *suite, GError **error) {
    g_autoptr(GHashTable) entry_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        char *name = declared->declaration->benchmark->name;
        const BenchmarkEntry *earlier = g_hash_table_lookup(entry_by_name, name);
        /* Another harness's program declares a name once for each of its cells. */
        bool is_further_cell =
            earlier == declared->entry && declared->declaration->harness_arguments;
        if (earlier && !is_further_cell)
            return error_set(error,
                             "%s:%d: there is already a benchmark \"%s\", from line %d; rename one",
                             suite->config->origin, declared->entry->line, name, earlier->line);
        g_hash_table_insert(entry_by_name, name, (void *)declared->entry);
    }
    return true;
}

bool suite_list(Suite *suite, bool may_lack_programs, const Observer *observer, GError **error) {
    TIME_PHASE(PHASE_BENCHMARKS);
    const Config *config = suite->config;
    if (!read_packages(suite, error))
        return false;

    g_autoptr(GError) last_missing = NULL;
    EACH(const BenchmarkEntry, entry, config->entries) {
        g_autoptr(GError) cause = NULL;
        if (list_entry(suite, entry, observer, &cause))
            continue;
        if (!may_lack_programs || !error_has_code(cause, ERROR_NO_PROGRAM))
            return error_propagate(error, &cause);

        g_auto(GStrv) command = entry_command(entry);
        observer->warn("this revision has no program %s, whose benchmarks are left out",
                       command[0]);
        g_clear_error(&last_missing);
        last_missing = g_steal_pointer(&cause);
    }
    if (last_missing && suite->list->benchmarks->len == 0)
        return error_propagate(error, &last_missing);
    return check_names_are_unique(suite, error);
}

Suite *suite_new(const Config *config, const Environment *environment, const char *directory) {
    Suite *suite = g_new(Suite, 1);
    *suite = (Suite){
        .config = config,
        .environment = environment,
        .env = env_for(config, environment, directory),
        .list = benchmark_list_new(config->origin),
    };
    return suite;
}

void suite_free(Suite *suite) {
    exec_env_clear(&suite->env);
    benchmark_list_free(suite->list);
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
