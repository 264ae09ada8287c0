#include "base/common.h"

#include <errno.h>

bool error_set(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, g_quark_from_static_string("bstore"), 0, message);
    return false;
}

bool error_set_errno(GError **error, const char *action, const char *path) {
    return error_set(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

double clock_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
