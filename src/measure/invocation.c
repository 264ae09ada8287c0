#include "measure/invocation.h"

#include "host/files.h"
#include "measure/journal.h"
#include "model/record_json.h"
#include "model/run_facts.h"
#include "suite/overlay.h"

#include <unistd.h>

static bool check_not_login_node(const Project *project, const MeasureRequest *request,
                                 const char *purpose, GError **error) {
    if (request->selection->filter.smoke || !slurm_is_login_node(&project->config->slurm_options))
        return true;
    bool may_submit = !request->settings->quick && (g_str_equal(purpose, PURPOSE_RUN) ||
                                                    g_str_equal(purpose, PURPOSE_CONTINUOUS));
    return error_set(error,
                     "%s names %s as a login node, so only --smoke cells run here. Use: %s%s%s",
                     project->config->origin, g_get_host_name(), may_submit ? "" : "srun ",
                     request->command_line, may_submit ? " --slurm" : "");
}

static Invocation *make_invocation(Project *project, const MeasureRequest *request,
                                   const char *purpose, GError **error) {
    char *scratch = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!scratch)
        return NULL;
    Invocation *invocation = g_new(Invocation, 1);
    *invocation = (Invocation){.project = project,
                               .request = *request,
                               .purpose = purpose,
                               .id = g_uuid_string_random(),
                               .suite_digest = overlay_suite_digest(project->config),
                               .scratch = scratch,
                               .runs = run_array_new(),
                               .host_cells = host_cells_new()};
    return invocation;
}

Invocation *invocation_new(Project *project, const MeasureRequest *request, const char *purpose,
                           GError **error) {
    if (!check_not_login_node(project, request, purpose, error))
        return NULL;
    if (!request->settings->quick && !request->settings->is_unrecorded) {
        if (!project_open_store(project, STORE_WRITE, error))
            return NULL;
        journals_recover(project->store, request->observer);
    }
    return make_invocation(project, request, purpose, error);
}

Invocation *invocation_new_unrecorded(Project *project, const MeasureRequest *request,
                                      GError **error) {
    static const char PURPOSE[] = "diagnose";
    project_close_store(project);
    return check_not_login_node(project, request, PURPOSE, error)
               ? make_invocation(project, request, PURPOSE, error)
               : NULL;
}

void invocation_free(Invocation *invocation) {
    files_remove_tree(invocation->scratch);
    g_free(invocation->scratch);
    g_free(invocation->id);
    g_free(invocation->suite_digest);
    host_cells_free(invocation->host_cells);
    g_ptr_array_unref(invocation->runs);
    g_free(invocation);
}

SuiteDefinition invocation_definition(const Invocation *invocation) {
    return (SuiteDefinition){.config = invocation->project->config->sha256,
                             .suite = invocation->suite_digest};
}

RunExtras invocation_extras(const Invocation *invocation) {
    static const char *const PURPOSES[] = {PURPOSE_RUN, PURPOSE_CONTINUOUS, PURPOSE_FIND, NULL};
    const MeasureSettings *settings = invocation->request.settings;
    RunExtras extras = settings->extras;
    extras.counts |= invocation->project->config->count && !settings->quick &&
                     !settings->instrument && g_strv_contains(PURPOSES, invocation->purpose);
    return extras;
}

bool invocation_shares_host_cells(const Invocation *invocation) {
    const RunExtras extras = invocation_extras(invocation);
    return g_str_equal(invocation->purpose, PURPOSE_RUN) && !extras.counts && !extras.profiles;
}

/* The newest run of a commit is the one that counts, so a new run must be stamped after the stored
 * ones, even if some clock is or was wrong. A store that cannot be read is reported later. */
static void set_start(const Invocation *invocation, Run *run) {
    run->started = g_get_real_time();
    g_autoptr(GPtrArray) earlier =
        run->commit ? store_runs(invocation->project->store, run->commit, NULL) : NULL;
    const Run *newest = earlier && earlier->len > 0 ? earlier->pdata[earlier->len - 1] : NULL;
    if (!newest || newest->started < run->started)
        return;
    if (run_is_stamped_ahead(newest, run->started)) {
        g_autofree char *stamp = time_to_text(newest->started);
        g_autofree char *label = commit_abbreviate(run->commit);
        invocation->request.observer->warn(
            "an earlier run of %s, on %s, is stamped %s, which is in the future by this host's "
            "clock. This run is stamped just after it, so as to count as the newer",
            label, newest->context.machine, stamp);
    }
    run->started = newest->started + 1;
}

Run *invocation_new_run(const Invocation *invocation, const Build *build, const Context *context) {
    const MeasureRequest *request = &invocation->request;
    Run *run = run_new();
    run->id = g_uuid_string_random();
    run->invocation = g_strdup(invocation->id);
    run->purpose = g_strdup(invocation->purpose);
    run->context = context_of(context->machine, context->device, context->environment);
    run->commit = g_strdup(build->source_revision.commit);
    run->diff = g_strdup(build->source_revision.diff);
    run->source = build->source_revision.source;
    set_start(invocation, run);

    run->provenance = json_new_document();
    json_put_text(run->provenance, "bstore", PACKAGE_VERSION);
    const SuiteDefinition definition = invocation_definition(invocation);
    run_set_definition(run, &definition);
    run_set_command_line(run, request->command_line);
    run_set_branch(run, build->source_revision.branch);
    json_put_flag(run->provenance, "built", build->was_built);
    json_put_number(run->provenance, "budget", request->settings->budget);
    run_set_extras(run, invocation_extras(invocation));
    const Instrument *instrument = request->settings->instrument;
    if (instrument)
        instrument->mark_run(instrument, run);
    cJSON *selection = filter_selection(&request->selection->filter);
    const Variants *variants = request->selection->variants;
    if (variants)
        run_set_variants(run, variants);
    if (variants && variants->axis)
        json_put_text(selection, "across", variants->axis);
    run_set_selection(run, selection);
    return run;
}

bool invocation_add_failure(Invocation *invocation, const Build *build, const Context *context,
                            GError **error) {
    Run *run = invocation_new_run(invocation, build, context);
    run->failure = g_strdup(build->failure);
    g_ptr_array_add(invocation->runs, run);
    if (!run->commit)
        return true;
    return store_add_run(invocation->project->store, run, &(WriteCounts){0}, error);
}

bool invocation_for_each_spec(const Invocation *invocation, const Target *old_side,
                              const Target *target, const RunSpecCallbacks *callbacks,
                              GError **error) {
    const MeasureRequest *request = &invocation->request;
    g_autofree char *holder =
        g_strdup_printf("process %d of %s: %s", getpid(), g_get_user_name(), request->command_line);
    RunSpecCallbacks locking = *callbacks;
    locking.lock_holder = holder;
    return for_each_run_spec(invocation->project, request->selection, old_side, target,
                             request->observer, &locking, error);
}
