#include "config/config.h"

#include "base/text.h"
#include "base/timings.h"
#include "config/asv_conf.h"
#include "host/files.h"
#include "model/digest.h"
#include "model/profile.h"
#include "model/record.h"

#include <string.h>

enum { CONFIG_VERSION = 1 };

static const double DEFAULT_MEMORY_FRACTION = 0.25;
static const double DEFAULT_THRESHOLD_PCT = 5, DEFAULT_COUNT_THRESHOLD_PCT = 1;

const char *const LAUNCH_METHOD_NAMES[] = {"auto", "forkserver", "spawn", NULL};

/* ---- Values ---- */

static bool read_version(const Reader *reader, const cJSON *value, void *target G_GNUC_UNUSED) {
    if (cJSON_IsNumber(value) && value->valuedouble > CONFIG_VERSION)
        return reader_fail(reader, value, "version %g is for a newer bstore; upgrade bstore",
                           value->valuedouble);
    return (cJSON_IsNumber(value) && value->valuedouble == CONFIG_VERSION) ||
           reader_expect(reader, value, "1, without quotes");
}

/* "$schema" is for editors, so it is checked and not kept. */
static bool read_schema(const Reader *reader, const cJSON *value, void *target G_GNUC_UNUSED) {
    g_autofree char *text = NULL;
    return read_text(reader, value, &text);
}

static bool read_fraction(const Reader *reader, const cJSON *value, void *target) {
    double fraction = value->valuedouble;
    *(double *)target = fraction;
    return (cJSON_IsNumber(value) && fraction > 0 && fraction <= 1) ||
           reader_expect(reader, value, "a number above 0 and at most 1, such as 0.25");
}

static bool read_launch_method(const Reader *reader, const cJSON *value, void *target) {
    int index = 0;
    if (!read_enum(reader, value, LAUNCH_METHOD_NAMES, &index))
        return false;
    *(LaunchMethod *)target = LAUNCH_METHOD_AUTO + index;
    return true;
}

/* Reads an object of texts into a list of "NAME=value". */
static bool read_assignments(const Reader *reader, const cJSON *object, void *target) {
    if (!reader_check_object(reader, object))
        return false;
    EACH_JSON(member, object) {
        g_autofree char *value = NULL;
        if (strchr(member->string, '='))
            return reader_fail(reader, member, "a name here cannot hold '='");
        if (!read_text(reader, member, &value))
            return false;
        *(GStrv *)target = g_environ_setenv(*(GStrv *)target, member->string, value, TRUE);
    }
    return true;
}

/* Returns a path of "overlay" without "." and "..", or NULL where it is not allowed. These paths
 * replace what a worktree has, so none may lead out of the config's folder, be that folder itself,
 * or touch git's files or bstore's own. */
static char *normalise_overlay_path(const char *path) {
    /* Any root would do: it shows whether the path stays below the folder that it starts from. */
    static const char ROOT[] = "/" STATE_FOLDER "/";
    g_autofree char *absolute = g_canonicalize_filename(path, ROOT);
    if (g_path_is_absolute(path) || !g_str_has_prefix(absolute, ROOT))
        return NULL;
    const char *relative = absolute + strlen(ROOT);
    bool is_gits = strstr(absolute, "/.git/") || g_str_has_suffix(absolute, "/.git");
    return is_gits || g_str_has_prefix(relative, STATE_FOLDER) ? NULL : g_strdup(relative);
}

static bool read_overlay(const Reader *reader, const cJSON *value, void *target) {
    if (!read_texts(reader, value, target))
        return false;
    for (char **path = *(GStrv *)target; *path; path++) {
        char *normalised = normalise_overlay_path(*path);
        if (!normalised)
            return reader_expect(reader, value,
                                 "a list of paths below the config's folder, such as [\"bench\"]");
        text_replace(path, normalised);
    }
    return true;
}

GRegex *config_regex(const char *pattern, GError **error) {
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(pattern, 0, 0, &cause);
    if (!regex) {
        const char *detail = strrchr(cause->message, ':');
        error_set(error, "\"%s\" is not a regular expression%s", pattern, detail ? detail : "");
    }
    return regex;
}

static bool read_regex(const Reader *reader, const cJSON *value, void *target) {
    g_autofree char *pattern = NULL;
    g_autoptr(GError) cause = NULL;
    if (!read_text(reader, value, &pattern))
        return false;
    *(GRegex **)target = config_regex(pattern, &cause);
    return !cause || reader_fail(reader, value, "%s", cause->message);
}

/* ---- Thresholds ---- */

static void threshold_free(void *data) {
    Threshold *threshold = data;
    g_clear_pointer(&threshold->bench, g_regex_unref);
    g_free(threshold);
}

static const Field THRESHOLD_FIELDS[] = {
    {.key = "bench", .read = read_regex, .offset = offsetof(Threshold, bench), .required = true},
    {.key = "pct", .read = read_amount, .offset = offsetof(Threshold, pct), .required = true},
    {0},
};

static bool read_thresholds(const Reader *reader, const cJSON *list, void *target) {
    if (!cJSON_IsArray(list))
        return reader_expect(reader, list, "a list such as [{\"bench\": \"^io\", \"pct\": 20}]");
    EACH_JSON(object, list) {
        Threshold *threshold = g_new0(Threshold, 1);
        g_ptr_array_add(*(GPtrArray **)target, threshold);
        if (!fields_read(reader, object, THRESHOLD_FIELDS, threshold))
            return false;
    }
    return true;
}

double config_threshold_pct(const Config *config, const char *benchmark, const Metric *metric) {
    if (metric_is_instruction_count(metric))
        return config->count_threshold_pct;
    EACH(const Threshold, threshold, config->thresholds)
        if (g_regex_match(threshold->bench, benchmark, 0, NULL))
            return threshold->pct;
    return config->threshold_pct;
}

/* ---- Branches and commits ---- */

static void first_commit_free(void *data) {
    FirstCommit *first = data;
    g_clear_pointer(&first->bench, g_regex_unref);
    g_free(first->revision);
    g_free(first);
}

/* As in asv, a pattern matches from the start of a name. */
static bool read_first_commits(const Reader *reader, const cJSON *map, void *target) {
    if (!reader_check_object(reader, map))
        return false;
    EACH_JSON(member, map) {
        FirstCommit *first = g_new0(FirstCommit, 1);
        g_ptr_array_add(*(GPtrArray **)target, first);
        g_autoptr(GError) cause = NULL;
        first->bench = config_regex(member->string, &cause);
        if (!first->bench)
            return reader_fail(reader, member, "%s", cause->message);
        if (!cJSON_IsNull(member) && !read_name(reader, member, &first->revision))
            return false;
    }
    return true;
}

/* asv writes null for the default branch. */
static bool read_branches(const Reader *reader, const cJSON *value, void *target) {
    if (!cJSON_IsArray(value))
        return read_texts(reader, value, target);
    if (!value->child || (cJSON_IsNull(value->child) && !value->child->next))
        return true;
    g_autoptr(GStrvBuilder) branches = g_strv_builder_new();
    EACH_JSON(branch, value) {
        g_autofree char *name = NULL;
        if (!cJSON_IsNull(branch) && !read_name(reader, branch, &name))
            return false;
        g_strv_builder_add(branches, name ? name : "HEAD");
    }
    *(GStrv *)target = g_strv_builder_end(branches);
    return true;
}

/* ---- Environments ---- */

static void environment_free(void *data) {
    Environment *environment = data;
    g_free(environment->name);
    g_strfreev(environment->variables);
    g_strfreev(environment->build);
    g_free(environment);
}

static Environment *add_environment(Config *config, const char *name) {
    Environment *environment = g_new(Environment, 1);
    *environment = (Environment){
        .name = g_strdup(name), .variables = g_new0(char *, 1), .build = g_strdupv(config->build)};
    g_ptr_array_add(config->environments, environment);
    return environment;
}

static const Field ENVIRONMENT_FIELDS[] = {
    {.key = "env", .read = read_assignments, .offset = offsetof(Environment, variables)},
    {.key = "build", .read = read_texts, .offset = offsetof(Environment, build)},
    {0},
};

static bool read_environments(const Reader *reader, const cJSON *map, void *config) {
    if (!reader_check_object(reader, map))
        return false;
    EACH_JSON(object, map)
        if (!fields_read(reader, object, ENVIRONMENT_FIELDS,
                         add_environment(config, object->string)))
            return false;
    return true;
}

void config_use_python_specs(Config *config, GPtrArray *specs) {
    config->python_specs = specs;
    g_ptr_array_set_size(config->environments, 0);
    EACH(const PythonSpec, spec, specs) {
        Environment *environment = add_environment(config, spec->name);
        environment->python = spec;
        g_strfreev(environment->variables);
        environment->variables = g_strdupv(spec->variables);
    }
}

/* ---- The file ---- */

/* "build" comes before "environments", which inherit it. */
static const Field CONFIG_FIELDS[] = {
    {.key = "$schema", .read = read_schema},
    {.key = "version", .read = read_version},
    {.key = "project", .read = read_name, .offset = offsetof(Config, project)},
    {.key = "machine", .read = read_name, .offset = offsetof(Config, machine)},
    {.key = "build", .read = read_texts, .offset = offsetof(Config, build)},
    {.key = "overlay", .read = read_overlay, .offset = offsetof(Config, overlay)},
    {.key = "overlay_replaces", .read = read_flag, .offset = offsetof(Config, overlay_replaces)},
    {.key = "main_branch", .read = read_name, .offset = offsetof(Config, main_branch)},
    {.key = "branches", .read = read_branches, .offset = offsetof(Config, branches)},
    {.key = "repo", .read = read_name, .offset = offsetof(Config, repo)},
    {.key = "regressions_first_commits",
     .read = read_first_commits,
     .offset = offsetof(Config, first_commits)},
    {.key = "commit_url", .read = read_name, .offset = offsetof(Config, commit_url)},
    {.key = "packages", .read = read_assignments, .offset = offsetof(Config, packages)},
    {.key = "pool_devices", .read = read_flag, .offset = offsetof(Config, pool_devices)},
    {.key = "memory_fraction", .read = read_fraction, .offset = offsetof(Config, memory_fraction)},
    {.key = "threshold_pct", .read = read_amount, .offset = offsetof(Config, threshold_pct)},
    {.key = "thresholds", .read = read_thresholds, .offset = offsetof(Config, thresholds)},
    {.key = "count", .read = read_flag, .offset = offsetof(Config, count)},
    {.key = "count_threshold_pct",
     .read = read_amount,
     .offset = offsetof(Config, count_threshold_pct)},
    {.key = "launch_method", .read = read_launch_method, .offset = offsetof(Config, launch_method)},
    {.key = "slurm", .read = read_slurm_options, .offset = offsetof(Config, slurm_options)},
    {.key = "environments", .read = read_environments},
    {.key = "python_environments",
     .read = read_python_options,
     .offset = offsetof(Config, python_options)},
    {0},
};

static char *digest_suite_keys(const cJSON *document) {
    static const char *const KEYS[] = {"build",           "environments",    "benchmarks",
                                       "packages",        "memory_fraction", "overlay",
                                       "overlay_replaces"};
    g_autoptr(cJSON) kept = cJSON_CreateObject();
    for (gsize i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_put_copy(kept, KEYS[i], json_get(document, KEYS[i]));
    if (json_get(document, "python_environments"))
        json_put_copy(kept, "python_environments", json_get(document, "python_environments"));
    return json_digest(kept);
}

/* asv's config may ask for what only a plugin understands, and that must not keep its results from
 * being read. So a section with an error is emptied, and the error is kept. */
static void defer_python_error(Config *config, cJSON *document) {
    const cJSON *section = json_get(document, "python_environments");
    const Reader reader = {
        .origin = config->origin, .is_strict = true, .error = &config->python_error};
    PythonOptions *trial = NULL;
    if (section && !read_python_options(&reader, section, &trial))
        cJSON_ReplaceItemInObjectCaseSensitive(document, "python_environments",
                                               cJSON_CreateObject());
    g_clear_pointer(&trial, python_options_free);
}

static bool read_file(Config *config, const char *path, FieldRead *read_entries, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    config->origin = files_shorten(absolute);
    text_replace(&config->directory, g_path_get_dirname(absolute));

    if (g_file_test(absolute, G_FILE_TEST_IS_DIR))
        return error_set(error, "%s is a folder; name the file, such as %s/" CONFIG_NAME, path,
                         path);
    g_autoptr(cJSON) document = json_read_file(config->origin, config->origin, error);
    if (!document)
        return false;
    if (asv_conf_is(absolute, document)) {
        g_autoptr(cJSON) original = g_steal_pointer(&document);
        const AsvTranslation translation = asv_conf_translate(original);
        document = translation.config;
        config->unused_keys = translation.unused_keys;
        config->may_use_existing = translation.may_use_existing;
        defer_python_error(config, document);
    }
    /* A later version is named as such before its new keys are taken for mistakes. */
    Reader reader = {.origin = config->origin, .is_strict = true, .error = error};
    const cJSON *version = json_get(document, "version");
    if (version && !read_version(&reader, version, NULL))
        return false;

    const Field entry_fields[] = {{.key = "benchmarks", .read = read_entries}, {0}};
    const FieldSet sets[] = {{.fields = CONFIG_FIELDS, .base = config},
                             {.fields = entry_fields, .base = config->entries},
                             {0}};
    if (!fields_read_sets(&reader, document, sets))
        return false;
    if (config->python_options && config->environments->len > 0)
        return reader_fail(&reader, json_get(document, "environments"),
                           "give \"environments\" or \"python_environments\", not both; the latter "
                           "has variables in its \"matrix\"");
    config->suite_sha256 = digest_suite_keys(document);
    config->sha256 = files_sha256(absolute, error);
    return config->sha256 != NULL;
}

/* Looks in `folder` and then in its parents. Within one folder, bstore's config wins over asv's. */
static char *find_file(const char *folder) {
    g_autofree char *own = g_build_filename(folder, CONFIG_NAME, NULL),
                    *parent = g_path_get_dirname(folder);
    if (g_file_test(own, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&own);
    char *other = asv_conf_find(folder);
    return other || g_str_equal(parent, folder) ? other : find_file(parent);
}

Config *config_load(const char *path, FieldRead *read_entries, GError **error) {
    TIME_PHASE(PHASE_CONFIG);
    g_autoptr(Config) config = g_new0(Config, 1);
    config->directory = g_get_current_dir();
    config->build = g_new0(char *, 1);
    config->overlay = g_new0(char *, 1);
    config->packages = g_new0(char *, 1);
    config->pool_devices = g_getenv("SLURM_JOB_ID") != NULL;
    config->overlay_replaces = true;
    config->memory_fraction = DEFAULT_MEMORY_FRACTION;
    config->threshold_pct = DEFAULT_THRESHOLD_PCT;
    config->count_threshold_pct = DEFAULT_COUNT_THRESHOLD_PCT;
    config->thresholds = g_ptr_array_new_with_free_func(threshold_free);
    config->first_commits = g_ptr_array_new_with_free_func(first_commit_free);
    config->environments = g_ptr_array_new_with_free_func(environment_free);
    config->entries = g_ptr_array_new();

    g_autofree char *file = path ? g_strdup(path) : find_file(config->directory);
    if (file && !read_file(config, file, read_entries, error))
        return NULL;
    if (config->environments->len == 0)
        add_environment(config, DEFAULT_ENVIRONMENT);
    if (!config->main_branch && config->branches)
        config->main_branch = g_strdup(config->branches[0]);
    if (!config->project)
        config->project = g_filename_display_basename(config->directory);
    return g_steal_pointer(&config);
}

void config_free(Config *config) {
    g_free(config->origin);
    g_free(config->directory);
    g_free(config->sha256);
    g_free(config->suite_sha256);
    g_free(config->project);
    g_free(config->machine);
    g_strfreev(config->build);
    g_free(config->main_branch);
    g_free(config->commit_url);
    slurm_options_clear(&config->slurm_options);
    g_strfreev(config->branches);
    g_free(config->repo);
    g_strfreev(config->unused_keys);
    g_clear_error(&config->python_error);
    g_clear_pointer(&config->python_options, python_options_free);
    g_clear_pointer(&config->python_specs, g_ptr_array_unref);
    g_ptr_array_unref(config->first_commits);
    g_strfreev(config->overlay);
    g_strfreev(config->packages);
    g_ptr_array_unref(config->thresholds);
    g_ptr_array_unref(config->environments);
    g_ptr_array_unref(config->entries);
    g_free(config);
}
