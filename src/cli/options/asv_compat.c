#include "cli/options/asv_compat.h"

#include "base/text.h"

#include <string.h>

#define MEASURED_ANYWAY "bstore always does that; leave it out"

static const char *const ADVICE[][2] = {
    {"setup", "environments are made when they are needed; to make them now, use: bstore build"},
    {"quickstart", "`bstore init` writes a starter project"},
    {"dev", "use: bstore run --quick --python same"},
    {"update", "bstore reads asv's formats 1 and 2 as they are; use: bstore import"},
    {"--parallel", "environments are made one at a time; leave it out"},
    {"--attribute", "use --rounds, --repeat or --budget, or set the attribute in the suite"},
    {"-a", "use --rounds, --repeat or --budget, or set the attribute in the suite"},
    {"--cpu-affinity", "start bstore with taskset"},
    {"--skip-existing-commits", "use --skip-existing"},
    {"--skip-existing-successful", "use --skip-existing"},
    {"--skip-existing-failed", "use --skip-existing"},
    {"-k", "use --skip-existing"},
    {"--append-samples", "a second run adds to the first; leave it out"},
    {"--interleave-rounds", MEASURED_ANYWAY},
    {"--record-samples", MEASURED_ANYWAY},
    {"--html-dir", "use --output"},
    {"--verbose", "a failure's output is always shown; leave it out"},
    {"--no-pull", "bstore fetches only into its own clone of an address; leave it out"},
    {"--no-stats", "verdicts always use statistics; the ratios are shown either way"},
    {"--rewrite", "delete the branch, here and at origin, and publish again"},
    {"--gui", "open the flame graph that it writes, or give --folded to a viewer"},
};

const char *asv_advice(const char *word) {
    for (gsize i = 0; i < G_N_ELEMENTS(ADVICE); i++)
        if (g_str_has_prefix(word, ADVICE[i][0]) && strchr("=", word[strlen(ADVICE[i][0])]))
            return ADVICE[i][1];
    return NULL;
}

/* Returns what --python calls an environment of asv's, or NULL for the name of an environment. */
static char *python_of_environment(const char *environment) {
    const char *colon = strchr(environment, ':');
    g_autofree char *type = g_strndup(environment, strcspn(environment, ":"));
    if (g_str_equal(type, "existing"))
        return g_strdup(colon ? colon + 1 : "same");
    return environment_type_find(type) ? g_strconcat(environment, colon ? "" : ":", NULL) : NULL;
}

bool asv_resolve_python(Options *options, GError **error) {
    GStrv *environments = &options->selection.filter.environments;
    for (char **name = *environments; name && *name; name++) {
        g_autofree char *python = python_of_environment(*name);
        if (!python)
            continue;
        if ((*environments)[1] || options->python)
            return error_set(error,
                             "--environment %s cannot be combined with --python or another "
                             "environment; give whole names, or run bstore once for each",
                             *name);
        options->python = g_steal_pointer(&python);
        g_clear_pointer(environments, g_strfreev);
        break;
    }
    if (options->python && g_str_equal(options->python, "same"))
        text_replace(&options->python, g_strdup("python3"));
    else if (options->python && strchr(options->python, '/'))
        text_replace(&options->python, g_canonicalize_filename(options->python, NULL));
    return true;
}
