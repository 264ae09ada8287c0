/* The back end of the host's processor. It has one device, and no driver. */
#include "device/backend_row.h"
#include "device/device.h"
#include "device/pin.h"
#include "host/exec_env.h"

static void pin(G_GNUC_UNUSED const Device *device, ExecEnv *env) {
    exec_env_set(env, DEVICE_INDEX_VARIABLE, "0");
    exec_env_set(env, ONEAPI_SELECTOR, "*:cpu");
}

const Backend CPU_BACKEND = {.name = BACKEND_CPU, .pin = pin};
