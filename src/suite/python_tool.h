/* Runs the programs that make a Python environment and install packages in it. */
#pragma once

#include "config/python_command.h"
#include "config/python_matrix.h"
#include "host/exec_env.h"

/* Runs a command in its own folder or else that of `env`, for up to "install_timeout". The error
 * holds the program's output, and has the code ERROR_CUT_SHORT if it did not come to its end. */
bool python_tool_run_command(const PythonCommand *command, const ExecEnv *env,
                             const PythonOptions *options, GError **error);

/* Likewise runs a program and its arguments, followed by those of `more`, which may be NULL. */
bool python_tool_run(const char *const *argv, char *const *more, const ExecEnv *env,
                     const PythonOptions *options, GError **error);
