#include "measure/invocation.h"

#include "host/files.h"
#include "measure/journal.h"

#include <unistd.h>

static bool check_host(const Project *project, const MeasureRequest *request, const char *purpose,
                       GError **error) {
    if (request->selection->filter.smoke ||
        !slurm_options_forbids_measuring(&project->config->slurm_options))
        return true;
    bool may_submit = !request->settings->quick && (g_str_equal(purpose, PURPOSE_RUN) ||
                                                    g_str_equal(purpose, PURPOSE_CONTINUOUS));
    return error_set(error,
                     "%s names %s as a login node, so only --smoke cells run here. Use: %s%s%s",
                     project->config->origin, g_get_host_name(), may_submit ? "" : "srun ",
                     request->command_line, may_submit ? " --slurm" : "");
}

Invocation *invocation_new(Project *project, const MeasureRequest *request, const char *purpose,
                           GError **error) {
    if (!check_host(project, request, purpose, error))
        return NULL;
    if (!request->settings->quick && !request->settings->is_unrecorded) {
        if (!project_open_store(project, STORE_WRITE, error))
            return NULL;
        journals_recover(project->store, request->observer);
    }
    char *scratch = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!scratch)
        return NULL;
    Invocation *invocation = g_new(Invocation, 1);
    *invocation = (Invocation){.project = project,
                               .request = *request,
                               .purpose = purpose,
                               .id = g_uuid_string_random(),
                               .scratch = scratch,
                               .runs = run_array_new()};
    return invocation;
}

void invocation_free(Invocation *invocation) {
    files_remove_tree(invocation->scratch);
    g_free(invocation->scratch);
    g_free(invocation->id);
    g_ptr_array_unref(invocation->runs);
    g_free(invocation);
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
    run->started = g_get_real_time();

    run->provenance = json_new_document();
    json_put_text(run->provenance, "bstore", PACKAGE_VERSION);
    json_put_text(run->provenance, "config", invocation->project->config->sha256);
    json_put_text(run->provenance, "command", request->command_line);
    json_put_text(run->provenance, "branch", build->source_revision.branch);
    json_put_flag(run->provenance, "built", build->was_built);
    json_put_number(run->provenance, "budget", request->settings->budget);
    if (request->settings->stages != STAGES_OFF)
        json_put_text(run->provenance, "stages", STAGES_NAMES[request->settings->stages]);
    cJSON_AddItemToObject(run->provenance, "selection",
                          filter_selection(&request->selection->filter));
    return run;
}

bool invocation_add_failure(Invocation *invocation, const Build *build, const Context *context,
                            GError **error) {
    Run *run = invocation_new_run(invocation, build, context);
    run->failure = g_strdup(build->failure);
    g_ptr_array_add(invocation->runs, run);
    return !run->commit || store_add_run(invocation->project->store, run, &(WriteCounts){0}, error);
}

bool invocation_lock(const Invocation *invocation, const Device *device, DeviceLock **lock,
                     GError **error) {
    const MeasureRequest *request = &invocation->request;
    g_autofree char *holder =
        g_strdup_printf("process %d of %s: %s", getpid(), g_get_user_name(), request->command_line);
    return device_env_lock(device, holder, request->observer, lock, error);
}
