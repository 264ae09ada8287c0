#include "base/error.h"

#include <errno.h>

static GQuark domain(void) {
    return g_quark_from_static_string("bstore");
}

bool error_set(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(domain(), ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

bool error_set_code(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(domain(), (int)code, format, arguments));
    va_end(arguments);
    return false;
}

bool error_set_errno(GError **error, const char *action, const char *path) {
    return error_set(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

bool error_propagate(GError **error, GError **cause) {
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

bool error_has_code(const GError *error, ErrorCode code) {
    return g_error_matches(error, domain(), (int)code);
}
