#include "worker/client.h"

#include "base/text.h"
#include "base/units.h"

#include <math.h>

enum { PROTOCOL = 1, MESSAGE_BYTES = 1 << 20 };

struct Worker {
    Process *process;
    double timeout;
    Round *round;
    cJSON *sample; /* the latest reply */
    guint64 iterations;
    guint64 fixed_iterations;
};

Worker *worker_start(const char *const *argv, const ExecEnv *env, double timeout, Round *round) {
    g_auto(ExecEnv) own = exec_env_copy(env);
    exec_env_set(&own, "BSTORE_WORKER", "1");
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){
        .process = process_start(PROCESS_WORKER, argv, &own), .timeout = timeout, .round = round};
    return worker;
}

void worker_free(Worker *worker) {
    process_free(worker->process);
    cJSON_Delete(worker->sample);
    g_free(worker);
}

/* Stops the worker first, so that all of its output is kept. */
static bool give_up(Worker *worker, Status status, const char *prefix, const char *reason) {
    process_finish(worker->process, 0);
    return round_fail(worker->round, status, status == STATUS_SKIPPED ? NULL : worker->process,
                      "%s%s", prefix, reason ? reason : "no reason was given");
}

static bool refuse(Worker *worker, const char *cause) {
    return give_up(worker, STATUS_FAILED, "it broke the worker protocol: ", cause);
}

static bool is_type(const cJSON *message, const char *type) {
    return g_strcmp0(json_text(message, "type"), type) == 0;
}

static bool take_check(Worker *worker, const cJSON *check) {
    if (!check)
        return true;
    worker->round->check = cJSON_Duplicate(check, true);
    cJSON_DeleteItemFromObjectCaseSensitive(worker->round->check, "reason");
    return json_flag(check, "passed") ||
           give_up(worker, STATUS_INCORRECT, "", json_text(check, "reason"));
}

/* A benchmark may give up, or fail its check, in place of any answer. */
static bool take_trouble(Worker *worker, const cJSON *message) {
    if (is_type(message, "skipped"))
        return give_up(worker, STATUS_SKIPPED, "", json_text(message, "reason"));
    if (is_type(message, "failed"))
        return give_up(worker, STATUS_FAILED, "", json_text(message, "reason"));
    return !is_type(message, "done") || take_check(worker, json_get(message, "check"));
}

/* The next message, which must be of this type. `step` names what the worker is doing. */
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
    if (!take_trouble(worker, message))
        return NULL;
    if (!is_type(message, type)) {
        g_autofree char *start = text_last_line(text);
        g_autofree char *cause = g_strdup_printf("in place of \"%s\" it sent: %s", type, start);
        refuse(worker, cause);
        return NULL;
    }
    return g_steal_pointer(&message);
}

static cJSON *new_request(const char *type) {
    cJSON *request = cJSON_CreateObject();
    json_put_text(request, "type", type);
    return request;
}

static cJSON *ask(Worker *worker, const cJSON *request, const char *type, const char *step) {
    g_autofree char *line = json_print(request);
    process_send_line(worker->process, line);
    return receive(worker, type, step);
}

static bool greet(Worker *worker) {
    g_autoptr(cJSON) hello = receive(worker, "hello", "starting");
    if (!hello && process_succeeded(worker->process))
        text_replace(&worker->round->reason,
                     g_strdup("it ended without a word to bstore; a \"program\" calls "
                              "bstore_main(), and any other is timed as a \"command\""));
    return hello && (json_number(hello, "protocol") == PROTOCOL ||
                     refuse(worker, "it speaks another version than 1; upgrade bstore"));
}

static bool take_seconds(Worker *worker, const cJSON *message, double *seconds) {
    *seconds = json_number(message, "seconds");
    return message && ((isfinite(*seconds) && *seconds >= 0) ||
                       refuse(worker, "\"seconds\" must be a number that is not negative"));
}

cJSON *worker_list(Worker *worker) {
    g_autoptr(cJSON) request = new_request("list");
    return greet(worker) ? ask(worker, request, "suite", "listing its benchmarks") : NULL;
}

bool worker_set_up(Worker *worker, bool check, const char *stages, double timeout) {
    if (!greet(worker))
        return false;
    const Cell *cell = worker->round->cell;
    g_autoptr(cJSON) request = new_request("start");
    json_put_text(request, "benchmark", cell->benchmark->name);
    cJSON_AddItemToObject(request, "params", cell_params_json(cell));
    json_put_flag(request, "check", check);
    json_put_text(request, "stages", stages);

    double usual = worker->timeout;
    worker->timeout = fmax(usual, timeout);
    g_autoptr(cJSON) ready = ask(worker, request, "ready", "set-up");
    worker->timeout = usual;
    double seconds = 0;
    if (!take_seconds(worker, ready, &seconds))
        return false;
    double fixed = json_number(ready, "iterations");
    worker->fixed_iterations = fixed >= 1 && fixed <= G_MAXINT ? (guint64)fixed : 0;
    round_add(worker->round,
              &(Metric){.name = "setup", .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC}, seconds);
    return true;
}

bool worker_sample(Worker *worker, guint64 iterations, double *seconds) {
    g_autoptr(cJSON) request = new_request("sample");
    json_put_number(request, "iterations", (double)iterations);
    cJSON_Delete(worker->sample);
    worker->sample = ask(worker, request, "sample", "a call");
    worker->iterations = iterations;
    return take_seconds(worker, worker->sample, seconds);
}

guint64 worker_fixed_iterations(const Worker *worker) {
    return worker->fixed_iterations;
}

double worker_sample_setup(const Worker *worker) {
    return fmax(json_number(worker->sample, "setup_seconds"), 0);
}

static void keep_seconds(Worker *worker, const char *name, Role role, const cJSON *seconds) {
    if (cJSON_IsNumber(seconds) && isfinite(seconds->valuedouble))
        round_add(worker->round,
                  &(Metric){.name = (char *)name, .unit = UNIT_SECONDS, .role = role},
                  seconds->valuedouble / (double)worker->iterations);
}

void worker_keep_sample(Worker *worker) {
    keep_seconds(worker, METRIC_TIME, ROLE_PRIMARY, json_get(worker->sample, "seconds"));
    keep_seconds(worker, "device_time", ROLE_PRIMARY, json_get(worker->sample, "device_seconds"));
    EACH_JSON(stage, json_get(worker->sample, "stages")) {
        g_autofree char *name = g_strconcat(METRIC_STAGE, stage->string, NULL);
        keep_seconds(worker, name, ROLE_DIAGNOSTIC, stage);
    }
}

void worker_hold(Worker *worker, bool held) {
    process_hold(worker->process, held);
}

static void keep_remarks(Round *round, const cJSON *done) {
    EACH_JSON(reason, json_get(done, "throttled"))
        if (cJSON_IsString(reason))
            g_ptr_array_add(round->throttled, (void *)g_intern_string(reason->valuestring));
    round->note = g_intern_string(json_text(done, "note"));
    round->on_host = json_flag(done, "on_host");
}

bool worker_finish(Worker *worker) {
    g_autoptr(cJSON) request = new_request("finish");
    g_autoptr(cJSON) done = ask(worker, request, "done", "clean-up");
    if (!done)
        return false;
    Wait wait = process_finish(worker->process, worker->timeout);
    if (!process_succeeded(worker->process))
        return round_fail_waiting(worker->round, worker->process, wait,
                                  wait == WAIT_TIMED_OUT ? "exiting" : "after its samples it",
                                  worker->timeout);
    keep_remarks(worker->round, done);
    /* It holds the set-up's inputs too, so it explains a result and is not judged. */
    round_add(worker->round,
              &(Metric){.name = METRIC_PEAK_RSS, .unit = UNIT_BYTES, .role = ROLE_DIAGNOSTIC},
              process_report(worker->process)->peak_rss);

    g_autoptr(GError) cause = NULL;
    const cJSON *metrics = json_get(done, "metrics");
    return !metrics ||
           round_add_reported(worker->round, &(Reader){.origin = "metrics", .error = &cause},
                              metrics) ||
           give_up(worker, STATUS_FAILED, "", cause->message);
}
