#include "measure/schedule_single.h"

#include "base/clock.h"
#include "base/timings.h"
#include "host/interrupt.h"
#include "measure/suite_run.h"

#include <math.h>

/* A command's executions are spread over as many passes as a program has rounds. */
enum { DEFAULT_PASSES = 5 };

typedef struct {
    SuiteRun *suite_run;
    const Observer *observer;
    const char *title;
    guint pass, passes;
    double started, reported;
} SingleSchedule;

/* A cell that has not run yet is taken to cost what the others did on average. */
static double seconds_left(const SingleSchedule *schedule) {
    double known = 0, spent = 0, budget = schedule->suite_run->settings->budget;
    guint measured = 0, unknown = 0;
    EACH(const CellRun, cell_run, schedule->suite_run->cell_runs) {
        if (cell_run->rounds_done == 0) {
            unknown +=
                !cell_run->has_ended && !cell_run->planned->skip && !cell_run->planned->check_only;
            continue;
        }
        double round = cell_run->seconds_spent / cell_run->rounds_done;
        double rounds = fmin(cell_run->rounds, fmax(LEAST_ROUNDS, floor(budget / round)));
        measured++;
        spent += rounds * round;
        known += cell_run->has_ended ? 0 : fmax(1, rounds - cell_run->rounds_done) * round;
    }
    return measured > 0 ? known + unknown * spent / measured : NAN;
}

static void report_progress(SingleSchedule *schedule, const CellRun *cell_run) {
    double now = clock_seconds();
    /* The estimate visits every job, so a large suite reports less often. */
    if (now - schedule->reported < schedule->suite_run->cell_runs->len * 1e-6)
        return;
    schedule->reported = now;
    double left = seconds_left(schedule), elapsed = now - schedule->started;
    g_autofree char *label = cell_label(cell_run->planned->cell);
    schedule->observer->advance(&(Progress){.context = schedule->title,
                                            .cell = label,
                                            .round = schedule->pass,
                                            .rounds = schedule->passes,
                                            .done = isnan(left) ? 0 : elapsed / (elapsed + left),
                                            .seconds_left = left});
}

static bool take_passes(SingleSchedule *schedule) {
    for (schedule->pass = 1; schedule->pass <= schedule->passes; schedule->pass++) {
        EACH(CellRun, cell_run, schedule->suite_run->cell_runs) {
            while (!cell_run->has_ended && (guint64)cell_run->rounds_done * schedule->passes <
                                               (guint64)cell_run->rounds * schedule->pass) {
                report_progress(schedule, cell_run);
                if (interrupt_requested() || !cell_run_next_round(schedule->suite_run, cell_run))
                    return false;
            }
        }
    }
    return true;
}

bool schedule_single(Invocation *invocation, const RunSpec *spec, GError **error) {
    TIME_PHASE(PHASE_BENCHMARKS);
    g_autoptr(RunWriter) writer = run_writer_new(invocation, spec, error);
    if (!writer || !run_writer_start(writer, error))
        return false;
    g_auto(SuiteRun) suite_run = suite_run_new(writer);
    g_autofree char *context = context_label(&spec->context);
    g_autofree char *title = spec->build->title
                                 ? g_strdup_printf("%s with %s", spec->build->title, context)
                                 : g_strdup(context);
    guint rounds = suite_run.settings->quick ? 1 : suite_run.settings->rounds;
    SingleSchedule schedule = {.suite_run = &suite_run,
                               .observer = invocation->request.observer,
                               .title = title,
                               .passes = rounds ? rounds : DEFAULT_PASSES,
                               .started = clock_seconds()};
    bool is_whole = take_passes(&schedule);
    return run_writer_finish(writer, is_whole, error) &&
           (is_whole || error_set(error, "stopped before the end"));
}
