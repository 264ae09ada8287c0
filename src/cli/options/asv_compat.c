#include "cli/options/asv_compat.h"

#include "base/text.h"

#include <string.h>

#define NO_ENVIRONMENTS                                                                            \
    "bstore creates no Python environments. Make one yourself, and name its interpreter with "     \
    "--python PATH"
#define MEASURED_ANYWAY "bstore always does that; leave it out"

static const char *const ADVICE[][2] = {
    {"setup", NO_ENVIRONMENTS},
    {"quickstart", "`bstore init` writes a starter project"},
    {"dev", "use: bstore run --quick"},
    {"update", "bstore reads asv's formats 1 and 2 as they are; use: bstore import"},
    {"gh-pages", "use `bstore publish --output DIR`, and commit that folder"},
    {"--parallel", NO_ENVIRONMENTS},
    {"--attribute", "use --rounds, --repeat or --budget, or set the attribute in the suite"},
    {"-a", "use --rounds, --repeat or --budget, or set the attribute in the suite"},
    {"--cpu-affinity", "start bstore with taskset"},
    {"--skip-existing-commits", "use --skip-existing"},
    {"--skip-existing-successful", "use --skip-existing"},
    {"--skip-existing-failed", "use --skip-existing"},
    {"--append-samples", "a second run adds to the first; leave it out"},
    {"--interleave-rounds", MEASURED_ANYWAY},
    {"--record-samples", MEASURED_ANYWAY},
    {"--html-dir", "use --output"},
    {"--verbose", "a failure's output is always shown; leave it out"},
    {"--no-pull", "bstore never pulls; leave it out"},
    {"--no-stats", "verdicts always use statistics; the ratios are shown either way"},
    {"NEW", "use a range with --skip-existing, as in: bstore run v1.0..main --skip-existing"},
    {"ALL", "use a range, as in: bstore run v1.0..main --steps 50"},
    {"EXISTING", "name the commits as a range; `bstore show` lists those recorded"},
};

const char *asv_advice(const char *word) {
    for (gsize i = 0; i < G_N_ELEMENTS(ADVICE); i++)
        if (g_str_has_prefix(word, ADVICE[i][0]) && strchr("=", word[strlen(ADVICE[i][0])]))
            return ADVICE[i][1];
    return NULL;
}

static bool names_tool(const char *environment) {
    static const char *const TOOLS[] = {"conda", "mamba", "virtualenv", "rattler", "uv", NULL};
    g_autofree char *tool = g_strndup(environment, strcspn(environment, ":"));
    return g_strv_contains(TOOLS, tool);
}

bool asv_resolve_python(Options *options, GError **error) {
    GStrv *environments = &options->selection.filter.environments;
    const char *first = *environments ? **environments : "";
    if (names_tool(first))
        return error_set(error, "--environment %s: " NO_ENVIRONMENTS, first);
    if (g_str_equal(first, "existing") || g_str_has_prefix(first, "existing:")) {
        text_replace(&options->python,
                     g_strdup(strchr(first, ':') ? strchr(first, ':') + 1 : "same"));
        g_clear_pointer(environments, g_strfreev);
    }
    if (options->python && g_ascii_isdigit(*options->python) && !strchr(options->python, '/'))
        return error_set(error, "--python %s: " NO_ENVIRONMENTS, options->python);
    if (options->python && g_str_equal(options->python, "same"))
        text_replace(&options->python, g_strdup("python3"));
    else if (options->python && strchr(options->python, '/'))
        text_replace(&options->python, g_canonicalize_filename(options->python, NULL));
    return true;
}
