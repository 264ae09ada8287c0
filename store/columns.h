/* How the model's values are laid out in the store's columns. This header is private to store/.
 *
 * The functions that read report a value that makes no sense with sql_damaged(), and return a
 * harmless one in its place. */
#pragma once

#include "base/json.h"
#include "model/record.h"
#include "store/sql.h"

/* A result's id holds the row id of its run, and in the low bits the id of its series key, which is
 * a row of the table "measures". The results of one run are therefore one range of ids. schema.sql
 * and the statements that join results spell out the number of bits too. */
enum { SERIES_KEY_BITS = 24, LAST_SERIES_KEY_ID = (1 << SERIES_KEY_BITS) - 1 };

/* Returns the id of a run's result for one series key. */
static inline gint64 result_id_of(gint64 run_row, gint64 series_key_id) {
    return run_row << SERIES_KEY_BITS | series_key_id;
}

/* Returns the id of the series key that a result belongs to. */
static inline gint64 result_id_series_key(gint64 result_id) {
    return result_id & LAST_SERIES_KEY_ID;
}

/* Reads the number of an enum's member. `names` lists the members, and ends with NULL. */
guint query_enum(const Query *query, int column, const char *const *names);

/* Reads a JSON object, which the caller frees. It never returns NULL. */
cJSON *query_json_object(const Query *query, int column);

/* Reads the METRIC_COLUMNS that start at `*column`, and advances that past them. The metric borrows
 * its texts from the query's current row. */
#define METRIC_COLUMNS "metric, unit, better, role"
Metric query_metric(const Query *query, int *column);

/* Reads the SUMMARY_COLUMNS that start at `*column`, and advances that past them. */
#define SUMMARY_COLUMNS "value, low, high, rounds, mean, variance, log_mean, log_variance"
Summary query_summary(const Query *query, int *column);

/* A result's samples in the most compact form that loses nothing. Of `samples` and `floats`, and of
 * `round_sizes` and `round_size`, the one that is not used is empty or 0. */
#define SAMPLE_COLUMNS "samples, round_sizes, floats, round_size"
typedef struct {
    GBytes *samples, *round_sizes, *floats;
    guint32 round_size;
} SampleColumns;

SampleColumns sample_columns_of(const Result *result);
void sample_columns_clear(SampleColumns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampleColumns, sample_columns_clear)

/* Reads the SAMPLE_COLUMNS that start at `column` into a result that has no samples yet. */
void query_samples_into(const Query *query, int column, Result *result);

/* Lends the benchmark that a row of the table "benchmarks" declares, until the call in progress
 * ends. With AS_SHOWN it is given the name `shown_name`. Returns NULL if the row is missing or
 * declares no benchmark, which it leaves to the caller to report. */
Benchmark *sql_benchmark(Store *store, gint64 id, const char *shown_name, NameView view);
