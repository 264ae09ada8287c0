#include "device/pin.h"

void pin_indices(ExecEnv *env, const char *backend, guint index, int sycl_index) {
    g_autofree char *number = g_strdup_printf("%u", index);
    g_autofree char *selector = g_strdup_printf("%s:%d", backend, sycl_index);
    exec_env_set(env, DEVICE_INDEX_VARIABLE, number);
    exec_env_set(env, ONEAPI_SELECTOR, sycl_index >= 0 ? selector : "!*:*");
}
