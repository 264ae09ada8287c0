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

bool read_cluster(const Reader *reader, const cJSON *value, void *target) {
    static const Field FIELDS[] = {
        {"partition", read_name, offsetof(Cluster, partition)},
        {"gpus", read_name, offsetof(Cluster, gpus)},
        {"constraint", read_name, offsetof(Cluster, constraint)},
        {"time_limit", read_name, offsetof(Cluster, time_limit)},
        {"exclusive", read_flag, offsetof(Cluster, exclusive)},
        {"shards", read_shards, offsetof(Cluster, shards)},
        {"options", read_texts, offsetof(Cluster, options)},
        {"login_nodes", read_texts, offsetof(Cluster, login_nodes)},
        {0},
    };
    return fields_read(reader, value, FIELDS, target);
}

void cluster_clear(Cluster *cluster) {
    g_free(cluster->partition);
    g_free(cluster->gpus);
    g_free(cluster->constraint);
    g_free(cluster->time_limit);
    g_strfreev(cluster->options);
    g_strfreev(cluster->login_nodes);
}

static void override(char **own, const char *given) {
    if (given)
        text_replace(own, g_strdup(given));
}

void cluster_override(Cluster *cluster, const Cluster *given) {
    override(&cluster->partition, given->partition);
    override(&cluster->gpus, given->gpus);
    override(&cluster->constraint, given->constraint);
    override(&cluster->time_limit, given->time_limit);
    cluster->exclusive |= given->exclusive;
    cluster->shards = given->shards > 0 ? given->shards : cluster->shards;
}

/* The shell of salloc has a job's id too, and is still on the login node. */
bool cluster_forbids_measuring(const Cluster *cluster) {
    const char *host = g_get_host_name();
    g_autofree char *short_name = g_strndup(host, strcspn(host, "."));
    for (char **pattern = cluster->login_nodes; pattern && *pattern; pattern++)
        if (fnmatch(*pattern, host, FNM_CASEFOLD) == 0 ||
            fnmatch(*pattern, short_name, FNM_CASEFOLD) == 0)
            return !g_getenv("SLURMD_NODENAME");
    return false;
}

GStrv cluster_options(const Cluster *cluster) {
    const char *const valued[][2] = {
        {"--partition=", cluster->partition},
        {"--gres=gpu:", g_strcmp0(cluster->gpus, "0") == 0 ? NULL : cluster->gpus},
        {"--constraint=", cluster->constraint},
        {"--time=", cluster->time_limit},
        {"--exclusive", cluster->exclusive ? "" : NULL}};
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (gsize i = 0; i < G_N_ELEMENTS(valued); i++) {
        g_autofree char *option = g_strconcat(valued[i][0], valued[i][1], NULL);
        if (valued[i][1])
            g_strv_builder_add(options, option);
    }
    if (cluster->options)
        g_strv_builder_addv(options, (const char **)cluster->options);
    return g_strv_builder_end(options);
}
