#include "worker/client.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

enum { PROTOCOL = 1, MESSAGE_BYTES = 1 << 20 };

struct Worker {
    Process *process;
    double timeout;
    Round *round;
    cJSON *sample;      /* the reply to the latest request for one */
    guint64 iterations; /* of that sample */
    guint64 fixed_iterations;
    guint cold_samples;
    bool asks_for_usage;
};

static Worker *worker_new(Process *process, double timeout, Round *round) {
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.process = process, .timeout = timeout, .round = round};
    return worker;
}

Worker *worker_start(const char *const *argv, const ExecEnv *env, double timeout, Round *round) {
    g_auto(ExecEnv) own = exec_env_copy(env);
    exec_env_set(&own, WORKER_VARIABLE, "1");
    return worker_new(process_start(PROCESS_WORKER, argv, &own), timeout, round);
}

void worker_free(Worker *worker) {
    process_free(worker->process);
    cJSON_Delete(worker->sample);
    g_free(worker);
}

/* Stops the worker first, so that all of its output is kept. */
static Status give_up(Worker *worker, Status status, const char *reason) {
    process_finish(worker->process, 0);
    const Process *with_output = status == STATUS_SKIPPED ? NULL : worker->process;
    round_fail(worker->round, status, with_output, "%s", reason ? reason : "no reason was given");
    return worker->round->status;
}

static Status fail_protocol(Worker *worker, const char *cause) {
    g_autofree char *reason = g_strconcat("it broke the worker protocol: ", cause, NULL);
    return give_up(worker, STATUS_FAILED, reason);
}

static bool has_type(const cJSON *message, const char *type) {
    return g_strcmp0(json_text(message, "type"), type) == 0;
}

static Status read_check(Worker *worker, const cJSON *check) {
    worker->round->check = cJSON_Duplicate(check, true);
    cJSON_DeleteItemFromObjectCaseSensitive(worker->round->check, "reason");
    if (!json_flag(check, "passed"))
        return give_up(worker, STATUS_INCORRECT, json_text(check, "reason"));
    return STATUS_OK;
}

/* In place of any answer, a benchmark may skip its cell, fail, or report a failed check. */
static Status read_outcome(Worker *worker, const cJSON *message) {
    if (has_type(message, "skipped"))
        return give_up(worker, STATUS_SKIPPED, json_text(message, "reason"));
    if (has_type(message, "failed"))
        return give_up(worker, STATUS_FAILED, json_text(message, "reason"));
    if (has_type(message, "done") && json_get(message, "check"))
        return read_check(worker, json_get(message, "check"));
    return STATUS_OK;
}

/* Returns the next message, which must be of this type, or NULL after failing the round. `step`
 * says what the worker is doing, in case it times out. */
static cJSON *receive(Worker *worker, const char *type, const char *step) {
    gsize limit = g_str_equal(type, "suite") ? LIMIT_JSON_BYTES : MESSAGE_BYTES;
    g_autoptr(GString) line = NULL;
    Wait wait = process_receive_line(worker->process, worker->timeout, limit, &line);
    if (wait != WAIT_OK) {
        round_fail_waiting(worker->round, worker->process, wait,
                           wait == WAIT_TIMED_OUT ? step : "it", worker->timeout);
        return NULL;
    }

    g_autofree char *text = g_utf8_make_valid(line->str, (gssize)line->len);
    g_autoptr(cJSON) message = json_parse(text, strlen(text), "", NULL);
    if (read_outcome(worker, message) != STATUS_OK)
        return NULL;
    if (!has_type(message, type)) {
        g_autofree char *start = text_last_line(text);
        g_autofree char *cause = g_strdup_printf("in place of \"%s\" it sent: %s", type, start);
        fail_protocol(worker, cause);
        return NULL;
    }
    return g_steal_pointer(&message);
}

static cJSON *new_request(const char *type) {
    cJSON *request = cJSON_CreateObject();
    json_put_text(request, "type", type);
    return request;
}

static void send_request(Worker *worker, const cJSON *request) {
    g_autofree char *line = json_print(request);
    process_send_line(worker->process, line);
}

static cJSON *ask(Worker *worker, const cJSON *request, const char *type, const char *step) {
    send_request(worker, request);
    return receive(worker, type, step);
}

static Status receive_hello(Worker *worker) {
    g_autoptr(cJSON) hello = receive(worker, "hello", "starting");
    if (!hello && process_succeeded(worker->process))
        text_replace(&worker->round->reason,
                     g_strdup("it ended without a word to bstore; a \"program\" calls "
                              "bstore_main(), and any other is timed as a \"command\""));
    if (hello && json_number(hello, "protocol") != PROTOCOL)
        fail_protocol(worker, "it speaks another version than 1; upgrade bstore");
    return worker->round->status;
}

/* `message` is NULL when the round has failed already. */
static Status read_timing(Worker *worker, const cJSON *message, double *seconds) {
    *seconds = json_number(message, "seconds");
    if (message && !(isfinite(*seconds) && *seconds >= 0))
        fail_protocol(worker, "\"seconds\" must be a number that is not negative");
    return worker->round->status;
}

cJSON *worker_list(Worker *worker) {
    if (receive_hello(worker) != STATUS_OK)
        return NULL;
    g_autoptr(cJSON) request = new_request("list");
    return ask(worker, request, "suite", "listing its benchmarks");
}

void worker_ask_to_serve_forks(Worker *worker) {
    g_autoptr(cJSON) request = new_request("serve_forks");
    send_request(worker, request);
}

Status worker_await_serving(Worker *worker, double *bytes) {
    g_autoptr(cJSON) serving =
        receive_hello(worker) == STATUS_OK ? receive(worker, "serving", "importing") : NULL;
    *bytes = fmax(json_number(serving, "memory"), 0);
    return worker->round->status;
}

Worker *worker_fork(const Worker *server, const cJSON *variables, double timeout, Round *round) {
    g_autoptr(cJSON) request = new_request("fork");
    json_put_copy(request, "variables", variables);
    g_autofree char *line = json_print(request);
    Process *process = process_fork(server->process, line, server->timeout);
    return process ? worker_new(process, timeout, round) : NULL;
}

void worker_stop_serving(Worker *server) {
    g_autoptr(cJSON) request = new_request("finish");
    send_request(server, request);
    process_finish(server->process, server->timeout);
}

static cJSON *start_request(const Cell *cell, const WorkerSetup *setup) {
    cJSON *request = new_request("start");
    json_put_text(request, "benchmark", cell->benchmark->name);
    cJSON_AddItemToObject(request, "params", cell_params_json(cell));
    if (cell->benchmark->version)
        json_put_text(request, "version", cell->benchmark->version);
    json_put_flag(request, "check", setup->check);
    json_put_text(request, "stages", setup->stage_mode);
    return request;
}

Status worker_set_up(Worker *worker, const WorkerSetup *setup) {
    Round *round = worker->round;
    if (receive_hello(worker) != STATUS_OK)
        return round->status;

    g_autoptr(cJSON) request = start_request(round->cell, setup);
    double usual_timeout = worker->timeout;
    worker->timeout = fmax(usual_timeout, setup->timeout);
    g_autoptr(cJSON) ready = ask(worker, request, "ready", "set-up");
    worker->timeout = usual_timeout;

    double seconds = 0;
    if (read_timing(worker, ready, &seconds) != STATUS_OK)
        return round->status;
    double fixed = json_number(ready, "iterations");
    worker->fixed_iterations = fixed >= 1 && fixed <= G_MAXINT ? (guint64)fixed : 0;
    double cold = json_number(ready, "cold_samples");
    worker->cold_samples =
        worker->fixed_iterations > 0 && cold >= 1 ? (guint)fmin(cold, G_MAXINT) : 0;
    round_add(round, &(Metric){.name = "setup", .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC},
              seconds);
    return STATUS_OK;
}

/* `flag` is the key of a further member that is true, or NULL. */
static cJSON *sample_request(guint64 iterations, const char *flag) {
    cJSON *request = new_request("sample");
    json_put_number(request, "iterations", (double)iterations);
    if (flag)
        json_put_flag(request, flag, true);
    return request;
}

static Status ask_for_sample(Worker *worker, guint64 iterations, const char *flag,
                             double *seconds) {
    g_autoptr(cJSON) request = sample_request(iterations, flag);
    cJSON_Delete(worker->sample);
    worker->sample = ask(worker, request, "sample", "a call");
    worker->iterations = iterations;
    return read_timing(worker, worker->sample, seconds);
}

Status worker_sample(Worker *worker, guint64 iterations, double *seconds) {
    return ask_for_sample(worker, iterations, worker->asks_for_usage ? "usage" : NULL, seconds);
}

Status worker_profiled_sample(Worker *worker, guint64 iterations, double *seconds) {
    if (ask_for_sample(worker, iterations, "profile", seconds) == STATUS_OK &&
        !json_flag(worker->sample, "profiled"))
        return give_up(
            worker, STATUS_SKIPPED,
            "the benchmark does not mark its timed loop for profilers. Those do that are "
            "linked with today's libbstore, and Python's time_ benchmarks");
    return worker->round->status;
}

void worker_ask_for_usage(Worker *worker, bool is_wanted) {
    worker->asks_for_usage = is_wanted;
}

bool worker_sample_usage(const Worker *worker, WorkerUsage *usage) {
    *usage = (WorkerUsage){.waits = json_number(worker->sample, "waits"),
                           .other_threads = json_number(worker->sample, "other_threads")};
    return isfinite(usage->waits) && isfinite(usage->other_threads);
}

/* The numbers in each row of the reply "short_samples". */
enum { ROW_SECONDS, ROW_LOST, ROW_CHAIN, ROW_WIDE, ROW_LENGTH };

static bool read_row(const cJSON *row, double numbers[ROW_LENGTH]) {
    for (int i = 0; i < ROW_LENGTH; i++) {
        numbers[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(row, i));
        if (!isfinite(numbers[i]))
            return false;
    }
    return true;
}

Status worker_take_short_samples(Worker *worker, guint64 iterations, guint count) {
    g_autoptr(cJSON) request = new_request("short_samples");
    json_put_number(request, "iterations", (double)iterations);
    json_put_number(request, "count", count);
    g_autoptr(cJSON) reply = ask(worker, request, "short_samples", "a call");
    if (!reply)
        return worker->round->status;
    const cJSON *rows = json_get(reply, "rows");
    if (cJSON_GetArraySize(rows) != (int)count + 1)
        return fail_protocol(worker, "\"rows\" must have one row more than \"count\"");

    double before[ROW_LENGTH] = {0}, after[ROW_LENGTH];
    EACH_JSON(row, rows) {
        if (!read_row(row, after))
            return fail_protocol(worker, "each of \"rows\" must be a list of four numbers");
        const ShortSample sample = {
            .seconds = after[ROW_SECONDS],
            .lost = after[ROW_LOST],
            .chain = (before[ROW_CHAIN] + after[ROW_CHAIN]) / 2,
            .crowding = {before[ROW_WIDE] / before[ROW_CHAIN], after[ROW_WIDE] / after[ROW_CHAIN]}};
        /* A clock that is too coarse for the loops leaves a round without any sample. */
        if (before[ROW_CHAIN] > 0 && after[ROW_CHAIN] > 0)
            g_array_append_val(worker->round->short_samples, sample);
        memcpy(before, after, sizeof before);
    }
    return STATUS_OK;
}

guint64 worker_fixed_iterations(const Worker *worker) {
    return worker->fixed_iterations;
}

guint worker_cold_samples(const Worker *worker) {
    return worker->cold_samples;
}

double worker_sample_setup(const Worker *worker) {
    return fmax(json_number(worker->sample, "setup_seconds"), 0);
}

double worker_sample_loop(const Worker *worker) {
    double seconds = json_number(worker->sample, "loop_seconds");
    return isfinite(seconds) && seconds > 0 ? seconds : NAN;
}

static void keep_seconds(Worker *worker, const char *name, Role role, const cJSON *seconds) {
    if (cJSON_IsNumber(seconds) && isfinite(seconds->valuedouble))
        round_add(worker->round,
                  &(Metric){.name = (char *)name, .unit = UNIT_SECONDS, .role = role},
                  seconds->valuedouble / (double)worker->iterations);
}

void worker_keep_sample(Worker *worker) {
    keep_seconds(worker, METRIC_TIME, ROLE_PRIMARY, json_get(worker->sample, "seconds"));
    keep_seconds(worker, METRIC_DEVICE_TIME, ROLE_PRIMARY,
                 json_get(worker->sample, "device_seconds"));
    EACH_JSON(stage, json_get(worker->sample, "stages")) {
        g_autofree char *name = g_strconcat(METRIC_STAGE, stage->string, NULL);
        keep_seconds(worker, name, ROLE_DIAGNOSTIC, stage);
    }
}

void worker_keep_as_plain_time(Worker *worker) {
    keep_seconds(worker, METRIC_PLAIN_TIME, ROLE_DIAGNOSTIC, json_get(worker->sample, "seconds"));
}

void worker_set_suspended(Worker *worker, bool suspended) {
    process_set_suspended(worker->process, suspended);
}

static void keep_remarks(Round *round, const cJSON *done) {
    EACH_JSON(reason, json_get(done, "throttled"))
        if (cJSON_IsString(reason))
            g_ptr_array_add(round->throttled, (void *)g_intern_string(reason->valuestring));
    round->note = g_intern_string(json_text(done, "note"));
    round->on_host = json_flag(done, "on_host");
}

Status worker_finish(Worker *worker) {
    Round *round = worker->round;
    g_autoptr(cJSON) request = new_request("finish");
    g_autoptr(cJSON) done = ask(worker, request, "done", "clean-up");
    if (!done)
        return round->status;
    Wait wait = process_finish(worker->process, worker->timeout);
    if (!process_succeeded(worker->process)) {
        const char *awaited = wait == WAIT_TIMED_OUT ? "exiting" : "after its samples it";
        round_fail_waiting(round, worker->process, wait, awaited, worker->timeout);
        return round->status;
    }

    keep_remarks(round, done);
    /* The peak includes the inputs that set-up made, so it explains a result and is not judged.
     * That of a fork would leave out much of what its server loaded. */
    if (!process_is_fork(worker->process))
        round_add(round,
                  &(Metric){.name = METRIC_PEAK_RSS, .unit = UNIT_BYTES, .role = ROLE_DIAGNOSTIC},
                  process_report(worker->process)->peak_rss);

    g_autoptr(GError) cause = NULL;
    const Reader reader = {.origin = "metrics", .error = &cause};
    const cJSON *metrics = json_get(done, "metrics");
    if (metrics && !round_add_reported(round, &reader, metrics))
        return give_up(worker, STATUS_FAILED, cause->message);
    return STATUS_OK;
}

char *worker_script(const Cell *cell, guint64 iterations) {
    cJSON *requests[] = {start_request(cell, &(WorkerSetup){.stage_mode = "off"}),
                         sample_request(iterations, "profile"), new_request("finish")};
    GString *script = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(requests); i++) {
        g_autofree char *line = json_print(requests[i]);
        g_string_append_printf(script, "%s\n", line);
        cJSON_Delete(requests[i]);
    }
    return g_string_free(script, FALSE);
}

void worker_read_replies(const char *replies, Round *round) {
    const char *last_break = strrchr(replies, '\n');
    g_autofree char *last = g_utf8_make_valid(last_break ? last_break + 1 : replies, -1);
    g_autoptr(cJSON) message = json_parse(last, strlen(last), "", NULL);
    const char *reason = json_text(message, "reason");
    if (!has_type(message, "done"))
        round_fail(round, has_type(message, "skipped") ? STATUS_SKIPPED : STATUS_FAILED, NULL, "%s",
                   reason ? reason : "it did not come to its end");
}
