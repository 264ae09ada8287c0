#include "history/stretch.h"

GPtrArray *stretch_points(const Stretch *stretch, Evidence evidence) {
    const GArray *all = stretch->series->by_evidence.of[evidence];
    GPtrArray *points = g_ptr_array_new();
    for (guint i = all ? points_seek(all, stretch->first_commit) : 0; all && i < all->len; i++) {
        const Point *point = point_at(all, i);
        if (point->commit_index > stretch->last_commit)
            break;
        if (point_is_ok(point) &&
            timeline_is_on_branch(stretch->timeline, point->commit_index, stretch->branch))
            g_ptr_array_add(points, (void *)point);
    }
    return points;
}
