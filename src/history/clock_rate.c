#include "history/clock_rate.h"

#include "stats/descriptive.h"

#include <math.h>

/* Returns the median size of the changes from point to point, or NaN if there is none. */
static double typical_change(const GArray *points) {
    g_autofree double *sizes = g_new(double, points->len);
    guint count = 0;
    for (guint i = 1; i < points->len; i++) {
        double size = fabs(log(point_at(points, i)->value / point_at(points, i - 1)->value));
        if (isfinite(size))
            sizes[count++] = size;
    }
    return count > 0 ? stats_median(sizes, count) : NAN;
}

GArray *points_at_one_clock_rate(const GArray *points, const GArray *chains) {
    g_autoptr(GArray) scaled = g_array_copy((GArray *)points);
    double last_chain = g_array_index(chains, double, chains->len - 1);
    for (guint i = 0; i < scaled->len; i++) {
        Point *point = &g_array_index(scaled, Point, i);
        double factor = last_chain / g_array_index(chains, double, i);
        if (!isfinite(factor))
            continue;
        point->value *= factor;
        point->low *= (float)factor;
        point->high *= (float)factor;
    }
    return typical_change(scaled) < typical_change(points) ? g_steal_pointer(&scaled)
                                                           : g_array_copy((GArray *)points);
}
