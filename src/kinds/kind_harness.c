/* Any harness whose results bstore can import. One execution of its command measures all of its
 * cells, so those cells share their rounds: the nth round of each is from the nth execution. */
#include "base/text.h"
#include "formats/formats.h"
#include "kinds/harness.h"
#include "kinds/harness_execution.h"
#include "kinds/kind.h"

/* For one execution, which is of a whole suite. */
static const double DEFAULT_TIMEOUT = 3600;

static bool read_format(const Reader *reader, const cJSON *value, void *target) {
    if (!read_name(reader, value, target))
        return false;
    const char *format = *(char **)target;
    return text_index(importer_names(), format) >= 0 ||
           reader_unknown(reader, value, "format", format, importer_names());
}

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    static const Field FIELDS[] = {
        {.key = "harness",
         .read = read_argv,
         .offset = offsetof(BenchmarkEntry, arguments),
         .required = true},
        {.key = "results", .read = read_name, .offset = offsetof(BenchmarkEntry, results)},
        {.key = "format", .read = read_format, .offset = offsetof(BenchmarkEntry, format)},
        {.key = "backends", .read = read_backends, .offset = offsetof(BenchmarkEntry, backends)},
        {0},
    };
    entry->timeout = DEFAULT_TIMEOUT;
    return read_program_entry(reader, object, FIELDS, entry);
}

static cJSON *declare_cells(const BenchmarkEntry *entry, const HarnessExecution *execution) {
    cJSON *cells = cJSON_CreateArray();
    EACH(const Cell, cell, execution->cells) {
        g_autoptr(cJSON) params = cell_params_json(cell);
        harness_add_cell(cells, cell->benchmark->name, params, harness_backends(entry),
                         (const char *[]){NULL});
    }
    return cells;
}

/* Only running the harness shows which cells it has. That also warms up its caches. */
static bool list_benchmarks(const ListRequest *request, BenchmarkList *list, GError **error) {
    request->observer->say("Running the harness once, to list its benchmarks: %s", request->label);
    g_autoptr(HarnessExecution) execution =
        harness_execute(request->entry, request->argv, request->env);
    EACH(const char, remark, execution->remarks)
        request->observer->warn("%s: %s", request->label, remark);
    g_autoptr(cJSON) cells = declare_cells(request->entry, execution);
    if (!harness_declare_cells(request, cells, list, error))
        return false;
    if (execution->outcome.status == STATUS_OK)
        return true;
    if (execution->cells->len > 0)
        return benchmark_list_add_late_failure(list, request->label, &execution->outcome, error);
    return benchmark_list_add_failure(list, request->label, &execution->outcome, error);
}

static HarnessExecution *execute(const RoundContext *context) {
    g_auto(GStrv) command = round_context_command(context);
    return harness_execute(context->declared->entry, (const char *const *)command,
                           &context->setup.env);
}

/* Takes the round from the execution with this index, which is made if no other cell has made it.
 */
static void take_round(const RoundContext *context, guint index, Round *round) {
    const BenchmarkEntry *entry = context->declared->entry;
    if (!context->executions) {
        g_autoptr(HarnessExecution) own = execute(context);
        harness_execution_fill_round(own, round);
        return;
    }
    GPtrArray *executions = g_hash_table_lookup(context->executions, entry);
    if (!executions) {
        executions = g_ptr_array_new_with_free_func((GDestroyNotify)harness_execution_free);
        g_hash_table_insert(context->executions, (void *)entry, executions);
    }
    while (executions->len <= index)
        g_ptr_array_add(executions, execute(context));
    harness_execution_fill_round(executions->pdata[index], round);
}

static void call_once(const RoundContext *context, G_GNUC_UNUSED bool check, Round *round) {
    take_round(context, 0, round);
}

static void measure(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    take_round(context, sampling->executions_used++, round);
}

static void repeat(G_GNUC_UNUSED const RoundContext *context, G_GNUC_UNUSED Repetition *repetition,
                   Round *round) {
    round_fail(round, STATUS_SKIPPED, NULL, "a \"harness\" runs all of its cells in one command");
}

static GStrv by_hand(RoundContext *context, G_GNUC_UNUSED const Repetition *repetition,
                     G_GNUC_UNUSED Round *round) {
    return round_context_command(context);
}

static const Executor EXECUTOR = {
    .default_rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .repeat = repeat,
    .by_hand = by_hand,
};

const BenchmarkKind HARNESS_KIND = {
    .key = "harness",
    .read = read_entry,
    .list = list_benchmarks,
    .executor = &EXECUTOR,
    .runs_cells_together = true,
};
