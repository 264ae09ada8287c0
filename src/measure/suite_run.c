#include "measure/suite_run.h"

#include "base/units.h"
#include "host/interrupt.h"

enum { DEFAULT_REPEAT = 5 };
static const double SAMPLE_SECONDS = 0.01;

Lane lane_new(Recording *recording) {
    const Protocol *protocol = recording->invocation->request.protocol;
    const Plan *plan = recording->stop->plan;
    Lane lane = {recording, protocol, g_ptr_array_new_with_free_func((GDestroyNotify)job_free),
                 g_new0(Group, plan->groups)};
    guint rounds = protocol->quick ? 1 : protocol->rounds;
    EACH(const Task, task, plan->tasks) {
        Job *job = job_new(task);
        job->rounds = rounds ? rounds : driver_for(task)->rounds;
        job->pace = (Pace){protocol->repeat ? protocol->repeat : DEFAULT_REPEAT, SAMPLE_SECONDS,
                           protocol->budget / job->rounds};
        g_ptr_array_add(lane.jobs, job);
    }
    return lane;
}

void lane_clear(Lane *lane) {
    g_ptr_array_unref(lane->jobs);
    g_free(lane->groups);
}

Turn lane_turn(const Lane *lane, const Job *job) {
    const Station *station = &lane->recording->station;
    return (Turn){station, job->task, station_enter(station, job->task->cell),
                  lane->protocol->stages};
}

void turn_clear(Turn *turn) {
    station_leave(&turn->place);
    place_clear(&turn->place);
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
static void admit(const Lane *lane, const Turn *turn, Job *job, Round *round) {
    const Task *task = job->task;
    const Protocol *protocol = lane->protocol;
    job->is_admitted = true;
    if (task->skip) {
        round_fail(round, STATUS_SKIPPED, NULL, "%s", task->skip);
        return;
    }
    Group *group = &lane->groups[task->group];
    job->judge = group->judge;
    skip_if_too_slow(group, task, round);
    bool needs_check =
        !job->judge || (protocol->check_all && job->judge->check && !job->judge->fault);
    if (round->status == STATUS_OK && needs_check && driver_for(task)->may_check(task))
        check(turn, job, group, round);

    g_autofree char *fault = job_fault(job);
    if (fault && !protocol->record_unqualified)
        round_fail(round, STATUS_INCORRECT, NULL, "%s", fault);
}

static void note_shortfall(const Job *job, const Protocol *protocol, Round *round) {
    if (job->rounds_done >= job->rounds && !job->pace.was_cut)
        return;
    g_autofree char *note = g_strdup_printf(
        "fewer %s than usual, to keep to the budget of %g s; see --budget",
        job->rounds_done < job->rounds ? "rounds" : "samples or warm-ups", protocol->budget);
    json_put_text(round_find(round, METRIC_TIME)->details, "note", note);
}

static void count_round(Lane *lane, Job *job, Round *round, double seconds) {
    job->seconds_spent += seconds;
    job->rounds_done++;
    if (round->status == STATUS_OK) {
        job->call_seconds = g_array_index(round_find(round, METRIC_TIME)->samples, double, 0);
        lane->groups[job->task->group].largest = job;
    }
}

static void take_round(Lane *lane, const Turn *turn, Job *job, Round *round) {
    const Protocol *protocol = lane->protocol;
    const Driver *driver = driver_for(job->task);
    double started = clock_seconds();
    if (!protocol->quick || !round_find(round, METRIC_TIME)) {
        g_ptr_array_set_size(round->results, 0);
        if (protocol->quick)
            driver->call_once(turn, false, round);
        else
            driver->measure(turn, &job->pace, round);
    }
    double seconds = clock_seconds() - started;
    count_round(lane, job, round, seconds);
    job->has_ended =
        job->rounds_done >= job->rounds ||
        (job->rounds_done >= LEAST_ROUNDS && job->seconds_spent + seconds > protocol->budget);
    if (job->has_ended && round->status == STATUS_OK)
        note_shortfall(job, protocol, round);
}

static bool conclude(Lane *lane, Job *job, Round *round) {
    /* What an interrupt cut short says nothing about the cell. */
    if (interrupt_requested() && round->status != STATUS_OK)
        return false;
    if (job->task->check_only) {
        job->has_ended = true;
        return true;
    }
    job_conclude(job, lane->protocol->stages, round);
    recording_add(lane->recording, round->results);
    return true;
}

bool lane_advance(Lane *lane, Job *job) {
    g_auto(Round) round = round_new(job->task->cell);
    g_auto(Turn) turn = lane_turn(lane, job);
    if (!job->is_admitted)
        admit(lane, &turn, job, &round);
    if (!job->task->check_only && round.status == STATUS_OK)
        take_round(lane, &turn, job, &round);
    return conclude(lane, job, &round);
}

bool lane_admit(Lane *lane, Job *job) {
    g_auto(Round) round = round_new(job->task->cell);
    g_auto(Turn) turn = lane_turn(lane, job);
    admit(lane, &turn, job, &round);
    return (!job->task->check_only && round.status == STATUS_OK) || conclude(lane, job, &round);
}

bool lane_record(Lane *lane, Job *job, Round *round, double seconds) {
    count_round(lane, job, round, seconds);
    return conclude(lane, job, round);
}
