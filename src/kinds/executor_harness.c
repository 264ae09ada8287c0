#include "kinds/executor_harness.h"

#include "formats/formats.h"
#include "kinds/harness.h"
#include "kinds/kind.h"

#include <glib/gstdio.h>

static void add_result_file(const char *path, const char *format, const Process *process,
                            Round *round) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(ImportBuilder) file = formats_read(path, format, NULL, &cause);
    if (!file) {
        round_fail(round, STATUS_FAILED, process, "its results cannot be read: %s", cause->message);
        return;
    }
    EACH(const Result, result, ((const Run *)file->runs->pdata[0])->results)
        if (cell_equal(result->cell, round->cell))
            harness_add_result(round, result);
    if (!round_find(round, METRIC_TIME))
        round_fail(round, STATUS_FAILED, process, "it reported no time for this cell");
}

static char *results_path(const RoundContext *context) {
    return g_build_filename(context->scratch, "results.json", NULL);
}

/* Returns the command that runs the one cell. `repetition` is NULL for the harness's own choice. */
static GStrv command_for(const RoundContext *context, const Repetition *repetition) {
    const BenchmarkKind *kind = context->declared->entry->kind;
    g_autofree char *path = results_path(context);
    g_auto(GStrv) program = round_context_command(context);
    g_auto(GStrv) output_arguments = kind->output_arguments(path);
    g_auto(GStrv) more =
        repetition && kind->repetition_arguments ? kind->repetition_arguments(repetition) : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)program);
    g_strv_builder_addv(builder, (const char **)output_arguments);
    if (more)
        g_strv_builder_addv(builder, (const char **)more);
    g_strv_builder_addv(builder, (const char **)context->declared->declaration->harness_arguments);
    return g_strv_builder_end(builder);
}

static void execute(const RoundContext *context, const Repetition *repetition, Round *round) {
    const SuiteBenchmark *declared = context->declared;
    const BenchmarkKind *kind = declared->entry->kind;
    g_autofree char *path = results_path(context);
    g_unlink(path);

    g_auto(GStrv) command = command_for(context, repetition);
    g_autoptr(Process) process =
        process_start(PROCESS_MEASURED, (const char *const *)command, &context->setup.env);
    Wait wait = process_finish(process, declared->timeout);
    if (wait == WAIT_OK && process_succeeded(process))
        add_result_file(path, kind->result_format, process, round);
    else
        round_fail_waiting(round, process, wait, "it", declared->timeout);
}

static void call_once(const RoundContext *context, G_GNUC_UNUSED bool check, Round *round) {
    execute(context, NULL, round);
}

static void measure(const RoundContext *context, G_GNUC_UNUSED SamplingPlan *sampling,
                    Round *round) {
    execute(context, NULL, round);
}

/* The harness chooses the number of calls, so only the seconds are asked for. */
static void repeat(const RoundContext *context, Repetition *repetition, Round *round) {
    const BenchmarkKind *kind = context->declared->entry->kind;
    if (!kind->read_calls) {
        round_fail(round, STATUS_SKIPPED, NULL, "bstore cannot tell the timed loop of \"%s\"",
                   kind->key);
        return;
    }
    execute(context, &(Repetition){.seconds = repetition->seconds}, round);
    if (round->status != STATUS_OK)
        return;
    g_autofree char *path = results_path(context);
    g_autoptr(cJSON) results = json_read_file(path, path, NULL);
    repetition->calls = kind->read_calls(results);
    if (repetition->calls == 0)
        round_fail(round, STATUS_FAILED, NULL, "it reported no number of iterations");
    repetition->seconds = (double)repetition->calls *
                          g_array_index(round_find(round, METRIC_TIME)->samples, double, 0);
}

static GStrv by_hand(RoundContext *context, const Repetition *repetition,
                     G_GNUC_UNUSED Round *round) {
    return command_for(context, repetition);
}

const Executor HARNESS_EXECUTOR = {
    .default_rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .repeat = repeat,
    .by_hand = by_hand,
};
