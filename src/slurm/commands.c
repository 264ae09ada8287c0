#include "slurm/commands.h"

#include "host/tool.h"

#include <string.h>

enum { USUAL_ARRAY_LIMIT = 1001 };

/* Variables such as SQUEUE_PARTITION are a user's own filters, and would hide bstore's tasks. */
static GStrv environment_without_filters(void) {
    GStrv variables = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_"))
            variables = g_environ_unsetenv(variables, *name);
    return variables;
}

/* Returns what the command printed, without the space around it. `folder` may be NULL. */
static char *ask(const char *folder, const char *const *argv, GError **error) {
    g_auto(ToolResult) result = {0};
    g_auto(GStrv) variables = environment_without_filters();
    if (!tool_run(folder, argv, variables, &result, NULL)) {
        error_set(error, "cannot start %s; use a host that has Slurm's commands on its PATH",
                  argv[0]);
        return NULL;
    }
    if (!result.succeeded) {
        error_set(error, "%s failed: %s", argv[0], g_strstrip(result.complaint));
        return NULL;
    }
    return g_strstrip(g_steal_pointer(&result.output));
}

guint slurm_array_limit(void) {
    g_autofree char *config = ask(NULL, (const char *[]){"scontrol", "show", "config", NULL}, NULL);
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

/* A site's own messages may come before the id, and the cluster's name after it. */
char *slurm_submit(const char *script, GStrv options, GError **error) {
    g_autofree char *folder = g_path_get_dirname(script), *name = g_path_get_basename(script);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sbatch", "--parsable", NULL);
    g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_add(words, name);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *answer = ask(folder, (const char *const *)argv, error);
    if (!answer)
        return NULL;
    const char *last_break = strrchr(answer, '\n');
    const char *last_line = last_break ? last_break + 1 : answer;
    return g_strndup(last_line, strcspn(last_line, ";"));
}

GHashTable *slurm_queue(GError **error) {
    g_autofree char *listing =
        ask(NULL,
            (const char *[]){"squeue", "--noheader", "--all", "--array", "--name", SLURM_JOB_NAME,
                             "--format=%i %T", NULL},
            error);
    if (!listing)
        return NULL;
    GHashTable *states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) words = g_strsplit_set(listing, " \n", -1);
    for (char **word = words; word[0] && word[1]; word += 2)
        g_hash_table_insert(states, g_strdup(word[0]), g_strdup(word[1]));
    return states;
}
