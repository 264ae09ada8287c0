#include "base/clock.h"

#include <glib.h>

double clock_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
