/* The back end of Intel's cards and their tiles, through oneAPI Level Zero. */
#include "device/backend_row.h"
#include "device/pin.h"
#include "host/exec_env.h"

#define MASK "ZE_AFFINITY_MASK"

static void pin(const Device *device, ExecEnv *env) {
    if (device->host_ordinal) {
        exec_env_set(env, MASK, device->host_ordinal);
        pin_indices(env, device->backend, 0, 0);
    } else {
        /* A tile has no ordinal of its own, so it stays under the mask that the user gave. */
        pin_indices(env, device->backend, device->index, (int)device->index);
    }
}

const Backend LEVEL_ZERO_BACKEND = {
    .name = "level_zero",
    .mask_variables = (const char *const[]){MASK, NULL},
    .implied_by_mask = MASK,
    .pin = pin,
};
