/* The back end of OpenCL devices, of any vendor. */
#include "device/backend_row.h"
#include "device/pin.h"
#include "host/exec_env.h"

/* OpenCL has no mask of its own, so the device is chosen by its index. */
static void pin(const Device *device, ExecEnv *env) {
    exec_env_set(env, "PYOPENCL_CTX", device->ordinal);
    pin_indices(env, device->backend, device->index, device->sycl_index);
}

const Backend OPENCL_BACKEND = {
    .name = "opencl",
    /* These are the masks of AMD's driver. */
    .mask_variables = (const char *const[]){"ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", NULL},
    .pin = pin,
    .obeys_other_masks = true,
};
