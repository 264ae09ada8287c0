#include "publish/run_file.h"

#include "model/record_json.h"
#include "model/result_details.h"
#include "model/run_facts.h"
#include "model/sampling.h"
#include "publish/data_file.h"
#include "publish/rounding.h"
#include "stats/comparison_count.h"
#include "stats/pairs.h"

#include <math.h>

Run *run_file_load(const SiteWriter *writer, Store *store, const Run *listed, GError **error) {
    STORE_HOLD(store);
    g_autoptr(Run) run = store_find_run(store, listed->id, error);
    if (!run || !store_load_results(store, run, error))
        return NULL;
    redaction_apply(writer->redaction, run);
    return g_steal_pointer(&run);
}

/* ---- Traits: what a comparison must know of a result's details ---- */

/* Many results have the same traits, so each set of them is listed once. */
typedef struct {
    cJSON *array;
    GHashTable *indices; /* their JSON as text -> their index in the array */
    const Result *last;
    guint last_index;
} TraitList;

static void put_text_if_any(cJSON *object, const char *key, const char *text) {
    if (text)
        json_put_text(object, key, text);
}

static cJSON *traits_of(const Result *result) {
    g_autofree char *throttling = result_throttling(result);
    cJSON *traits = cJSON_CreateObject();
    json_put_text(traits, "sampling", SAMPLING_NAMES[result_sampling(result)]);
    json_put_flag(traits, "followsClock", result_follows_clock(result));
    json_put_flag(traits, "isByWorker", result_is_sampled_by_worker(result));
    json_put_flag(traits, "isUnlisted", result_is_unlisted(result));
    json_put_flag(traits, "isOnHost", result_is_on_host(result));
    put_text_if_any(traits, "throttling", throttling);
    put_text_if_any(traits, "pairingNote", result_pairing_note(result));
    put_text_if_any(traits, "boundary", json_text(result->details, "boundary"));
    put_text_if_any(traits, "output", result_output(result));
    if (json_get(result->details, "profile"))
        json_put_copy(traits, "profile", json_get(result->details, "profile"));
    return traits;
}

static guint find_or_add_traits(TraitList *list, const Result *result) {
    bool are_both_bare = list->last && !list->last->details->child && !result->details->child;
    list->last = result;
    if (are_both_bare)
        return list->last_index;
    g_autoptr(cJSON) traits = traits_of(result);
    g_autofree char *text = json_print(traits);
    if (!g_hash_table_contains(list->indices, text)) {
        g_hash_table_insert(list->indices, g_strdup(text),
                            GUINT_TO_POINTER(g_hash_table_size(list->indices)));
        cJSON_AddItemToArray(list->array, g_steal_pointer(&traits));
    }
    list->last_index = GPOINTER_TO_UINT(g_hash_table_lookup(list->indices, text));
    return list->last_index;
}

/* ---- Summaries ---- */

/* RUN_COLUMNS in runs.js names the same columns. Only the new side of a pairing has those from
 * COLUMN_PAIRS on. A mean is given as its distance from the value, which keeps more of its digits.
 */
enum {
    COLUMN_KEY,
    COLUMN_STATE,
    COLUMN_TRAITS,
    COLUMN_ROUNDS,
    COLUMN_LACKS_SAMPLES,
    COLUMN_VALUE,
    COLUMN_LOW,
    COLUMN_HIGH,
    COLUMN_MEAN,
    COLUMN_VARIANCE,
    COLUMN_LOG_MEAN,
    COLUMN_LOG_VARIANCE,
    COLUMN_PAIRS,
    COLUMN_PAIRS_KEPT,
    COLUMN_PAIRS_ARE_LOG,
    COLUMN_PAIRS_MEAN,
    COLUMN_PAIRS_VARIANCE,
    COLUMN_SUMS_MEAN,
    COLUMN_SUMS_VARIANCE,
    COLUMN_COUNT
};

typedef struct {
    double of[COLUMN_COUNT];
} SummaryRow;

/* A time that a worker has sampled is always positive, and so is judged only by its logarithm. */
static void fill_summary(SummaryRow *row, const Result *result) {
    const Summary *summary = &result->summary;
    bool is_companion = metric_is_companion(&result->metric);
    bool is_only_log = (is_companion || result_is_sampled_by_worker(result)) && summary->value > 0;
    row->of[COLUMN_ROUNDS] = summary->rounds;
    row->of[COLUMN_LACKS_SAMPLES] = summary->lacks_samples;
    row->of[COLUMN_VALUE] = summary->value;
    row->of[COLUMN_LOW] = summary->low - summary->value;
    row->of[COLUMN_HIGH] = is_companion ? NAN : summary->high - summary->value;
    row->of[COLUMN_MEAN] = is_only_log ? NAN : summary->linear.mean - summary->value;
    row->of[COLUMN_VARIANCE] = is_only_log ? NAN : summary->linear.variance;
    row->of[COLUMN_LOG_MEAN] = summary->log.mean - log(summary->value);
    row->of[COLUMN_LOG_VARIANCE] = summary->log.variance;
    for (int column = COLUMN_LOW; column <= COLUMN_LOG_VARIANCE; column++)
        row->of[column] = rounding_for_statistics(row->of[column]);
}

/* Returns a text that the two results of one row of a pairing have in common. */
static char *pairing_key(const Result *result) {
    Variants variants;
    const char *axis = run_variants(result->run, &variants) ? variants.axis : NULL;
    g_autofree char *cell =
        axis ? cell_label_without(result->cell, axis)
             : g_strconcat(result->cell->benchmark->name, result->cell->params, NULL);
    return g_strconcat(cell, "\n", result->metric.name, NULL);
}

static GHashTable *index_old_side(const Run *old_side) {
    GHashTable *results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; old_side && i < old_side->results->len; i++) {
        Result *result = old_side->results->pdata[i];
        if (result->metric.role == ROLE_PRIMARY)
            g_hash_table_insert(results, pairing_key(result), result);
    }
    return results;
}

static void fill_pairs(SummaryRow *row, const Result *old, const Result *new) {
    if (!results_are_paired(old, new))
        return;
    const Pairs pairs = pairs_of_results(old, new);
    row->of[COLUMN_PAIRS] = pairs.count;
    row->of[COLUMN_PAIRS_KEPT] = pairs.kept;
    row->of[COLUMN_PAIRS_ARE_LOG] = pairs.is_log;
    row->of[COLUMN_PAIRS_MEAN] = pairs.moments.mean;
    row->of[COLUMN_PAIRS_VARIANCE] = pairs.moments.variance;
    row->of[COLUMN_SUMS_MEAN] = pairs.of_sums.mean;
    row->of[COLUMN_SUMS_VARIANCE] = pairs.of_sums.variance;
}

/* Returns the set of the cells that have a primary result, and only results that are ok. The other
 * results of those have no bearing on a comparison, unless they are companions. */
static GHashTable *find_plain_cells(const Run *run) {
    GHashTable *cells = g_hash_table_new(cell_hash, cell_equal);
    EACH(const Result, result, run->results)
        if (result->metric.role == ROLE_PRIMARY)
            g_hash_table_add(cells, result->cell);
    EACH(const Result, result, run->results)
        if (result->status != STATUS_OK)
            g_hash_table_remove(cells, result->cell);
    return cells;
}

static GArray *make_summary_rows(const Run *run, const Run *old_side, cJSON *traits) {
    g_autoptr(GHashTable) plain_cells = find_plain_cells(run);
    g_autoptr(GHashTable) old_results = index_old_side(old_side);
    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TraitList trait_list = {.array = traits, .indices = indices};
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(SummaryRow), run->results->len);
    EACH(const Result, result, run->results) {
        if (result->metric.role != ROLE_PRIMARY && !metric_is_companion(&result->metric) &&
            g_hash_table_contains(plain_cells, result->cell))
            continue;
        SummaryRow row = {.of = {[COLUMN_KEY] = result->series_key_id,
                                 [COLUMN_STATE] = result->state_id,
                                 [COLUMN_TRAITS] = find_or_add_traits(&trait_list, result)}};
        fill_summary(&row, result);
        if (old_side && result->metric.role == ROLE_PRIMARY) {
            g_autofree char *key = pairing_key(result);
            fill_pairs(&row, g_hash_table_lookup(old_results, key), result);
        }
        g_array_append_val(rows, row);
    }
    return rows;
}

cJSON *run_file_of_summaries(const Run *run, const Run *old_side) {
    cJSON *document = cJSON_CreateObject();
    json_put_text(document, "id", g_uuid_string_is_valid(run->id) ? run->id : NULL);
    json_put_text(document, "source", SOURCE_NAMES[run->source]);
    json_put_copy(document, "provenance", run->provenance);

    g_autoptr(GArray) rows =
        make_summary_rows(run, old_side, cJSON_AddArrayToObject(document, "traits"));
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    guint column_count = old_side ? COLUMN_COUNT : COLUMN_PAIRS;
    g_array_set_size(numbers, column_count * rows->len);
    for (guint column = 0; column < column_count; column++)
        for (guint i = 0; i < rows->len; i++)
            g_array_index(numbers, double, column * rows->len + i) =
                g_array_index(rows, SummaryRow, i).of[column];
    json_put_number(document, "count", rows->len);
    cJSON_AddItemToObject(document, "numbers", numbers_to_json(numbers));
    if (old_side)
        json_put_number(document, "comparison_count", pairing_comparison_count(old_side, run));
    return document;
}

/* ---- Samples ---- */

cJSON *run_file_of_samples(const Run *run, GHashTable *cells) {
    cJSON *document = cJSON_CreateObject();
    cJSON *entries = cJSON_AddArrayToObject(document, "results");
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(float));
    EACH(const Result, result, run->results) {
        if (cells && !g_hash_table_contains(cells, result->cell))
            continue;
        cJSON *entry = append_array(entries);
        append_number(entry, result->series_key_id);
        append_number(entry, result->summary.rounds);
        append_number(entry, result->samples->len);
        if (result->details->child)
            cJSON_AddItemToArray(entry, cJSON_Duplicate(result->details, true));
        const Rounding rounding = rounding_of_unit(result->metric.unit);
        for (guint k = 0; k < result->samples->len; k++) {
            float sample = rounding_coarse(&rounding, g_array_index(result->samples, double, k));
            g_array_append_val(numbers, sample);
        }
    }
    cJSON_AddItemToObject(document, "samples", numbers_to_json(numbers));
    return document;
}
