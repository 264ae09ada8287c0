#include "host/exec_env.h"

#include <string.h>

ExecEnv exec_env_copy(const ExecEnv *env) {
    return (ExecEnv){.directory = g_strdup(env->directory), .variables = g_strdupv(env->variables)};
}

void exec_env_clear(ExecEnv *env) {
    g_free(env->directory);
    g_strfreev(env->variables);
}

void exec_env_set(ExecEnv *env, const char *name, const char *value) {
    env->variables = g_environ_setenv(env->variables, name, value, TRUE);
}

void exec_env_set_all(ExecEnv *env, char *const *assignments) {
    for (gsize i = 0; assignments && assignments[i]; i++) {
        g_auto(GStrv) halves = g_strsplit(assignments[i], "=", 2);
        exec_env_set(env, halves[0], halves[1]);
    }
}

char *exec_env_find_program(const ExecEnv *env, const char *name) {
    const char *search = g_environ_getenv(env->variables, "PATH");
    if (strchr(name, '/'))
        search = ".";
    g_auto(GStrv) folders = g_strsplit(search ? search : "/bin:/usr/bin", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *base = g_canonicalize_filename(*folder, env->directory);
        g_autofree char *path = g_canonicalize_filename(name, base);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return NULL;
}
