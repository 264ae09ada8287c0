#include "device/allocation.h"

#include "device/backend.h"

#include <unistd.h>

const char *const ALLOCATION_VARIABLES[] = {"SLURM_JOB_GPUS", "SLURM_STEP_GPUS",
                                            "SLURM_GPUS_ON_NODE", NULL};

static bool has_any(const ExecEnv *env, const char *const *names) {
    for (; *names; names++) {
        const char *value = g_environ_getenv(env->variables, *names);
        if (value && *value)
            return true;
    }
    return false;
}

/* Clusters that hand out whole nodes often do not count GPUs at all. */
static bool may_share_node(const ExecEnv *env) {
    const char *is_exclusive = g_environ_getenv(env->variables, EXCLUSIVE_VARIABLE);
    const char *processors = g_environ_getenv(env->variables, "SLURM_CPUS_ON_NODE");
    if (g_strcmp0(is_exclusive, "1") == 0)
        return false;
    if (processors)
        return g_ascii_strtoll(processors, NULL, 10) < sysconf(_SC_NPROCESSORS_ONLN);
    return is_exclusive != NULL;
}

bool allocation_lacks_gpus(const ExecEnv *env) {
    return g_environ_getenv(env->variables, "SLURM_JOB_ID") && may_share_node(env) &&
           !has_any(env, ALLOCATION_VARIABLES) && !has_any(env, backend_mask_variables());
}
