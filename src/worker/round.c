#include "worker/round.h"

#include "base/units.h"
#include "model/record_json.h"

#include <math.h>

/* How long a process that has closed its end gets to exit, so that its status can be told. */
static const double EXIT_SECONDS = 1;

Round round_new(Cell *cell) {
    return (Round){.cell = cell,
                   .results = result_array_new(),
                   .short_samples = g_array_new(FALSE, FALSE, sizeof(ShortSample)),
                   .throttled = g_ptr_array_new()};
}

void round_clear(Round *round) {
    g_ptr_array_unref(round->results);
    g_array_unref(round->short_samples);
    g_ptr_array_unref(round->throttled);
    g_free(round->reason);
    g_free(round->output);
    cJSON_Delete(round->check);
}

Result *round_find(const Round *round, const char *metric) {
    EACH(Result, result, round->results)
        if (g_str_equal(result->metric.name, metric))
            return result;
    return NULL;
}

Result *round_add(Round *round, const Metric *metric, double value) {
    Result *result = round_find(round, metric->name);
    if (result) {
        g_array_append_val(result->samples, value);
        g_array_index(result->round_sizes, guint32, 0)++;
        return result;
    }
    result = result_new(round->cell, metric);
    result_add_round(result, &value, 1);
    g_ptr_array_add(round->results, result);
    return result;
}

void round_discard_samples(Round *round) {
    g_ptr_array_set_size(round->results, 0);
}

/* One member of the object that round_add_reported() takes. */
typedef struct {
    double value;
    char *unit;
    Better better;
    bool is_diagnostic;
} ReportedMetric;

static bool read_value(const Reader *reader, const cJSON *value, void *target) {
    *(double *)target = value->valuedouble;
    return cJSON_IsNumber(value) || reader_expect(reader, value, "a number, without quotes");
}

static const Field REPORTED_FIELDS[] = {
    {.key = "value", .read = read_value, .offset = offsetof(ReportedMetric, value)},
    {.key = "unit", .read = read_text, .offset = offsetof(ReportedMetric, unit)},
    {.key = "better", .read = read_better, .offset = offsetof(ReportedMetric, better)},
    {.key = "diagnostic", .read = read_flag, .offset = offsetof(ReportedMetric, is_diagnostic)},
    {0},
};

static bool add_reported(Round *round, const Reader *reader, const cJSON *member) {
    if (!cJSON_IsNumber(member) && !cJSON_IsObject(member))
        return reader_expect(reader, member, "a number, or {\"value\": 1, \"unit\": \"ms\"}");
    ReportedMetric reported = {.value = cJSON_IsNumber(member) ? member->valuedouble : NAN};
    bool is_read =
        cJSON_IsNumber(member) || fields_read(reader, member, REPORTED_FIELDS, &reported);
    g_autofree char *written = reported.unit;
    if (!is_read)
        return false;

    const char *implied = g_str_equal(member->string, METRIC_TIME) ? UNIT_SECONDS : "";
    g_autofree char *unit = units_normalise(written ? written : implied, &reported.value);
    if (!isfinite(reported.value))
        return reader_fail(reader, member, "metric \"%s\" has no finite \"value\"", member->string);
    if (!json_text(member, "better") && units_metric_is_rate(member->string, unit))
        reported.better = BETTER_HIGHER;
    Role role = reported.is_diagnostic ? ROLE_DIAGNOSTIC : ROLE_PRIMARY;
    round_add(
        round,
        &(Metric){.name = member->string, .unit = unit, .better = reported.better, .role = role},
        reported.value);
    return true;
}

bool round_add_reported(Round *round, const Reader *reader, const cJSON *metrics) {
    if (!reader_check_object(reader, metrics))
        return false;
    EACH_JSON(member, metrics) {

        /* What a benchmark reports itself replaces what bstore measured under that name. */
        g_ptr_array_remove(round->results, round_find(round, member->string));
        round->reports_own_time |= g_str_equal(member->string, METRIC_TIME);
        if (!add_reported(round, reader, member))
            return false;
    }
    return true;
}

void round_fail(Round *round, Status status, const Process *process, const char *format, ...) {
    if (round->status != STATUS_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    round->status = status;
    round->reason = g_utf8_make_valid(reason, (gssize)MIN(strlen(reason), LIMIT_NAME_BYTES));
    round->output = process ? process_output(process) : NULL;
}

void round_fail_waiting(Round *round, Process *process, Wait wait, const char *awaited,
                        double seconds) {
    process_finish(process, wait == WAIT_CLOSED ? EXIT_SECONDS : 0);
    if (wait == WAIT_TIMED_OUT) {
        g_autofree char *limit = units_format(seconds, UNIT_SECONDS);
        round_fail(round, STATUS_TIMEOUT, process, "%s took over its \"timeout\" of %s", awaited,
                   limit);
    } else if (wait == WAIT_TOO_LONG) {
        round_fail(round, STATUS_FAILED, process, "%s sent a message that is too long", awaited);
    } else {
        g_autofree char *end = process_describe_end(process);
        round_fail(round, STATUS_FAILED, process, "%s %s", awaited, end);
    }
}
