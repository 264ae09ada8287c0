#include "device/selector.h"

#include "base/text.h"

#include <string.h>

#define CUDA_MASK "CUDA_VISIBLE_DEVICES"
#define LEVEL_ZERO_MASK "ZE_AFFINITY_MASK"

const char *const SELECTOR_MASKS[] = {CUDA_MASK, LEVEL_ZERO_MASK, "ROCR_VISIBLE_DEVICES",
                                      "GPU_DEVICE_ORDINAL", NULL};

/* [!]backend:device[,device...], where a device is *, a type or an index, perhaps with .parts */
#define DEVICE_PATTERN "(\\*|cpu|gpu|fpga|[0-9]+)(\\.(\\*|[0-9]+)){0,2}"
#define TERM_PATTERN "^!?(\\*|[a-z_0-9]+):" DEVICE_PATTERN "(," DEVICE_PATTERN ")*$"

/* Naming a part of a device names the device: bstore measures what the driver lists. */
static bool term_names(const char *term, const Device *device) {
    g_auto(GStrv) words = g_strsplit_set(term, ":,", -1);
    if (!g_str_equal(words[0], "*") && !g_str_equal(words[0], device->backend))
        return false;
    g_autofree char *index = g_strdup_printf("%d", device->sycl_index);
    const char *type = g_strcmp0(device->type, "accelerator") == 0 ? "fpga" : device->type;
    for (char **word = words + 1; *word; word++)
        if (g_strv_contains((const char *[]){"*", index, type, NULL},
                            g_strdelimit(*word, ".", '\0')))
            return true;
    return false;
}

bool selector_admits(const char *selector, const Device *device, GError **error) {
    g_autofree char *lower = g_ascii_strdown(selector, -1);
    g_auto(GStrv) terms = g_strsplit(lower, ";", -1);
    bool accepts_any = false, is_accepted = false, is_discarded = false;
    for (char **term = terms; *term; term++) {
        if (!*g_strstrip(*term))
            continue;
        if (!g_regex_match_simple(TERM_PATTERN, *term, 0, 0))
            return error_set(error,
                             ONEAPI_SELECTOR
                             ": cannot read \"%s\"; write terms such as "
                             "level_zero:gpu, opencl:0,1 or !*:cpu, with ; between them",
                             *term);
        bool discards = **term == '!', names = term_names(*term + discards, device);
        accepts_any |= !discards;
        is_accepted |= names && !discards;
        is_discarded |= names && discards;
    }
    return (is_accepted || !accepts_any) && !is_discarded;
}

static void set_indices(ExecEnv *env, const char *backend, guint index, int sycl_index) {
    g_autofree char *number = g_strdup_printf("%u", index);
    g_autofree char *selector = g_strdup_printf("%s:%d", backend, sycl_index);
    exec_env_set(env, "BSTORE_DEVICE_INDEX", number);
    exec_env_set(env, ONEAPI_SELECTOR, sycl_index >= 0 ? selector : "!*:*");
}

static void pin_cpu(G_GNUC_UNUSED const Device *device, ExecEnv *env) {
    exec_env_set(env, CUDA_MASK, "");
    exec_env_set(env, "BSTORE_DEVICE_INDEX", "0");
    exec_env_set(env, ONEAPI_SELECTOR, "*:cpu");
}

/* By UUID, since indices depend on CUDA_DEVICE_ORDER. */
static void pin_cuda(const Device *device, ExecEnv *env) {
    g_autofree char *name = g_strconcat(device->is_partition ? "MIG-" : "GPU-", device->uuid, NULL);
    exec_env_set(env, CUDA_MASK, name);
    set_indices(env, device->backend, 0, 0);
}

/* A tile has no ordinal of its own, and stays under the mask that the user gave. */
static void pin_level_zero(const Device *device, ExecEnv *env) {
    guint index = device->host_ordinal ? 0 : device->index;
    exec_env_set(env, CUDA_MASK, "");
    if (device->host_ordinal)
        exec_env_set(env, LEVEL_ZERO_MASK, device->host_ordinal);
    set_indices(env, device->backend, index, (int)index);
}

/* The masks stay as they are: OpenCL drivers heed them too, and would renumber their devices. */
static void pin_opencl(const Device *device, ExecEnv *env) {
    exec_env_set(env, "PYOPENCL_CTX", device->ordinal);
    set_indices(env, device->backend, device->index, device->sycl_index);
}

void selector_pin(const Device *device, ExecEnv *env) {
    /* In the order of BACKEND_NAMES. */
    static void (*const PINS[])(const Device *, ExecEnv *) = {pin_cpu, pin_cuda, pin_level_zero,
                                                              pin_opencl};
    PINS[text_index(BACKEND_NAMES, device->backend)](device, env);
    exec_env_set(env, "BSTORE_DEVICE", device->id);
    exec_env_set(env, "BSTORE_DEVICE_UUID", device->uuid ? device->uuid : "");
}

const char *selector_backend(const ExecEnv *env) {
    static const char *const MASKS[][2] = {{CUDA_MASK, "cuda"}, {LEVEL_ZERO_MASK, "level_zero"}};
    const char *selector = g_environ_getenv(env->variables, ONEAPI_SELECTOR);
    for (const char *const *backend = BACKEND_NAMES; selector && *backend; backend++)
        if (g_str_has_prefix(selector, *backend))
            return *backend;
    for (gsize i = 0; i < G_N_ELEMENTS(MASKS); i++) {
        const char *mask = g_environ_getenv(env->variables, MASKS[i][0]);
        if (mask && *mask && *mask != '-' &&
            !g_str_equal(mask, "NoDevFiles")) /* Slurm's word for none */
            return MASKS[i][1];
    }
    return BACKEND_CPU;
}
