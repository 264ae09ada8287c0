#include "suite/python_tool.h"

#include "base/text.h"
#include "base/units.h"
#include "host/process.h"

#include <sys/wait.h>

bool python_tool_run_command(const PythonCommand *command, const ExecEnv *env,
                             const PythonOptions *options, GError **error) {
    g_auto(ExecEnv) own = exec_env_copy(env);
    if (command->directory)
        text_replace(&own.directory, g_canonicalize_filename(command->directory, env->directory));
    exec_env_set(&own, "PWD", own.directory);
    exec_env_set_all(&own, command->variables);

    const char *const *argv = (const char *const *)command->argv;
    g_autoptr(Process) process = process_start(PROCESS_UNTIMED, argv, &own);
    Wait wait = process_finish(process, options->install_timeout);
    const LaunchReport *report = process_report(process);
    bool has_exited = report->finished && !report->exec_errno && WIFEXITED(report->status);
    if (has_exited && python_command_accepts(command, WEXITSTATUS(report->status)))
        return true;

    g_autofree char *line = text_command_line(argv),
                    *limit = units_format(options->install_timeout, UNIT_SECONDS);
    g_autoptr(GError) cause = NULL;
    process_set_error(process, line, &cause);
    if (wait == WAIT_TIMED_OUT)
        g_prefix_error(&cause, "after the \"install_timeout\" of %s, ", limit);
    bool was_cut_short = wait != WAIT_OK || WIFSIGNALED(report->status);
    return error_set_code(error, was_cut_short ? ERROR_CUT_SHORT : ERROR_FAILED, "%s",
                          cause->message);
}

bool python_tool_run(const char *const *argv, char *const *more, const ExecEnv *env,
                     const PythonOptions *options, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)argv);
    if (more)
        g_strv_builder_addv(words, (const char **)more);
    g_auto(PythonCommand) command = {.argv = g_strv_builder_end(words),
                                     .return_codes = g_strsplit("0", ",", -1)};
    return python_tool_run_command(&command, env, options, error);
}
