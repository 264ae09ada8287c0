#include "measure/schedule_single.h"

#include "base/timings.h"
#include "host/interrupt.h"
#include "measure/suite_run.h"

#include <math.h>

/* A command's executions are spread over as many passes as a program has rounds. */
enum { DEFAULT_PASSES = 5 };

typedef struct {
    Lane *lane;
    const Observer *observer;
    const char *title;
    guint pass, passes;
    double started, reported;
} Course;

/* A cell that has not run yet is taken to cost what the others did on average. */
static double seconds_left(const Course *course) {
    double known = 0, spent = 0, budget = course->lane->protocol->budget;
    guint measured = 0, unknown = 0;
    EACH(const Job, job, course->lane->jobs) {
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
    if (now - course->reported < course->lane->jobs->len * 1e-6)
        return;
    course->reported = now;
    double left = seconds_left(course), elapsed = now - course->started;
    g_autofree char *label = cell_label(job->task->cell);
    course->observer->advance(&(Progress){course->title, label, course->pass, course->passes,
                                          isnan(left) ? 0 : elapsed / (elapsed + left), left});
}

static bool take_passes(Course *course) {
    for (course->pass = 1; course->pass <= course->passes; course->pass++) {
        EACH(Job, job, course->lane->jobs) {
            while (!job->has_ended && (guint64)job->rounds_done * course->passes <
                                          (guint64)job->rounds * course->pass) {
                report_progress(course, job);
                if (interrupt_requested() || !lane_advance(course->lane, job))
                    return false;
            }
        }
    }
    return true;
}

bool runner_run(Invocation *invocation, const Stop *stop, GError **error) {
    SPEND(PHASE_BENCHMARKS);
    g_autoptr(Recording) recording = recording_new(invocation, stop, error);
    if (!recording || !recording_start(recording, error))
        return false;
    g_auto(Lane) lane = lane_new(recording);
    g_autofree char *context = context_label(&stop->context);
    g_autofree char *title = stop->build->title
                                 ? g_strdup_printf("%s with %s", stop->build->title, context)
                                 : g_strdup(context);
    guint rounds = lane.protocol->quick ? 1 : lane.protocol->rounds;
    Course course = {&lane, invocation->request.observer, title,
                     .passes = rounds ? rounds : DEFAULT_PASSES, .started = clock_seconds()};
    bool is_whole = take_passes(&course);
    return recording_finish(recording, is_whole, error) &&
           (is_whole || error_set(error, "stopped before the end"));
}
