#include "measure/device_env.h"

#include "base/sha256.h"
#include "device/lock.h"
#include "device/selector.h"
#include "instruments/stages.h"
#include "kinds/kind.h"

#include <glib/gstdio.h>

#define ARTIFACTS_VARIABLE "BSTORE_ARTIFACTS"

enum { LABEL_BYTES = 80 };

ExecEnv device_env_new(const ExecEnv *suite_env, const Device *device, const RunFolders *folders) {
    ExecEnv env = exec_env_copy(suite_env);
    selector_pin(device, &env);
    /* A benchmark that itself runs bstore must not wait for our lock. */
    exec_env_set(&env, LOCK_FOLDER_VARIABLE, folders->invocation_scratch);
    exec_env_set(&env, "BSTORE_SCRATCH", folders->scratch);
    return env;
}

static ExecEnv cell_env_create(const ExecEnv *device_env, const RunFolders *folders,
                               const Cell *cell) {
    /* The label is for people. It is cut and simplified, so the hash keeps cells apart. */
    g_autofree char *label = cell_label(cell);
    g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "=_", '-');
    g_autofree char *identity = g_strconcat(cell->benchmark->name, cell->params, NULL);
    g_autofree char *hash = sha256_of_text(identity);
    g_autofree char *folder =
        g_strdup_printf("%s/%.*s.%.12s", folders->artifacts, LABEL_BYTES, label, hash);
    g_mkdir(folder, 0777);

    ExecEnv env = exec_env_copy(device_env);
    exec_env_set(&env, ARTIFACTS_VARIABLE, folder);
    return env;
}

RoundContext round_context_for(const RunSpec *spec, const PlannedCell *planned,
                               const ExecEnv *device_env, const RunFolders *folders) {
    const char *environment = spec->context.environment;
    return (RoundContext){
        .declared = planned->declared,
        .environment = environment,
        .backend = spec->device->backend,
        .scratch = folders->invocation_scratch,
        .argv = entry_command_for(planned->declared->entry, planned->cell, environment),
        .setup = {.env = cell_env_create(device_env, folders, planned->cell),
                  .stage_mode = STAGE_MODE_OFF},
    };
}

void cell_env_remove(const ExecEnv *cell_env) {
    g_rmdir(g_environ_getenv(cell_env->variables, ARTIFACTS_VARIABLE));
}
