#include "measure/suite_run.h"

#include "base/clock.h"
#include "base/units.h"
#include "host/interrupt.h"

enum { DEFAULT_REPEAT = 5 };
static const double SAMPLE_SECONDS = 0.01;

SuiteRun suite_run_new(RunWriter *writer) {
    const MeasureSettings *settings = writer->invocation->request.settings;
    const Plan *plan = writer->spec->plan;
    SuiteRun suite_run = {.writer = writer,
                          .settings = settings,
                          .cell_runs =
                              g_ptr_array_new_with_free_func((GDestroyNotify)cell_run_free),
                          .groups = g_new0(CheckGroup, plan->groups)};
    guint rounds = settings->quick ? 1 : settings->rounds;
    EACH(const PlannedCell, planned, plan->cells) {
        CellRun *cell_run = cell_run_new(planned);
        cell_run->rounds = rounds ? rounds : executor_for(planned)->rounds;
        cell_run->sampling =
            (SamplingPlan){.samples = settings->repeat ? settings->repeat : DEFAULT_REPEAT,
                           .sample_seconds = SAMPLE_SECONDS,
                           .seconds = settings->budget / cell_run->rounds};
        g_ptr_array_add(suite_run.cell_runs, cell_run);
    }
    return suite_run;
}

void suite_run_clear(SuiteRun *suite_run) {
    g_ptr_array_unref(suite_run->cell_runs);
    g_free(suite_run->groups);
}

RoundContext cell_run_round_context(const SuiteRun *suite_run, const CellRun *cell_run) {
    const DeviceEnv *device_env = &suite_run->writer->device_env;
    return (RoundContext){.device_env = device_env,
                          .planned = cell_run->planned,
                          .env = cell_env_create(device_env, cell_run->planned->cell),
                          .stages = suite_run->settings->stages};
}

void round_context_clear(RoundContext *context) {
    cell_env_remove(&context->env);
    exec_env_clear(&context->env);
}

static void skip_if_too_slow(const CheckGroup *group, const PlannedCell *planned, Round *round) {
    const CellRun *largest = group->largest;
    double known_work = largest ? largest->planned->requirements->work : 0;
    if (!largest || known_work == 0 || planned->requirements->work <= known_work)
        return;
    double estimate = largest->call_seconds * planned->requirements->work / known_work;
    if (estimate > planned->declared->timeout) {
        g_autofree char *needed = units_format(estimate, UNIT_SECONDS);
        g_autofree char *limit = units_format(planned->declared->timeout, UNIT_SECONDS);
        round_fail(round, STATUS_SKIPPED, NULL,
                   "a call would take about %s, over its \"timeout\" of %s", needed, limit);
    }
}

/* Makes the job's one call for its check. A failed check is kept in the job, not in the round. */
static void check(const RoundContext *context, CellRun *cell_run, CheckGroup *group, Round *round) {
    executor_for(cell_run->planned)->call_once(context, true, round);
    cell_run->sampling.was_called = true;
    if (round->status != STATUS_OK && round->status != STATUS_INCORRECT)
        return;
    cell_run->checked_by = group->checked_by = cell_run;
    cell_run->check = g_steal_pointer(&round->check);
    cell_run->check_failure = g_steal_pointer(&round->reason);
    cell_run->output = g_steal_pointer(&round->output);
    round->status = STATUS_OK;
}

/* All that may end a job before its first round. With --quick, the check's call may be that round.
 */
static void precheck(const SuiteRun *suite_run, const RoundContext *context, CellRun *cell_run,
                     Round *round) {
    const PlannedCell *planned = cell_run->planned;
    const MeasureSettings *settings = suite_run->settings;
    cell_run->is_prechecked = true;
    if (planned->skip) {
        round_fail(round, STATUS_SKIPPED, NULL, "%s", planned->skip);
        return;
    }
    CheckGroup *group = &suite_run->groups[planned->group];
    cell_run->checked_by = group->checked_by;
    skip_if_too_slow(group, planned, round);
    bool needs_check =
        !cell_run->checked_by || (settings->check_all && cell_run->checked_by->check &&
                                  !cell_run->checked_by->check_failure);
    if (round->status == STATUS_OK && needs_check && executor_for(planned)->may_check(planned))
        check(context, cell_run, group, round);

    g_autofree char *check_failure = cell_run_check_failure(cell_run);
    if (check_failure && !settings->record_unqualified)
        round_fail(round, STATUS_INCORRECT, NULL, "%s", check_failure);
}

static void note_shortfall(const CellRun *cell_run, const MeasureSettings *settings, Round *round) {
    if (cell_run->rounds_done >= cell_run->rounds && !cell_run->sampling.was_cut)
        return;
    g_autofree char *note =
        g_strdup_printf("fewer %s than usual, to keep to the budget of %g s; see --budget",
                        cell_run->rounds_done < cell_run->rounds ? "rounds" : "samples or warm-ups",
                        settings->budget);
    json_put_text(round_find(round, METRIC_TIME)->details, "note", note);
}

static void count_round(SuiteRun *suite_run, CellRun *cell_run, Round *round, double seconds) {
    cell_run->seconds_spent += seconds;
    cell_run->rounds_done++;
    if (round->status == STATUS_OK) {
        cell_run->call_seconds = g_array_index(round_find(round, METRIC_TIME)->samples, double, 0);
        suite_run->groups[cell_run->planned->group].largest = cell_run;
    }
}

static void take_round(SuiteRun *suite_run, const RoundContext *context, CellRun *cell_run,
                       Round *round) {
    const MeasureSettings *settings = suite_run->settings;
    const Executor *executor = executor_for(cell_run->planned);
    double started = clock_seconds();
    if (!settings->quick || !round_find(round, METRIC_TIME)) {
        g_ptr_array_set_size(round->results, 0);
        if (settings->quick)
            executor->call_once(context, false, round);
        else
            executor->measure(context, &cell_run->sampling, round);
    }
    double seconds = clock_seconds() - started;
    count_round(suite_run, cell_run, round, seconds);
    cell_run->has_ended = cell_run->rounds_done >= cell_run->rounds ||
                          (cell_run->rounds_done >= LEAST_ROUNDS &&
                           cell_run->seconds_spent + seconds > settings->budget);
    if (cell_run->has_ended && round->status == STATUS_OK)
        note_shortfall(cell_run, settings, round);
}

static bool conclude(SuiteRun *suite_run, CellRun *cell_run, Round *round) {
    /* What an interrupt cut short says nothing about the cell. */
    if (interrupt_requested() && round->status != STATUS_OK)
        return false;
    if (cell_run->planned->check_only) {
        cell_run->has_ended = true;
        return true;
    }
    cell_run_finish_round(cell_run, suite_run->settings->stages, round);
    run_writer_add(suite_run->writer, round->results);
    return true;
}

bool cell_run_next_round(SuiteRun *suite_run, CellRun *cell_run) {
    g_auto(Round) round = round_new(cell_run->planned->cell);
    g_auto(RoundContext) context = cell_run_round_context(suite_run, cell_run);
    if (!cell_run->is_prechecked)
        precheck(suite_run, &context, cell_run, &round);
    if (!cell_run->planned->check_only && round.status == STATUS_OK)
        take_round(suite_run, &context, cell_run, &round);
    return conclude(suite_run, cell_run, &round);
}

bool cell_run_precheck(SuiteRun *suite_run, CellRun *cell_run) {
    g_auto(Round) round = round_new(cell_run->planned->cell);
    g_auto(RoundContext) context = cell_run_round_context(suite_run, cell_run);
    precheck(suite_run, &context, cell_run, &round);
    return (!cell_run->planned->check_only && round.status == STATUS_OK) ||
           conclude(suite_run, cell_run, &round);
}

bool cell_run_record_round(SuiteRun *suite_run, CellRun *cell_run, Round *round, double seconds) {
    count_round(suite_run, cell_run, round, seconds);
    return conclude(suite_run, cell_run, round);
}
