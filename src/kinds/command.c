/* A round of a command is one execution. */
#include "base/units.h"
#include "config/placeholders.h"
#include "kinds/executor.h"

#include <glib/gstdio.h>

static Process *start(const RoundContext *context, ProcessKind kind, GStrv arguments,
                      const ExecEnv *env) {
    g_auto(GStrv) argv =
        placeholders_fill(arguments, context->planned->cell, context->device_env->environment);
    return process_start(kind, (const char *const *)argv, env);
}

static bool take_metrics(const char *path, Round *round) {
    GStatBuf file;
    if (g_stat(path, &file) != 0 || file.st_size == 0)
        return true;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) metrics = json_read_file(path, "BSTORE_METRICS", &error);
    const Reader reader = {.origin = "BSTORE_METRICS", .handwritten = true, .error = &error};
    return (metrics && round_add_reported(round, &reader, metrics)) ||
           round_fail(round, STATUS_FAILED, NULL, "%s", error->message);
}

static bool execute(const RoundContext *context, Round *round) {
    g_autofree char *metrics = g_build_filename(context->device_env->scratch, "metrics.json", NULL);
    g_auto(ExecEnv) env = exec_env_copy(&context->env);
    exec_env_set(&env, "BSTORE_METRICS", metrics);
    g_unlink(metrics);

    const SuiteBenchmark *declared = context->planned->declared;
    g_autoptr(Process) process = start(context, PROCESS_MEASURED, declared->entry->command, &env);
    Wait wait = process_finish(process, declared->timeout);
    const LaunchReport *report = process_report(process);
    if (wait == WAIT_TIMED_OUT && report->finished)
        return round_fail_waiting(round, process, wait, "a process that it left running",
                                  declared->timeout);
    if (wait != WAIT_OK || !process_succeeded(process))
        return round_fail_waiting(round, process, wait, "it", declared->timeout);

    round_add(round, &(Metric){.name = METRIC_TIME, .unit = UNIT_SECONDS}, report->wall_seconds);
    round_add(round, &(Metric){.name = "cpu_time", .unit = UNIT_SECONDS}, report->cpu_seconds);
    round_add(round, &(Metric){.name = METRIC_PEAK_RSS, .unit = UNIT_BYTES}, report->peak_rss);
    return take_metrics(metrics, round);
}

static void run_check(const RoundContext *context, Round *round) {
    const SuiteBenchmark *declared = context->planned->declared;
    g_autoptr(Process) process =
        start(context, PROCESS_TOOL, declared->entry->check, &context->env);
    Wait wait = process_finish(process, declared->timeout);
    if (wait != WAIT_OK || process_report(process)->exec_errno != 0) {
        round_fail_waiting(round, process, wait, "its check", declared->timeout);
        return;
    }
    round->check = cJSON_CreateObject();
    json_put_flag(round->check, "passed", process_succeeded(process));
    if (!process_succeeded(process)) {
        g_autofree char *end = process_describe_end(process);
        round_fail(round, STATUS_INCORRECT, process, "its check %s", end);
    }
}

static bool may_check(const PlannedCell *planned) {
    return planned->declared->entry->check != NULL;
}

static void call_once(const RoundContext *context, bool check, Round *round) {
    if (execute(context, round) && check && may_check(context->planned))
        run_check(context, round);
}

static void measure(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    if (sampling->iterations == 0 && !sampling->was_called) {
        /* The warm-up. What it measures is dropped, but not a failure. */
        if (!execute(context, round))
            return;
        g_ptr_array_set_size(round->results, 0);
    }
    sampling->iterations = 1;
    execute(context, round);
}

const Executor COMMAND_EXECUTOR = {
    .rounds = 25,
    .call_once = call_once,
    .measure = measure,
    .may_check = may_check,
};
