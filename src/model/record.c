#include "model/record.h"

#include "base/units.h"

#include <float.h>
#include <math.h>
#include <string.h>

const char *const STATUS_NAMES[] = {"ok", "skipped", "failed", "timeout", "incorrect", NULL};
const char *const QUALIFICATION_NAMES[] = {"unvalidated", "validated", "inherited", "unqualified",
                                           NULL};
const char *const SOURCE_NAMES[] = {"verified", "asserted", "dirty", "imported", NULL};
const char *const BETTER_NAMES[] = {"lower", "higher", NULL};
const char *const ROLE_NAMES[] = {"primary", "derived", "diagnostic", NULL};

const Summary NO_SUMMARY = {.value = NAN,
                            .low = NAN,
                            .high = NAN,
                            .linear = {.mean = NAN, .variance = NAN},
                            .log = {.mean = NAN, .variance = NAN}};

Summary summary_scale(Summary summary, double factor) {
    summary.value *= factor;
    summary.low *= factor;
    summary.high *= factor;
    summary.linear.mean *= factor;
    summary.linear.variance *= factor * factor;
    summary.log.mean += log(factor);
    return summary;
}

Summary summary_strip_derived(Summary summary) {
    if (summary.lacks_samples)
        summary.linear.mean = summary.log.mean = summary.log.variance = NAN;
    return summary;
}

Summary summary_complete(Summary summary) {
    double value = summary.value;
    summary.lacks_samples = !isnan(value) && isnan(summary.linear.mean);
    if (summary.lacks_samples)
        summary.linear.mean = value;
    /* By the delta method, the variance of log(x) is about that of x over its squared value. */
    if (summary.lacks_samples && value > 0)
        summary.log =
            (Moments){.mean = log(value), .variance = summary.linear.variance / (value * value)};
    return summary;
}

bool status_is_failure(Status status) {
    return status != STATUS_OK && status != STATUS_SKIPPED;
}

void metric_copy(Metric *to, const Metric *from) {
    *to = (Metric){.name = g_strdup(from->name),
                   .unit = g_strdup(from->unit),
                   .better = from->better,
                   .role = from->role};
}

void metric_clear(Metric *metric) {
    g_free(metric->name);
    g_free(metric->unit);
}

int metric_order(const Metric *a, const Metric *b) {
    int order = (int)a->role - (int)b->role;
    if (order == 0)
        order = g_str_equal(b->name, METRIC_TIME) - g_str_equal(a->name, METRIC_TIME);
    return order ? order : strcmp(a->name, b->name);
}

Result *result_new(Cell *cell, const Metric *metric) {
    Result *result = g_new(Result, 1);
    *result = (Result){.cell = cell_ref(cell),
                       .summary = NO_SUMMARY,
                       .samples = g_array_new(FALSE, FALSE, sizeof(double)),
                       .round_sizes = g_array_new(FALSE, FALSE, sizeof(guint32)),
                       .details = cJSON_CreateObject()};
    metric_copy(&result->metric, metric);
    return result;
}

Result *result_new_status(Cell *cell, Status status, const char *reason) {
    Result *result = result_new(cell, &(Metric){.name = METRIC_TIME, .unit = UNIT_SECONDS});
    result->status = status;
    result->reason = g_strdup(reason);
    return result;
}

void result_free(Result *result) {
    cell_unref(result->cell);
    metric_clear(&result->metric);
    g_free(result->reason);
    g_array_unref(result->samples);
    g_array_unref(result->round_sizes);
    cJSON_Delete(result->details);
    g_free(result);
}

GPtrArray *result_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
}

bool result_is_gating(const Result *result) {
    return result->metric.role == ROLE_PRIMARY && !result->smoke;
}

void result_add_round(Result *result, const double *samples, guint count) {
    g_array_append_vals(result->samples, samples, count);
    g_array_append_val(result->round_sizes, count);
}

void result_round_to_floats(Result *result) {
    double *samples = (double *)result->samples->data;
    for (guint i = 0; i < result->samples->len; i++)
        if (fabs(samples[i]) <= FLT_MAX)
            samples[i] = (float)samples[i];
}

int result_order(const Result *a, const Result *b) {
    int order = context_order(&a->run->context, &b->run->context);
    if (order == 0)
        order = cell_order(a->cell, b->cell);
    return order ? order : metric_order(&a->metric, &b->metric);
}

guint series_hash(gconstpointer result) {
    const Result *self = result;
    return cell_hash(self->cell) * 31 + g_str_hash(self->metric.name);
}

gboolean series_equal(gconstpointer a, gconstpointer b) {
    const Result *left = a;
    const Result *right = b;
    return g_str_equal(left->metric.name, right->metric.name) &&
           cell_equal(left->cell, right->cell) &&
           context_order(&left->run->context, &right->run->context) == 0;
}

Context context_of(const char *machine, const char *device, const char *environment) {
    return (Context){.machine = g_strdup(machine),
                     .device = g_strdup(device),
                     .environment = g_strdup(environment)};
}

void context_clear(Context *context) {
    g_free(context->machine);
    g_free(context->device);
    g_free(context->environment);
}

void context_free(Context *context) {
    context_clear(context);
    g_free(context);
}

int context_order(const Context *a, const Context *b) {
    int order = strcmp(a->machine, b->machine);
    if (order == 0)
        order = strcmp(a->device, b->device);
    return order ? order : strcmp(a->environment, b->environment);
}

char *context_label(const Context *context) {
    return g_strdup_printf("%s on %s, environment %s", context->device, context->machine,
                           context->environment);
}

Run *run_new(void) {
    Run *run = g_new0(Run, 1);
    run->results = result_array_new();
    return run;
}

void run_free(Run *run) {
    g_free(run->id);
    g_free(run->invocation);
    g_free(run->purpose);
    context_clear(&run->context);
    g_free(run->commit);
    g_free(run->diff);
    g_free(run->partner);
    g_free(run->failure);
    g_free(run->sha256);
    cJSON_Delete(run->provenance);
    g_ptr_array_unref(run->results);
    g_clear_pointer(&run->profiles, g_hash_table_unref);
    g_free(run);
}

GPtrArray *run_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
}

bool run_same_revision(const Run *a, const Run *b) {
    return g_strcmp0(a->commit, b->commit) == 0 && g_strcmp0(a->diff, b->diff) == 0;
}

bool run_is_stamped_ahead(const Run *run, gint64 now) {
    return run->started > now + G_TIME_SPAN_MINUTE;
}

bool run_is_partner(const Run *a, const Run *b) {
    return a->partner && g_strcmp0(a->partner, b->id) == 0;
}

void run_add(Run *run, Result *result) {
    result->run = run;
    g_ptr_array_add(run->results, result);
}
