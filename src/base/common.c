#include "base/common.h"

#include <errno.h>

enum { ERROR_OTHER, ERROR_ABSENCE };

static void set_error(GError **error, int code, const char *format, va_list arguments) {
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("bstore"), code, format, arguments));
}

bool error_set(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_OTHER, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_absence(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_ABSENCE, format, arguments);
    va_end(arguments);
    return false;
}

bool error_is_absence(const GError *error) {
    return g_error_matches(error, g_quark_from_static_string("bstore"), ERROR_ABSENCE);
}

bool error_set_errno(GError **error, const char *action, const char *path) {
    return error_set(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

double clock_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
