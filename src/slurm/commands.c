#include "slurm/commands.h"

#include "device/allocation.h"
#include "device/backend.h"
#include "host/tool.h"

#include <string.h>

enum { USUAL_ARRAY_LIMIT = 1001 };

/* Variables such as SQUEUE_PARTITION are a user's own filters, and would hide bstore's tasks. */
static GStrv environment_for_squeue(void) {
    GStrv variables = g_environ_unsetenv(g_get_environ(), "SLURM_CLUSTERS");
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_"))
            variables = g_environ_unsetenv(variables, *name);
    return variables;
}

/* A task inherits this environment. What says which GPUs this shell may use is not true of it. */
static GStrv environment_for_sbatch(void) {
    GStrv variables = g_get_environ();
    for (const char *const *name = backend_mask_variables(); *name; name++)
        variables = g_environ_unsetenv(variables, *name);
    for (const char *const *name = ALLOCATION_VARIABLES; *name; name++)
        variables = g_environ_unsetenv(variables, *name);
    return variables;
}

/* Returns what the command printed, without the space around it. `folder` and `variables` may be
 * NULL. */
static char *ask(const char *folder, const char *const *argv, GStrv variables, GError **error) {
    g_auto(ToolResult) result = {0};
    if (!tool_run(folder, argv, variables, &result, NULL)) {
        error_set(error, "cannot start %s; use a host that has Slurm's commands on its PATH",
                  argv[0]);
        return NULL;
    }
    if (!result.succeeded) {
        error_set_code(error, ERROR_NO_ANSWER, "%s failed: %s", argv[0],
                       g_strstrip(result.complaint));
        return NULL;
    }
    return g_strstrip(g_steal_pointer(&result.output));
}

guint slurm_array_limit(void) {
    g_autofree char *config =
        ask(NULL, (const char *[]){"scontrol", "show", "config", NULL}, NULL, NULL);
    g_autoptr(GRegex) setting = g_regex_new(
        "(?:^MaxArraySize *= |max_array_tasks=)([1-9][0-9]{0,8})", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint limit = G_MAXUINT;
    for (g_regex_match(setting, config ? config : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        limit = MIN(limit, (guint)g_ascii_strtoull(number, NULL, 10));
    }
    return limit < G_MAXUINT ? limit : USUAL_ARRAY_LIMIT;
}

void slurm_job_clear(SlurmJob *job) {
    g_free(job->id);
    g_free(job->cluster);
}

/* sbatch answers "ID" or "ID;CLUSTER". A site's own messages may come before that. */
bool slurm_submit(const char *script, GStrv options, SlurmJob *job, GError **error) {
    g_autofree char *folder = g_path_get_dirname(script), *name = g_path_get_basename(script);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sbatch", "--parsable", NULL);
    g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_add(words, name);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) variables = environment_for_sbatch();
    g_autofree char *answer = ask(folder, (const char *const *)argv, variables, error);
    if (!answer)
        return false;
    const char *last_break = strrchr(answer, '\n');
    g_auto(GStrv) fields = g_strsplit(last_break ? last_break + 1 : answer, ";", 2);
    if (!fields[0] || !g_ascii_isdigit(*fields[0]))
        return error_set(error, "sbatch gave no job's id; take options such as --test-only out of "
                                "the config's \"slurm\"");
    *job = (SlurmJob){.id = g_strdup(fields[0]), .cluster = g_strdup(fields[1])};
    return true;
}

/* Tasks are asked for by their ids, since an option or a site's plugin may have renamed them. */
GHashTable *slurm_queue(const char *cluster, char *const *jobs, GError **error) {
    g_autofree char *ids = g_strjoinv(",", (char **)jobs);
    g_autofree char *jobs_option = g_strconcat("--jobs=", ids, NULL);
    g_autofree char *cluster_option = cluster ? g_strconcat("--clusters=", cluster, NULL) : NULL;
    g_auto(GStrv) variables = environment_for_squeue();
    g_autoptr(GError) cause = NULL;
    g_autofree char *listing =
        ask(NULL,
            (const char *[]){"squeue", "--noheader", "--all", "--array", "--states=all",
                             "--format=%i %T", jobs_option, cluster_option, NULL},
            variables, &cause);
    /* squeue fails so when it is asked for just one job, and has forgotten that. */
    if (cause && !strstr(cause->message, "Invalid job id")) {
        error_propagate(error, &cause);
        return NULL;
    }

    GHashTable *states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 2);
        if (words[0] && words[1])
            g_hash_table_insert(states, g_strdup(words[0]), g_strdup(words[1]));
    }
    return states;
}
