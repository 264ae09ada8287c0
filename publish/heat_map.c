#include "publish/heat_map.h"

#include "model/implausible.h"
#include "publish/data_file.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 2 * POINTS_SEEN_BEFORE_FORK };

/* What a tile has. A failure shows even if other series of the tile have values. */
enum { TILE_EMPTY = '-', TILE_MEASURED = '.', TILE_FAILED = '!' };

GArray *heat_map_columns(const Timeline *timeline, guint branch) {
    guint most = branch == MAIN_BRANCH ? G_MAXUINT : POINTS_SEEN_BEFORE_FORK;
    g_autoptr(GArray) newest_first = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = timeline_branch(timeline, branch)->tip; i != NO_COMMIT && newest_first->len < most;
         i = timeline_commit(timeline, (guint)i)->previous)
        g_array_append_val(newest_first, i);

    gsize commit_count = newest_first->len, count = MIN(commit_count, MOST_COLUMNS);
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(HeatColumn));
    for (gsize i = count; i-- > 0;) {
        const HeatColumn column = {
            .first = g_array_index(newest_first, guint, (i + 1) * commit_count / count - 1),
            .last = g_array_index(newest_first, guint, i * commit_count / count)};
        g_array_append_val(columns, column);
    }
    return columns;
}

cJSON *heat_map_columns_to_json(const GArray *columns) {
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; i < columns->len; i++) {
        cJSON *ends = append_array(array);
        append_number(ends, g_array_index(columns, HeatColumn, i).first);
        append_number(ends, g_array_index(columns, HeatColumn, i).last);
    }
    return array;
}

/* One benchmark in one context. */
typedef struct {
    char tiles[MOST_COLUMNS + 1];
    double worst[MOST_COLUMNS], best[MOST_COLUMNS]; /* of the worsenings of its series, and 1 */
} HeatRow;

static HeatRow *heat_row_new(guint column_count) {
    HeatRow *row = g_new0(HeatRow, 1);
    memset(row->tiles, TILE_EMPTY, column_count);
    for (guint i = 0; i < column_count; i++)
        row->worst[i] = row->best[i] = 1;
    return row;
}

static void add_series(HeatRow *row, const GArray *columns, const BranchSeries *seen) {
    guint next = 0;
    for (guint i = 0; i < columns->len; i++) {
        const HeatColumn *column = &g_array_index(columns, HeatColumn, i);
        const Point *last = NULL;
        for (; next < seen->points->len; next++) {
            const Point *point = seen->points->pdata[next];
            if (point->commit_index > column->last)
                break;
            const ResultState *state = point->state;
            bool is_gap =
                state->status == STATUS_SKIPPED || is_implausible(state->status, state->reason);
            if (point->commit_index >= column->first && !is_gap)
                last = point;
        }
        if (!last)
            continue;
        if (row->tiles[i] != TILE_FAILED)
            row->tiles[i] = point_is_ok(last) ? TILE_MEASURED : TILE_FAILED;
        double worsening = point_is_ok(last) ? branch_series_worsening(seen, last) : 1;
        row->worst[i] = fmax(row->worst[i], worsening);
        row->best[i] = fmin(row->best[i], worsening);
    }
}

/* The levels are written as pairs of a column and the level from there on. */
static void append_row(cJSON *rows, guint context, const HeatRow *row) {
    cJSON *packed = append_array(rows);
    append_number(packed, context);
    append_text(packed, row->tiles);
    cJSON *levels = append_array(packed);
    double previous = 1;
    for (guint i = 0; row->tiles[i]; i++) {
        /* A fixed regression must not hide another series' improvement. */
        double level = row->worst[i] > NEGLIGIBLE_FACTOR ? row->worst[i] : row->best[i];
        if (row->tiles[i] == TILE_EMPTY || level == previous)
            continue;
        append_number(levels, i);
        append_rounded(levels, level);
        previous = level;
    }
}

cJSON *heat_map_rows(const GArray *columns, const GPtrArray *branch_series) {
    g_autoptr(GPtrArray) by_context = g_ptr_array_new_with_free_func(g_free);
    EACH(const BranchSeries, seen, branch_series) {
        guint context = seen->series->context;
        if (!series_is_gating(seen->series))
            continue;
        g_ptr_array_set_size(by_context, (int)MAX(by_context->len, context + 1));
        if (!by_context->pdata[context])
            by_context->pdata[context] = heat_row_new(columns->len);
        add_series(by_context->pdata[context], columns, seen);
    }
    cJSON *rows = cJSON_CreateArray();
    for (guint context = 0; context < by_context->len; context++)
        if (by_context->pdata[context])
            append_row(rows, context, by_context->pdata[context]);
    return rows;
}
