#include "workflow/by_hand.h"

#include "base/exit_status.h"
#include "base/text.h"
#include "host/foreground.h"
#include "kinds/kind.h"
#include "measure/capture.h"

typedef struct {
    const Invocation *invocation;
    const ExecRequest *request;
    bool has_run;
    int status;
} ExecArgs;

static const PlannedCell *find_only_cell(const Plan *plan, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    EACH(PlannedCell, planned, plan->cells)
        if (!planned->check_only)
            g_ptr_array_add(cells, planned);
    if (cells->len == 0) {
        error_set(error, "a program could not list its benchmarks; `bstore check` says why");
        return NULL;
    }
    const PlannedCell *first = cells->pdata[0];
    g_autofree char *label = cell_label(first->cell);
    if (cells->len == 1 && !first->skip)
        return first;
    if (cells->len == 1) {
        error_set(error, "%s is skipped: %s", label, first->skip);
        return NULL;
    }
    g_autofree char *second = cell_label(((const PlannedCell *)cells->pdata[1])->cell);
    error_set(error,
              "exec runs one cell, and %u match, such as \"%s\" and \"%s\"; choose one with "
              "--bench and --param",
              cells->len, label, second);
    return NULL;
}

/* A debugger takes the program's arguments only after an option that says so. */
static void add_tool(GStrvBuilder *words, char *const *tool) {
    g_strv_builder_addv(words, (const char **)tool);
    bool is_gdb = tool[0] && g_str_has_suffix(tool[0], "gdb");
    if (is_gdb && !g_strv_contains((const char *const *)tool, "--args"))
        g_strv_builder_add(words, "--args");
}

static bool run_with_tool(ExecArgs *args, RoundContext *context, Round *round, GError **error) {
    char *const *tool = args->request->tool;
    g_autofree char *program = tool[0] ? exec_env_find_program(&context->setup.env, tool[0]) : NULL;
    if (tool[0] && !program)
        return error_set(error, "there is no program %s; install it, or give its whole path",
                         tool[0]);
    const Executor *executor = context->declared->entry->kind->executor;
    g_auto(GStrv) command = executor->by_hand(context, &args->request->repetition, round);
    if (round->status != STATUS_OK)
        return error_set(error, "the benchmark %s: %s", STATUS_NAMES[round->status], round->reason);

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (context->setup.wrapper)
        g_strv_builder_addv(words, (const char **)context->setup.wrapper);
    add_tool(words, tool);
    g_strv_builder_addv(words, (const char **)command);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    if (!foreground_run(argv, &context->setup.env, &args->status, error))
        return false;
    if (executor->finish_by_hand)
        executor->finish_by_hand(context, round);
    return true;
}

static bool exec_spec(const RunSpec *spec, void *data, GError **error) {
    ExecArgs *args = data;
    if (args->has_run)
        return true;
    args->has_run = true;
    const PlannedCell *planned = find_only_cell(spec->plan, error);
    g_autoptr(Capturer) capturer = planned ? capturer_new(args->invocation, spec, error) : NULL;
    if (!capturer)
        return false;

    const Observer *observer = args->invocation->request.observer;
    g_autofree char *label = cell_label(planned->cell), *where = context_label(&spec->context);
    g_auto(RoundContext) context = capturer_context(capturer, planned);
    g_auto(Round) round = round_new(planned->cell);
    observer->say("Running %s with %s, in %s.", label, where, context.setup.env.directory);
    if (!run_with_tool(args, &context, &round, error))
        return false;
    if (round.status != STATUS_OK) {
        observer->warn("%s: %s", label, round.reason);
        args->status = args->status ? args->status : EXIT_BROKEN;
    }
    return true;
}

static bool has_run(G_GNUC_UNUSED const Target *target, G_GNUC_UNUSED const Context *context,
                    void *args) {
    return ((const ExecArgs *)args)->has_run;
}

bool exec_cell(Project *project, const MeasureRequest *request, const ExecRequest *exec,
               int *status, GError **error) {
    g_auto(Target) target = {0};
    if (!target_for_revision(project, exec->revision, &target, error))
        return false;
    g_autoptr(Invocation) invocation = invocation_new_unrecorded(project, request, error);
    ExecArgs args = {.invocation = invocation, .request = exec};
    const RunSpecCallbacks callbacks = {.visit = exec_spec, .should_skip = has_run, .data = &args};
    if (!invocation || !invocation_for_each_spec(invocation, NULL, &target, &callbacks, error))
        return false;
    *status = args.status;
    return true;
}

GStrv build_revision(Project *project, const MeasureRequest *request, const char *revision,
                     GError **error) {
    g_auto(Target) target = {0};
    if (!target_for_revision(project, revision, &target, error))
        return NULL;
    g_autoptr(GPtrArray) environments =
        suite_environments(project->config, &request->selection->filter, error);
    if (!environments)
        return NULL;
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    EACH(const Environment, environment, environments) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Build) build =
            build_make(project, &target, environment, false, request->observer, &cause);
        if (error_has_code(cause, ERROR_NO_ENVIRONMENT)) {
            request->observer->warn("%s", cause->message);
            continue;
        }
        if (!build) {
            error_propagate(error, &cause);
            return NULL;
        }
        if (build->failure) {
            error_set(error, "%s, in %s: %s", build->title, build->suite->env.directory,
                      build->failure);
            return NULL;
        }
        g_strv_builder_add(folders, build->suite->env.directory);
    }
    return g_strv_builder_end(folders);
}
