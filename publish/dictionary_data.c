#include "publish/dictionary_data.h"

#include "publish/data_file.h"
#include "store/parallel.h"

#include <math.h>

/* What `rm` has removed must not be published, even as a name. So if there are removals, every run
 * is read, and only the entries that they use are kept. The arrays of the file are indexed by id,
 * so an entry that is left out keeps an empty row. */
typedef struct {
    const SiteWriter *writer;
    bool has_removals;
    int *is_key_used, *is_state_used; /* atomic flags, indexed by id */
} Usage;

/* A ParallelFn. */
static bool mark_used(Store *store, guint run_index, void *data, GError **error) {
    const Usage *usage = data;
    const Run *run = timeline_run(usage->writer->timeline, run_index)->run;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ResultRow));
    if (!store_scan_values(store, usage->writer->dictionary, run, ALL_IDS, rows, error))
        return false;
    for (guint i = 0; i < rows->len; i++) {
        const ResultRow *row = &g_array_index(rows, ResultRow, i);
        g_atomic_int_set(&usage->is_key_used[row->series_key->id], true);
        g_atomic_int_set(&usage->is_state_used[row->state->id], true);
    }
    return true;
}

/* These lend an entry, or return NULL if it is left out. No entry has the id 0. */
static const SeriesKey *published_key(const Usage *usage, guint id) {
    if (usage->has_removals && !usage->is_key_used[id])
        return NULL;
    return usage->writer->dictionary->series_keys->pdata[id];
}

static const ResultState *published_state(const Usage *usage, guint id) {
    if (usage->has_removals && !usage->is_state_used[id])
        return NULL;
    return usage->writer->dictionary->states->pdata[id];
}

static void put_series_keys(cJSON *document, const Usage *usage) {
    const SiteWriter *writer = usage->writer;
    cJSON *thresholds = cJSON_AddArrayToObject(document, "thresholds");
    cJSON *rows = cJSON_AddArrayToObject(document, "measures");
    for (guint id = 0; id < writer->dictionary->series_keys->len; id++) {
        const SeriesKey *key = published_key(usage, id);
        append_number(thresholds,
                      key ? config_threshold_pct(writer->config, key->benchmark, &key->metric)
                          : NAN);
        cJSON *row = append_array(rows);
        if (!key)
            continue;
        append_text(row, key->benchmark);
        append_text(row, key->params);
        append_text(row, key->metric.name);
        append_text(row, key->metric.unit);
        append_text(row, BETTER_NAMES[key->metric.better]);
        append_text(row, ROLE_NAMES[key->metric.role]);
    }
}

/* Returns the index of a benchmark in `declarations`. `indices` maps those that are there. */
static guint find_or_add_declaration(cJSON *declarations, GHashTable *indices, Benchmark *benchmark,
                                     const Redaction *redaction) {
    if (!g_hash_table_contains(indices, benchmark)) {
        g_hash_table_insert(indices, benchmark, GUINT_TO_POINTER(g_hash_table_size(indices)));
        cJSON *declaration = redaction_declaration(redaction, benchmark);
        cJSON_DeleteItemFromObjectCaseSensitive(declaration, "source"); /* its series have that */
        cJSON_AddItemToArray(declarations, declaration);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(indices, benchmark));
}

static void put_states(cJSON *document, const Usage *usage) {
    const SiteWriter *writer = usage->writer;
    cJSON *declarations = cJSON_AddArrayToObject(document, "declarations");
    cJSON *rows = cJSON_AddArrayToObject(document, "states");
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < writer->dictionary->states->len; id++) {
        const ResultState *state = published_state(usage, id);
        cJSON *row = append_array(rows);
        if (!state)
            continue;
        append_number(row, find_or_add_declaration(declarations, indices, state->benchmark,
                                                   writer->redaction));
        append_text(row, STATUS_NAMES[state->status]);
        append_text(row, redaction_reason(writer->redaction, state));
        append_text(row, QUALIFICATION_NAMES[state->qualification]);
        append_number(row, state->smoke);
    }
}

bool dictionary_data_write(const SiteWriter *writer, GError **error) {
    g_autofree int *is_key_used = g_new0(int, writer->dictionary->series_keys->len);
    g_autofree int *is_state_used = g_new0(int, writer->dictionary->states->len);
    Usage usage = {.writer = writer, .is_key_used = is_key_used, .is_state_used = is_state_used};
    if (!store_has_removals(writer->store, &usage.has_removals, error))
        return false;
    if (usage.has_removals &&
        !store_parallel_for(writer->store, writer->timeline->runs->len, mark_used, &usage, error))
        return false;
    g_autoptr(cJSON) document = cJSON_CreateObject();
    put_series_keys(document, &usage);
    put_states(document, &usage);
    return data_file_add_to_index(writer, "glossary", document, error);
}
