#include "measure/device_env.h"

#include "device/selector.h"
#include "host/interrupt.h"

#include <glib/gstdio.h>

#define ARTIFACTS_VARIABLE "BSTORE_ARTIFACTS"

enum { RETRY_MICROSECONDS = 100000, LABEL_BYTES = 80 };

static bool await_turn(DeviceLock *lock, const Device *device, const char *holder,
                       const Observer *observer, GError **error) {
    g_autofree char *told = NULL;
    for (char *other = NULL; (other = device_lock_try(lock, holder));) {
        if (g_strcmp0(other, told) != 0)
            observer->say("Waiting for %s, which is in use by %s", device->id, other);
        g_free(told);
        told = other;
        g_usleep(RETRY_MICROSECONDS);
        if (interrupt_requested())
            return error_set(error, "interrupted");
    }
    return true;
}

bool device_env_lock(const Device *device, const char *holder, const Observer *observer,
                     DeviceLock **lock, GError **error) {
    g_autoptr(GError) cause = NULL;
    *lock = device_lock_open(device, &cause);
    if (cause)
        observer->warn("measuring without a lock on the device (%s); " LOCK_FOLDER_VARIABLE
                       " names another folder",
                       cause->message);
    return !*lock || await_turn(*lock, device, holder, observer, error);
}

DeviceEnv device_env_new(const RunSpec *spec, const char *scratch, char *artifacts) {
    DeviceEnv device_env = {.env = exec_env_copy(&spec->suite->env),
                            .device = spec->device,
                            .environment = spec->context.environment,
                            .scratch = scratch,
                            .artifacts = artifacts};
    selector_pin(spec->device, &device_env.env);
    /* A benchmark that runs bstore must not wait for us. */
    exec_env_set(&device_env.env, LOCK_FOLDER_VARIABLE, scratch);
    return device_env;
}

void device_env_clear(DeviceEnv *device_env) {
    exec_env_clear(&device_env->env);
    g_free(device_env->artifacts);
}

ExecEnv cell_env_create(const DeviceEnv *device_env, const Cell *cell) {
    g_autofree char *label = cell_label(cell);
    g_autofree char *identity = g_strconcat(cell->benchmark->name, cell->params, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "=_", '-');
    g_autofree char *folder =
        g_strdup_printf("%s/%.*s.%.12s", device_env->artifacts, LABEL_BYTES, label, hash);
    g_mkdir(folder, 0777);
    ExecEnv env = exec_env_copy(&device_env->env);
    exec_env_set(&env, ARTIFACTS_VARIABLE, folder);
    return env;
}

void cell_env_remove(const ExecEnv *env) {
    g_rmdir(g_environ_getenv(env->variables, ARTIFACTS_VARIABLE));
}
