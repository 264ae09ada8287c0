/* The back end of AMD's cards and their partitions. */
#include "device/backend_row.h"
#include "device/pin.h"
#include "host/exec_env.h"

#define MASK "HIP_VISIBLE_DEVICES"

/* HIP obeys CUDA's mask while its own is unset, and numbers the cards that ROCr's lets through. */
static const char *const MASKS[] = {MASK, "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", NULL};

static void pin(const Device *device, ExecEnv *env) {
    exec_env_set(env, MASK, device->own_mask);
    pin_indices(env, device->backend, 0, 0);
}

static void hide(ExecEnv *env) {
    exec_env_set(env, MASK, "");
}

const Backend HIP_BACKEND = {
    .name = "hip",
    .mask_variables = MASKS,
    .implied_by_masks = MASKS,
    .probed_mask = MASK,
    .has_only_gpus = true,
    .pin = pin,
    .hide = hide,
};
