/* A round of another harness's benchmark is one execution of its program, for that cell alone. */
#include "config/placeholders.h"
#include "formats/formats.h"
#include "kinds/executor.h"
#include "kinds/harness.h"

#include <glib/gstdio.h>

static void take_result(Round *round, const Result *result) {
    if (result->status != STATUS_OK && g_str_equal(result->metric.name, METRIC_TIME))
        round_fail(round, result->status, NULL, "%s", result->reason);
    for (guint i = 0; i < result->samples->len; i++)
        round_add(round, &result->metric, g_array_index(result->samples, double, i));
    if (result->samples->len == 0 && result->status == STATUS_OK)
        round_add(round, &result->metric, result->summary.value);
}

static void take_file(const char *path, EntryKind kind, const Process *process, Round *round) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(ImportBuilder) builder = formats_read(path, harness_format(kind), NULL, &cause);
    if (!builder) {
        round_fail(round, STATUS_FAILED, process, "its results cannot be read: %s", cause->message);
        return;
    }
    EACH(const Result, result, ((const Run *)builder->runs->pdata[0])->results)
        if (cell_equal(result->cell, round->cell))
            take_result(round, result);
    if (!round_find(round, METRIC_TIME))
        round_fail(round, STATUS_FAILED, process, "it reported no time for this cell");
}

static void execute(const RoundContext *context, Round *round) {
    const SuiteBenchmark *declared = context->planned->declared;
    g_autofree char *path = g_build_filename(context->device_env->scratch, "results.json", NULL);
    g_auto(GStrv) program =
        placeholders_fill(declared->entry->program, NULL, context->device_env->environment);
    g_auto(GStrv) output = harness_output(declared->entry->kind, path);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)program);
    g_strv_builder_addv(builder, (const char **)output);
    g_strv_builder_addv(builder, (const char **)declared->declaration->selection);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    g_unlink(path);
    g_autoptr(Process) process =
        process_start(PROCESS_MEASURED, (const char *const *)argv, &context->env);
    Wait wait = process_finish(process, declared->timeout);
    if (wait == WAIT_OK && process_succeeded(process))
        take_file(path, declared->entry->kind, process, round);
    else
        round_fail_waiting(round, process, wait, "it", declared->timeout);
}

static void call_once(const RoundContext *context, G_GNUC_UNUSED bool check, Round *round) {
    execute(context, round);
}

static void measure(const RoundContext *context, G_GNUC_UNUSED SamplingPlan *sampling,
                    Round *round) {
    execute(context, round);
}

static bool may_check(G_GNUC_UNUSED const PlannedCell *planned) {
    return false;
}

const Executor HARNESS_EXECUTOR = {
    .rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .may_check = may_check,
};
