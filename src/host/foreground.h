/* Runs a program that the user works with, such as a debugger. It has bstore's terminal and no time
 * limit, and Ctrl-C goes to it alone. */
#pragma once

#include "host/exec_env.h"

/* Waits for the program, and sets `*status` to its exit status as a shell would give it. Returns
 * false if it cannot be started. */
bool foreground_run(char *const *argv, const ExecEnv *env, int *status, GError **error);
