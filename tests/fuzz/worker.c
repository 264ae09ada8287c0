/* What workers and other harnesses say. This file takes the place of src/host/process.c: every
 * process says the next lines of the input. */
#include "tests/fuzz/fuzz.h"

#include "instruments/stages.h"
#include "kinds/executor_worker.h"
#include "kinds/kind.h"
#include "kinds/kind_table.h"
#include "measure/accumulator.h"
#include "measure/round_results.h"
#include "store/store.h"
#include "suite/suite.h"

#include <string.h>

enum { MOST_CELLS = 1000, ROUNDS = 2 };

struct Process {
    LaunchReport report;
};

static const char *unsaid;

Process *process_start(G_GNUC_UNUSED ProcessKind kind, const char *const *argv,
                       G_GNUC_UNUSED const ExecEnv *env) {
    if (g_str_equal(*argv, "sh")) /* another harness, which is to list its benchmarks in a file */
        g_file_set_contents_full(argv[3], unsaid, -1, 0, 0600, NULL);
    return g_new0(Process, 1);
}

Process *process_fork(G_GNUC_UNUSED const Process *server, G_GNUC_UNUSED const char *request,
                      G_GNUC_UNUSED double seconds) {
    return NULL;
}

bool process_is_fork(G_GNUC_UNUSED const Process *process) {
    return false;
}

Wait process_receive_line(G_GNUC_UNUSED Process *process, G_GNUC_UNUSED double seconds,
                          G_GNUC_UNUSED gsize limit, GString **line) {
    const char *end = strchr(unsaid, '\n');
    if (!end)
        return WAIT_CLOSED;
    *line = g_string_new_len(unsaid, end - unsaid);
    unsaid = end + 1;
    return WAIT_OK;
}

void process_free(Process *process) {
    g_free(process);
}

void process_send_line(G_GNUC_UNUSED Process *process, G_GNUC_UNUSED const char *line) {}

void process_set_suspended(G_GNUC_UNUSED Process *process, G_GNUC_UNUSED bool held) {}

Wait process_finish(G_GNUC_UNUSED Process *process, G_GNUC_UNUSED double seconds) {
    return WAIT_OK;
}

const LaunchReport *process_report(const Process *process) {
    return &process->report;
}

bool process_succeeded(G_GNUC_UNUSED const Process *process) {
    return true;
}

char *process_describe_end(G_GNUC_UNUSED const Process *process) {
    return g_strdup("ended");
}

char *process_output(G_GNUC_UNUSED const Process *process) {
    return g_strdup("");
}

bool process_set_error(G_GNUC_UNUSED const Process *process, const char *line, GError **error) {
    return error_set(error, "%s", line);
}

char *process_run_shell(G_GNUC_UNUSED const char *line, G_GNUC_UNUSED const ExecEnv *env,
                        G_GNUC_UNUSED double seconds, G_GNUC_UNUSED GError **error) {
    return g_strdup("");
}

static void measure(const RoundContext *context, const PlannedCell *planned,
                    const Instrument *instrument, ResultAccumulator *accumulator) {
    g_auto(Round) checked = round_new(planned->cell);
    WORKER_EXECUTOR.call_once(context, true, &checked);
    const CheckOutcome check = {.cell = planned->cell, .report = checked.check};

    SamplingPlan sampling = {
        .samples = 2, .warm_ups = 3, .sample_seconds = 0.01, .round_seconds = G_MAXINT};
    RoundHistory history = round_history_new();
    bool is_ok = true;
    for (int i = 0; i < ROUNDS && is_ok; i++) {
        g_auto(Round) round = round_new(planned->cell);
        WORKER_EXECUTOR.measure(context, &sampling, &round);
        round_results_prepare(&round, planned, &(Device){.backend = BACKEND_CPU}, &check, &history);
        is_ok = round.status == STATUS_OK;
        if (is_ok && instrument)
            instrument->after_round(instrument, &context->setup, &round);
        accumulator_add(accumulator, round.results);
    }
    round_history_clear(&history);
}

static void keep(ResultAccumulator *accumulator) {
    g_autoptr(GPtrArray) runs = run_array_new(), commits = commit_array_new();
    Run *run = run_new();
    *run = (Run){.id = g_uuid_string_random(),
                 .invocation = g_strdup("1"),
                 .purpose = g_strdup(PURPOSE_RUN),
                 .context = context_of("m", "d", "e"),
                 .commit = g_strdup("v1"),
                 .provenance = cJSON_CreateObject(),
                 .results = run->results};
    accumulator_close(accumulator, run);
    g_ptr_array_add(runs, run);
    g_ptr_array_add(commits, commit_new("v1", NULL, 0, ""));
    fuzz_keep(&(WriteBatch){.commits = commits, .runs = runs});
}

static void ignore(G_GNUC_UNUSED const char *format, ...) {}

/* The first line is the config. */
void fuzz_worker(const Input *input) {
    gsize length = strcspn(input->text, "\n");
    g_autofree char *path = fuzz_write(CONFIG_NAME, input->text, length);
    g_autoptr(Config) config = config_load(path, read_benchmark_entries, NULL);
    if (!config || !input->text[length])
        return;
    unsaid = input->text + length + 1;
    g_autoptr(Suite) suite = suite_new(config, config->environments->pdata[0], config->directory);
    if (!suite_list(suite, false, &(Observer){.say = ignore, .warn = ignore}, NULL) ||
        suite->list->benchmarks->len == 0)
        return;
    g_ptr_array_set_size(suite->list->benchmarks, 1);
    const SuiteBenchmark *declared = suite->list->benchmarks->pdata[0];
    if (declared->entry->declaration ||
        benchmark_cell_count(declared->declaration->benchmark) > MOST_CELLS)
        return;
    const Device device = {.backend = *declared->declaration->backends, .fp64 = true};
    g_autoptr(Plan) plan = plan_make(suite->list->benchmarks, &device, 1, &(Filter){0});
    const char *stage_mode = input->size % 4 ? STAGE_MODE_OFF : "exact";
    g_auto(RoundContext) context = {
        .declared = declared,
        .environment = DEFAULT_ENVIRONMENT,
        .backend = device.backend,
        .argv = entry_command(declared->entry),
        .setup = {.env = exec_env_copy(&suite->env), .stage_mode = stage_mode},
    };
    g_autoptr(ResultAccumulator) accumulator = accumulator_new();
    measure(&context, plan->cells->pdata[0], stages_instrument(stage_mode), accumulator);
    keep(accumulator);
}
