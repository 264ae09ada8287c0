#include "cli/options/options.h"

#include "base/text.h"
#include "cli/options/asv_compat.h"
#include "cli/options/option_table.h"
#include "cli/output/terminal.h"

#include <math.h>
#include <string.h>

static gboolean take_option(const char *spelling, const char *value, void *options,
                            GError **error) {
    const Option *option = option_find(spelling + strspn(spelling, "-"));
    if (option->parse(value, (char *)options + option->offset, error))
        return TRUE;
    g_prefix_error(error, "%s %.80s: ", spelling, value);
    return FALSE;
}

static GOptionContext *make_context(const Option *known, Options *options) {
    GOptionGroup *group = g_option_group_new("", "", "", options, NULL);
    for (const Option *option = known; option->name; option++) {
        const GOptionEntry entries[] = {
            {.long_name = option->name,
             .short_name = option->letter,
             .flags = option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
             .arg = G_OPTION_ARG_CALLBACK,
             .arg_data = (void *)take_option},
            {0}};
        g_option_group_add_entries(group, entries);
    }
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    return context;
}

static void refuse_option(const char *command, const char *word, const Option *known,
                          GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (; known->name; known++)
        g_ptr_array_add(names, (void *)known->name);
    const char *name = word + strspn(word, "-");
    g_autofree char *bare = g_strndup(name, strcspn(name, "="));
    g_autofree char *suggestion = text_suggest((const char *const *)names->pdata, bare);
    error_set(error, "%s has no option %s; %s", command, word,
              asv_advice(word) ? asv_advice(word) : suggestion);
}

/* What is left after the command's name is its arguments, and any option that it does not have. */
static GStrv take_arguments(char **rest, const Option *known, GError **error) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool takes_options = true;
    for (char **word = rest + 1; *word; word++) {
        if (takes_options && g_str_equal(*word, "--")) {
            takes_options = false;
        } else if (takes_options && **word == '-') {
            refuse_option(rest[0], *word, known, error);
            return NULL;
        } else {
            g_strv_builder_add(arguments, *word);
        }
    }
    return g_strv_builder_end(arguments);
}

/* Devices are alternatives, so one more would widen the choice that --backend is meant to narrow.
 */
static bool settle_backends(Options *options, GError **error) {
    Filter *filter = &options->selection.filter;
    if (!filter->devices)
        filter->devices = g_steal_pointer(&options->backends);
    for (char **device = filter->devices; options->backends && *device; device++) {
        g_autofree char *backend = g_strndup(*device, strcspn(*device, ":"));
        if (text_index((const char *const *)options->backends, backend) < 0)
            return error_set(
                error,
                "--device %.80s is not within --backend; give --device alone, or as BACKEND:MODEL",
                *device);
    }
    return true;
}

Options *options_parse(char **argv, const char *names, GError **error) {
    g_autoptr(Options) options = g_new0(Options, 1);
    g_autofree char *line = text_command_line((const char *const *)argv + 1);
    options->command_line = g_strconcat("bstore ", line, NULL);
    options->threshold_pct = NAN;
    options->settings = (MeasureSettings){.budget = DEFAULT_BUDGET};
    options->view.filter = &options->selection.filter;

    g_autofree Option *known = option_list(argv[1], names);
    g_autoptr(GOptionContext) context = make_context(known, options);
    g_auto(GStrv) rest = g_strdupv(argv + 1);
    if (g_option_context_parse_strv(context, &rest, error))
        options->arguments = take_arguments(rest, known, error);
    return options->arguments && settle_backends(options, error) &&
                   asv_settle_python(options, error)
               ? g_steal_pointer(&options)
               : NULL;
}

void options_free(Options *options) {
    g_strfreev(options->arguments);
    g_free(options->command_line);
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
    g_free(options->receipts);
    g_free(options->ci);
    slurm_options_clear(&options->slurm_options);
    g_strfreev(options->run_ids);
    g_strfreev(options->backends);
    g_free(options->summary);
    g_free(options->folders[0]);
    g_free(options->folders[1]);
    g_clear_pointer(&options->across, across_free);
    filter_clear(&options->selection.filter);
    g_free(options);
}

Project *options_project(const Options *options, GError **error) {
    Project *project = project_open(options->config, options->store, error);
    if (project && !isnan(options->threshold_pct))
        project->config->threshold_pct = options->threshold_pct;
    if (project && options->python)
        config_use_python(project->config, options->python);
    if (project)
        slurm_options_override(&project->config->slurm_options, &options->slurm_options);
    if (project && options->receipts && !project_use_temp_store(project, error))
        g_clear_pointer(&project, project_free);
    return project;
}

MeasureRequest options_request(const Options *options) {
    return (MeasureRequest){.selection = &options->selection,
                            .settings = &options->settings,
                            .command_line = options->command_line,
                            .observer = &TERMINAL};
}
