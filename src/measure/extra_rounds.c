#include "measure/extra_rounds.h"

#include "base/clock.h"

#include <math.h>
#include <sched.h>

/* A forked suite is chosen for its speed, and its extra rounds may each need another import. */
static const double FORKED_EXTRA_SHARE = 0.35;

struct ExtraRounds {
    const MeasureSettings *settings;
    const Observer *observer;
    const GPtrArray *cells; /* CellRun */
    UndisturbedRun *undisturbed;
    int cpu;         /* on which the next extra round is to run */
    guint next_cell; /* where the search for a cell starts, so that cells take turns */
};

ExtraRounds *extra_rounds_new(const Invocation *invocation, const Context *context,
                              SuiteRun *suite_run) {
    ExtraRounds *extra = g_new(ExtraRounds, 1);
    *extra = (ExtraRounds){
        .settings = invocation->request.settings,
        .observer = invocation->request.observer,
        .cells = suite_run_cells(suite_run),
        .undisturbed = undisturbed_run_new(invocation->project->store, context),
        .cpu = sched_getcpu(),
    };
    suite_run_sample_undisturbed(suite_run, extra->undisturbed);
    return extra;
}

void extra_rounds_free(ExtraRounds *extra) {
    undisturbed_run_free(extra->undisturbed);
    g_free(extra);
}

/* Returns how long extra rounds may still take, going by the ordinary rounds so far. A number of
 * rounds that the user has chosen is kept to exactly. */
static double seconds_left(const ExtraRounds *extra) {
    if (extra->settings->rounds > 0 && extra->settings->max_wait == 0)
        return 0;
    double allowed = 0, extra_spent = 0;
    EACH(const CellRun, cell_run, extra->cells) {
        const CellProgress *progress = cell_run_progress(cell_run);
        double share = cell_run_is_forked(cell_run) ? FORKED_EXTRA_SHARE : MAX_EXTRA_SHARE;
        allowed += share * (progress->seconds_spent - progress->extra_seconds);
        extra_spent += progress->extra_seconds;
    }
    double max_wait = extra->settings->max_wait;
    return (max_wait > 0 ? max_wait : allowed) - extra_spent;
}

/* A comparison uses the rounds of one level only, so the level that has more counts most. */
static guint weighted_count(RoundCounts counts) {
    enum { LEADING_WEIGHT = 3 };
    return LEADING_WEIGHT * MAX(counts.undisturbed, counts.shared) +
           MIN(counts.undisturbed, counts.shared);
}

/* An extra round is expected to take at most as long as an ordinary one. */
static bool may_have_round(const ExtraRounds *extra, const CellRun *cell_run, double time_left) {
    const CellProgress *progress = cell_run_progress(cell_run);
    if (!undisturbed_run_needs_round(extra->undisturbed, cell_run_planned(cell_run)->cell,
                                     progress->rounds_planned))
        return false;
    double expected = (progress->seconds_spent - progress->extra_seconds) / progress->rounds_done;
    double ordinary_left = expected * (progress->rounds_planned - progress->rounds_done);
    return expected / 2 <= time_left && cell_run_time(cell_run) &&
           progress->seconds_spent + ordinary_left + expected <= extra->settings->budget;
}

/* Lends the cell with the fewest undisturbed rounds that may have another, or gives NULL. With
 * `only_behind`, it must have fewer of those than of ordinary rounds. */
static CellRun *choose_cell(ExtraRounds *extra, bool only_behind) {
    double time_left = seconds_left(extra);
    CellRun *chosen = NULL;
    guint fewest = G_MAXUINT, start = extra->next_cell;
    for (guint i = 0; time_left > 0 && i < extra->cells->len; i++) {
        guint index = (start + i) % extra->cells->len;
        CellRun *cell_run = extra->cells->pdata[index];
        const RoundCounts counts =
            undisturbed_run_count(extra->undisturbed, cell_run_planned(cell_run)->cell);
        /* While the machine is calm, only undisturbed rounds are to be had. */
        guint count = only_behind ? counts.undisturbed : weighted_count(counts);
        bool is_due = !only_behind || count < cell_run_progress(cell_run)->rounds_done;
        if (count < fewest && is_due && may_have_round(extra, cell_run, time_left)) {
            chosen = cell_run;
            fewest = count;
            extra->next_cell = index + 1;
        }
    }
    return chosen;
}

/* Another CPU may have its core to itself while this one has not. */
static void choose_next_cpu(ExtraRounds *extra) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    do
        extra->cpu = (extra->cpu + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(extra->cpu, &allowed));
}

static bool take_round(ExtraRounds *extra, CellRun *cell_run, GError **error) {
    if (!check_not_interrupted(error) || !cell_run_extra_round(cell_run, extra->cpu, error))
        return false;
    if (!undisturbed_run_is_calm(extra->undisturbed))
        choose_next_cpu(extra);
    return true;
}

bool extra_rounds_catch_up(ExtraRounds *extra, GError **error) {
    while (undisturbed_run_is_calm(extra->undisturbed)) {
        CellRun *cell_run = choose_cell(extra, true);
        if (!cell_run)
            break;
        if (!take_round(extra, cell_run, error))
            return false;
    }
    return true;
}

bool extra_rounds_complete(ExtraRounds *extra, const char *title, GError **error) {
    double allowed = seconds_left(extra);
    g_autofree char *own_title = g_strconcat(title, ", seeking undisturbed samples", NULL);
    for (CellRun *cell_run = NULL; (cell_run = choose_cell(extra, false));) {
        g_autofree char *label = cell_label(cell_run_planned(cell_run)->cell);
        double left = seconds_left(extra);
        extra->observer->advance(&(Progress){.title = own_title,
                                             .cell = label,
                                             .pass = 1,
                                             .pass_count = 1,
                                             .done = 1 - left / allowed,
                                             .seconds_left = left});
        if (!take_round(extra, cell_run, error))
            return false;
    }
    return true;
}

static bool has_metric_of_companion(const CellRun *cell_run) {
    EACH(const Result, result, cell_run_results(cell_run))
        if (g_strv_contains(COMPANION_METRICS, result->metric.name))
            return true;
    return false;
}

void extra_rounds_record(const ExtraRounds *extra, RunWriter *writer) {
    const ControlReadings readings = undisturbed_run_readings(extra->undisturbed);
    if (!isnan(readings.disturbed))
        control_readings_put(run_writer_run(writer)->provenance, &readings);

    EACH(const CellRun, cell_run, extra->cells) {
        /* A benchmark that reports a metric of the companion's name keeps its own. */
        Result *time = cell_run_time(cell_run);
        if (!time || has_metric_of_companion(cell_run))
            continue;
        g_autoptr(GPtrArray) companions =
            undisturbed_run_finish_cell(extra->undisturbed, &readings, time);
        if (companions->len > 0)
            run_writer_add(writer, companions);
    }
}
