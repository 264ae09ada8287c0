/* The back end of Intel's cards and their tiles, through oneAPI Level Zero. */
#include "device/backend_row.h"
#include "device/pin.h"
#include "host/exec_env.h"

#define MASK "ZE_AFFINITY_MASK"

static const char *const MASKS[] = {MASK, NULL};

static void pin(const Device *device, ExecEnv *env) {
    exec_env_set(env, MASK, device->own_mask);
    pin_indices(env, device->backend, 0, 0);
}

const Backend LEVEL_ZERO_BACKEND = {
    .name = "level_zero",
    .mask_variables = MASKS,
    .implied_by_masks = MASKS,
    .probed_mask = MASK,
    .has_only_gpus = true,
    .pin = pin,
};
