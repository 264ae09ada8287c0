#include "device/selector.h"

#include "base/error.h"
#include "device/backend.h"
#include "device/pin.h"

#include <string.h>

/* [!]backend:device[,device...], where a device is *, a type or an index, perhaps with .parts */
#define DEVICE_PATTERN "(\\*|cpu|gpu|fpga|[0-9]+)(\\.(\\*|[0-9]+)){0,2}"
#define TERM_PATTERN "^!?(\\*|[a-z_0-9]+):" DEVICE_PATTERN "(," DEVICE_PATTERN ")*$"

/* Whether a term, without its "!", names the device. A term for a part of a device names the whole,
 * since bstore measures what the driver lists. */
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
    bool has_accepting_term = false, is_accepted = false, is_discarded = false;
    for (char **term = terms; *term; term++) {
        if (!*g_strstrip(*term))
            continue;
        if (!g_regex_match_simple(TERM_PATTERN, *term, 0, 0))
            return error_set(error,
                             ONEAPI_SELECTOR
                             ": cannot read \"%s\"; write terms such as "
                             "level_zero:gpu, opencl:0,1 or !*:cpu, with ; between them",
                             *term);
        if (**term == '!') {
            is_discarded |= term_names(*term + 1, device);
        } else {
            has_accepting_term = true;
            is_accepted |= term_names(*term, device);
        }
    }
    return (is_accepted || !has_accepting_term) && !is_discarded;
}

static void hide_other_backends(const Backend *own, ExecEnv *env) {
    for (const Backend *const *other = BACKENDS; *other; other++)
        if (*other != own && (*other)->hide)
            (*other)->hide(env);
}

void selector_pin(const Device *device, ExecEnv *env) {
    const Backend *backend = backend_find(device->backend);
    if (!device->is_unpinned) {
        if (!backend->obeys_other_masks)
            hide_other_backends(backend, env);
        backend->pin(device, env);
    }
    exec_env_set(env, "BSTORE_DEVICE", device->id);
    exec_env_set(env, "BSTORE_DEVICE_UUID", device->uuid ? device->uuid : "");
}

/* An empty or negative mask hides every device, and "NoDevFiles" is what Slurm sets for none. */
static bool mask_shows_a_device(const ExecEnv *env, const char *variable) {
    const char *mask = g_environ_getenv(env->variables, variable);
    return mask && *mask && *mask != '-' && !g_str_equal(mask, "NoDevFiles");
}

static bool is_implied(const Backend *backend, const ExecEnv *env) {
    for (const char *const *mask = backend->implied_by_masks; mask && *mask; mask++)
        if (mask_shows_a_device(env, *mask))
            return true;
    return false;
}

bool selector_points_to(const ExecEnv *env, const char *name) {
    const char *selector = g_environ_getenv(env->variables, ONEAPI_SELECTOR);
    for (const Backend *const *backend = BACKENDS; selector && *backend; backend++)
        if (g_str_has_prefix(selector, (*backend)->name))
            return g_str_equal((*backend)->name, name);
    return is_implied(backend_find(name), env);
}

const char *selector_backend(const ExecEnv *env, const GPtrArray *devices) {
    EACH(const Device, device, devices)
        if (selector_points_to(env, device->backend))
            return device->backend;
    for (const char *const *name = backend_names(); *name; name++)
        if (selector_points_to(env, *name))
            return *name;
    return BACKEND_CPU;
}
