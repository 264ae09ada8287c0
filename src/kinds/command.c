/* A round of a command is one execution. */
#include "base/units.h"
#include "config/placeholders.h"
#include "kinds/executor.h"

#include <glib/gstdio.h>

static Process *start(const Turn *turn, ProcessKind kind, GStrv arguments, const Place *place) {
    g_auto(GStrv) argv = placeholders_fill(arguments, turn->task->cell, turn->station->environment);
    return process_start(kind, (const char *const *)argv, place);
}

static bool take_metrics(const char *path, Round *round) {
    GStatBuf file;
    if (g_stat(path, &file) != 0 || file.st_size == 0)
        return true;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) metrics = json_read_file(path, "BSTORE_METRICS", &error);
    const Reader reader = {"BSTORE_METRICS", .handwritten = true, &error};
    return (metrics && round_add_reported(round, &reader, metrics)) ||
           round_fail(round, STATUS_FAILED, NULL, "%s", error->message);
}

static bool execute(const Turn *turn, Round *round) {
    g_autofree char *metrics = g_build_filename(turn->station->scratch, "metrics.json", NULL);
    g_auto(Place) place = place_copy(&turn->place);
    place_set(&place, "BSTORE_METRICS", metrics);
    g_unlink(metrics);

    const Member *member = turn->task->member;
    g_autoptr(Process) process = start(turn, PROCESS_MEASURED, member->entry->command, &place);
    Wait wait = process_finish(process, member->timeout);
    const LaunchReport *report = process_report(process);
    if (wait == WAIT_TIMED_OUT && report->finished)
        return round_fail_waiting(round, process, wait, "a process that it left running",
                                  member->timeout);
    if (wait != WAIT_OK || !process_succeeded(process))
        return round_fail_waiting(round, process, wait, "it", member->timeout);

    round_add(round, &(Metric){METRIC_TIME, UNIT_SECONDS}, report->wall_seconds);
    round_add(round, &(Metric){"cpu_time", UNIT_SECONDS}, report->cpu_seconds);
    round_add(round, &(Metric){METRIC_PEAK_RSS, UNIT_BYTES}, report->peak_rss);
    return take_metrics(metrics, round);
}

static void run_check(const Turn *turn, Round *round) {
    const Member *member = turn->task->member;
    g_autoptr(Process) process = start(turn, PROCESS_TOOL, member->entry->check, &turn->place);
    Wait wait = process_finish(process, member->timeout);
    if (wait != WAIT_OK || process_report(process)->exec_errno != 0) {
        round_fail_waiting(round, process, wait, "its check", member->timeout);
        return;
    }
    round->check = cJSON_CreateObject();
    json_put_flag(round->check, "passed", process_succeeded(process));
    if (!process_succeeded(process)) {
        g_autofree char *end = process_describe_end(process);
        round_fail(round, STATUS_INCORRECT, process, "its check %s", end);
    }
}

static bool may_check(const Task *task) {
    return task->member->entry->check != NULL;
}

static void call_once(const Turn *turn, bool check, Round *round) {
    if (execute(turn, round) && check && may_check(turn->task))
        run_check(turn, round);
}

static void measure(const Turn *turn, Pace *pace, Round *round) {
    if (pace->iterations == 0 && !pace->was_called) {
        /* The warm-up. What it measures is dropped, but not a failure. */
        if (!execute(turn, round))
            return;
        g_ptr_array_set_size(round->results, 0);
    }
    pace->iterations = 1;
    execute(turn, round);
}

const Driver COMMAND_DRIVER = {
    .rounds = 25,
    .call_once = call_once,
    .measure = measure,
    .may_check = may_check,
};
