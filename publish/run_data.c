#include "publish/run_data.h"

#include "model/record_json.h"
#include "publish/redact.h"
#include "store/parallel.h"

#include <math.h>

/* Its number goes up whenever these files, or what redaction leaves in them, change. */
#define FORM PACKAGE_VERSION " 1"

typedef struct {
    const Edition *edition;
    const Glossary *glossary;
    GHashTable *state_ids;
    char **files; /* by visit */
    /* By id, whether a run that was read has it. What `rm` has removed is not published, so after
     * that all runs are read. */
    int *measures, *states;
    bool has_removals;
} Press;

enum { SUMMARY_FIELDS = 8 };

static double field_of(const Summary *summary, guint field) {
    const double fields[SUMMARY_FIELDS] = {summary->value,       summary->low,
                                           summary->high,        summary->rounds,
                                           summary->linear.mean, summary->linear.variance,
                                           summary->log.mean,    summary->log.variance};
    return fields[field];
}

/* A column that has the same number throughout holds it once. */
static void put_columns(cJSON *columns, const GArray *readings) {
    g_autofree Summary *summaries = g_new(Summary, readings->len);
    g_autofree double *column = g_new(double, readings->len);
    for (guint i = 0; i < readings->len; i++)
        summaries[i] = summary_reduce(g_array_index(readings, Reading, i).summary);
    for (guint field = 0; field < SUMMARY_FIELDS; field++) {
        bool varies = false;
        for (guint i = 0; i < readings->len; i++) {
            column[i] = field_of(&summaries[i], field);
            varies |= column[i] != column[0] && !(isnan(column[i]) && isnan(column[0]));
        }
        cJSON_AddItemToArray(
            columns, bytes_to_json(column, (varies ? readings->len : MIN(readings->len, 1)) *
                                               sizeof(double)));
    }
}

/* Returns whether any has samples or details. */
static bool put_readings(cJSON *document, const Press *press, const GArray *readings) {
    g_autoptr(GArray) measures = g_array_new(FALSE, FALSE, sizeof(int)),
                      states = g_array_new(FALSE, FALSE, sizeof(int));
    bool has_details = false;
    for (guint i = 0; i < readings->len; i++) {
        const Reading *reading = &g_array_index(readings, Reading, i);
        int state = GPOINTER_TO_INT(g_hash_table_lookup(press->state_ids, reading->state));
        stretches_add(measures, (int)reading->measure->id, 1);
        stretches_add(states, state, 0);
        g_atomic_int_set(&press->measures[reading->measure->id], true);
        g_atomic_int_set(&press->states[state], true);
        has_details |= reading->has_details;
    }
    cJSON_AddItemToObject(document, "measures", stretches_to_json(measures));
    cJSON_AddItemToObject(document, "states", stretches_to_json(states));
    put_columns(cJSON_AddArrayToObject(document, "columns"), readings);
    return has_details;
}

static bool write_samples(const Edition *edition, Store *store, const Run *run, const char *name,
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
        cJSON_AddItemToArray(row, edition->redacts ? redact_details(result->details)
                                                   : cJSON_Duplicate(result->details, true));
    }
    g_autoptr(GString) script = edition_script(rows);
    return folder_write(edition->folder, name, script, error);
}

static cJSON *describe(const Press *press, Store *store, const Run *run) {
    g_autofree char *text = store_provenance(store, run), *started = time_to_text(run->started);
    g_autoptr(cJSON) provenance = json_parse_valid(text, "", 1, NULL);
    cJSON *document = cJSON_CreateObject();
    json_put_text(document, "id", run->id);
    json_put_text(document, "invocation", run->invocation);
    json_put_text(document, "source", SOURCE_NAMES[run->source]);
    json_put_text(document, "started", started);
    cJSON_AddItemToObject(document, "provenance",
                          press->edition->redacts ? redact_provenance(provenance)
                                                  : g_steal_pointer(&provenance));
    /* Only a whole run makes a receipt. */
    bool is_whole =
        !press->edition->redacts && !g_hash_table_contains(press->glossary->removals, run->id);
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
    const Press *press = data;
    const Edition *edition = press->edition;
    const char *file = press->files[piece];
    g_autoptr(GString) samples = g_string_new(file);
    g_string_replace(samples, "/run-", "/samples-", 1);
    bool has_samples_file = folder_keep(edition->folder, samples->str);
    if (!press->has_removals && folder_keep(edition->folder, file))
        return true;

    const Run *run = g_array_index(edition->timeline->visits, Visit, piece).run;
    STORE_HOLD(store);
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    if (!store_scan(store, press->glossary, run, (Sweep){1, G_MAXUINT, true}, readings, error))
        return false;
    cJSON *document = describe(press, store, run);
    bool has_samples = put_readings(document, press, readings);
    json_put_flag(document, "has_samples", has_samples);
    g_autoptr(GString) script = edition_script(document);
    return (!has_samples || has_samples_file ||
            write_samples(edition, store, run, samples->str, error)) &&
           folder_write(edition->folder, file, script, error);
}

static int order_by_row(gconstpointer a, gconstpointer b) {
    return order_numbers((double)(*(const Visit *const *)a)->run->row,
                         (double)(*(const Visit *const *)b)->run->row);
}

/* A run's file follows from the run, from those added before it, which numbered the measures and
 * states, and from what has been removed. Named after these, it need not be made to know that it is
 * there. */
static void name_files(const Press *press) {
    const Edition *edition = press->edition;
    const GArray *visits = edition->timeline->visits;
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (guint i = 0; i < visits->len; i++)
        g_ptr_array_add(added, &g_array_index(visits, Visit, i));
    g_ptr_array_sort(added, order_by_row);
    g_autoptr(GString) sources = g_string_new(edition->redacts ? FORM " redacted" : FORM);
    EACH(const Note, note, edition->regressions->detective->notes)
        g_string_append(sources, press->has_removals ? note->id : "");
    EACH(const Visit, visit, added) {
        g_string_append(sources, visit->run->sha256);
        char *name = press->files[visit - (const Visit *)visits->data] =
            folder_name("data/runs/run", sources, ".js");
        g_string_assign(sources, name);
    }
}

static cJSON *list_runs(const Press *press) {
    const GArray *visits = press->edition->timeline->visits;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < visits->len; i++)
        g_hash_table_insert(places, g_array_index(visits, Visit, i).run->id,
                            GUINT_TO_POINTER(i + 1));
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < visits->len; i++) {
        const Visit *visit = &g_array_index(visits, Visit, i);
        const Run *run = visit->run;
        cJSON *row = put_array(rows);
        put_text(row, press->files[i]);
        put_text(row, run->commit);
        put_text(row, run->diff);
        put_number(row, visit->context);
        put_number(row, (double)run->started);
        put_text(row, run->purpose);
        put_number(row, run->partial);
        put_number(row, run->partner
                            ? GPOINTER_TO_INT(g_hash_table_lookup(places, run->partner)) - 1
                            : NAN);
    }
    return rows;
}

static bool is_used(const Press *press, const int *marks, guint id) {
    return id > 0 && (marks[id] || !press->has_removals);
}

static void list_measures(const Press *press, cJSON *rows) {
    for (guint id = 0; id < press->glossary->measures->len; id++) {
        const Measure *measure = press->glossary->measures->pdata[id];
        cJSON *row = put_array(rows);
        if (!is_used(press, press->measures, id))
            continue;
        const Metric *metric = &measure->metric;
        const char *const texts[] = {
            measure->benchmark,           measure->params,         metric->name, metric->unit,
            BETTER_NAMES[metric->better], ROLE_NAMES[metric->role]};
        for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
            put_text(row, texts[i]);
    }
}

static void list_states(const Press *press, cJSON *rows, cJSON *declarations) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < press->glossary->states->len; id++) {
        const State *state = press->glossary->states->pdata[id];
        cJSON *row = put_array(rows);
        if (!is_used(press, press->states, id))
            continue;
        if (!g_hash_table_contains(places, state->recorded)) {
            g_hash_table_insert(places, state->recorded,
                                GUINT_TO_POINTER(g_hash_table_size(places)));
            cJSON_AddItemToArray(declarations, benchmark_to_json(state->recorded));
        }
        put_number(row, GPOINTER_TO_UINT(g_hash_table_lookup(places, state->recorded)));
        put_text(row, STATUS_NAMES[state->status]);
        put_text(row, press->edition->redacts ? redact_reason(state) : state->reason);
        put_text(row, QUALIFICATION_NAMES[state->qualification]);
        put_number(row, state->smoke);
    }
}

static cJSON *list_glossary(const Press *press, const Config *config) {
    cJSON *document = cJSON_CreateObject(),
          *thresholds = cJSON_AddArrayToObject(document, "thresholds");
    list_measures(press, cJSON_AddArrayToObject(document, "measures"));
    list_states(press, cJSON_AddArrayToObject(document, "states"),
                cJSON_AddArrayToObject(document, "declarations"));
    for (guint id = 0; id < press->glossary->measures->len; id++)
        put_number(
            thresholds,
            is_used(press, press->measures, id)
                ? config_threshold_pct(
                      config, ((const Measure *)press->glossary->measures->pdata[id])->benchmark)
                : NAN);
    return document;
}

bool runs_write(const Edition *edition, GError **error) {
    const Glossary *glossary = edition->regressions->glossary;
    guint count = edition->timeline->visits->len;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(files, (int)count);
    g_autofree int *measures = g_new0(int, glossary->measures->len),
                   *states = g_new0(int, glossary->states->len);
    g_autoptr(GHashTable) state_ids = g_hash_table_new(NULL, NULL);
    for (guint id = 1; id < glossary->states->len; id++)
        g_hash_table_insert(state_ids, glossary->states->pdata[id], GUINT_TO_POINTER(id));
    Press press = {edition,
                   glossary,
                   state_ids,
                   (char **)files->pdata,
                   measures,
                   states,
                   store_has_removals(edition->store)};
    name_files(&press);
    return crew_work(edition->store, count, write_run, &press, error) &&
           edition_list(edition, "runs", list_runs(&press), error) &&
           edition_list(edition, "glossary",
                        list_glossary(&press, edition->regressions->detective->config), error);
}
