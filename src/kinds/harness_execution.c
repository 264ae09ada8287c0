#include "kinds/harness_execution.h"

#include "base/text.h"
#include "base/units.h"
#include "formats/formats.h"
#include "host/files.h"
#include "kinds/harness.h"
#include "model/results.h"

#include <glib/gstdio.h>

/* Files are stamped by a clock that may lag by a tick of the kernel. */
static const gint64 FILE_CLOCK_LAG = 20 * G_TIME_SPAN_MILLISECOND;

void harness_execution_free(HarnessExecution *execution) {
    g_clear_pointer(&execution->results_by_cell, g_hash_table_unref);
    g_ptr_array_unref(execution->cells);
    g_ptr_array_unref(execution->remarks);
    g_clear_pointer(&execution->runs, g_ptr_array_unref);
    round_clear(&execution->outcome);
    g_free(execution);
}

/* Lends the results of the cell, or returns NULL if the execution left none. */
static const GPtrArray *results_of(const HarnessExecution *execution, const Cell *cell) {
    return execution->results_by_cell ? g_hash_table_lookup(execution->results_by_cell, cell)
                                      : NULL;
}

/* Returns whether any cell has failed. */
static bool index_results(HarnessExecution *execution, const Run *run) {
    bool has_failure = false;
    execution->results_by_cell = run_results_by_cell(run);
    EACH(const Result, result, run->results) {
        if (results_of(execution, result->cell)->pdata[0] == result)
            g_ptr_array_add(execution->cells, result->cell);
        has_failure |= status_is_failure(result->status);
    }
    return has_failure;
}

/* Returns whether any cell has failed. If there are no results to take, it sets `*cause`. */
static bool take_results(HarnessExecution *execution, const BenchmarkEntry *entry, const char *path,
                         gint64 started, GError **cause) {
    g_autoptr(ImportCache) cache = import_cache_new();
    g_autoptr(ImportBuilder) contents =
        g_file_test(path, G_FILE_TEST_IS_DIR)
            ? formats_read_folder(path, started - FILE_CLOCK_LAG, cause)
            : formats_read(path, entry->format, cache, cause);
    if (!contents)
        return false;
    if (contents->runs->len != 1)
        return error_set(cause, "%s has %u runs, where one of one device is needed", path,
                         contents->runs->len);
    execution->runs = run_array_new();
    g_ptr_array_add(execution->runs, g_ptr_array_steal_index(contents->runs, 0));
    EACH(const char, remark, contents->remarks)
        g_ptr_array_add(execution->remarks, g_strdup(remark));
    return index_results(execution, execution->runs->pdata[0]);
}

/* What went to the file would otherwise be missing from the output that is kept of a failure. */
static void keep_redirected_output(Round *outcome, const char *path) {
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, NULL))
        return;
    g_autofree char *end =
        g_utf8_make_valid(text + length - MIN(length, LIMIT_OUTPUT_BYTES / 2), -1);
    text_replace(&outcome->output, g_strconcat(end, outcome->output, NULL));
}

static void execute_into(HarnessExecution *execution, const BenchmarkEntry *entry,
                         const char *const *command, const ExecEnv *env, const char *path) {
    /* What an earlier execution left must not pass for this one's. A folder is not removed, and
     * only its new files are read. */
    g_unlink(path);
    gint64 started = g_get_real_time();
    g_auto(GStrv) whole =
        entry->results ? g_strdupv((GStrv)command) : harness_redirect(command, path);
    g_autoptr(Process) process = process_start(PROCESS_MEASURED, (const char *const *)whole, env);
    double timeout = benchmark_entry_timeout(entry);
    Wait wait = process_finish(process, timeout);
    execution->seconds = process_report(process)->wall_seconds;

    if (wait != WAIT_OK)
        round_fail_waiting(&execution->outcome, process, wait, "it", timeout);
    g_autoptr(GError) cause = NULL;
    bool has_failed_cell = take_results(execution, entry, path, started, &cause);
    if (wait == WAIT_OK && !process_succeeded(process) && !has_failed_cell) {
        round_fail_waiting(&execution->outcome, process, wait, "it", timeout);
    } else if (cause) {
        g_autoptr(GString) message = g_string_new(cause->message);
        g_string_replace(message, path, entry->results ? entry->results : "its output", 0);
        round_fail(&execution->outcome, STATUS_FAILED, process, "%s", message->str);
    }
    if (execution->outcome.status != STATUS_OK && !entry->results)
        keep_redirected_output(&execution->outcome, path);
}

HarnessExecution *harness_execute(const BenchmarkEntry *entry, const char *const *command,
                                  const ExecEnv *env) {
    HarnessExecution *execution = g_new(HarnessExecution, 1);
    *execution = (HarnessExecution){.cells = g_ptr_array_new(),
                                    .remarks = g_ptr_array_new_with_free_func(g_free),
                                    .outcome = round_new(NULL)};
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = g_dir_make_tmp("bstore-XXXXXX", &cause);
    if (!folder) {
        round_fail(&execution->outcome, STATUS_FAILED, NULL, "%s", cause->message);
        return execution;
    }
    g_autofree char *path = entry->results ? g_canonicalize_filename(entry->results, env->directory)
                                           : g_build_filename(folder, "output", NULL);
    execute_into(execution, entry, command, env, path);
    files_remove_tree(folder);
    return execution;
}

void harness_execution_fill_round(const HarnessExecution *execution, Round *round) {
    const GPtrArray *results = results_of(execution, round->cell);
    const Round *outcome = &execution->outcome;
    round->shared_seconds = execution->seconds;
    if (!results) {
        bool has_ended_well = outcome->status == STATUS_OK;
        round_fail(round, has_ended_well ? STATUS_FAILED : outcome->status, NULL, "%s",
                   has_ended_well ? "it reported nothing for this cell" : outcome->reason);
        text_replace(&round->output, g_strdup(outcome->output));
        return;
    }
    EACH(const Result, result, results)
        harness_add_result(round, result);
    /* Every round has a time. Where the harness gives only a rate or a size, none is judged. */
    if (round->status == STATUS_OK && !round_find(round, METRIC_TIME)) {
        round_add(round,
                  &(Metric){.name = METRIC_TIME, .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC},
                  execution->seconds);
    }
}
