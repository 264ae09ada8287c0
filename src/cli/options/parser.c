#include "cli/options/parser.h"

#include "base/text.h"
#include "cli/options/asv_compat.h"
#include "cli/options/option_table.h"

#include <string.h>

/* An option as it was given, to be passed on to Slurm's tasks. */
typedef struct {
    const char *main_name; /* by which it is sorted */
    char *word;            /* such as "--rounds=3" */
} GivenOption;

typedef struct {
    Options *options;
    GPtrArray *for_tasks; /* GivenOption */
} OptionParser;

static void given_option_free(GivenOption *given) {
    g_free(given->word);
    g_free(given);
}

/* `value` is NULL for a flag. */
static void keep_for_tasks(GPtrArray *for_tasks, const Option *option, const char *value) {
    GivenOption *given = g_new(GivenOption, 1);
    given->main_name = option_main_name(option);
    given->word = value ? g_strdup_printf("--%s=%s", option->name, value)
                        : g_strdup_printf("--%s", option->name);
    g_ptr_array_add(for_tasks, given);
}

static gboolean take_option(const char *spelling, const char *value, void *data, GError **error) {
    const OptionParser *parser = data;
    const Option *option = option_find(spelling + strspn(spelling, "-"));
    if (!option->parse(value, (char *)parser->options + option->offset, error)) {
        g_prefix_error(error, "%s %.80s: ", spelling, value);
        return FALSE;
    }
    if (!option->is_local)
        keep_for_tasks(parser->for_tasks, option, value);
    return TRUE;
}

static GOptionFlags flags_of(const Option *option) {
    if (!option->value)
        return G_OPTION_FLAG_NO_ARG;
    bool is_optional = g_str_has_prefix(option->value, "[") && g_str_has_suffix(option->value, "]");
    return G_OPTION_FLAG_FILENAME | (is_optional ? G_OPTION_FLAG_OPTIONAL_ARG : 0);
}

static GOptionContext *make_context(const Option *known, OptionParser *parser) {
    GOptionGroup *group = g_option_group_new("", "", "", parser, NULL);
    for (const Option *option = known; option->name; option++) {
        const GOptionEntry entries[] = {{.long_name = option->name,
                                         .short_name = option->letter,
                                         .flags = flags_of(option),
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
        } else if (takes_options && **word == '-' && (*word)[1]) {
            refuse_option(rest[0], *word, known, error);
            return NULL;
        } else {
            g_strv_builder_add(arguments, *word);
        }
    }
    return g_strv_builder_end(arguments);
}

static guint count_after_separator(char **argv) {
    int separator = text_index((const char *const *)argv, "--");
    return separator < 0 ? 0 : g_strv_length(argv + separator + 1);
}

/* --backend is a way to choose devices. Beside --device it cannot be one more of them, because
 * those are alternatives and it would widen the choice, so it must then include each device. */
static bool apply_backends(Options *options, GError **error) {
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

static int order_by_name(gconstpointer a, gconstpointer b) {
    const GivenOption *first = *(const GivenOption *const *)a,
                      *second = *(const GivenOption *const *)b;
    return strcmp(first->main_name, second->main_name);
}

/* A task is known by its arguments, so the order in which different options were typed must not
 * matter. Repeats of one option, and its aliases, keep their order, since the last may be the one
 * that counts. */
static GStrv list_task_options(const OptionParser *parser) {
    if (parser->options->python)
        keep_for_tasks(parser->for_tasks, option_find("python"), parser->options->python);
    g_ptr_array_sort(parser->for_tasks, order_by_name);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    EACH(const GivenOption, given, parser->for_tasks)
        g_strv_builder_add(words, given->word);
    return g_strv_builder_end(words);
}

Options *options_parse(char **argv, const char *names, GError **error) {
    g_autoptr(Options) options = options_new();
    g_autofree char *line = text_command_line((const char *const *)argv + 1);
    options->command_line = g_strconcat("bstore ", line, NULL);

    g_autoptr(GPtrArray) for_tasks =
        g_ptr_array_new_with_free_func((GDestroyNotify)given_option_free);
    OptionParser parser = {.options = options, .for_tasks = for_tasks};
    g_autofree Option *known = option_list(argv[1], names);
    g_autoptr(GOptionContext) context = make_context(known, &parser);
    g_auto(GStrv) rest = g_strdupv(argv + 1);
    if (!g_option_context_parse_strv(context, &rest, error))
        return NULL;
    options->arguments = take_arguments(rest, known, error);
    if (!options->arguments || !apply_backends(options, error))
        return NULL;
    /* Where nothing is measured, "conda" may well be the name of an environment. */
    if (strstr(names, "python") && !asv_resolve_python(options, error))
        return NULL;
    guint count = g_strv_length(options->arguments);
    options->leading_arguments = count - MIN(count, count_after_separator(argv));
    options->view.all_rows = options->all;
    options->task_options = list_task_options(&parser);
    return g_steal_pointer(&options);
}
