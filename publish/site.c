#include "publish/site.h"

#include "base/json.h"
#include "base/timings.h"
#include "history/change_groups.h"
#include "history/change_points.h"
#include "history/history.h"
#include "host/git.h"
#include "model/record_json.h"
#include "publish/badge.h"
#include "publish/commit_data.h"
#include "publish/data_file.h"
#include "publish/dictionary_data.h"
#include "publish/feed.h"
#include "publish/output_dir.h"
#include "publish/profile_data.h"
#include "publish/redact.h"
#include "publish/regression_data.h"
#include "publish/run_data.h"
#include "publish/sample_choice.h"
#include "publish/series_data.h"
#include "publish/site_writer.h"
#include "publish/templates.h"

#include <string.h>

#define DEFAULT_FOLDER "html" /* within .bstore */

char *site_folder(const Project *project, const char *named) {
    return named ? g_strdup(named) : project_state_path(project, DEFAULT_FOLDER);
}

/* Scripts and styles */

/* A file of the site that joins all the embedded templates whose paths have this start and ending.
 * The page has {{STEM}} where the file's name goes. */
typedef struct {
    const char *stem;
    const char *start, *ending;
} Bundle;

static const Bundle BUNDLES[] = {
    {.stem = "app", .start = TEMPLATES "js/", .ending = ".js"},
    {.stem = "charts", .start = TEMPLATES "vendor/", .ending = ".js"},
    {.stem = "licences", .start = TEMPLATES "vendor/", .ending = ".txt"},
    {.stem = "style", .start = TEMPLATES "css/", .ending = ".css"},
    {.stem = "icon", .start = TEMPLATES "icon", .ending = ".svg"},
};

/* Writes each bundle, and puts its name in the page. */
static bool write_bundles(OutputDir *output_dir, GString *page, GError **error) {
    for (const Bundle *bundle = BUNDLES; bundle < BUNDLES + G_N_ELEMENTS(BUNDLES); bundle++) {
        g_autoptr(GString) content = templates_join(bundle->start, bundle->ending);
        g_autofree char *name =
            output_dir_add(output_dir, bundle->stem, content, bundle->ending, error);
        if (!name)
            return false;
        g_autofree char *placeholder = g_strdup_printf("{{%s}}", bundle->stem);
        g_string_replace(page, placeholder, name, 0);
    }
    return true;
}

/* The index */

/* Returns the address that, followed by a hash, is a commit's web page, or NULL if none is known.
 * One that is made from the origin's address has only its host and path, and never its password. */
static char *commit_url(Project *project) {
    if (project->config->commit_url)
        return g_strdup(project->config->commit_url);
    Repository *repository = project_repository(project, NULL);
    g_autofree char *origin = repository ? repository_origin(repository) : NULL;
    if (!origin)
        return NULL;
    g_autoptr(GRegex) known_host = g_regex_new(
        "^(?:.*[@/])?(github\\.com|gitlab\\.com|codeberg\\.org)[:/]([\\w./-]+?)(?:\\.git)?/?$", 0,
        0, NULL);
    if (!g_regex_match(known_host, origin, 0, NULL))
        return NULL;
    return g_regex_replace(known_host, origin, -1, 0, "https://\\1/\\2/commit/", 0, NULL);
}

/* Returns an index that names no data file yet. */
static cJSON *index_new(Project *project, const SiteOptions *options) {
    g_autofree char *url = commit_url(project);
    cJSON *index = cJSON_CreateObject();
    json_put_text(index, "project", project->config->project);
    json_put_text(index, "commit_url", url);
    json_put_texts(index, "compared", (const char *const *)options->compared);
    cJSON_AddObjectToObject(index, INDEX_FILES);
    return index;
}

static void put_contexts(const SiteWriter *writer) {
    cJSON *contexts = cJSON_AddArrayToObject(writer->index, "contexts");
    EACH(const Context, context, writer->timeline->contexts) {
        const Context names = redaction_context(writer->redaction, context);
        context_put(json_append_object(contexts), &names);
    }
}

/* Gives each branch in the index the commit that git has at its tip, which may not be measured. */
static void put_tips(const SiteWriter *writer, Repository *repository) {
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) heads = repository ? repository_refs(repository, "refs/heads/") : NULL;
    for (char **head = heads; head && *head; head++) {
        char *space = strrchr(*head, ' ');
        *space = '\0';
        g_hash_table_insert(hashes, *head, space + 1);
    }
    for (cJSON *branch = json_get(writer->index, "branches")->child; branch; branch = branch->next)
        json_put_text(branch, "tip", g_hash_table_lookup(hashes, json_text(branch, "name")));
}

/* The whole site */

static bool write_runs(const SiteWriter *writer, const GPtrArray *groups, bool keeps_all_samples,
                       GError **error) {
    g_autoptr(GArray) choices = sample_choices_make(writer, groups, keeps_all_samples, error);
    return choices && run_data_write(writer, choices, error) &&
           dictionary_data_write(writer, error) && profile_data_write(writer, error);
}

/* The files other than the page whose names are always the same. */
typedef struct {
    GString *feed, *badge;
} FixedFiles;

static void fixed_files_clear(FixedFiles *files) {
    if (files->feed)
        g_string_free(files->feed, TRUE);
    if (files->badge)
        g_string_free(files->badge, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FixedFiles, fixed_files_clear)

/* Writes every data file but the index. It makes the fixed files, and does not write them. */
static bool write_data(const SiteWriter *writer, const SiteOptions *options, FixedFiles *fixed,
                       GError **error) {
    g_autoptr(GArray) change_points = change_point_array_new();
    SeriesFindings findings = {.change_points = change_points};
    if (!series_data_write(writer, &findings, error))
        return false;
    g_autoptr(GPtrArray) groups = change_groups_gather(change_points, writer->timeline);
    fixed->feed = feed_new(writer, groups);
    fixed->badge = badge_new(writer, groups, findings.is_failing);
    return write_runs(writer, groups, options->keeps_all_samples, error) &&
           regression_data_write(writer, groups, error) && commit_data_write(writer, error);
}

/* Writes the index and the bundles, and returns the page that names them. */
static GString *write_page_parts(const SiteWriter *writer, GError **error) {
    g_autoptr(GString) page = templates_join(TEMPLATES SITE_PAGE, "");
    if (!write_bundles(writer->output_dir, page, error))
        return NULL;
    g_autofree char *index_name = data_file_add(writer, "index", writer->index, error);
    if (!index_name)
        return NULL;
    g_string_replace(page, "{{index}}", index_name, 0);
    return g_steal_pointer(&page);
}

static bool write_site(const SiteWriter *writer, Project *project, const SiteOptions *options,
                       GError **error) {
    g_auto(FixedFiles) fixed = {0};
    if (!write_data(writer, options, &fixed, error))
        return false;
    put_contexts(writer);
    put_tips(writer, project_repository(project, NULL));
    cJSON_AddItemToObject(writer->index, "compared_facts",
                          redaction_compared_facts(writer->redaction));
    g_autoptr(GString) page = write_page_parts(writer, error);
    if (!page || !output_dir_write(writer->output_dir, FEED_NAME, fixed.feed, error))
        return false;
    /* A folder that was published to before bstore had badges may hold the user's own. */
    if (!output_dir_is_foreign(writer->output_dir, BADGE_NAME) &&
        !output_dir_write(writer->output_dir, BADGE_NAME, fixed.badge, error))
        return false;
    /* Replacing the page switches from the old site to the new. Only then may the old files go. */
    if (!output_dir_write(writer->output_dir, SITE_PAGE, page, error))
        return false;
    return output_dir_finish(writer->output_dir, error);
}

bool site_publish(Project *project, const SiteOptions *options, GError **error) {
    TIME_PHASE(PHASE_RENDERING);
    const char *const fixed_names[] = {SITE_PAGE, FEED_NAME, NULL};
    g_autoptr(OutputDir) output_dir = output_dir_open(options->folder, fixed_names, error);
    if (!output_dir)
        return false;
    g_autoptr(History) history = history_load(project, error);
    if (!history)
        return false;
    g_autoptr(Redaction) redaction =
        redaction_new(project->store, history->timeline->all_runs, options->redact, error);
    if (!redaction)
        return false;
    g_autoptr(cJSON) index = index_new(project, options);
    const SiteWriter writer = {.store = project->store,
                               .config = project->config,
                               .timeline = history->timeline,
                               .dictionary = history->dictionary,
                               .history = history,
                               .redaction = redaction,
                               .output_dir = output_dir,
                               .index = index};
    return write_site(&writer, project, options, error);
}
