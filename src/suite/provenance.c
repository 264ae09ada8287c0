#include "suite/provenance.h"

#include "base/text.h"
#include "base/timings.h"
#include "device/backend.h"
#include "device/selector.h"
#include "host/files.h"
#include "host/machine.h"
#include "kinds/kind.h"
#include "kinds/placeholders.h"

#include <string.h>

/* Receipts get published, so no other variable is taken from the environment. */
static const char *const ALLOWED_VARIABLES[] = {
    "OMP_NUM_THREADS",
    "OMP_PLACES",
    "OMP_PROC_BIND",
    "OMP_SCHEDULE",
    "OMP_WAIT_POLICY",
    "OMP_DYNAMIC",
    "GOMP_CPU_AFFINITY",
    "KMP_AFFINITY",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "ZE_FLAT_DEVICE_HIERARCHY",
    NULL,
};
static const char *const FLAG_VARIABLES[] = {
    "CC",     "CXX",     "FC",        "CFLAGS",    "CXXFLAGS", "CPPFLAGS",
    "FFLAGS", "LDFLAGS", "NVCCFLAGS", "RUSTFLAGS", NULL,
};

static void put_variables(cJSON *object, const ExecEnv *env, const char *const *names) {
    for (; *names; names++) {
        const char *value = g_environ_getenv(env->variables, *names);
        if (value)
            json_put_text(object, *names, value);
    }
}

static void put_build(cJSON *provenance, const Suite *suite) {
    cJSON *build = cJSON_AddObjectToObject(provenance, "build");
    json_put_texts(build, "lines", (const char *const *)suite->environment->build);
    if (*suite->config->overlay && !g_str_equal(suite->env.directory, suite->config->directory))
        json_put_texts(build, "overlay", (const char *const *)suite->config->overlay);
    put_variables(cJSON_AddObjectToObject(build, "flags"), &suite->env, FLAG_VARIABLES);
    cJSON *declared = cJSON_AddObjectToObject(build, "env");
    for (char **assignment = suite->environment->variables; *assignment; assignment++) {
        g_auto(GStrv) halves = g_strsplit(*assignment, "=", 2);
        json_put_text(declared, halves[0], halves[1]);
    }
}

/* Results that are imported from asv have the variables of its matrix here too. */
static void put_measuring_variables(cJSON *provenance, const Suite *suite) {
    cJSON *variables = cJSON_AddObjectToObject(provenance, "variables");
    put_variables(variables, &suite->env, ALLOWED_VARIABLES);
    const PythonSpec *python = suite->environment->python;
    for (char **assignment = python ? python->variables : NULL; assignment && *assignment;
         assignment++) {
        g_auto(GStrv) halves = g_strsplit(*assignment, "=", 2);
        if (!json_get(variables, halves[0]))
            json_put_text(variables, halves[0], halves[1]);
    }
}

char *provenance_inherited_flags(void) {
    g_auto(ExecEnv) env = {.variables = g_get_environ()};
    g_autoptr(cJSON) flags = cJSON_CreateObject();
    put_variables(flags, &env, FLAG_VARIABLES);
    return json_print(flags);
}

static bool put_hash(cJSON *object, const char *name, const char *path, GHashTable *hashes,
                     GError **error) {
    char *hash = g_hash_table_lookup(hashes, path);
    if (!hash) {
        hash = files_sha256(path, error);
        if (!hash)
            return false;
        g_hash_table_insert(hashes, g_strdup(path), hash);
    }
    if (!json_get(object, name))
        json_put_text(object, name, hash);
    return true;
}

static bool put_files(cJSON *provenance, const Suite *suite, const PlannedCell *planned,
                      GHashTable *hashes, GError **error) {
    const BenchmarkEntry *entry = planned->declared->entry;
    const char *environment = suite->environment->name;
    g_auto(GStrv) argv = entry_command_for(entry, planned->cell, environment);
    /* A program that is missing is the failure of its cells, when they run. */
    g_autofree char *program = exec_env_find_program(&suite->env, argv[0]);
    if (program && !entry_is_interpreted(entry))
        put_hash(json_get(provenance, "programs"), argv[0], program, hashes, NULL);

    g_auto(GStrv) inputs = placeholders_fill(entry->inputs, planned->cell, environment);
    for (char **input = inputs; *input; input++) {
        g_autofree char *path = g_canonicalize_filename(*input, suite->env.directory);
        if (!put_hash(json_get(provenance, "inputs"), *input, path, hashes, error)) {
            g_prefix_error(error, "%s:%d: correct \"inputs\", or make the file in \"build\": ",
                           suite->config->origin, entry->line);
            return false;
        }
    }
    return true;
}

/* A fork has a lower peak of memory than a fresh interpreter, and pays for the pages that it
 * copies. */
static void put_launch_method(cJSON *provenance, const Config *config, const Plan *plan) {
    bool has_python = false;
    EACH(const PlannedCell, planned, plan->cells)
        has_python |= entry_is_interpreted(planned->declared->entry);
    if (has_python)
        json_put_text(cJSON_AddObjectToObject(provenance, "launch"), "method",
                      config->launch_method == LAUNCH_METHOD_SPAWN ? "spawn" : "forkserver");
}

bool provenance_describe(cJSON *provenance, const Suite *suite, const Device *device,
                         const Plan *plan, GHashTable *hashes, GError **error) {
    TIME_PHASE(PHASE_PROVENANCE);
    cJSON_AddItemToObject(provenance, "host", machine_describe());
    cJSON_AddItemToObject(provenance, "device", device_to_json(device));
    if (g_getenv("SLURM_JOB_ID")) {
        cJSON *slurm = cJSON_AddObjectToObject(provenance, "slurm");
        json_put_text(slurm, "job", g_getenv("SLURM_JOB_ID"));
        json_put_text(slurm, "node", g_getenv("SLURMD_NODENAME"));
    }
    put_measuring_variables(provenance, suite);
    cJSON *selectors = cJSON_AddObjectToObject(provenance, "selectors");
    put_variables(selectors, &suite->env, backend_mask_variables());
    put_variables(selectors, &suite->env, (const char *[]){ONEAPI_SELECTOR, NULL});
    put_build(provenance, suite);
    put_launch_method(provenance, suite->config, plan);
    json_put_copy(provenance, "compilers", suite->list->compilers);
    json_put_copy(provenance, "packages", suite->list->packages);
    cJSON_AddObjectToObject(provenance, "programs");
    cJSON_AddObjectToObject(provenance, "inputs");
    EACH(const PlannedCell, planned, plan->cells)
        if (!planned->skip && !put_files(provenance, suite, planned, hashes, error))
            return false;
    return true;
}

static bool agree(const cJSON *a, const cJSON *b, const char *key) {
    return cJSON_Compare(json_get(a, key), json_get(b, key), true);
}

bool provenance_missed_rebuild(const cJSON *a, const cJSON *b) {
    return !agree(json_get(a, "build"), json_get(b, "build"), "flags") && agree(a, b, "programs") &&
           agree(a, b, "inputs") && agree(a, b, "packages");
}
