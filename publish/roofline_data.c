#include "publish/roofline_data.h"

#include "model/peaks.h"
#include "publish/data_file.h"
#include "publish/redact.h"

#include <math.h>

/* The series of the rates of one cell in one context; NULL for those that it never had. */
typedef struct {
    const Series *of[RATE_COUNT];
} RateSeries;

/* Returns a map from each cell's status series, which is its time, to its RateSeries. */
static GHashTable *index_rates(const BenchmarkSeries *benchmark_series) {
    GHashTable *by_time = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    EACH(const Series, series, benchmark_series->series) {
        Rate rate = rate_of_metric(&series->key->metric);
        if (rate == RATE_COUNT || !series->status_series)
            continue;
        RateSeries *rates = g_hash_table_lookup(by_time, series->status_series);
        if (!rates) {
            rates = g_new0(RateSeries, 1);
            g_hash_table_insert(by_time, (void *)series->status_series, rates);
        }
        rates->of[rate] = series;
    }
    return by_time;
}

/* A rate that an earlier run gave does not stand in for one that the latest lacks. */
static double rate_with(const Series *series, const Point *time) {
    const Point *point = series ? points_find(series->points, time->commit_index) : NULL;
    return point && point->run == time->run ? point->value : NAN;
}

static void append_row(cJSON *rows, const SiteWriter *writer, const BranchSeries *time,
                       const RateSeries *rates) {
    const Point *last = branch_series_last(time);
    double values[RATE_COUNT];
    bool has_any = false;
    for (Rate rate = 0; rate < RATE_COUNT; rate++) {
        values[rate] = rate_with(rates->of[rate], last);
        has_any |= !isnan(values[rate]);
    }
    if (!has_any || last->state->status != STATUS_OK || time->end.is_retired)
        return;
    cJSON *row = append_array(rows);
    cJSON_AddItemToArray(row, cell_params_json(time->series->cell));
    append_number(row, time->series->context);
    append_number(row, last->commit_index);
    append_text(row, redaction_reason(writer->redaction, last->state));
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        append_number(row, values[rate]);
}

cJSON *roofline_rows(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *branch_series) {
    g_autoptr(GHashTable) by_time = index_rates(benchmark_series);
    cJSON *rows = cJSON_CreateArray();
    EACH(const BranchSeries, seen, branch_series) {
        const RateSeries *rates = g_hash_table_lookup(by_time, seen->series);
        if (rates)
            append_row(rows, writer, seen, rates);
    }
    return rows;
}

bool roofline_put_peaks(const SiteWriter *writer, GError **error) {
    cJSON *array = cJSON_AddArrayToObject(writer->index, "peaks");
    EACH(const Context, context, writer->timeline->contexts) {
        DevicePeaks peaks;
        if (!store_find_peaks(writer->store, context, &peaks, error))
            return false;
        cJSON *object = peaks.measured ? peaks_to_json(&peaks) : cJSON_CreateNull();
        if (peaks.measured)
            json_put_number(object, "measured", floor((double)peaks.measured / G_USEC_PER_SEC));
        cJSON_AddItemToArray(array, object);
    }
    return true;
}
