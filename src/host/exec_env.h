/* The working directory and the environment variables that a child process is started with. */
#pragma once

#include "base/common.h"

/* Where a process runs. The struct owns its texts. */
typedef struct {
    char *directory;
    GStrv variables; /* its whole environment */
} ExecEnv;

/* Returns a deep copy, which the caller clears. */
ExecEnv exec_env_copy(const ExecEnv *env);

/* Frees the directory and the variables. */
void exec_env_clear(ExecEnv *env);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExecEnv, exec_env_clear)

/* Sets a variable to a copy of `value`, replacing any earlier value. */
void exec_env_set(ExecEnv *env, const char *name, const char *value);

/* Sets a variable for each of `assignments`, which have the form "NAME=value". The list ends with
 * NULL, or is NULL itself. */
void exec_env_set_all(ExecEnv *env, char *const *assignments);

/* Returns the absolute path of the file that a process with this directory and PATH would execute
 * as `name`, or NULL. The caller frees it. */
char *exec_env_find_program(const ExecEnv *env, const char *name);
