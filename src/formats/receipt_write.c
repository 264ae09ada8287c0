/* Writes receipts; formats/receipt.h declares its functions. */
#include "base/json.h"
#include "base/text.h"
#include "formats/receipt.h"
#include "model/benchmark.h"
#include "model/digest.h"
#include "model/note.h"
#include "model/record.h"
#include "model/record_json.h"
#include "model/results.h"

static cJSON *new_receipt(int version) {
    cJSON *receipt = cJSON_CreateObject();
    json_put_number(receipt, "schema_version", version);
    return receipt;
}

static void put_summary(cJSON *object, const Summary *summary) {
    cJSON *own = cJSON_AddObjectToObject(object, "summary");
    json_put_number(own, "value", summary->value);
    json_put_number(own, "low", summary->low);
    json_put_number(own, "high", summary->high);
    json_put_number(own, "rounds", summary->rounds);
    json_put_number(own, "mean", summary->linear.mean);
    json_put_number(own, "variance", summary->linear.variance);
    json_put_number(own, "log_mean", summary->log.mean);
    json_put_number(own, "log_variance", summary->log.variance);
}

/* Each benchmark is written once, and a result refers to it by its index in "benchmarks". */
static void put_results(cJSON *receipt, const Run *run) {
    cJSON *declarations = cJSON_AddArrayToObject(receipt, "benchmarks");
    cJSON *results = cJSON_AddArrayToObject(receipt, "results");
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    results_sort(run->results); /* a store gives them in an order of its own */
    EACH(const Result, result, run->results) {
        Benchmark *benchmark = result->cell->benchmark;
        if (!g_hash_table_contains(positions, benchmark)) {
            g_hash_table_insert(positions, benchmark,
                                GUINT_TO_POINTER(g_hash_table_size(positions)));
            cJSON_AddItemToArray(declarations, benchmark_to_json(benchmark));
        }
        cJSON *object = result_to_json(result);
        json_put_number(object, "declaration",
                        GPOINTER_TO_UINT(g_hash_table_lookup(positions, benchmark)));
        const Summary summary = summary_strip_derived(result->summary);
        put_summary(object, &summary);
        cJSON_AddItemToArray(results, object);
    }
}

static void put_commits(cJSON *receipt, const GPtrArray *commits) {
    cJSON *objects = cJSON_AddArrayToObject(receipt, "commits");
    EACH(const Commit, commit, commits) {
        cJSON *object = json_append_object(objects);
        g_autofree char *date = time_to_text(commit->date * G_USEC_PER_SEC);
        json_put_text(object, "hash", commit->hash);
        if (commit->is_placeholder)
            cJSON_AddNullToObject(object, "parents");
        else
            json_put_texts(object, "parents", (const char *const *)commit->parents);
        json_put_text(object, "date", date);
        json_put_text(object, "subject", commit->subject);
    }
}

char *receipt_of_run(const Run *run, const GPtrArray *commits) {
    g_autoptr(cJSON) receipt = new_receipt(RECEIPT_VERSION);
    g_autofree char *digest = run->sha256 ? g_strdup(run->sha256) : run_digest(run);
    json_put_text(receipt, "sha256", digest);
    cJSON *object = run_to_json(run);
    put_results(object, run);
    cJSON_AddItemToObject(receipt, "run", object);
    put_commits(receipt, commits);
    return json_print(receipt);
}

char *receipt_of_note(const Note *note) {
    g_autoptr(cJSON) receipt = new_receipt(RECEIPT_VERSION);
    cJSON *object = note_to_json(note);
    g_autofree char *digest = json_digest(object);
    json_put_text(receipt, "sha256", digest);
    cJSON_AddItemToObject(receipt, "note", object);
    return json_print(receipt);
}

char *receipts_of_profiles(const Run *run, GHashTable *written) {
    if (!run->profiles)
        return g_strdup("");
    GPtrArray *lines = g_ptr_array_new();
    EACH_ENTRY(const char, digest, const char, folded, run->profiles) {
        if (written && !g_hash_table_add(written, g_strdup(digest)))
            continue;
        g_autoptr(cJSON) receipt = new_receipt(PROFILE_RECEIPT_VERSION);
        json_put_text(receipt, "sha256", digest);
        json_put_text(receipt, "profile", folded);
        g_autofree char *line = json_print(receipt);
        g_ptr_array_add(lines, g_strconcat(line, "\n", NULL));
    }
    g_auto(GStrv) sorted = text_sort(lines);
    return g_strjoinv("", sorted);
}
