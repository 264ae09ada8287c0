#include "work/runner.h"

#include "base/text.h"
#include "base/units.h"
#include "host/interrupt.h"
#include "work/job.h"

#include <math.h>

/* A command's executions are spread over as many passes as a program has rounds. */
enum { DEFAULT_PASSES = 5, LEAST_ROUNDS = 3 };

typedef struct {
    const Job *judge;   /* the first whose check came to a conclusion */
    const Job *largest; /* of those measured */
} Group;

typedef struct {
    const Runner *runner;
    GPtrArray *jobs; /* Job */
    Group *groups;
    guint pass, passes;
    double started, reported;
} Course;

/* A cell that has not run yet is taken to cost what the others did on average. */
static double seconds_left(const Course *course) {
    double known = 0, spent = 0, budget = course->runner->protocol->budget;
    guint measured = 0, unknown = 0;
    EACH(const Job, job, course->jobs) {
        if (job->rounds_done == 0) {
            unknown += !job->has_ended && !job->task->skip && !job->task->check_only;
            continue;
        }
        double round = job->seconds_spent / job->rounds_done;
        double rounds = fmin(job->rounds, fmax(LEAST_ROUNDS, floor(budget / round)));
        measured++;
        spent += rounds * round;
        known += job->has_ended ? 0 : fmax(1, rounds - job->rounds_done) * round;
    }
    return measured > 0 ? known + unknown * spent / measured : NAN;
}

static void report_progress(Course *course, const Job *job) {
    double now = clock_seconds();
    /* The estimate visits every job, so a large suite reports less often. */
    if (now - course->reported < course->jobs->len * 1e-6)
        return;
    course->reported = now;
    double left = seconds_left(course), elapsed = now - course->started;
    g_autofree char *label = cell_label(job->task->cell);
    course->runner->observer->advance(
        &(Progress){course->runner->title, label, course->pass, course->passes,
                    isnan(left) ? 0 : elapsed / (elapsed + left), left});
}

static void skip_if_too_slow(const Group *group, const Task *task, Round *round) {
    const Job *largest = group->largest;
    double known_work = largest ? largest->task->demands->work : 0;
    if (!largest || known_work == 0 || task->demands->work <= known_work)
        return;
    double estimate = largest->call_seconds * task->demands->work / known_work;
    if (estimate > task->member->timeout) {
        g_autofree char *needed = units_format(estimate, UNIT_SECONDS);
        g_autofree char *limit = units_format(task->member->timeout, UNIT_SECONDS);
        round_fail(round, STATUS_SKIPPED, NULL,
                   "a call would take about %s, over its \"timeout\" of %s", needed, limit);
    }
}

/* Makes the job's one call for its check. A failed check is kept in the job, not in the round. */
static void check(const Turn *turn, Job *job, Group *group, Round *round) {
    driver_for(job->task)->call_once(turn, true, round);
    job->pace.was_called = true;
    if (round->status != STATUS_OK && round->status != STATUS_INCORRECT)
        return;
    job->judge = group->judge = job;
    job->check = g_steal_pointer(&round->check);
    job->fault = g_steal_pointer(&round->reason);
    job->output = g_steal_pointer(&round->output);
    round->status = STATUS_OK;
}

/* All that may end a job before its first round. With --quick, the check's call may be that round.
 */
static void admit(const Course *course, const Turn *turn, Job *job, Round *round) {
    const Task *task = job->task;
    const Protocol *protocol = course->runner->protocol;
    if (task->skip) {
        round_fail(round, STATUS_SKIPPED, NULL, "%s", task->skip);
        return;
    }
    Group *group = &course->groups[task->group];
    job->judge = group->judge;
    skip_if_too_slow(group, task, round);
    if (round->status == STATUS_OK && !job->judge && driver_for(task)->may_check(task))
        check(turn, job, group, round);

    g_autofree char *fault = job_fault(job);
    if (fault && !protocol->record_unqualified)
        round_fail(round, STATUS_INCORRECT, NULL, "%s", fault);
}

static void note_shortfall(const Job *job, const Protocol *protocol, Round *round) {
    if (job->rounds_done == job->rounds && !job->pace.was_cut)
        return;
    g_autofree char *note = g_strdup_printf(
        "fewer %s than usual, to keep to the budget of %g s; see --budget",
        job->rounds_done < job->rounds ? "rounds" : "samples or warm-ups", protocol->budget);
    json_put_text(round_find(round, METRIC_TIME)->details, "note", note);
}

static void take_round(const Course *course, const Turn *turn, Job *job, Round *round) {
    const Runner *runner = course->runner;
    const Driver *driver = driver_for(job->task);
    double started = clock_seconds();
    if (!runner->protocol->quick || !round_find(round, METRIC_TIME)) {
        g_ptr_array_set_size(round->results, 0);
        if (runner->protocol->quick)
            driver->call_once(turn, false, round);
        else
            driver->measure(turn, &job->pace, round);
    }
    double seconds = clock_seconds() - started;
    job->seconds_spent += seconds;
    job->rounds_done++;
    if (round->status != STATUS_OK)
        return;

    job->has_ended = job->rounds_done == job->rounds ||
                     (job->rounds_done >= LEAST_ROUNDS &&
                      job->seconds_spent + seconds > runner->protocol->budget);
    if (job->has_ended)
        note_shortfall(job, runner->protocol, round);
    job->call_seconds = g_array_index(round_find(round, METRIC_TIME)->samples, double, 0);
    course->groups[job->task->group].largest = job;
}

static bool advance(Course *course, Job *job) {
    report_progress(course, job);
    g_auto(Round) round = round_new(job->task->cell);
    const Runner *runner = course->runner;
    g_auto(Place) place = station_enter(runner->station, job->task->cell);
    const Turn turn = {runner->station, job->task, place, runner->protocol->stages};
    if (job->rounds_done == 0)
        admit(course, &turn, job, &round);
    if (job->task->check_only)
        job->has_ended = true;
    else if (round.status == STATUS_OK)
        take_round(course, &turn, job, &round);
    station_leave(&place);
    /* What an interrupt cut short says nothing about the cell. */
    if (interrupt_requested() && round.status != STATUS_OK)
        return false;
    if (job->task->check_only)
        return true;
    job_conclude(job, turn.stages, &round);
    return runner->sink(round.results, runner->sink_data);
}

static bool take_passes(Course *course) {
    for (course->pass = 1; course->pass <= course->passes; course->pass++) {
        EACH(Job, job, course->jobs) {
            while (!job->has_ended &&
                   (guint64)job->rounds_done * course->passes < (guint64)job->rounds * course->pass)
                if (interrupt_requested() || !advance(course, job))
                    return false;
        }
    }
    return true;
}

bool runner_run(const Runner *runner, const Plan *plan) {
    const Protocol *protocol = runner->protocol;
    guint rounds = protocol->quick ? 1 : protocol->rounds;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    EACH(const Task, task, plan->tasks) {
        Job *job = job_new(task);
        job->rounds = rounds ? rounds : driver_for(task)->rounds;
        job->pace = (Pace){protocol->repeat, protocol->budget / job->rounds};
        g_ptr_array_add(jobs, job);
    }
    g_autofree Group *groups = g_new0(Group, plan->groups);
    Course course = {runner, jobs, groups, .passes = rounds ? rounds : DEFAULT_PASSES,
                     .started = clock_seconds()};
    return take_passes(&course);
}
