/* What workers and other harnesses say. This file takes the place of src/host/process.c: every
 * process says the next lines of the input. */
#include "tests/fuzz/fuzz.h"

#include "measure/accumulator.h"
#include "measure/cell_run.h"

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

void process_hold(G_GNUC_UNUSED Process *process, G_GNUC_UNUSED bool held) {}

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

char *process_run_shell(G_GNUC_UNUSED const char *line, G_GNUC_UNUSED const ExecEnv *env,
                        G_GNUC_UNUSED double seconds, G_GNUC_UNUSED GError **error) {
    return g_strdup("");
}

static void measure(const RoundContext *context, ResultAccumulator *accumulator) {
    CellRun *cell_run = cell_run_new(context->planned);
    cell_run->sampling = (SamplingPlan){.samples = 2, .sample_seconds = 0.01, .seconds = G_MAXINT};
    g_auto(Round) check = round_new(context->planned->cell);
    WORKER_EXECUTOR.call_once(context, true, &check);
    cell_run->checked_by = cell_run;
    cell_run->check = g_steal_pointer(&check.check);
    for (int i = 0; i < ROUNDS && !cell_run->has_ended; i++) {
        g_auto(Round) round = round_new(context->planned->cell);
        WORKER_EXECUTOR.measure(context, &cell_run->sampling, &round);
        cell_run_finish_round(cell_run, context->stages, &round);
        accumulator_add(accumulator, round.results);
    }
    cell_run_free(cell_run);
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
    g_autoptr(Config) config = config_load(path, NULL);
    if (!config || !input->text[length])
        return;
    unsaid = input->text + length + 1;
    g_autoptr(Suite) suite = suite_new(config, config->environments->pdata[0], config->directory);
    if (!suite_list(suite, false, &(Observer){.say = ignore, .warn = ignore}, NULL) ||
        suite->benchmarks->len == 0)
        return;
    g_ptr_array_set_size(suite->benchmarks, 1);
    const SuiteBenchmark *declared = suite->benchmarks->pdata[0];
    if (!declared->entry->program ||
        benchmark_cell_count(declared->declaration->benchmark) > MOST_CELLS)
        return;
    const Device device = {.backend = *declared->declaration->backends, .fp64 = true};
    g_autoptr(Plan) plan = plan_make(suite->benchmarks, &device, 1, &(Filter){0});
    const DeviceEnv device_env = {
        .env = suite->env, .device = &device, .environment = DEFAULT_ENVIRONMENT};
    g_autoptr(ResultAccumulator) accumulator = accumulator_new();
    measure(&(RoundContext){.device_env = &device_env,
                            .planned = plan->cells->pdata[0],
                            .env = suite->env,
                            .stages = input->size % 4 ? STAGES_OFF : STAGES_EXACT},
            accumulator);
    keep(accumulator);
}
