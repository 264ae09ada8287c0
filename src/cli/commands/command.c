#include "cli/commands/command.h"

#include "cli/output/terminal.h"
#include "kinds/kind_table.h"
#include "project/unknown_names.h"

#include <math.h>

Project *options_project(const Options *options, GError **error) {
    g_autoptr(Project) project =
        project_open(options->config, options->store, read_benchmark_entries, error);
    if (!project)
        return NULL;

    if (!isnan(options->threshold_pct))
        project->config->threshold_pct = options->threshold_pct;
    if (!isnan(options->count_threshold_pct))
        project->config->count_threshold_pct = options->count_threshold_pct;
    if (options->python)
        entries_use_python(project->config, options->python);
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
    warn_of_unknown_names(project->store, &options->selection.filter, &TERMINAL);
    return g_steal_pointer(&project);
}

Project *options_project_with_benchmarks(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_require_benchmarks(project, error))
        return NULL;
    return g_steal_pointer(&project);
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
