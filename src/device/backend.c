#include "device/backend.h"

#include "base/text.h"

extern const Backend CPU_BACKEND, CUDA_BACKEND, HIP_BACKEND, LEVEL_ZERO_BACKEND, OPENCL_BACKEND;

const Backend *const BACKENDS[] = {
    &CPU_BACKEND, &CUDA_BACKEND, &HIP_BACKEND, &LEVEL_ZERO_BACKEND, &OPENCL_BACKEND, NULL,
};

const Backend *backend_find(const char *name) {
    for (const Backend *const *backend = BACKENDS; *backend; backend++)
        if (g_str_equal((*backend)->name, name))
            return *backend;
    return NULL;
}

static void *list_names(G_GNUC_UNUSED void *unused) {
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const Backend *const *backend = BACKENDS; *backend; backend++)
        text_add_once(names, (*backend)->name);
    return g_ptr_array_free(names, FALSE);
}

const char *const *backend_names(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_names, NULL);
}

static void *list_mask_variables(G_GNUC_UNUSED void *unused) {
    GPtrArray *masks = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const Backend *const *backend = BACKENDS; *backend; backend++)
        for (const char *const *mask = (*backend)->mask_variables; mask && *mask; mask++)
            text_add_once(masks, *mask);
    return g_ptr_array_free(masks, FALSE);
}

const char *const *backend_mask_variables(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_mask_variables, NULL);
}
