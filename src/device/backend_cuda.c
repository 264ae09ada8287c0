/* The back end of NVIDIA's cards and their MIG partitions. */
#include "device/backend_row.h"
#include "device/pin.h"
#include "host/exec_env.h"

#define MASK "CUDA_VISIBLE_DEVICES"

static const char *const MASKS[] = {MASK, NULL};

/* The mask names the device by its UUID, since indices depend on CUDA_DEVICE_ORDER. */
static void pin(const Device *device, ExecEnv *env) {
    g_autofree char *name = g_strconcat(device->is_partition ? "MIG-" : "GPU-", device->uuid, NULL);
    exec_env_set(env, MASK, name);
    pin_indices(env, device->backend, 0, 0);
}

static void hide(ExecEnv *env) {
    exec_env_set(env, MASK, "");
}

const Backend CUDA_BACKEND = {
    .name = "cuda",
    .mask_variables = MASKS,
    .implied_by_masks = MASKS,
    .has_only_gpus = true,
    .pin = pin,
    .hide = hide,
};
