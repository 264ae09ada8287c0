#include "store/result_header.h"

#include "model/benchmark.h"
#include "store/columns.h"

void result_header_free(ResultHeader *header) {
    cell_unref(header->cell);
    metric_clear(&header->metric);
    g_free(header->reason);
    g_free(header);
}

/* Reads the three columns that identify a cell, and advances `*column` past them. */
static Cell *read_cell(const Query *query, int *column, NameView view) {
    gint64 benchmark_id = query_integer(query, (*column)++);
    const char *shown_name = query_text(query, (*column)++);
    g_autoptr(cJSON) params = query_json_object(query, (*column)++);
    Benchmark *benchmark = sql_benchmark(query->store, benchmark_id, shown_name, view);
    return benchmark ? cell_from_params(benchmark, params) : NULL;
}

static ResultHeader *read_header(Store *store, gint64 series_key_id, gint64 state_id,
                                 NameView view) {
    g_auto(Query) query = sql_query(store,
                                    "SELECT states.benchmark, shown, params, " METRIC_COLUMNS
                                    ", status, reason, qualification, smoke FROM measures, states"
                                    " WHERE measures.id = ? AND states.id = ?",
                                    "ll", series_key_id, state_id);
    if (!query_next(&query)) {
        sql_damaged(store, "a result has no measure or no state");
        return NULL;
    }
    int column = 0;
    Cell *cell = read_cell(&query, &column, view);
    if (!cell) {
        sql_damaged(store, "a result does not fit its benchmark");
        return NULL;
    }
    ResultHeader *header = g_new(ResultHeader, 1);
    header->cell = cell;
    const Metric metric = query_metric(&query, &column);
    metric_copy(&header->metric, &metric);
    header->status = query_enum(&query, column++, STATUS_NAMES);
    header->reason = g_strdup(query_optional_text(&query, column++));
    header->qualification = query_enum(&query, column++, QUALIFICATION_NAMES);
    header->smoke = query_integer(&query, column++);
    return header;
}

const ResultHeader *sql_result_header(Store *store, gint64 series_key_id, gint64 state_id,
                                      NameView view) {
    gint64 ids = (gint64)((guint64)state_id << SERIES_KEY_BITS) | series_key_id;
    ResultHeader *header = g_hash_table_lookup(store->result_headers[view], &ids);
    if (header)
        return header;
    header = read_header(store, series_key_id, state_id, view);
    if (header) {
        header->ids = ids;
        g_hash_table_insert(store->result_headers[view], &header->ids, header);
    }
    return header;
}
