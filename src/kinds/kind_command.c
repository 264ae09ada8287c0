/* Any command, timed from outside. The config declares the benchmark, and a round is one execution.
 */
#include "kinds/kind.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "kinds/placeholders.h"

#include <glib/gstdio.h>
#include <math.h>

static const Field FIELDS[] = {
    {.key = "command",
     .read = read_argv,
     .offset = offsetof(BenchmarkEntry, arguments),
     .required = true},
    {.key = "check", .read = read_argv, .offset = offsetof(BenchmarkEntry, check)},
    {.key = "inputs", .read = read_texts, .offset = offsetof(BenchmarkEntry, inputs)},
    {0},
};

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    entry->declaration =
        declaration_read(reader, object, (FieldSet){.fields = FIELDS, .base = entry});
    if (!entry->declaration)
        return false;
    if (entry->declaration->setup_timeout != 0)
        return reader_fail(
            reader, object,
            "a command has no set-up; give it a \"timeout\" in place of \"setup_timeout\"");
    return true;
}

/* Adds the metrics that the command has written to this file, if it has written any. */
static void add_reported_metrics(const char *path, Round *round) {
    GStatBuf file;
    if (g_stat(path, &file) != 0 || file.st_size == 0)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) metrics = json_read_file(path, "BSTORE_METRICS", &error);
    const Reader reader = {.origin = "BSTORE_METRICS", .is_strict = true, .error = &error};
    if (!metrics || !round_add_reported(round, &reader, metrics))
        round_fail(round, STATUS_FAILED, NULL, "%s", error->message);
}

/* Returns the path of the file to which the command may write metrics, and names it in `env`. */
static char *name_metrics_file(const RoundContext *context, ExecEnv *env) {
    char *path = g_build_filename(context->scratch, "metrics.json", NULL);
    exec_env_set(env, "BSTORE_METRICS", path);
    g_unlink(path);
    return path;
}

static void execute(const RoundContext *context, Round *round) {
    g_auto(ExecEnv) env = exec_env_copy(&context->setup.env);
    g_autofree char *metrics = name_metrics_file(context, &env);

    g_auto(GStrv) command = round_context_command(context);
    g_autoptr(Process) process =
        process_start(PROCESS_MEASURED, (const char *const *)command, &env);
    double timeout = context->declared->timeout;
    Wait wait = process_finish(process, timeout);
    const LaunchReport *report = process_report(process);
    if (wait != WAIT_OK || !process_succeeded(process)) {
        bool left_child = wait == WAIT_TIMED_OUT && report->finished;
        round_fail_waiting(round, process, wait,
                           left_child ? "a process that it left running" : "it", timeout);
        return;
    }

    round_add(round, &(Metric){.name = METRIC_TIME, .unit = UNIT_SECONDS}, report->wall_seconds);
    round_add(round, &(Metric){.name = "cpu_time", .unit = UNIT_SECONDS}, report->cpu_seconds);
    round_add(round, &(Metric){.name = METRIC_PEAK_RSS, .unit = UNIT_BYTES}, report->peak_rss);
    if (report->cpu_seconds >= report->wall_seconds / 2) {
        result_set_sampling(round_find(round, METRIC_TIME), SAMPLING_COMMAND);
        result_set_sampling(round_find(round, "cpu_time"), SAMPLING_COMMAND);
    }
    add_reported_metrics(metrics, round);
    const Result *time = round_find(round, METRIC_TIME);
    g_autofree char *line = text_command_line((const char *const *)context->argv);
    if (time && !json_get(time->details, "command"))
        json_put_text(time->details, "command", line);
}

static void run_check(const RoundContext *context, Round *round) {
    const SuiteBenchmark *declared = context->declared;
    g_auto(GStrv) argv =
        placeholders_fill(declared->entry->check, round->cell, context->environment);
    g_autoptr(Process) process =
        process_start(PROCESS_UNTIMED, (const char *const *)argv, &context->setup.env);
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

static void call_once(const RoundContext *context, bool check, Round *round) {
    execute(context, round);
    if (round->status == STATUS_OK && check && context->declared->entry->check)
        run_check(context, round);
}

static void measure(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    /* The first execution is a warm-up. Its samples are dropped, but a failure is not. */
    if (!sampling->has_run) {
        execute(context, round);
        if (round->status != STATUS_OK)
            return;
        round_discard_samples(round);
    }
    sampling->has_run = true;
    execute(context, round);
}

/* Returns how many executions the repetition asks for, or 0 if the round has failed. Where it gives
 * only seconds, one execution without any tool shows how many those are. */
static guint64 count_executions(const RoundContext *context, const Repetition *repetition,
                                Round *round) {
    if (repetition->calls > 0)
        return repetition->calls;
    RoundContext bare = *context;
    bare.setup.wrapper = NULL;
    double started = clock_seconds();
    execute(&bare, round);
    round_discard_samples(round);
    double executions = rint(repetition->seconds / (clock_seconds() - started));
    return round->status == STATUS_OK ? (guint64)fmax(executions, 1) : 0;
}

/* A shell makes the loop. It is left out for one execution, so that a tool gets the command itself.
 */
static GStrv looped_command(const RoundContext *context, guint64 executions) {
    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT, executions);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (executions > 1)
        g_strv_builder_add_many(
            words, "sh", "-c",
            "left=$0; while [ $((left -= 1)) -ge 0 ]; do (exec \"$@\") || exit; done", count, NULL);
    g_strv_builder_addv(words, (const char **)context->argv);
    return g_strv_builder_end(words);
}

static void repeat(const RoundContext *context, Repetition *repetition, Round *round) {
    repetition->calls = count_executions(context, repetition, round);
    if (round->status != STATUS_OK)
        return;
    g_auto(GStrv) command = looped_command(context, repetition->calls);
    RoundContext looped = *context;
    looped.argv = command;
    double started = clock_seconds();
    execute(&looped, round);
    repetition->seconds = clock_seconds() - started;
}

static GStrv by_hand(RoundContext *context, const Repetition *repetition, Round *round) {
    guint64 executions = count_executions(context, repetition, round);
    g_free(name_metrics_file(context, &context->setup.env));
    return looped_command(context, executions);
}

/* A round gives one sample, so a command has as many rounds as a program has samples in all. */
static const Executor EXECUTOR = {
    .default_rounds = 25,
    .call_once = call_once,
    .measure = measure,
    .repeat = repeat,
    .by_hand = by_hand,
};

const BenchmarkKind COMMAND_KIND = {
    .key = "command",
    .read = read_entry,
    .executor = &EXECUTOR,
    .loop_bounds = LOOP_IS_PROCESS,
};
