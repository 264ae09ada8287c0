/* bstore check */
#include "cli/commands/command.h"
#include "cli/output/print_matrix.h"
#include "cli/output/terminal.h"
#include "suite/diagnose.h"

static int cmd_check(const Options *options, GError **error) {
    const Filter *filter = &options->selection.filter;
    g_autoptr(Project) project = options_project_for_target(options, true, error);
    if (!project)
        return EXIT_CANNOT;
    g_autoptr(GPtrArray) environments = suite_environments(project->config, filter, error);
    if (!environments)
        return EXIT_CANNOT;

    g_autoptr(cJSON) matrix = matrix_new();
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autofree char *no_match_reason = NULL;
    EACH(const Environment, environment, environments) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Build) build =
            build_make(project, &(Target){.kind = TARGET_CHECKOUT}, environment,
                       options->selection.no_build, &TERMINAL, &cause);
        if (!build && !error_has_code(cause, ERROR_NO_ENVIRONMENT)) {
            error_propagate(error, &cause);
            return EXIT_CANNOT;
        }
        if (!build || build->failure) {
            g_strv_builder_add(found, build ? build->failure : cause->message);
            continue;
        }
        const Suite *suite = build->suite;
        g_auto(GStrv) problems = suite_problems(suite);
        g_strv_builder_addv(found, (const char **)problems);
        matrix_add_suite(matrix, suite, filter);
        if (matrix_size(matrix) == 0 && !no_match_reason)
            no_match_reason = suite_explain_no_match(suite, filter);
    }

    g_auto(GStrv) problems = g_strv_builder_end(found);
    if (matrix_size(matrix) == 0 && !*problems) {
        error_set(error, "no cell matches: %s", no_match_reason);
        return EXIT_CANNOT;
    }
    if (matrix_size(matrix) > 0)
        print_matrix(matrix, options->format);
    for (char **problem = problems; *problem; problem++)
        terminal_error(*problem);
    return *problems ? EXIT_CANNOT : EXIT_SUCCESS;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .summary = "validate the config and suites, and list the matrix",
    .description = "Reads bstore.json, builds, and lists every cell that is declared. It runs no\n"
                   "benchmark and opens no device. A missing program or input is exit 2.",
    .options = "bench param smoke environment python no-build format config",
    .examples = "  bstore check\n"
                "  bstore check --bench '^io' --format json\n",
    .run = cmd_check,
};
