#include "host/foreground.h"

#include <signal.h>
#include <sys/wait.h>

enum { SIGNALLED_STATUS = 128 };

/* The child would inherit SIG_IGN. */
static void do_nothing(G_GNUC_UNUSED int signal) {}

bool foreground_run(char *const *argv, const ExecEnv *env, int *status, GError **error) {
    struct sigaction earlier;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
              &earlier);
    int ending = 0;
    bool has_run = g_spawn_sync(env->directory, (char **)argv, env->variables,
                                G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_CHILD_INHERITS_STDIN, NULL,
                                NULL, NULL, NULL, &ending, error);
    sigaction(SIGINT, &earlier, NULL);
    *status = WIFSIGNALED(ending) ? SIGNALLED_STATUS + WTERMSIG(ending) : WEXITSTATUS(ending);
    return has_run;
}
