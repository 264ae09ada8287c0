#include "kinds/benchmark_list.h"

#include "host/interrupt.h"
#include "model/result_details.h"

BenchmarkList *benchmark_list_new(const char *config_origin) {
    BenchmarkList *list = g_new(BenchmarkList, 1);
    *list = (BenchmarkList){
        .config_origin = config_origin,
        .benchmarks = g_ptr_array_new_with_free_func(g_free),
        .unlisted = result_array_new(),
        .compilers = cJSON_CreateObject(),
        .packages = cJSON_CreateObject(),
        .declarations = g_ptr_array_new_with_free_func((GDestroyNotify)declaration_free),
    };
    return list;
}

void benchmark_list_free(BenchmarkList *list) {
    g_ptr_array_unref(list->benchmarks);
    g_ptr_array_unref(list->unlisted);
    cJSON_Delete(list->compilers);
    cJSON_Delete(list->packages);
    g_ptr_array_unref(list->declarations);
    g_free(list);
}

static bool add(BenchmarkList *list, const BenchmarkEntry *entry, const Declaration *declaration,
                GError **error) {
    SuiteBenchmark *declared = g_new(SuiteBenchmark, 1);
    *declared = (SuiteBenchmark){
        .entry = entry,
        .declaration = declaration,
        .timeout =
            declaration->timeout != 0 ? declaration->timeout : benchmark_entry_timeout(entry),
    };
    g_ptr_array_add(list->benchmarks, declared);
    list->cell_count += benchmark_cell_count(declaration->benchmark);
    if (list->cell_count > LIMIT_CELLS)
        return error_set(error, "%s:%d: the suite is over the limit of %d cells; split it",
                         list->config_origin, entry->line, LIMIT_CELLS);
    return true;
}

bool benchmark_list_add_entry(BenchmarkList *list, const BenchmarkEntry *entry, GError **error) {
    return add(list, entry, entry->declaration, error);
}

bool benchmark_list_take(BenchmarkList *list, const BenchmarkEntry *entry, Declaration *declaration,
                         GError **error) {
    g_ptr_array_add(list->declarations, declaration);
    return add(list, entry, declaration, error);
}

static bool add_failure(BenchmarkList *list, const char *label, const char *outcome,
                        const Round *round, GError **error) {
    if (interrupt_requested())
        return error_set(error, "interrupted");

    /* The failure stays in view as a benchmark that is named after the program. */
    g_autoptr(Benchmark) benchmark = benchmark_new(label);
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    g_autofree char *reason = g_strconcat(outcome, ": ", round->reason, NULL);
    Status status = status_is_failure(round->status) ? round->status : STATUS_FAILED;
    Result *result = result_new_status(cell, status, reason);
    result_set_output(result, round->output);
    result_set_unlisted(result);
    g_ptr_array_add(list->unlisted, result);
    return true;
}

bool benchmark_list_add_failure(BenchmarkList *list, const char *label, const Round *round,
                                GError **error) {
    return add_failure(list, label, "it listed no benchmarks", round, error);
}

bool benchmark_list_add_late_failure(BenchmarkList *list, const char *label, const Round *round,
                                     GError **error) {
    return add_failure(list, label, "it gave results, but failed", round, error);
}
