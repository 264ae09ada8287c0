#include "publish/run_data.h"

#include "model/record_json.h"
#include "publish/redact.h"
#include "store/parallel.h"

#include <math.h>

/* Its number goes up whenever these files, or what redaction leaves in them, change. */
#define FORM PACKAGE_VERSION " 1"

typedef struct {
    const SiteWriter *writer;
    const Dictionary *dictionary;
    GHashTable *state_ids;
    char **files; /* by visit */
    /* By id, whether a run that was read has it. What `rm` has removed is not published, so after
     * that all runs are read. */
    int *series_keys, *states;
    bool has_removals;
} RunFiles;

enum { SUMMARY_FIELDS = 8 };

static double field_of(const Summary *summary, guint field) {
    const double fields[SUMMARY_FIELDS] = {summary->value,       summary->low,
                                           summary->high,        summary->rounds,
                                           summary->linear.mean, summary->linear.variance,
                                           summary->log.mean,    summary->log.variance};
    return fields[field];
}

/* A column that has the same number throughout holds it once. */
static void put_columns(cJSON *columns, const GArray *rows) {
    g_autofree Summary *summaries = g_new(Summary, rows->len);
    g_autofree double *column = g_new(double, rows->len);
    for (guint i = 0; i < rows->len; i++)
        summaries[i] = summary_reduce(g_array_index(rows, ResultRow, i).summary);
    for (guint field = 0; field < SUMMARY_FIELDS; field++) {
        bool varies = false;
        for (guint i = 0; i < rows->len; i++) {
            column[i] = field_of(&summaries[i], field);
            varies |= column[i] != column[0] && !(isnan(column[i]) && isnan(column[0]));
        }
        cJSON_AddItemToArray(
            columns,
            bytes_to_json(column, (varies ? rows->len : MIN(rows->len, 1)) * sizeof(double)));
    }
}

/* Returns whether any has samples or details. */
static bool put_readings(cJSON *document, const RunFiles *run_files, const GArray *rows) {
    g_autoptr(GArray) series_keys = g_array_new(FALSE, FALSE, sizeof(int)),
                      states = g_array_new(FALSE, FALSE, sizeof(int));
    bool has_details = false;
    for (guint i = 0; i < rows->len; i++) {
        const ResultRow *row = &g_array_index(rows, ResultRow, i);
        int state = GPOINTER_TO_INT(g_hash_table_lookup(run_files->state_ids, row->state));
        rle_add(series_keys, (int)row->series_key->id, 1);
        rle_add(states, state, 0);
        g_atomic_int_set(&run_files->series_keys[row->series_key->id], true);
        g_atomic_int_set(&run_files->states[state], true);
        has_details |= row->has_details;
    }
    cJSON_AddItemToObject(document, "measures", rle_to_json(series_keys));
    cJSON_AddItemToObject(document, "states", rle_to_json(states));
    put_columns(cJSON_AddArrayToObject(document, "columns"), rows);
    return has_details;
}

static bool write_samples(const SiteWriter *writer, Store *store, const Run *run, const char *name,
                          GError **error) {
    g_autoptr(GPtrArray) results = result_array_new();
    Run loaded = *run;
    loaded.results = results;
    if (!store_load_results(store, &loaded, error))
        return false;
    cJSON *rows = cJSON_CreateArray();
    EACH(const Result, result, results) {
        cJSON *row = put_array(rows);
        cJSON_AddItemToArray(
            row, bytes_to_json(result->samples->data, result->samples->len * sizeof(double)));
        cJSON_AddItemToArray(row, bytes_to_json(result->round_sizes->data,
                                                result->round_sizes->len * sizeof(guint32)));
        cJSON_AddItemToArray(row, writer->redacts ? redact_details(result->details)
                                                  : cJSON_Duplicate(result->details, true));
    }
    g_autoptr(GString) script = data_file_script(rows);
    return output_dir_write(writer->output_dir, name, script, error);
}

static cJSON *describe(const RunFiles *run_files, Store *store, const Run *run, GError **error) {
    g_autofree char *text = store_provenance(store, run, error);
    if (!text)
        return NULL;
    g_autofree char *started = time_to_text(run->started);
    g_autoptr(cJSON) provenance = json_parse_valid(text, "", 1, NULL);
    cJSON *document = cJSON_CreateObject();
    json_put_text(document, "id", run->id);
    json_put_text(document, "invocation", run->invocation);
    json_put_text(document, "source", SOURCE_NAMES[run->source]);
    json_put_text(document, "started", started);
    cJSON_AddItemToObject(document, "provenance",
                          run_files->writer->redacts ? redact_provenance(provenance)
                                                     : g_steal_pointer(&provenance));
    /* Only a whole run makes a receipt. */
    bool is_whole = !run_files->writer->redacts &&
                    !g_hash_table_contains(run_files->dictionary->removals, run->id);
    cJSON *receipt = is_whole ? cJSON_AddObjectToObject(document, "receipt") : NULL;
    if (receipt) {
        json_put_text(receipt, "sha256", run->sha256);
        json_put_text(receipt, "partner", run->partner);
    }
    return document;
}

/* The samples are written first and removed last, so that they are there wherever the run's file
 * is. */
static bool write_run(Store *store, guint piece, void *data, GError **error) {
    const RunFiles *run_files = data;
    const SiteWriter *writer = run_files->writer;
    const char *file = run_files->files[piece];
    g_autoptr(GString) samples = g_string_new(file);
    g_string_replace(samples, "/run-", "/samples-", 1);
    bool has_samples_file = output_dir_keep(writer->output_dir, samples->str);
    if (!run_files->has_removals && output_dir_keep(writer->output_dir, file))
        return true;

    const Run *run = g_array_index(writer->timeline->runs, TimelineRun, piece).run;
    STORE_HOLD(store);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ResultRow));
    if (!store_scan(store, run_files->dictionary, run,
                    (IdRange){.first = 1, .last = G_MAXUINT, .is_whole = true}, rows, error))
        return false;
    cJSON *document = describe(run_files, store, run, error);
    if (!document)
        return false;
    bool has_samples = put_readings(document, run_files, rows);
    json_put_flag(document, "has_samples", has_samples);
    g_autoptr(GString) script = data_file_script(document);
    return (!has_samples || has_samples_file ||
            write_samples(writer, store, run, samples->str, error)) &&
           output_dir_write(writer->output_dir, file, script, error);
}

static int order_by_row(gconstpointer a, gconstpointer b) {
    return order_numbers((double)(*(const TimelineRun *const *)a)->run->row,
                         (double)(*(const TimelineRun *const *)b)->run->row);
}

/* A run's file follows from the run, from those added before it, which numbered the measures and
 * states, and from what has been removed. Named after these, it need not be made to know that it is
 * there. */
static void name_files(const RunFiles *run_files) {
    const SiteWriter *writer = run_files->writer;
    const GArray *runs = writer->timeline->runs;
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(added, &g_array_index(runs, TimelineRun, i));
    g_ptr_array_sort(added, order_by_row);
    g_autoptr(GString) sources = g_string_new(writer->redacts ? FORM " redacted" : FORM);
    EACH(const Note, note, writer->regressions->detector->notes)
        g_string_append(sources, run_files->has_removals ? note->id : "");
    EACH(const TimelineRun, timeline_run, added) {
        g_string_append(sources, timeline_run->run->sha256);
        char *name = run_files->files[timeline_run - (const TimelineRun *)runs->data] =
            output_dir_name("data/runs/run", sources, ".js");
        g_string_assign(sources, name);
    }
}

static cJSON *list_runs(const RunFiles *run_files) {
    const GArray *runs = run_files->writer->timeline->runs;
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_insert(positions, g_array_index(runs, TimelineRun, i).run->id,
                            GUINT_TO_POINTER(i + 1));
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < runs->len; i++) {
        const TimelineRun *timeline_run = &g_array_index(runs, TimelineRun, i);
        const Run *run = timeline_run->run;
        cJSON *row = put_array(rows);
        put_text(row, run_files->files[i]);
        put_text(row, run->commit);
        put_text(row, run->diff);
        put_number(row, timeline_run->context);
        put_number(row, (double)run->started);
        put_text(row, run->purpose);
        put_number(row, run->partial);
        put_number(row, run->partner
                            ? GPOINTER_TO_INT(g_hash_table_lookup(positions, run->partner)) - 1
                            : NAN);
    }
    return rows;
}

static bool is_used(const RunFiles *run_files, const int *marks, guint id) {
    return id > 0 && (marks[id] || !run_files->has_removals);
}

static void list_measures(const RunFiles *run_files, cJSON *rows) {
    for (guint id = 0; id < run_files->dictionary->series_keys->len; id++) {
        const SeriesKey *series_key = run_files->dictionary->series_keys->pdata[id];
        cJSON *row = put_array(rows);
        if (!is_used(run_files, run_files->series_keys, id))
            continue;
        const Metric *metric = &series_key->metric;
        const char *const texts[] = {
            series_key->benchmark, series_key->params,           metric->name,
            metric->unit,          BETTER_NAMES[metric->better], ROLE_NAMES[metric->role]};
        for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
            put_text(row, texts[i]);
    }
}

static void list_states(const RunFiles *run_files, cJSON *rows, cJSON *declarations) {
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < run_files->dictionary->states->len; id++) {
        const ResultState *state = run_files->dictionary->states->pdata[id];
        cJSON *row = put_array(rows);
        if (!is_used(run_files, run_files->states, id))
            continue;
        if (!g_hash_table_contains(positions, state->recorded)) {
            g_hash_table_insert(positions, state->recorded,
                                GUINT_TO_POINTER(g_hash_table_size(positions)));
            cJSON_AddItemToArray(declarations, benchmark_to_json(state->recorded));
        }
        put_number(row, GPOINTER_TO_UINT(g_hash_table_lookup(positions, state->recorded)));
        put_text(row, STATUS_NAMES[state->status]);
        put_text(row, run_files->writer->redacts ? redact_reason(state) : state->reason);
        put_text(row, QUALIFICATION_NAMES[state->qualification]);
        put_number(row, state->smoke);
    }
}

static cJSON *list_glossary(const RunFiles *run_files, const Config *config) {
    cJSON *document = cJSON_CreateObject(),
          *thresholds = cJSON_AddArrayToObject(document, "thresholds");
    list_measures(run_files, cJSON_AddArrayToObject(document, "measures"));
    list_states(run_files, cJSON_AddArrayToObject(document, "states"),
                cJSON_AddArrayToObject(document, "declarations"));
    for (guint id = 0; id < run_files->dictionary->series_keys->len; id++)
        put_number(
            thresholds,
            is_used(run_files, run_files->series_keys, id)
                ? config_threshold_pct(
                      config,
                      ((const SeriesKey *)run_files->dictionary->series_keys->pdata[id])->benchmark)
                : NAN);
    return document;
}

bool run_data_write(const SiteWriter *writer, GError **error) {
    const Dictionary *dictionary = writer->regressions->dictionary;
    guint count = writer->timeline->runs->len;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(files, (int)count);
    g_autofree int *series_keys = g_new0(int, dictionary->series_keys->len),
                   *states = g_new0(int, dictionary->states->len);
    g_autoptr(GHashTable) state_ids = g_hash_table_new(NULL, NULL);
    for (guint id = 1; id < dictionary->states->len; id++)
        g_hash_table_insert(state_ids, dictionary->states->pdata[id], GUINT_TO_POINTER(id));
    RunFiles run_files = {.writer = writer,
                          .dictionary = dictionary,
                          .state_ids = state_ids,
                          .files = (char **)files->pdata,
                          .series_keys = series_keys,
                          .states = states};
    if (!store_has_removals(writer->store, &run_files.has_removals, error))
        return false;
    name_files(&run_files);
    return store_parallel_for(writer->store, count, write_run, &run_files, error) &&
           data_file_list(writer, "runs", list_runs(&run_files), error) &&
           data_file_list(writer, "glossary",
                          list_glossary(&run_files, writer->regressions->detector->config), error);
}
