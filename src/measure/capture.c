#include "measure/capture.h"

#include "base/text.h"
#include "base/units.h"
#include "device/backend.h"
#include "host/files.h"
#include "host/interrupt.h"
#include "instruments/inlined_frames.h"
#include "instruments/profiler_table.h"
#include "instruments/stages.h"
#include "kinds/kind.h"
#include "stats/descriptive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An exact profiler's sample has at least so many instructions, beside which those that start and
 * end it vanish. The number of calls follows from the code alone, so that the counts repeat. */
static const double MIN_INSTRUCTIONS = 4e6;

/* A sampling profiler gets so many processes of so many seconds. */
enum { SAMPLED_ROUNDS = 4 };
static const double SAMPLED_SECONDS = 0.4;

/* For a harness that takes only a length of time. */
static const double SIMULATED_SECONDS = 0.2;

struct Capturer {
    const Invocation *invocation;
    const RunSpec *spec;
    RunFolders folders;
    ExecEnv env;
    char *top; /* of the tree that was built */
};

Capturer *capturer_new(const Invocation *invocation, const RunSpec *spec, GError **error) {
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *scratch = g_build_filename(invocation->scratch, id, NULL);
    if (!files_make_folder(scratch, error))
        return NULL;
    Capturer *capturer = g_new0(Capturer, 1);
    capturer->invocation = invocation;
    capturer->spec = spec;
    capturer->folders = (RunFolders){.invocation_scratch = invocation->scratch,
                                     .scratch = g_strdup(scratch),
                                     .artifacts = g_strdup(scratch)};
    capturer->env = device_env_new(&spec->suite->env, spec->device, &capturer->folders);
    g_autofree char *folder = realpath(spec->suite->env.directory, NULL);
    const Build *build = spec->build;
    if (build->prefix) /* the code that runs is the installed copy */
        capturer->top = python_prefix_packages(build->prefix);
    else if (folder)
        capturer->top = files_find_upward(folder, ".git");
    if (!capturer->top)
        capturer->top = g_steal_pointer(&folder);
    return capturer;
}

void capturer_free(Capturer *capturer) {
    files_remove_tree(capturer->folders.scratch);
    g_free(capturer->folders.scratch);
    g_free(capturer->folders.artifacts);
    exec_env_clear(&capturer->env);
    g_free(capturer->top);
    g_free(capturer);
}

RoundContext capturer_context(const Capturer *capturer, const PlannedCell *planned) {
    return round_context_for(capturer->spec, planned, &capturer->env, &capturer->folders);
}

const char *capturer_top(const Capturer *capturer) {
    return capturer->top;
}

double capturer_time_call(const Capturer *capturer, const PlannedCell *planned, GError **error) {
    g_auto(RoundContext) context = capturer_context(capturer, planned);
    g_auto(Round) round = round_new(planned->cell);
    planned->declared->entry->kind->executor->call_once(&context, false, &round);
    const Result *time = round.status == STATUS_OK ? round_find(&round, METRIC_TIME) : NULL;
    if (time && result_is_timing(time))
        return g_array_index(time->samples, double, 0);
    if (time)
        error_set_code(error, ERROR_NO_RESULTS, "it measures something other than time");
    else
        error_set(error, "%s", round.reason);
    return NAN;
}

static bool has_profiler(const Capturer *capturer, const Profiler *profiler, GError **error) {
    g_autofree char *path =
        profiler->program ? exec_env_find_program(&capturer->env, profiler->program) : NULL;
    return path || !profiler->program ||
           error_set_code(error, ERROR_NO_PROGRAM, "%s is not installed; %s", profiler->title,
                          profiler->advice);
}

static guint profiler_rounds(const Profiler *profiler) {
    return profiler->is_exact ? 1 : SAMPLED_ROUNDS;
}

/* ---- One process ---- */

/* Idle threads that spin, and hashes with a random seed, would make the counts differ each time. */
static void make_repeatable(ExecEnv *env) {
    env->variables = g_environ_setenv(env->variables, "OMP_WAIT_POLICY", "passive", TRUE);
    env->variables = g_environ_setenv(env->variables, "PYTHONHASHSEED", "0", FALSE);
}

static bool run_wrapped(const Capturer *capturer, const CellCapture *cell, Capture *capture,
                        GError **error) {
    const Profiler *profiler = cell->profiler;
    SuiteBenchmark patient = *cell->planned->declared;
    patient.timeout =
        profiler->slowdown * fmax(patient.timeout, patient.declaration->setup_timeout);
    g_auto(RoundContext) context = capturer_context(capturer, cell->planned);
    context.declared = &patient;
    if (profiler->is_exact)
        make_repeatable(&context.setup.env);
    profiler->wrap(capture, &context.setup);

    g_auto(Round) round = round_new(cell->planned->cell);
    patient.entry->kind->executor->repeat(&context, &capture->repetition, &round);
    if (round.status == STATUS_OK)
        return true;
    if (round.status == STATUS_SKIPPED)
        return error_set_code(error, ERROR_NO_RESULTS, "%s", round.reason);
    bool is_refused = round.output && strstr(round.output, "perf_event_paranoid");
    return error_set(
        error, "%s",
        is_refused ? "the kernel does not allow it; set kernel.perf_event_paranoid to 2 or less"
                   : round.reason);
}

static Profile *read_capture(const Capturer *capturer, const CellCapture *cell,
                             const Capture *capture, GError **error) {
    const Profiler *profiler = cell->profiler;
    g_autoptr(CallTree) tree = call_tree_new();
    g_autoptr(Profile) profile = profile_new(profiler->name, profiler->unit);
    profile->scale = 1 / (double)capture->repetition.calls;
    if (!profiler->read(capture, tree, &profile->scale, error))
        return NULL;
    g_autoptr(CallTree) with_inlined =
        cell->is_for_counts ? NULL : call_tree_with_inlined(tree, capture->folder);
    call_tree_fold(with_inlined ? with_inlined : tree, capturer->top, profile);
    if (profile_is_plausible(profile))
        return g_steal_pointer(&profile);
    error_set_code(error, ERROR_NO_SAMPLES, "it saw nothing of the timed loop");
    return NULL;
}

/* Sets the calls of the repetition to those that were made. */
static Profile *capture_once(const Capturer *capturer, const CellCapture *cell,
                             Repetition *repetition, GError **error) {
    g_autofree char *folder = g_build_filename(capturer->folders.scratch, "profiler", NULL);
    Capture capture = {.folder = folder,
                       .bounds = cell->planned->declared->entry->kind->loop_bounds,
                       .wants_misses = cell->is_for_counts,
                       .repetition = *repetition};
    Profile *profile = NULL;
    if (files_make_folder(folder, error) && run_wrapped(capturer, cell, &capture, error))
        profile = read_capture(capturer, cell, &capture, error);
    files_remove_tree(folder);
    *repetition = capture.repetition;
    return profile;
}

/* A process of one call shows how many are needed. A command is counted once however small it is.
 */
static Profile *capture_exactly(const Capturer *capturer, CellCapture *cell, GError **error) {
    Repetition repetition = {.calls = MAX(cell->calls, 1), .seconds = SIMULATED_SECONDS};
    g_autoptr(Profile) profile = capture_once(capturer, cell, &repetition, error);
    if (!profile || cell->calls > 0 ||
        cell->planned->declared->entry->kind->loop_bounds != LOOP_IS_MARKED)
        return g_steal_pointer(&profile);
    cell->calls = (guint64)exp2(fmax(ceil(log2(MIN_INSTRUCTIONS / profile_total(profile))), 0));
    return cell->calls == 1 ? g_steal_pointer(&profile) : capture_exactly(capturer, cell, error);
}

static Profile *capture_by_sampling(const Capturer *capturer, const CellCapture *cell,
                                    GError **error) {
    for (guint retries = cell->profiler->retries;; retries--) {
        g_autoptr(GError) cause = NULL;
        Profile *profile =
            capture_once(capturer, cell, &(Repetition){.seconds = SAMPLED_SECONDS}, &cause);
        if (profile)
            return profile;
        if (retries == 0 || !error_has_code(cause, ERROR_NO_SAMPLES)) {
            error_propagate(error, &cause);
            return NULL;
        }
    }
}

Profile *capturer_profile(const Capturer *capturer, CellCapture *cell, GError **error) {
    const Profiler *profiler = cell->profiler;
    if (!has_profiler(capturer, profiler, error))
        return NULL;
    if (profiler->is_for_python && !entry_is_interpreted(cell->planned->declared->entry)) {
        error_set(error, "%s is for Python suites only", profiler->title);
        return NULL;
    }
    Profile *profile = profiler->is_exact ? capture_exactly(capturer, cell, error)
                                          : capture_by_sampling(capturer, cell, error);
    if (!profile && !error_has_code(*error, ERROR_NO_RESULTS))
        g_prefix_error(error, "with %s, ", profiler->title);
    return profile;
}

/* ---- The best profiler ---- */

static bool profile_in_turns(const ProfiledSide *sides, guint count, const Profiler *profiler,
                             GError **error) {
    for (guint i = 0; i < count; i++)
        g_ptr_array_set_size(sides[i].profiles, 0);
    /* All sides make the same calls, since the cost of one may depend on how many came before. */
    CellCapture cell = {.profiler = profiler};
    for (guint turn = 0; turn < count * profiler_rounds(profiler); turn++) {
        const ProfiledSide *side = &sides[count - 1 - turn % count];
        cell.planned = side->planned;
        Profile *profile = capturer_profile(side->capturer, &cell, error);
        if (!profile)
            return false;
        g_ptr_array_add(side->profiles, profile);
    }
    return true;
}

static bool profile_with_best(const ProfiledSide *sides, guint count, double call_seconds,
                              GError **error) {
    const Observer *observer = sides[0].capturer->invocation->request.observer;
    g_autoptr(GPtrArray) candidates =
        profilers_for(entry_is_interpreted(sides[0].planned->declared->entry), call_seconds);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GString) failures = g_string_new(NULL);
    EACH(const Profiler, profiler, candidates) {
        g_autoptr(GError) cause = NULL;
        if (profile_in_turns(sides, count, profiler, &cause)) {
            if (failures->len > 0)
                observer->warn("%sso %s is used", failures->str, profiler->title);
            return true;
        }
        if (error_has_code(cause, ERROR_NO_RESULTS))
            return error_propagate(error, &cause);
        if (!error_has_code(cause, ERROR_NO_PROGRAM))
            g_string_append_printf(failures, "%s; ", cause->message);
        g_ptr_array_add(reasons, g_strdup(cause->message));
        if (interrupt_requested())
            break;
    }
    g_autofree char *all = g_strjoinv(". And ", (char **)reasons->pdata);
    return error_set(error, "%s", all);
}

/* ---- Stages ---- */

static double median_of(const Result *result) {
    return result ? stats_median((double *)result->samples->data, result->samples->len) : NAN;
}

/* The functions of this profile are the stages of the cell. */
static Profile *time_stages(const Capturer *capturer, const PlannedCell *planned,
                            double *device_seconds, GError **error) {
    g_auto(RoundContext) context = capturer_context(capturer, planned);
    context.setup.stage_mode = STAGE_MODE_EXACT;
    g_auto(Round) round = round_new(planned->cell);
    SamplingPlan sampling =
        settings_single_sampling(capturer->invocation->request.settings, SAMPLED_ROUNDS);
    planned->declared->entry->kind->executor->measure(&context, &sampling, &round);
    if (round.status != STATUS_OK) {
        error_set(error, "%s", round.reason);
        return NULL;
    }

    Profile *profile = profile_new(STAGES_TOOL, UNIT_SECONDS);
    profile->scale = 1e-12;
    EACH(const Result, result, round.results) {
        if (!g_str_has_prefix(result->metric.name, METRIC_STAGE))
            continue;
        g_autofree char *name = text_printable(result->metric.name + strlen(METRIC_STAGE));
        profile_add(profile, g_strdelimit(name, ";", ':'), median_of(result) / profile->scale);
    }
    double rest = median_of(round_find(&round, METRIC_TIME)) - profile_total(profile);
    profile_add(profile, "(in no stage)", fmax(rest, 0) / profile->scale);
    *device_seconds = median_of(round_find(&round, METRIC_DEVICE_TIME));
    return profile;
}

static bool profile_by_stage(ProfiledSide *sides, guint count, GError **error) {
    for (guint i = 0; i < count; i++)
        sides[i].device_seconds = 0;
    for (guint turn = 0; turn < count * SAMPLED_ROUNDS; turn++) {
        ProfiledSide *side = &sides[turn % count];
        double device_seconds = NAN;
        Profile *profile = time_stages(side->capturer, side->planned, &device_seconds, error);
        if (!profile)
            return false;
        g_ptr_array_add(side->profiles, profile);
        side->device_seconds += device_seconds / SAMPLED_ROUNDS;
    }
    return true;
}

bool profile_sides(ProfiledSide *sides, guint count, double call_seconds, GError **error) {
    const Capturer *capturer = sides[0].capturer;
    const Profiler *chosen = capturer->invocation->request.settings->profiler;
    for (guint i = 0; i < count; i++)
        sides[i].device_seconds = NAN;
    if (chosen)
        return profile_in_turns(sides, count, chosen, error);
    if (g_str_equal(capturer->spec->device->backend, BACKEND_CPU))
        return profile_with_best(sides, count, call_seconds, error);
    return profile_by_stage(sides, count, error);
}
