#include "cli/options/options.h"

#include <math.h>

bool options_name_commits(const Options *options) {
    return options->arguments[0] || options->commit_choice.tags;
}

Options *options_new(void) {
    Options *options = g_new0(Options, 1);
    options->threshold_pct = options->count_threshold_pct = NAN;
    options->settings.budget = DEFAULT_BUDGET;
    options->view.sort = SORT_UNCHOSEN;
    options->view.filter = &options->selection.filter;
    return options;
}

void options_free(Options *options) {
    g_strfreev(options->arguments);
    g_free(options->command_line);
    g_strfreev(options->task_options);
    g_free(options->config);
    g_free(options->store);
    g_free(options->commit);
    g_free(options->output);
    g_free(options->baseline);
    g_free(options->junit);
    g_free(options->python);
    g_free(options->from);
    g_free(options->undo);
    g_free(options->accept);
    g_free(options->note);
    g_free(options->branch);
    g_free(options->to_branch);
    g_free(options->receipts);
    g_free(options->ci);
    g_free(options->source);
    slurm_options_clear(&options->slurm_options);
    g_strfreev(options->run_ids);
    g_strfreev(options->references);
    g_strfreev(options->commit_choice.tags);
    g_strfreev(options->backends);
    g_free(options->summary);
    g_free(options->folders[SIDE_OLD]);
    g_free(options->folders[SIDE_NEW]);
    g_clear_pointer(&options->across, across_free);
    filter_clear(&options->selection.filter);
    g_free(options);
}
