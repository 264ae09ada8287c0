#include "host/git_tool.h"

#include "base/error.h"
#include "base/text.h"
#include "base/timings.h"
#include "host/exec_env.h"
#include "host/tool.h"

#include <string.h>

GStrv git_tool_isolate(GStrv variables) {
    static const char *const NAMES[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_PREFIX"};
    for (gsize i = 0; i < G_N_ELEMENTS(NAMES); i++)
        variables = g_environ_unsetenv(variables, NAMES[i]);
    return variables;
}

static GStrv command_for(const char *const *arguments) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-c", "core.hooksPath=/dev/null", "-c",
                            "submodule.recurse=false", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    return g_strv_builder_end(builder);
}

static ExecEnv env_with(const char *const *assignments) {
    ExecEnv env = {.variables = git_tool_isolate(g_get_environ())};
    exec_env_set_all(&env, (char *const *)assignments);
    return env;
}

static char *run_git(const char *folder, const char *const *assignments,
                     const char *const *arguments, GError **error) {
    TIME_PHASE(PHASE_GIT);
    g_auto(GStrv) argv = command_for(arguments);
    g_auto(ExecEnv) env = env_with(assignments);
    g_auto(ToolResult) git = {0};
    if (!tool_run(folder, (const char *const *)argv, env.variables, &git, error)) {
        g_prefix_error(error, "this takes the git program; install it: ");
        return NULL;
    }
    if (git.succeeded)
        return g_steal_pointer(&git.output);
    g_autofree char *line = text_command_line(arguments);
    g_autofree char *readable = g_utf8_make_valid(g_strstrip(git.complaint), -1);
    error_set(error, "`git %s` failed: %s", line, readable);
    return NULL;
}

char *git_tool_output(const char *folder, const char *const *assignments,
                      const char *const *arguments, GError **error) {
    char *output = run_git(folder, assignments, arguments, error);
    if (output && g_str_has_suffix(output, "\n"))
        output[strlen(output) - 1] = '\0';
    return output;
}

bool git_tool_run(const char *folder, const char *const *arguments, GError **error) {
    g_autofree char *output = run_git(folder, NULL, arguments, error);
    return output != NULL;
}

GStrv git_tool_list(const char *folder, const char *const *assignments,
                    const char *const *arguments, GError **error) {
    g_autofree char *output = run_git(folder, assignments, arguments, error);
    if (!output)
        return NULL;
    /* Each record ends with a NUL, and GLib adds one more. */
    g_autoptr(GStrvBuilder) records = g_strv_builder_new();
    for (const char *record = output; *record; record += strlen(record) + 1)
        g_strv_builder_add(records, record);
    return g_strv_builder_end(records);
}

bool git_tool_start(const char *folder, const char *const *assignments,
                    const char *const *arguments, int channel, GPid *process) {
    g_auto(GStrv) argv = command_for(arguments);
    g_auto(ExecEnv) env = env_with(assignments);
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_fds(folder, argv, env.variables, flags, NULL, NULL, process, channel,
                                  channel, -1, NULL);
}
