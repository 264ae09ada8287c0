#include "cli/commands/command.h"

#include "base/text.h"
#include "cli/output/terminal.h"
#include "kinds/kind_table.h"
#include "project/python_choice.h"
#include "project/recorded_gpus.h"
#include "project/unknown_names.h"

#include <math.h>

/* Has the Python suites run in an interpreter that is there already. */
static void use_existing_python(Config *config) {
    g_clear_pointer(&config->python_options, python_options_free);
}

static void apply_python_option(Project *project, const char *python) {
    if (python_is_choice(python)) {
        project->python_choice = python;
        return;
    }
    use_existing_python(project->config);
    entries_use_python(project->config, python);
}

Project *options_project(const Options *options, GError **error) {
    g_autoptr(Project) project =
        project_open(options->config, options->store, read_benchmark_entries, error);
    if (!project)
        return NULL;

    if (!isnan(options->threshold_pct))
        project->config->threshold_pct = options->threshold_pct;
    if (!isnan(options->count_threshold_pct))
        project->config->count_threshold_pct = options->count_threshold_pct;
    if (options->memory_fraction > 0)
        project->config->memory_fraction = options->memory_fraction;
    if (options->python)
        apply_python_option(project, options->python);
    if (options->launch_method != LAUNCH_METHOD_UNSET)
        project->config->launch_method = options->launch_method;
    slurm_options_override(&project->config->slurm_options, &options->slurm_options);
    if (options->receipts && !project_use_temp_store(project, error))
        return NULL;
    return g_steal_pointer(&project);
}

Project *options_project_with_store(const Options *options, StoreMode mode, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, mode, error))
        return NULL;
    /* The options cannot be completed sooner, since this needs the store. */
    Filter *filter = (Filter *)&options->selection.filter;
    if (!filter_add_recorded_gpus(filter, project->store, error))
        return NULL;
    warn_of_unknown_names(project->store, filter, &TERMINAL);
    return g_steal_pointer(&project);
}

static const char *option_for_installed_code(const Options *options) {
    if (options->commit)
        return "--commit";
    if (options->selection.no_build)
        return "--no-build";
    return options->folders[SIDE_OLD] || options->folders[SIDE_NEW] ? "a built folder" : NULL;
}

static bool settle_python(Project *project, const Options *options, bool is_for_checkout,
                          GError **error) {
    Config *config = project->config;
    if (!config->python_options)
        return true;
    if (entries_name_interpreter(config))
        return error_set(error,
                         "%s: a suite cannot have an \"interpreter\" beside "
                         "\"python_environments\"; leave out one",
                         config->origin);
    const char *option = option_for_installed_code(options);
    if (option && project->python_choice)
        return error_set(error,
                         "with %s nothing is installed, so no environment can be made; name an "
                         "interpreter with --python PATH",
                         option);
    if (option && !config->may_use_existing)
        TERMINAL.warn(
            "with %s, no environment of %s is made: the suite runs in the python3 on PATH. "
            "Name another with --python PATH",
            option, config->origin);
    const char *const *names = (const char *const *)options->selection.filter.environments;
    bool has_chosen =
        project->python_choice || (names && text_index(names, DEFAULT_ENVIRONMENT) < 0);
    if (option || (is_for_checkout && config->may_use_existing && !has_chosen))
        use_existing_python(config);
    return true;
}

Project *options_project_for_target(const Options *options, bool is_checkout, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !settle_python(project, options, is_checkout, error) ||
        !project_require_benchmarks(project, &TERMINAL, error))
        return NULL;
    return g_steal_pointer(&project);
}

Project *options_project_with_benchmarks(const Options *options, GError **error) {
    return options_project_for_target(options, false, error);
}

int status_with_unmade(const Project *project, int status, GError **error) {
    guint count = g_hash_table_size(project->unmade);
    if (count == 0 || status != EXIT_SUCCESS)
        return status;
    error_set(error, "%u environment%s could not be made, so the work is not complete", count,
              text_plural(count));
    return EXIT_BROKEN;
}

/* A single revision is the new side. A task cannot measure the working tree, so with --slurm the
 * new side is by default HEAD. */
void options_sides(const Options *options, SideArguments sides[SIDE_COUNT]) {
    char **revisions = options->arguments;
    bool has_both = g_strv_length(revisions) == 2;
    const char *old = has_both ? revisions[0] : NULL;
    const char *new = has_both ? revisions[1] : revisions[0];
    if (!new && options->slurm)
        new = "HEAD";
    sides[SIDE_OLD] = (SideArguments){.revision = old, .folder = options->folders[SIDE_OLD]};
    sides[SIDE_NEW] = (SideArguments){.revision = new, .folder = options->folders[SIDE_NEW]};
}

MeasureRequest options_request(const Options *options) {
    return (MeasureRequest){
        .selection = &options->selection,
        .settings = &options->settings,
        .command_line = options->command_line,
        .observer = &TERMINAL,
    };
}
