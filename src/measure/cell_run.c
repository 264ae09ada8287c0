#include "measure/cell_run.h"

#include "base/clock.h"
#include "base/units.h"
#include "host/interrupt.h"
#include "kinds/kind.h"
#include "lib/same_cpu.h"
#include "measure/round_results.h"
#include "measure/stopping_rule.h"
#include "model/result_details.h"

/* What the cells that differ only in size have shown so far. They run smallest first. */
typedef struct {
    const CheckOutcome *check; /* the latest that came to a conclusion, or NULL */
    double work, call_seconds; /* of the latest cell that gave a time; the work is 0 before that */
} CheckGroup;

struct SuiteRun {
    const RunSpec *spec;
    const MeasureSettings *settings;
    RunWriter *writer;
    ExecEnv env;      /* pinned to the device */
    GPtrArray *cells; /* CellRun */
    /* See RoundContext. Pairs have their own, since each must be made next to its partner. */
    GHashTable *single_executions, *paired_executions;
    GHashTable *fork_pools;      /* BenchmarkEntry -> ForkPool */
    CheckGroup *groups;          /* as the plan numbers them */
    UndisturbedRun *undisturbed; /* NULL for plain sampling */
};

struct CellRun {
    SuiteRun *suite_run;
    const PlannedCell *planned;
    ForkPool *fork_pool; /* NULL if each round starts afresh */
    SamplingPlan sampling;
    CellProgress progress;
    RoundHistory history;
    bool is_paired;
    bool is_prechecked;
    CheckOutcome own_check;    /* all zeros unless this cell was checked itself */
    const CheckOutcome *check; /* that holds for it: its own, a smaller cell's, or NULL */
};

/* ---- Making and reading ---- */

/* No device runtime survives a fork, and an instrument must be there from a process's start. */
static bool may_fork(const SuiteRun *suite_run, const PlannedCell *planned) {
    return planned->declared->declaration->may_fork && !planned->skip &&
           suite_run->spec->suite->config->launch_method != LAUNCH_METHOD_SPAWN &&
           g_str_equal(suite_run->spec->device->backend, BACKEND_CPU) &&
           !suite_run->settings->instrument;
}

static ForkPool *find_fork_pool(SuiteRun *suite_run, const BenchmarkEntry *entry) {
    ForkPool *pool = g_hash_table_lookup(suite_run->fork_pools, entry);
    if (!pool) {
        g_auto(GStrv) argv = entry_command_for(entry, NULL, suite_run->spec->context.environment);
        pool = fork_pool_new((const char *const *)argv, &suite_run->env,
                             benchmark_entry_timeout(entry));
        g_hash_table_insert(suite_run->fork_pools, (void *)entry, pool);
    }
    return pool;
}

static CellRun *cell_run_new(SuiteRun *suite_run, const PlannedCell *planned) {
    CellRun *cell_run = g_new(CellRun, 1);
    *cell_run =
        (CellRun){.suite_run = suite_run, .planned = planned, .history = round_history_new()};
    guint rounds =
        settings_rounds(suite_run->settings, cell_run_executor(cell_run)->default_rounds);
    cell_run->progress.rounds_planned = rounds;
    if (may_fork(suite_run, planned)) {
        cell_run->fork_pool = find_fork_pool(suite_run, planned->declared->entry);
        cell_run->sampling = settings_forked_sampling(suite_run->settings, rounds);
    } else {
        cell_run->sampling = settings_single_sampling(suite_run->settings, rounds);
    }
    return cell_run;
}

static void cell_run_free(CellRun *cell_run) {
    round_history_clear(&cell_run->history);
    cJSON_Delete(cell_run->own_check.report);
    g_free(cell_run->own_check.failure);
    g_free(cell_run->own_check.output);
    g_free(cell_run);
}

static GHashTable *new_executions(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

SuiteRun *suite_run_new(const RunSpec *spec, const MeasureSettings *settings, RunWriter *writer) {
    SuiteRun *suite_run = g_new(SuiteRun, 1);
    *suite_run = (SuiteRun){
        .spec = spec,
        .settings = settings,
        .writer = writer,
        .env = device_env_new(&spec->suite->env, spec->device, run_writer_folders(writer)),
        .cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_run_free),
        .fork_pools = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fork_pool_free),
        .single_executions = new_executions(),
        .paired_executions = new_executions(),
        .groups = g_new0(CheckGroup, spec->plan->group_count),
    };
    EACH(const PlannedCell, planned, spec->plan->cells)
        g_ptr_array_add(suite_run->cells, cell_run_new(suite_run, planned));
    return suite_run;
}

void suite_run_free(SuiteRun *suite_run) {
    g_hash_table_unref(suite_run->fork_pools);
    g_hash_table_unref(suite_run->single_executions);
    g_hash_table_unref(suite_run->paired_executions);
    exec_env_clear(&suite_run->env);
    g_ptr_array_unref(suite_run->cells);
    g_free(suite_run->groups);
    g_free(suite_run);
}

const GPtrArray *suite_run_cells(const SuiteRun *suite_run) {
    return suite_run->cells;
}

const PlannedCell *cell_run_planned(const CellRun *cell_run) {
    return cell_run->planned;
}

const Executor *cell_run_executor(const CellRun *cell_run) {
    return cell_run->planned->declared->entry->kind->executor;
}

const CellProgress *cell_run_progress(const CellRun *cell_run) {
    return &cell_run->progress;
}

bool cell_run_is_forked(const CellRun *cell_run) {
    return cell_run->fork_pool != NULL;
}

const GPtrArray *cell_run_results(const CellRun *cell_run) {
    return run_writer_results(cell_run->suite_run->writer, cell_run->planned->cell);
}

void cell_run_use_paired_sampling(CellRun *cell_run) {
    SamplingPlan paired = settings_paired_sampling(cell_run->suite_run->settings);
    paired.has_run = cell_run->sampling.has_run;
    cell_run->sampling = paired;
    cell_run->is_paired = true;
}

void cell_run_end(CellRun *cell_run) {
    cell_run->progress.has_ended = true;
}

static CheckGroup *group_of(const CellRun *cell_run) {
    return &cell_run->suite_run->groups[cell_run->planned->group];
}

/* ---- The two ends of a round ---- */

static bool shares_fork_pool(const CellRun *one, const CellRun *other) {
    return one->fork_pool == other->fork_pool && !other->progress.has_ended;
}

void cell_run_await_server(CellRun *cell_run, guint rounds_left) {
    double started = clock_seconds();
    if (!cell_run->fork_pool ||
        !fork_pool_prepare(cell_run->fork_pool, cell_run->planned->cell, rounds_left))
        return;
    double seconds = clock_seconds() - started;
    guint sharers = 0;
    EACH(const CellRun, other, cell_run->suite_run->cells)
        sharers += shares_fork_pool(cell_run, other);
    EACH(CellRun, other, cell_run->suite_run->cells)
        if (shares_fork_pool(cell_run, other))
            other->progress.server_seconds += seconds / sharers;
}

PreparedRound cell_run_prepare_round(CellRun *cell_run) {
    const SuiteRun *suite_run = cell_run->suite_run;
    const RunFolders *folders = run_writer_folders(suite_run->writer);
    const PlannedCell *planned = cell_run->planned;
    RoundContext context = round_context_for(suite_run->spec, planned, &suite_run->env, folders);
    context.fork_pool = cell_run->fork_pool;
    context.executions =
        cell_run->is_paired ? suite_run->paired_executions : suite_run->single_executions;
    const Instrument *instrument = suite_run->settings->instrument;
    if (instrument)
        instrument->before_round(instrument, &context.setup);
    return (PreparedRound){
        .context = context,
        .round = round_new(planned->cell),
        .sampling = &cell_run->sampling,
    };
}

void prepared_round_clear(PreparedRound *prepared) {
    cell_env_remove(&prepared->context.setup.env);
    round_context_clear(&prepared->context);
    round_clear(&prepared->round);
}

bool check_not_interrupted(GError **error) {
    return !interrupt_requested() || error_set(error, "stopped before the end");
}

/* Gives the writer the round's samples, or the reason why the cell has none. */
static bool write_round(CellRun *cell_run, PreparedRound *prepared, GError **error) {
    Round *round = &prepared->round;
    /* A process that an interrupt has killed says nothing about the cell. */
    if (round->status != STATUS_OK && !check_not_interrupted(error))
        return false;
    if (cell_run->planned->check_only) {
        cell_run_end(cell_run);
        return true;
    }

    round_results_prepare(round, cell_run->planned, cell_run->suite_run->spec->device,
                          cell_run->check, &cell_run->history);
    const Instrument *instrument = cell_run->suite_run->settings->instrument;
    if (round->status != STATUS_OK)
        cell_run_end(cell_run);
    else if (instrument)
        instrument->after_round(instrument, &prepared->context.setup, round);
    run_writer_add(cell_run->suite_run->writer, round->results);
    return true;
}

double cell_run_cost(const CellRun *cell_run, const Round *round, double seconds) {
    if (round->shared_seconds == 0)
        return seconds;
    guint sharers = 0;
    EACH(const CellRun, other, cell_run->suite_run->cells)
        sharers += other->planned->declared->entry == cell_run->planned->declared->entry;
    return round->shared_seconds / sharers;
}

static void count_round(CellRun *cell_run, const Round *round, double seconds) {
    cell_run->progress.rounds_done++;
    cell_run->progress.seconds_spent += seconds;
    if (round->status == STATUS_OK) {
        CheckGroup *group = group_of(cell_run);
        group->work = cell_run->planned->requirements->work;
        group->call_seconds = g_array_index(round_find(round, METRIC_TIME)->samples, double, 0);
    }
}

bool cell_run_record_round(CellRun *cell_run, PreparedRound *prepared, double seconds,
                           GError **error) {
    count_round(cell_run, &prepared->round, seconds);
    return write_round(cell_run, prepared, error);
}

/* ---- The precheck ---- */

/* Time is taken to grow in proportion to the declared work. */
static void skip_if_too_slow(const CheckGroup *group, const PlannedCell *planned, Round *round) {
    double work = planned->requirements->work, timeout = planned->declared->timeout;
    if (group->work == 0 || work <= group->work)
        return;
    double estimate = group->call_seconds * work / group->work;
    if (estimate > timeout) {
        g_autofree char *needed = units_format(estimate, UNIT_SECONDS);
        g_autofree char *limit = units_format(timeout, UNIT_SECONDS);
        round_fail(round, STATUS_SKIPPED, NULL,
                   "a call would take about %s, over its \"timeout\" of %s", needed, limit);
    }
}

static bool needs_own_check(const CellRun *cell_run) {
    if (!entry_may_check(cell_run->planned->declared->entry))
        return false;
    const CheckOutcome *smaller = cell_run->check;
    if (!smaller)
        return true;
    bool smaller_passed = smaller->report && !smaller->failure;
    return cell_run->suite_run->settings->check_all && smaller_passed;
}

/* A failed check is moved out of the round, since the cell may be timed all the same. */
static void check_output(CellRun *cell_run, PreparedRound *prepared) {
    Round *round = &prepared->round;
    cell_run_executor(cell_run)->call_once(&prepared->context, true, round);
    cell_run->sampling.has_run = true;
    if (round->status != STATUS_OK && round->status != STATUS_INCORRECT)
        return;

    cell_run->own_check = (CheckOutcome){
        .cell = round->cell,
        .report = g_steal_pointer(&round->check),
        .failure = g_steal_pointer(&round->reason),
        .output = g_steal_pointer(&round->output),
    };
    round->status = STATUS_OK;
    cell_run->check = &cell_run->own_check;
    group_of(cell_run)->check = &cell_run->own_check;
}

/* Fails the round if the cell is not to be timed. Otherwise it may leave the check's sample there.
 */
static void precheck(CellRun *cell_run, PreparedRound *prepared) {
    const PlannedCell *planned = cell_run->planned;
    Round *round = &prepared->round;
    cell_run->is_prechecked = true;
    if (planned->skip) {
        round_fail(round, STATUS_SKIPPED, NULL, "%s", planned->skip);
        return;
    }

    cell_run->check = group_of(cell_run)->check;
    skip_if_too_slow(group_of(cell_run), planned, round);
    if (round->status == STATUS_OK && needs_own_check(cell_run))
        check_output(cell_run, prepared);
    g_autofree char *failure = check_failure_for(cell_run->check, planned->cell);
    if (failure && !cell_run->suite_run->settings->record_unqualified)
        round_fail(round, STATUS_INCORRECT, NULL, "%s", failure);
}

static bool is_to_be_timed(const CellRun *cell_run, const Round *round) {
    return !cell_run->planned->check_only && round->status == STATUS_OK;
}

bool cell_run_precheck(CellRun *cell_run, GError **error) {
    if (cell_run->is_prechecked)
        return true;
    g_auto(PreparedRound) prepared = cell_run_prepare_round(cell_run);
    precheck(cell_run, &prepared);
    if (is_to_be_timed(cell_run, &prepared.round))
        return true;
    return write_round(cell_run, &prepared, error);
}

/* ---- A round of the cell by itself ---- */

static void take_samples(CellRun *cell_run, PreparedRound *prepared) {
    const Executor *executor = cell_run_executor(cell_run);
    Round *round = &prepared->round;
    bool is_quick = cell_run->suite_run->settings->quick;
    if (is_quick && round_find(round, METRIC_TIME))
        return; /* the call for the check has given the one sample that is wanted */

    round_discard_samples(round);
    if (is_quick)
        executor->call_once(&prepared->context, false, round);
    else
        executor->measure(&prepared->context, prepared->sampling, round);
}

static void note_shortfall(const CellRun *cell_run, double budget, Round *round) {
    bool lacks_rounds = cell_run->progress.rounds_done < cell_run->progress.rounds_planned;
    if (!lacks_rounds && !cell_run->sampling.was_cut)
        return;
    g_autofree char *note =
        g_strdup_printf("fewer %s than usual, to keep to the budget of %g s; see --budget",
                        lacks_rounds ? "rounds" : "samples or warm-ups", budget);
    result_add_note(round_find(round, METRIC_TIME), note);
}

/* A benchmark that reports a time of its own replaces the one that the short samples are of. */
static void note_short_samples(CellRun *cell_run, Round *round) {
    UndisturbedRun *undisturbed = cell_run->suite_run->undisturbed;
    if (!undisturbed || round->status != STATUS_OK || round->reports_own_time)
        return;
    undisturbed_run_add(undisturbed, round, false);
    cell_run->progress.extra_seconds += cell_run->sampling.extra_seconds;
}

static void take_round(CellRun *cell_run, PreparedRound *prepared) {
    const CellProgress *progress = &cell_run->progress;
    cell_run_await_server(cell_run, progress->rounds_planned - progress->rounds_done);
    double started = clock_seconds();
    take_samples(cell_run, prepared);
    double seconds = cell_run_cost(cell_run, &prepared->round, clock_seconds() - started);
    count_round(cell_run, &prepared->round, seconds);
    note_short_samples(cell_run, &prepared->round);

    double spent = progress->seconds_spent + progress->server_seconds;
    double budget = cell_run->suite_run->settings->budget;
    if (progress->rounds_done < progress->rounds_planned &&
        !budget_is_spent(budget, progress->rounds_done, spent, seconds))
        return;
    cell_run_end(cell_run);
    if (prepared->round.status == STATUS_OK)
        note_shortfall(cell_run, budget, &prepared->round);
}

bool cell_run_next_round(CellRun *cell_run, GError **error) {
    g_auto(PreparedRound) prepared = cell_run_prepare_round(cell_run);
    if (!cell_run->is_prechecked)
        precheck(cell_run, &prepared);
    if (is_to_be_timed(cell_run, &prepared.round))
        take_round(cell_run, &prepared);
    return write_round(cell_run, &prepared, error);
}

void cell_run_adopt_rounds(CellRun *cell_run, const GPtrArray *rounds) {
    EACH(GPtrArray, round, rounds)
        run_writer_add(cell_run->suite_run->writer, round);
    cell_run_end(cell_run);
}

/* ---- Undisturbed sampling ---- */

void suite_run_sample_undisturbed(SuiteRun *suite_run, UndisturbedRun *undisturbed) {
    suite_run->undisturbed = undisturbed;
    EACH(CellRun, cell_run, suite_run->cells)
        cell_run->sampling.levels = undisturbed_run_levels(undisturbed);
}

Result *cell_run_time(const CellRun *cell_run) {
    EACH(Result, result, cell_run_results(cell_run))
        if (g_str_equal(result->metric.name, METRIC_TIME) && result->samples->len > 0)
            return result;
    return NULL;
}

bool cell_run_extra_round(CellRun *cell_run, int cpu, GError **error) {
    double started = clock_seconds();
    if (cell_run->fork_pool)
        fork_pool_prepare(cell_run->fork_pool, cell_run->planned->cell, G_MAXUINT);
    g_auto(PreparedRound) prepared = cell_run_prepare_round(cell_run);
    g_autofree char *cpu_text = g_strdup_printf("%d", cpu);
    exec_env_set(&prepared.context.setup.env, SAME_CPU_VARIABLE, cpu_text);
    cell_run_executor(cell_run)->measure_short(&prepared.context, prepared.sampling,
                                               &prepared.round);

    double seconds = clock_seconds() - started;
    cell_run->progress.seconds_spent += seconds;
    cell_run->progress.extra_seconds += seconds;
    if (prepared.round.status != STATUS_OK)
        return write_round(cell_run, &prepared, error);
    undisturbed_run_add(cell_run->suite_run->undisturbed, &prepared.round, true);
    return true;
}
