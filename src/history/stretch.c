#include "history/stretch.h"

GPtrArray *stretch_points(const Stretch *stretch, Evidence evidence) {
    const GArray *all = stretch->series->by_evidence.of[evidence];
    GPtrArray *points = g_ptr_array_new();
    if (!all)
        return points;
    guint first = points_seek(all, stretch->first_commit);
    EACH_POINT_ON_BRANCH(point, all, first, stretch->timeline, stretch->branch) {
        if (point->commit_index > stretch->last_commit)
            return points;
        if (point_is_ok(point))
            g_ptr_array_add(points, (void *)point);
    }
    return points;
}
