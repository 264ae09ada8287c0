#include "publish/run_data.h"

#include "base/json.h"
#include "config/config.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "model/note.h"
#include "model/record.h"
#include "model/record_json.h"
#include "publish/data_file.h"
#include "publish/output_dir.h"
#include "publish/redact.h"
#include "store/parallel.h"
#include "store/scan.h"
#include "store/store.h"

#include <math.h>

/* The files of runs are reused by name, and this is part of what names them. Increase its number
 * whenever their content changes, or what redaction leaves in them. */
#define FILE_FORMAT PACKAGE_VERSION " 2"

/* What the threads that write the files of runs share. */
typedef struct {
    const SiteWriter *writer;
    GPtrArray *names; /* of each run's file of summaries, in the order of the timeline's runs */

    /* What `rm` has removed must not be published, even as a name in the dictionary. So if there
     * are removals, every run is read, and the dictionary keeps only the entries that they use. */
    bool has_removals;
    int *is_key_used, *is_state_used; /* atomic flags, indexed by id */
} RunFiles;

/* Naming the files */

static int order_by_row(gconstpointer first, gconstpointer second, void *timeline) {
    const Run *a = timeline_run(timeline, *(const guint *)first)->run;
    const Run *b = timeline_run(timeline, *(const guint *)second)->run;
    return order_numbers((double)a->row, (double)b->row);
}

/* Returns the indices of the timeline's runs, in the order that they were added to the store. */
static GArray *runs_in_order_added(const Timeline *timeline) {
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < timeline->runs->len; i++)
        g_array_append_val(indices, i);
    g_array_sort_with_data(indices, order_by_row, (void *)timeline);
    return indices;
}

/* Names each run's file after its sources, and not after its content, so that it need not be made
 * to know that it exists. The sources are the run, any removals, and the runs added before it,
 * which decided the ids in the dictionary. Each name therefore hashes the one before it. */
static GPtrArray *name_files(const SiteWriter *writer, bool has_removals) {
    g_autoptr(GString) sources = g_string_new(FILE_FORMAT);
    g_string_append(sources, redaction_tag(writer->redaction));
    if (has_removals) {
        EACH(const Note, note, writer->notes)
            g_string_append(sources, note->id);
    }

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (int)writer->timeline->runs->len);
    g_autoptr(GArray) indices = runs_in_order_added(writer->timeline);
    for (guint i = 0; i < indices->len; i++) {
        guint run_index = g_array_index(indices, guint, i);
        g_string_append(sources, timeline_run(writer->timeline, run_index)->run->sha256);
        char *name = output_dir_name("data/runs/run", sources, ".js");
        names->pdata[run_index] = name;
        g_string_assign(sources, name);
    }
    return names;
}

/* The page finds a run's samples by the same substitution. */
static char *name_samples_file(const char *summaries_name) {
    GString *name = g_string_new(summaries_name);
    g_string_replace(name, "/run-", "/samples-", 1);
    return g_string_free(name, FALSE);
}

/* The files of one run */

enum { SUMMARY_FIELDS = 8 };

/* The order is that of SUMMARY_FIELDS in the site's scripts. */
static double summary_field(const Summary *summary, guint field) {
    const double fields[SUMMARY_FIELDS] = {summary->value,       summary->low,
                                           summary->high,        summary->rounds,
                                           summary->linear.mean, summary->linear.variance,
                                           summary->log.mean,    summary->log.variance};
    return fields[field];
}

/* Whether all the numbers are equal, or all are NaN. */
static bool is_constant(const double *numbers, guint count) {
    for (guint i = 1; i < count; i++)
        if (numbers[i] != numbers[0] && !(isnan(numbers[i]) && isnan(numbers[0])))
            return false;
    return true;
}

/* Adds a column for each field of the summaries. A constant column holds its number only once. */
static void put_summaries(cJSON *document, const GArray *rows) {
    g_autofree Summary *summaries = g_new(Summary, rows->len);
    for (guint i = 0; i < rows->len; i++)
        summaries[i] = summary_strip_derived(g_array_index(rows, ResultRow, i).summary);

    cJSON *columns = cJSON_AddArrayToObject(document, "columns");
    g_autofree double *column = g_new(double, rows->len);
    for (guint field = 0; field < SUMMARY_FIELDS; field++) {
        for (guint i = 0; i < rows->len; i++)
            column[i] = summary_field(&summaries[i], field);
        guint count = is_constant(column, rows->len) ? MIN(rows->len, 1) : rows->len;
        cJSON_AddItemToArray(columns, bytes_to_json(column, count * sizeof(double)));
    }
}

static void put_dictionary_ids(cJSON *document, const GArray *rows) {
    g_auto(RunLengths) key_ids = run_lengths_new(1);
    g_auto(RunLengths) state_ids = run_lengths_new(0);
    for (guint i = 0; i < rows->len; i++) {
        const ResultRow *row = &g_array_index(rows, ResultRow, i);
        run_lengths_add(&key_ids, (int)row->series_key->id);
        run_lengths_add(&state_ids, (int)row->state->id);
    }
    cJSON_AddItemToObject(document, "measures", run_lengths_to_json(&key_ids));
    cJSON_AddItemToObject(document, "states", run_lengths_to_json(&state_ids));
}

static bool any_has_details(const GArray *rows) {
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, ResultRow, i).has_details)
            return true;
    return false;
}

/* Returns the RunFile of runs.js, which holds the summaries of the run's results. */
static cJSON *describe_run(const SiteWriter *writer, const Run *run, const cJSON *provenance,
                           const GArray *rows) {
    g_autofree char *started = time_to_text(run->started);
    cJSON *document = cJSON_CreateObject();
    json_put_text(document, "id", run->id);
    json_put_text(document, "invocation", run->invocation);
    json_put_text(document, "source", SOURCE_NAMES[run->source]);
    json_put_text(document, "started", started);
    cJSON_AddItemToObject(document, "provenance",
                          redaction_provenance(writer->redaction, provenance));
    /* A receipt that lacked some of the run's results would not match its digest. */
    bool is_complete = !g_hash_table_contains(writer->dictionary->removals, run->id);
    if (is_complete && redaction_allows_receipts(writer->redaction)) {
        cJSON *receipt = cJSON_AddObjectToObject(document, "receipt");
        json_put_text(receipt, "sha256", run->sha256);
        json_put_text(receipt, "partner", run->partner);
    }
    put_dictionary_ids(document, rows);
    put_summaries(document, rows);
    json_put_flag(document, "has_samples", any_has_details(rows));
    return document;
}

static bool write_file(const SiteWriter *writer, const char *name, const cJSON *data,
                       GError **error) {
    g_autoptr(GString) script = data_file_script(data);
    return output_dir_write(writer->output_dir, name, script, error);
}

/* The file has a row for each result, in the same order as the run's summaries. */
static bool write_samples(const SiteWriter *writer, Store *store, const Run *run, const char *name,
                          GError **error) {
    /* Threads share the timeline's runs, so the results are loaded into a shallow copy. */
    g_autoptr(GPtrArray) results = result_array_new();
    Run loaded = *run;
    loaded.results = results;
    if (!store_load_results(store, &loaded, error))
        return false;

    g_autoptr(cJSON) rows = cJSON_CreateArray();
    EACH(const Result, result, results) {
        const GArray *samples = result->samples, *sizes = result->round_sizes;
        cJSON *row = append_array(rows);
        cJSON_AddItemToArray(row, bytes_to_json(samples->data, samples->len * sizeof(double)));
        cJSON_AddItemToArray(row, bytes_to_json(sizes->data, sizes->len * sizeof(guint32)));
        cJSON_AddItemToArray(row, redaction_details(writer->redaction, result->details));
    }
    return write_file(writer, name, rows, error);
}

static void mark_used(RunFiles *files, const GArray *rows) {
    for (guint i = 0; i < rows->len; i++) {
        const ResultRow *row = &g_array_index(rows, ResultRow, i);
        g_atomic_int_set(&files->is_key_used[row->series_key->id], true);
        g_atomic_int_set(&files->is_state_used[row->state->id], true);
    }
}

/* A ParallelFn. The samples are written before the summaries, and their name makes them be removed
 * later. So wherever a file of summaries exists, even after a crash, its samples exist too. */
static bool write_run(Store *store, guint run_index, void *data, GError **error) {
    RunFiles *files = data;
    const SiteWriter *writer = files->writer;
    const char *name = files->names->pdata[run_index];
    g_autofree char *samples_name = name_samples_file(name);
    bool has_kept_samples = output_dir_keep(writer->output_dir, samples_name);
    if (!files->has_removals && output_dir_keep(writer->output_dir, name))
        return true;

    STORE_HOLD(store);
    const Run *run = timeline_run(writer->timeline, run_index)->run;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ResultRow));
    if (!store_scan_run(store, writer->dictionary, run, rows, error))
        return false;
    mark_used(files, rows);
    g_autofree char *provenance_text = store_provenance(store, run, error);
    if (!provenance_text)
        return false;

    bool needs_samples = !has_kept_samples && any_has_details(rows);
    if (needs_samples && !write_samples(writer, store, run, samples_name, error))
        return false;
    g_autoptr(cJSON) provenance = json_parse_valid(provenance_text, store_path(store), 1, NULL);
    g_autoptr(cJSON) document = describe_run(writer, run, provenance, rows);
    return write_file(writer, name, document, error);
}

/* The list of runs */

/* Returns the index of a run's partner, -1 if the site lacks that, or NaN if it never had one. */
static double partner_index(const Run *run, GHashTable *indices_by_id) {
    if (!run->partner)
        return NAN;
    void *index = NULL;
    if (!g_hash_table_lookup_extended(indices_by_id, run->partner, NULL, &index))
        return -1;
    return GPOINTER_TO_UINT(index);
}

static bool write_run_list(const RunFiles *files, GError **error) {
    const Timeline *timeline = files->writer->timeline;
    g_autoptr(GHashTable) indices_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < timeline->runs->len; i++)
        g_hash_table_insert(indices_by_id, timeline_run(timeline, i)->run->id, GUINT_TO_POINTER(i));

    g_autoptr(cJSON) rows = cJSON_CreateArray();
    for (guint i = 0; i < timeline->runs->len; i++) {
        const Run *run = timeline_run(timeline, i)->run;
        cJSON *row = append_array(rows);
        append_text(row, files->names->pdata[i]);
        append_text(row, run->commit);
        append_text(row, run->diff);
        append_number(row, timeline_run(timeline, i)->context);
        append_number(row, (double)run->started);
        append_text(row, run->purpose);
        append_number(row, run->partial);
        append_number(row, partner_index(run, indices_by_id));
    }
    return data_file_add_to_index(files->writer, "runs", rows, error);
}

/* The dictionary. Its arrays are indexed by id, so an entry that is left out keeps an empty row. */

/* These lend an entry, or return NULL if it is left out. No entry has the id 0. */
static const SeriesKey *published_key(const RunFiles *files, guint id) {
    if (files->has_removals && !files->is_key_used[id])
        return NULL;
    return files->writer->dictionary->series_keys->pdata[id];
}

static const ResultState *published_state(const RunFiles *files, guint id) {
    if (files->has_removals && !files->is_state_used[id])
        return NULL;
    return files->writer->dictionary->states->pdata[id];
}

static void put_series_keys(cJSON *document, const RunFiles *files) {
    const SiteWriter *writer = files->writer;
    cJSON *thresholds = cJSON_AddArrayToObject(document, "thresholds");
    cJSON *rows = cJSON_AddArrayToObject(document, "measures");
    for (guint id = 0; id < writer->dictionary->series_keys->len; id++) {
        const SeriesKey *key = published_key(files, id);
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
static guint find_or_add_declaration(cJSON *declarations, GHashTable *indices,
                                     Benchmark *benchmark) {
    if (!g_hash_table_contains(indices, benchmark)) {
        g_hash_table_insert(indices, benchmark, GUINT_TO_POINTER(g_hash_table_size(indices)));
        cJSON_AddItemToArray(declarations, benchmark_to_json(benchmark));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(indices, benchmark));
}

/* Benchmarks are declared as recorded, because that is what a receipt's digest covers. */
static void put_states(cJSON *document, const RunFiles *files) {
    const SiteWriter *writer = files->writer;
    cJSON *declarations = cJSON_AddArrayToObject(document, "declarations");
    cJSON *rows = cJSON_AddArrayToObject(document, "states");
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < writer->dictionary->states->len; id++) {
        const ResultState *state = published_state(files, id);
        cJSON *row = append_array(rows);
        if (!state)
            continue;
        append_number(row,
                      find_or_add_declaration(declarations, indices, state->recorded_benchmark));
        append_text(row, STATUS_NAMES[state->status]);
        append_text(row, redaction_reason(writer->redaction, state));
        append_text(row, QUALIFICATION_NAMES[state->qualification]);
        append_number(row, state->smoke);
    }
}

static bool write_dictionary(const RunFiles *files, GError **error) {
    g_autoptr(cJSON) document = cJSON_CreateObject();
    put_series_keys(document, files);
    put_states(document, files);
    return data_file_add_to_index(files->writer, "glossary", document, error);
}

bool run_data_write(const SiteWriter *writer, GError **error) {
    bool has_removals = false;
    if (!store_has_removals(writer->store, &has_removals, error))
        return false;
    g_autoptr(GPtrArray) names = name_files(writer, has_removals);
    g_autofree int *is_key_used = g_new0(int, writer->dictionary->series_keys->len);
    g_autofree int *is_state_used = g_new0(int, writer->dictionary->states->len);
    RunFiles files = {.writer = writer,
                      .names = names,
                      .has_removals = has_removals,
                      .is_key_used = is_key_used,
                      .is_state_used = is_state_used};
    if (!store_parallel_for(writer->store, names->len, write_run, &files, error))
        return false;
    return write_run_list(&files, error) && write_dictionary(&files, error);
}
