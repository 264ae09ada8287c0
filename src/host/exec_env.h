/* Where a process runs: its folder and its variables. */
#pragma once

#include "base/common.h"

typedef struct {
    char *directory;
    GStrv variables; /* its whole environment */
} ExecEnv;

ExecEnv exec_env_copy(const ExecEnv *env);
void exec_env_clear(ExecEnv *env);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExecEnv, exec_env_clear)

void exec_env_set(ExecEnv *env, const char *name, const char *value);

/* Each of `assignments` is "NAME=value". */
void exec_env_set_all(ExecEnv *env, char *const *assignments);

/* The file that a process there would execute as `name`, or NULL. */
char *exec_env_find_program(const ExecEnv *env, const char *name);
