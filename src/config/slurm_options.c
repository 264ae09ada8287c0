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

void slurm_options_clear(SlurmOptions *slurm_options) {
    g_free(slurm_options->partition);
    g_free(slurm_options->gpus);
    g_free(slurm_options->constraint);
    g_free(slurm_options->time_limit);
    g_strfreev(slurm_options->options);
    g_strfreev(slurm_options->login_nodes);
}

static void override(char **own, const char *given) {
    if (given)
        text_replace(own, g_strdup(given));
}

void slurm_options_override(SlurmOptions *slurm_options, const SlurmOptions *given) {
    override(&slurm_options->partition, given->partition);
    override(&slurm_options->gpus, given->gpus);
    override(&slurm_options->constraint, given->constraint);
    override(&slurm_options->time_limit, given->time_limit);
    slurm_options->exclusive |= given->exclusive;
    slurm_options->shards = given->shards > 0 ? given->shards : slurm_options->shards;
}

/* The shell of salloc has a job's id too, and is still on the login node. */
bool slurm_options_forbids_measuring(const SlurmOptions *slurm_options) {
    const char *host = g_get_host_name();
    g_autofree char *short_name = g_strndup(host, strcspn(host, "."));
    for (char **pattern = slurm_options->login_nodes; pattern && *pattern; pattern++)
        if (fnmatch(*pattern, host, FNM_CASEFOLD) == 0 ||
            fnmatch(*pattern, short_name, FNM_CASEFOLD) == 0)
            return !g_getenv("SLURMD_NODENAME");
    return false;
}

GStrv slurm_options_arguments(const SlurmOptions *slurm_options) {
    const char *const valued[][2] = {
        {"--partition=", slurm_options->partition},
        {"--gres=gpu:", g_strcmp0(slurm_options->gpus, "0") == 0 ? NULL : slurm_options->gpus},
        {"--constraint=", slurm_options->constraint},
        {"--time=", slurm_options->time_limit},
        {"--exclusive", slurm_options->exclusive ? "" : NULL}};
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (gsize i = 0; i < G_N_ELEMENTS(valued); i++) {
        g_autofree char *option = g_strconcat(valued[i][0], valued[i][1], NULL);
        if (valued[i][1])
            g_strv_builder_add(options, option);
    }
    if (slurm_options->options)
        g_strv_builder_addv(options, (const char **)slurm_options->options);
    return g_strv_builder_end(options);
}
