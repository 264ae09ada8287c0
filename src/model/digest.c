#include "model/digest.h"

#include "base/json.h"
#include "base/sha256.h"
#include "base/text.h"
#include "base/timings.h"

#include <math.h>
#include <string.h>

/* Each put function appends the canonical form of a value to `form`. Stored digests depend on every
 * byte of it, so it must never change. */
static void put_number(GString *form, double number) {
    if (!isfinite(number)) {
        g_string_append_c(form, 'n');
        return;
    }
    guint64 bits = 0;
    memcpy(&bits, &(double){number + 0.0}, sizeof bits); /* the sum makes -0 a plain 0 */
    bits = GUINT64_TO_LE(bits);
    text_append(g_string_append_c(form, 'd'), &bits, sizeof bits);
}

static void put_text(GString *form, const char *text) {
    g_string_append_c(form, text ? 's' : 'n');
    if (text)
        text_append(form, text, strlen(text) + 1);
}

static int order_by_key(gconstpointer a, gconstpointer b) {
    return g_strcmp0((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void put_json(GString *form, const cJSON *value);

static void put_array(GString *form, const cJSON *array) {
    g_string_append_c(form, '[');
    EACH_JSON(element, array)
        put_json(form, element);
    g_string_append_c(form, ']');
}

static void put_object(GString *form, const cJSON *object) {
    if (!object->child) { /* as most results' details are, which then need no array */
        text_append(form, "{}", 2);
        return;
    }
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    EACH_JSON(member, object)
        g_ptr_array_add(members, (void *)member);
    g_ptr_array_sort(members, order_by_key);
    g_string_append_c(form, '{');
    EACH(const cJSON, member, members) {
        put_text(form, member->string);
        put_json(form, member);
    }
    g_string_append_c(form, '}');
}

static void put_json(GString *form, const cJSON *value) {
    if (cJSON_IsNumber(value))
        put_number(form, value->valuedouble);
    else if (cJSON_IsBool(value))
        g_string_append_c(form, cJSON_IsTrue(value) ? 't' : 'f');
    else if (cJSON_IsArray(value))
        put_array(form, value);
    else if (cJSON_IsObject(value))
        put_object(form, value);
    else
        put_text(form, cJSON_GetStringValue(value));
}

static void put_texts(GString *form, const char *const *texts, gsize count) {
    for (gsize i = 0; i < count; i++)
        put_text(form, texts[i]);
}

static int order_by_name(gconstpointer a, gconstpointer b) {
    return strcmp((*(const Axis *const *)a)->name, (*(const Axis *const *)b)->name);
}

static void put_benchmark(GString *form, const Benchmark *benchmark) {
    const char *const texts[] = {benchmark->name, benchmark->version, benchmark->boundary,
                                 benchmark->cache, benchmark->reference};
    put_texts(g_string_append_c(form, 'b'), texts, G_N_ELEMENTS(texts));
    g_autoptr(GPtrArray) axes = g_ptr_array_new();
    g_ptr_array_extend(axes, benchmark->axes, NULL, NULL);
    g_ptr_array_sort(axes, order_by_name);
    EACH(const Axis, axis, axes) {
        put_texts(g_string_append_c(form, axis->is_size ? 't' : 'f'),
                  (const char *[]){axis->name, axis->default_value}, 2);
        put_texts(form, (const char *const *)axis->values, axis->count);
    }
}

static void put_result(GString *form, const Result *result) {
    const Metric *metric = &result->metric;
    const Summary reduced = summary_strip_derived(result->summary), *summary = &reduced;
    const char *const texts[] = {result->cell->params,
                                 metric->name,
                                 metric->unit,
                                 BETTER_NAMES[metric->better],
                                 ROLE_NAMES[metric->role],
                                 STATUS_NAMES[result->status],
                                 result->reason,
                                 QUALIFICATION_NAMES[result->qualification]};
    const double numbers[] = {result->smoke,
                              summary->value,
                              summary->low,
                              summary->high,
                              summary->rounds,
                              summary->linear.mean,
                              summary->linear.variance,
                              summary->log.mean,
                              summary->log.variance,
                              result->samples->len};
    put_texts(form, texts, G_N_ELEMENTS(texts));
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        put_number(form, numbers[i]);
    for (guint i = 0; i < result->samples->len; i++)
        put_number(form, g_array_index(result->samples, double, i));
    for (guint i = 0; i < result->round_sizes->len; i++)
        put_number(form, g_array_index(result->round_sizes, guint32, i));
    put_json(form, result->details);
}

static int order_by_identity(gconstpointer a, gconstpointer b) {
    const Result *first = *(const Result *const *)a, *second = *(const Result *const *)b;
    int order = strcmp(first->cell->benchmark->name, second->cell->benchmark->name);
    if (order == 0)
        order = strcmp(first->cell->params, second->cell->params);
    return order ? order : strcmp(first->metric.name, second->metric.name);
}

static char *hash_of(const GString *form) {
    return sha256_of_bytes(form->str, form->len);
}

/* A benchmark's form goes before its first result, and again wherever it differs from the one
 * before. The forms are compared, since equal benchmarks need not be the same object. */
static char *hash_results(const Run *run) {
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    g_ptr_array_extend(results, run->results, NULL, NULL);
    g_ptr_array_sort(results, order_by_identity);
    g_autoptr(GString) form = g_string_new(NULL);
    g_autoptr(GString) last = g_string_new(NULL), own = g_string_new(NULL);
    const Benchmark *current = NULL;
    EACH(const Result, result, results) {
        if (result->cell->benchmark != current) {
            current = result->cell->benchmark;
            put_benchmark(g_string_truncate(own, 0), current);
            if (!g_string_equal(own, last))
                g_string_append_len(form, own->str, (gssize)own->len);
            g_string_append_len(g_string_truncate(last, 0), own->str, (gssize)own->len);
        }
        put_result(form, result);
    }
    return hash_of(form);
}

static char *hash_run(const Run *run, const char *results) {
    const char *const texts[] = {run->id,
                                 run->invocation,
                                 run->purpose,
                                 run->context.machine,
                                 run->context.device,
                                 run->context.environment,
                                 run->commit,
                                 run->diff,
                                 SOURCE_NAMES[run->source],
                                 run->partner,
                                 run->failure,
                                 results};
    g_autoptr(GString) form = g_string_new(NULL);
    put_texts(form, texts, G_N_ELEMENTS(texts));
    put_number(form, (double)run->started);
    put_number(form, run->partial);
    put_json(form, run->provenance);
    return hash_of(form);
}

char *run_digest(const Run *run) {
    TIME_PHASE(PHASE_HASHING);
    g_autofree char *results = hash_results(run);
    return hash_run(run, results);
}

void run_assign_content_id(Run *run, gint64 started) {
    g_autofree char *results = hash_results(run), *name = hash_run(run, results);
    run->id = g_strdup_printf("%.8s-%.4s-%.4s-%.4s-%.12s", name, name + 8, name + 12, name + 16,
                              name + 20);
    run->invocation = g_strdup(run->id);
    run->started = started;
    run->sha256 = hash_run(run, results);
}

char *json_digest(const cJSON *value) {
    g_autoptr(GString) form = g_string_new(NULL);
    put_json(form, value);
    return hash_of(form);
}
