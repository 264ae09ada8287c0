#include "device/backend.h"

#include "device/selector.h"

const char *const *backend_names(void) {
    return BACKEND_NAMES;
}

const char *const *backend_mask_variables(void) {
    return SELECTOR_MASKS;
}
