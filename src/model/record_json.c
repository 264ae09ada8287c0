#include "model/record_json.h"

#include "base/fields.h"
#include "base/json.h"
#include "model/benchmark.h"

#include <math.h>

bool read_status(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, STATUS_NAMES, target);
}

static bool read_qualification(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, QUALIFICATION_NAMES, target);
}

static bool read_source(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, SOURCE_NAMES, target);
}

static bool read_role(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, ROLE_NAMES, target);
}

bool read_better(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, BETTER_NAMES, target);
}

static bool read_object_copy(const Reader *reader, const cJSON *value, void *target) {
    if (!reader_check_object(reader, value))
        return false;
    cJSON_Delete(*(cJSON **)target);
    *(cJSON **)target = cJSON_Duplicate(value, true);
    return true;
}

char *time_to_text(gint64 microseconds) {
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) time = g_date_time_add(epoch, microseconds);
    return g_date_time_format_iso8601(time ? time : epoch);
}

char *day_to_text(gint64 microseconds) {
    return g_strdelimit(time_to_text(microseconds), "T", '\0');
}

bool read_time(const Reader *reader, const cJSON *value, void *target) {
    g_autoptr(GDateTime) time =
        cJSON_IsString(value) ? g_date_time_new_from_iso8601(value->valuestring, NULL) : NULL;
    if (!time)
        return reader_expect(reader, value, "a time in ISO 8601");
    *(gint64 *)target =
        g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    return true;
}

void context_put(cJSON *object, const Context *context) {
    json_put_text(object, "machine", context->machine);
    json_put_text(object, "device", context->device);
    json_put_text(object, "environment", context->environment);
}

cJSON *run_to_json(const Run *run) {
    g_autofree char *started = time_to_text(run->started);
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", run->id);
    json_put_text(object, "invocation", run->invocation);
    json_put_text(object, "purpose", run->purpose);
    context_put(object, &run->context);
    json_put_text(object, "commit", run->commit);
    json_put_text(object, "diff", run->diff);
    json_put_text(object, "source", SOURCE_NAMES[run->source]);
    json_put_text(object, "started", started);
    json_put_flag(object, "partial", run->partial);
    json_put_text(object, "partner", run->partner);
    json_put_text(object, "failure", run->failure);
    json_put_copy(object, "provenance", run->provenance);
    return object;
}

static const Field RUN_FIELDS[] = {
    {.key = "id", .read = read_name, .offset = offsetof(Run, id), .required = true},
    {.key = "invocation", .read = read_name, .offset = offsetof(Run, invocation), .required = true},
    {.key = "purpose", .read = read_name, .offset = offsetof(Run, purpose), .required = true},
    {.key = "machine",
     .read = read_name,
     .offset = offsetof(Run, context.machine),
     .required = true},
    {.key = "device", .read = read_name, .offset = offsetof(Run, context.device), .required = true},
    {.key = "environment",
     .read = read_name,
     .offset = offsetof(Run, context.environment),
     .required = true},
    {.key = "commit", .read = read_name, .offset = offsetof(Run, commit), .required = true},
    {.key = "diff", .read = read_name, .offset = offsetof(Run, diff)},
    {.key = "source", .read = read_source, .offset = offsetof(Run, source), .required = true},
    {.key = "started", .read = read_time, .offset = offsetof(Run, started), .required = true},
    {.key = "partial", .read = read_flag, .offset = offsetof(Run, partial)},
    {.key = "partner", .read = read_name, .offset = offsetof(Run, partner)},
    {.key = "failure", .read = read_text, .offset = offsetof(Run, failure)},
    {.key = "provenance",
     .read = read_object_copy,
     .offset = offsetof(Run, provenance),
     .required = true},
    {0},
};

Run *run_from_json(const Reader *reader, const cJSON *object, FieldSet more) {
    g_autoptr(Run) run = run_new();
    const FieldSet sets[] = {{.fields = RUN_FIELDS, .base = run}, more, {0}};
    return fields_read_sets(reader, object, sets) ? g_steal_pointer(&run) : NULL;
}

void result_put_cell_and_metric(cJSON *object, const Result *result) {
    json_put_text(object, "benchmark", result->cell->benchmark->name);
    cJSON_AddItemToObject(object, "params", cell_params_json(result->cell));
    json_put_text(object, "metric", result->metric.name);
    json_put_text(object, "unit", result->metric.unit);
}

void result_put_key(cJSON *object, const Result *result) {
    context_put(object, &result->run->context);
    result_put_cell_and_metric(object, result);
}

void result_put_samples(cJSON *object, const Result *result) {
    cJSON *samples = cJSON_AddArrayToObject(object, "samples");
    for (guint i = 0; i < result->samples->len; i++)
        cJSON_AddItemToArray(samples,
                             cJSON_CreateNumber(g_array_index(result->samples, double, i)));
    cJSON *sizes = cJSON_AddArrayToObject(object, "round_sizes");
    for (guint i = 0; i < result->round_sizes->len; i++)
        cJSON_AddItemToArray(sizes,
                             cJSON_CreateNumber(g_array_index(result->round_sizes, guint32, i)));
}

cJSON *result_to_json(const Result *result) {
    cJSON *object = cJSON_CreateObject();
    result_put_cell_and_metric(object, result);
    json_put_text(object, "better", BETTER_NAMES[result->metric.better]);
    json_put_text(object, "role", ROLE_NAMES[result->metric.role]);
    json_put_text(object, "status", STATUS_NAMES[result->status]);
    json_put_text(object, "reason", result->reason);
    json_put_text(object, "qualification", QUALIFICATION_NAMES[result->qualification]);
    json_put_flag(object, "smoke", result->smoke);
    json_put_copy(object, "details", result->details);
    result_put_samples(object, result);
    return object;
}

static bool read_samples(const Reader *reader, const cJSON *array, void *target) {
    Result *result = target;
    if (!cJSON_IsArray(array))
        return reader_expect(reader, array, "a list of numbers");
    EACH_JSON(sample, array) {
        if (!isfinite(cJSON_GetNumberValue(sample)))
            return reader_expect(reader, array, "a list of numbers");
        g_array_append_val(result->samples, sample->valuedouble);
    }
    return true;
}

static bool read_round_sizes(const Reader *reader, const cJSON *array, void *target) {
    Result *result = target;
    guint left = result->samples->len;
    EACH_JSON(size, array) {
        if (!cJSON_IsNumber(size) || !(size->valuedouble >= 1 && size->valuedouble <= left))
            return reader_expect(reader, array, "a list of counts of samples");
        guint32 count = (guint32)size->valuedouble;
        g_array_append_val(result->round_sizes, count);
        left -= count;
    }
    if (left == 0 && cJSON_IsArray(array))
        return true;
    return reader_expect(reader, array, "counts that add up to that of the samples");
}

static const Field RESULT_FIELDS[] = {
    {.key = "metric", .read = read_name, .offset = offsetof(Result, metric.name), .required = true},
    {.key = "unit", .read = read_text, .offset = offsetof(Result, metric.unit), .required = true},
    {.key = "better",
     .read = read_better,
     .offset = offsetof(Result, metric.better),
     .required = true},
    {.key = "role", .read = read_role, .offset = offsetof(Result, metric.role), .required = true},
    {.key = "status", .read = read_status, .offset = offsetof(Result, status), .required = true},
    {.key = "reason", .read = read_text, .offset = offsetof(Result, reason)},
    {.key = "qualification",
     .read = read_qualification,
     .offset = offsetof(Result, qualification),
     .required = true},
    {.key = "smoke", .read = read_flag, .offset = offsetof(Result, smoke)},
    {.key = "details", .read = read_object_copy, .offset = offsetof(Result, details)},
    {.key = "samples", .read = read_samples, .required = true},
    {.key = "round_sizes", .read = read_round_sizes, .required = true},
    {0},
};

/* find_cell() has read these keys already. The table makes them known and required. */
static const Field CELL_FIELDS[] = {
    {.key = "benchmark", .read = read_json, .required = true},
    {.key = "params", .read = read_json, .required = true},
    {0},
};

/* Returns the cell that the object names with a value for every axis, or NULL. */
static Cell *find_cell(const cJSON *object, Benchmark *benchmark) {
    if (!benchmark || g_strcmp0(benchmark->name, json_text(object, "benchmark")) != 0)
        return NULL;
    const cJSON *params = json_get(object, "params");
    if (!cJSON_IsObject(params) || cJSON_GetArraySize(params) != (int)benchmark->axes->len)
        return NULL;
    return cell_from_params(benchmark, params);
}

Result *result_from_json(const Reader *reader, const cJSON *object, Benchmark *benchmark,
                         FieldSet more) {
    g_autoptr(Cell) cell = find_cell(object, benchmark);
    if (!cell) {
        reader_fail(reader, object,
                    "this result's \"benchmark\" and \"params\" name no declared cell");
        return NULL;
    }
    g_autoptr(Result) result = result_new(cell, &(Metric){0});
    const cJSON *ignored = NULL;
    const FieldSet sets[] = {{.fields = RESULT_FIELDS, .base = result},
                             {.fields = CELL_FIELDS, .base = (void *)&ignored},
                             more,
                             {0}};
    return fields_read_sets(reader, object, sets) ? g_steal_pointer(&result) : NULL;
}
