#include "config/slurm_options.h"

#include "base/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static bool read_shards(const Reader *reader, const cJSON *value, void *target) {
    double count = cJSON_GetNumberValue(value);
    if (!(count >= 1 && count <= LIMIT_CELLS && count == floor(count)))
        return reader_expect(reader, value, "a whole number, from 1");
    *(guint *)target = (guint)count;
    return true;
}

bool read_slurm_options(const Reader *reader, const cJSON *value, void *target) {
    static const Field FIELDS[] = {
        {.key = "partition", .read = read_name, .offset = offsetof(SlurmOptions, partition)},
        {.key = "gpus", .read = read_name, .offset = offsetof(SlurmOptions, gpus)},
        {.key = "constraint", .read = read_name, .offset = offsetof(SlurmOptions, constraint)},
        {.key = "time_limit", .read = read_name, .offset = offsetof(SlurmOptions, time_limit)},
        {.key = "exclusive", .read = read_flag, .offset = offsetof(SlurmOptions, exclusive)},
        {.key = "shards", .read = read_shards, .offset = offsetof(SlurmOptions, shards)},
        {.key = "options", .read = read_texts, .offset = offsetof(SlurmOptions, options)},
        {.key = "login_nodes", .read = read_texts, .offset = offsetof(SlurmOptions, login_nodes)},
        {0},
    };
    return fields_read(reader, value, FIELDS, target);
}

void slurm_options_clear(SlurmOptions *options) {
    g_free(options->partition);
    g_free(options->gpus);
    g_free(options->constraint);
    g_free(options->time_limit);
    g_strfreev(options->options);
    g_strfreev(options->login_nodes);
}

static void override(char **own, const char *given) {
    if (given)
        text_replace(own, g_strdup(given));
}

void slurm_options_override(SlurmOptions *options, const SlurmOptions *given) {
    override(&options->partition, given->partition);
    override(&options->gpus, given->gpus);
    override(&options->constraint, given->constraint);
    override(&options->time_limit, given->time_limit);
    options->exclusive |= given->exclusive;
    options->shards = given->shards > 0 ? given->shards : options->shards;
}

/* SLURM_JOB_ID would not do here: the shell of salloc has it too, and is still on the login node.
 */
bool slurm_is_login_node(const SlurmOptions *options) {
    const char *host = g_get_host_name();
    g_autofree char *short_name = g_strndup(host, strcspn(host, "."));
    for (char **pattern = options->login_nodes; pattern && *pattern; pattern++)
        if (fnmatch(*pattern, host, FNM_CASEFOLD) == 0 ||
            fnmatch(*pattern, short_name, FNM_CASEFOLD) == 0)
            return !g_getenv("SLURMD_NODENAME");
    return false;
}

bool slurm_options_are_exclusive(const SlurmOptions *options) {
    return options->exclusive ||
           (options->options &&
            g_strv_contains((const char *const *)options->options, "--exclusive"));
}

/* Adds nothing for a NULL value. */
static void add_argument(GStrvBuilder *arguments, const char *prefix, const char *value) {
    if (!value)
        return;
    g_autofree char *argument = g_strconcat(prefix, value, NULL);
    g_strv_builder_add(arguments, argument);
}

GStrv slurm_options_arguments(const SlurmOptions *options) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_argument(arguments, "--partition=", options->partition);
    if (g_strcmp0(options->gpus, "0") != 0)
        add_argument(arguments, "--gres=gpu:", options->gpus);
    add_argument(arguments, "--constraint=", options->constraint);
    add_argument(arguments, "--time=", options->time_limit);
    if (options->exclusive)
        g_strv_builder_add(arguments, "--exclusive");
    if (options->options)
        g_strv_builder_addv(arguments, (const char **)options->options);
    return g_strv_builder_end(arguments);
}
