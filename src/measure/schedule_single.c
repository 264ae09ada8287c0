#include "measure/schedule_single.h"

#include "base/clock.h"
#include "base/timings.h"
#include "measure/cell_run.h"
#include "measure/duration.h"
#include "measure/extra_rounds.h"
#include "measure/extras.h"
#include "measure/stopping_rule.h"

#include <math.h>

/* This equals a program's default number of rounds. A command has more, and takes several a pass.
 */
enum { DEFAULT_PASSES = 5 };

/* Estimating the time left visits every cell, so reports are spaced by this much for each. */
static const double REPORT_SECONDS_PER_CELL = 1e-6;

typedef struct {
    const GPtrArray *cells; /* CellRun */
    ExtraRounds *extra;     /* NULL for plain sampling */
    CheckoutWatch *watch;   /* may be NULL */
    const Observer *observer;
    const char *title;
    double budget;
    guint pass, pass_count; /* from 1 */
    double started, last_reported;
} SingleSchedule;

/* A cell that has not run yet is expected to cost what the others do on average. Before any has
 * run, the estimate is NaN. */
static double estimate_seconds_left(const SingleSchedule *schedule) {
    guint started_cells = 0, waiting_cells = 0;
    double total_of_started = 0, left_of_started = 0;
    EACH(const CellRun, cell_run, schedule->cells) {
        const CellProgress *progress = cell_run_progress(cell_run);
        const PlannedCell *planned = cell_run_planned(cell_run);
        if (progress->rounds_done == 0) {
            if (!progress->has_ended && planned_cell_is_timed(planned))
                waiting_cells++;
            continue;
        }
        double round_seconds =
            (progress->seconds_spent - progress->extra_seconds) / progress->rounds_done;
        double affordable = fmax(MIN_ROUNDS, floor(schedule->budget / round_seconds));
        double rounds = fmin(progress->rounds_planned, affordable);
        started_cells++;
        total_of_started += rounds * round_seconds;
        if (!progress->has_ended)
            left_of_started += fmax(1, rounds - progress->rounds_done) * round_seconds;
    }
    if (started_cells == 0)
        return NAN;
    return left_of_started + waiting_cells * total_of_started / started_cells;
}

static void report_progress(SingleSchedule *schedule, const CellRun *cell_run) {
    double now = clock_seconds();
    if (now - schedule->last_reported < schedule->cells->len * REPORT_SECONDS_PER_CELL)
        return;
    schedule->last_reported = now;

    double left = estimate_seconds_left(schedule), elapsed = now - schedule->started;
    g_autofree char *label = cell_label(cell_run_planned(cell_run)->cell);
    schedule->observer->advance(&(Progress){
        .title = schedule->title,
        .cell = label,
        .pass = schedule->pass,
        .pass_count = schedule->pass_count,
        .done = isnan(left) ? 0 : elapsed / (elapsed + left),
        .seconds_left = left,
    });
}

/* By the end of pass p of n, a cell has had p / n of its rounds. */
static bool is_due(const SingleSchedule *schedule, const CellRun *cell_run) {
    const CellProgress *progress = cell_run_progress(cell_run);
    return !progress->has_ended && (guint64)progress->rounds_done * schedule->pass_count <
                                       (guint64)progress->rounds_planned * schedule->pass;
}

static bool take_passes(SingleSchedule *schedule, GError **error) {
    for (schedule->pass = 1; schedule->pass <= schedule->pass_count; schedule->pass++) {
        EACH(CellRun, cell_run, schedule->cells) {
            while (is_due(schedule, cell_run)) {
                report_progress(schedule, cell_run);
                if (!check_not_interrupted(error) || !cell_run_next_round(cell_run, error))
                    return false;
                if (schedule->extra && !extra_rounds_catch_up(schedule->extra, error))
                    return false;
            }
        }
        if (schedule->watch)
            checkout_watch_end_pass(schedule->watch);
    }
    return !schedule->extra || extra_rounds_complete(schedule->extra, schedule->title, error);
}

static void adopt_host_cells(const HostCells *host_cells, const SuiteRun *suite_run) {
    EACH(CellRun, cell_run, suite_run_cells(suite_run)) {
        const PlannedCell *planned = cell_run_planned(cell_run);
        if (!planned->requirements->on_host || !planned_cell_is_timed(planned))
            continue;
        g_autoptr(GPtrArray) rounds = host_cells_copy_rounds(host_cells, planned);
        if (rounds)
            cell_run_adopt_rounds(cell_run, rounds);
    }
}

void schedule_single_announce(Invocation *invocation, const GPtrArray *specs) {
    static const double WORTH_SAYING_SECONDS = 20;
    host_cells_clear(invocation->host_cells);
    const Duration duration =
        duration_estimate(specs, invocation->request.settings, invocation->project->store);
    if (duration.seconds < WORTH_SAYING_SECONDS)
        return;
    g_autofree char *sentence = duration_describe(&duration);
    invocation->request.observer->say("%s", sentence);
}

bool schedule_single(Invocation *invocation, const RunSpec *spec, GError **error) {
    TIME_PHASE(PHASE_BENCHMARKS);
    g_autoptr(RunWriter) writer = run_writer_new(invocation, spec, error);
    if (!writer || !run_writer_start(writer, error))
        return false;

    const MeasureSettings *settings = invocation->request.settings;
    g_autoptr(SuiteRun) suite_run = suite_run_new(spec, settings, writer);
    if (invocation_shares_host_cells(invocation))
        adopt_host_cells(invocation->host_cells, suite_run);
    bool is_plain = settings->sampling == SAMPLE_PLAIN || settings->quick;
    g_autoptr(ExtraRounds) extra =
        is_plain ? NULL : extra_rounds_new(invocation, &spec->context, suite_run);
    g_autofree char *context = context_label(&spec->context);
    g_autofree char *title = spec->build->title
                                 ? g_strdup_printf("%s with %s", spec->build->title, context)
                                 : g_strdup(context);
    SingleSchedule schedule = {
        .cells = suite_run_cells(suite_run),
        .extra = extra,
        .watch = spec->build->source_revision.watch,
        .observer = invocation->request.observer,
        .title = title,
        .budget = settings->budget,
        .pass_count = settings_rounds(settings, DEFAULT_PASSES),
        .started = clock_seconds(),
    };
    g_autoptr(GError) interruption = NULL;
    bool is_whole = take_passes(&schedule, &interruption);
    if (extra)
        extra_rounds_record(extra, writer);
    const TimedRun timed = {.spec = spec, .cells = suite_run, .writer = writer};
    is_whole = is_whole && extras_measure(invocation, &timed, &interruption);
    Run *run = run_writer_run(writer);
    if (is_whole)
        duration_record(run, spec, settings, clock_seconds() - schedule.started);
    if (!run_writer_finish(writer, is_whole, error))
        return false;
    if (g_ptr_array_find(invocation->runs, run, NULL))
        host_cells_add(invocation->host_cells, run);
    return is_whole || error_propagate(error, &interruption);
}
