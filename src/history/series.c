#include "history/series.h"

#include "history/scan_plan.h"
#include "store/parallel.h"

/* Where a measure's results go. Those that a rename has joined share a column. */
typedef struct {
    guint column, cell; /* from 1; 0 for a measure of another band */
} Berth;

/* The newest result of a cell, among those of one commit and context. */
typedef struct {
    const Run *run;
    guint moment; /* from 1 */
    bool is_ok;
} Newest;

typedef struct {
    const SeriesTour *tour;
    const Band *band;
    guint contexts;
    Berth *berths;  /* by measure, from the band's first */
    Series *series; /* by column and context */
    Newest *newest; /* by cell and context */
    guint columns;
} Table;

static void table_clear(Table *table) {
    for (gsize i = 0; i < (gsize)table->columns * table->contexts; i++) {
        g_clear_pointer(&table->series[i].points, g_array_unref);
        g_clear_pointer(&table->series[i].cell, cell_unref);
    }
    g_free(table->berths);
    g_free(table->series);
    g_free(table->newest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static Berth *berth_of(const Table *table, const Measure *measure) {
    return &table->berths[measure->id - table->band->first];
}

static Series *series_at(const Table *table, guint column, guint context) {
    return &table->series[(gsize)(column - 1) * table->contexts + context];
}

static Table table_new(const SeriesTour *tour, const Band *band) {
    Table table = {tour, band, tour->timeline->contexts->len,
                   g_new0(Berth, band->last - band->first + 1)};
    guint cells = 0;
    const Measure *previous = NULL;
    EACH(const Leaf, leaf, band->leaves) {
        for (guint i = 0; i < leaf->count; previous = leaf->measures[i++]) {
            cells += !previous || !measures_share_cell(previous, leaf->measures[i]);
            table.columns += !previous || measure_order(previous, leaf->measures[i]) != 0;
            *berth_of(&table, leaf->measures[i]) = (Berth){table.columns, cells};
        }
    }
    table.series = g_new0(Series, (gsize)table.columns * table.contexts);
    table.newest = g_new0(Newest, (gsize)cells * table.contexts);
    return table;
}

/* The rule of results_standing(), for readings that come newest first. */
static void add_reading(Table *table, guint moment, const Visit *visit, const Reading *reading) {
    const Berth *berth = berth_of(table, reading->measure);
    if (berth->column == 0)
        return;
    Newest *newest = &table->newest[(gsize)(berth->cell - 1) * table->contexts + visit->context];
    bool is_ok = reading->state->status == STATUS_OK;
    if (newest->moment != moment + 1)
        *newest = (Newest){visit->run, moment + 1, is_ok};
    else if (newest->run != visit->run && !(newest->is_ok && is_ok))
        return;

    Series *series = series_at(table, berth->column, visit->context);
    if (!series->points)
        *series =
            (Series){reading->measure, visit->context, g_array_new(FALSE, FALSE, sizeof(Point))};
    else if (series_point(series, series->points->len - 1)->moment == moment)
        return;
    const Summary *summary = &reading->summary;
    const Point point = {summary->value, reading->state, (float)summary->low, (float)summary->high,
                         moment};
    g_array_append_val(series->points, point);
}

static bool fill(Table *table, Store *store, GError **error) {
    const SeriesTour *tour = table->tour;
    const GArray *sweeps = table->band->sweeps;
    STORE_HOLD(store);
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    for (guint moment = 0; moment < tour->timeline->moments->len; moment++) {
        const GArray *visits = timeline_moment(tour->timeline, moment)->visits;
        for (guint i = visits->len; i-- > 0;) {
            const Visit *visit = &g_array_index(visits, Visit, i);
            g_array_set_size(readings, 0);
            for (guint k = 0; k < sweeps->len && filter_context(tour->filter, &visit->run->context);
                 k++)
                if (!store_scan(store, tour->glossary, visit->run, g_array_index(sweeps, Sweep, k),
                                readings, error))
                    return false;
            for (guint k = readings->len; k-- > 0;)
                add_reading(table, moment, visit, &g_array_index(readings, Reading, k));
        }
    }
    return true;
}

static int display_order(gconstpointer first, gconstpointer second) {
    const Series *a = *(const Series *const *)first, *b = *(const Series *const *)second;
    return cell_order(a->cell, b->cell);
}

static GPtrArray *gather_sheet(const Table *table, const Leaf *leaf) {
    GPtrArray *all = g_ptr_array_new();
    g_autofree const Series **times = g_new0(const Series *, table->contexts);
    guint last = berth_of(table, leaf->measures[leaf->count - 1])->column;
    for (guint column = berth_of(table, leaf->measures[0])->column; column <= last; column++) {
        for (guint context = 0; context < table->contexts; context++) {
            Series *series = series_at(table, column, context);
            if (!series->points)
                continue;
            const Measure *measure = series->measure;
            g_autoptr(cJSON) params = cJSON_Parse(measure->params);
            series->cell = cell_from_params(
                series_point(series, series->points->len - 1)->state->benchmark, params);
            if (measure_holds_statuses(measure))
                times[context] = series;
            if (times[context] && measures_share_cell(times[context]->measure, measure))
                series->time = times[context];
            if (series->cell)
                g_ptr_array_add(all, series);
        }
    }
    g_ptr_array_sort(all, display_order);
    return all;
}

typedef struct {
    const SeriesTour *tour;
    const Bands *bands;
} Errand;

static bool visit_band(Store *store, guint piece, void *data, GError **error) {
    const Errand *errand = data;
    const Band *band = errand->bands->bands->pdata[piece];
    g_auto(Table) table = table_new(errand->tour, band);
    if (!fill(&table, store, error))
        return false;
    EACH(const Leaf, leaf, band->leaves) {
        g_autoptr(GPtrArray) series = gather_sheet(&table, leaf);
        const Sheet sheet = {leaf->number, leaf->measures[0]->benchmark, series};
        if (series->len > 0 && !errand->tour->visit(&sheet, errand->tour->data, error))
            return false;
    }
    return true;
}

bool series_tour(const Store *store, const SeriesTour *tour, GError **error) {
    g_auto(Bands) bands = bands_plan(tour->glossary, tour->filter, tour->timeline->visits->len);
    return crew_work(store, bands.bands->len, visit_band, &(Errand){tour, &bands}, error);
}
