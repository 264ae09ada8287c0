#include "publish/site.h"

#include "base/assets.h"
#include "base/timings.h"
#include "model/record_json.h"
#include "publish/redact.h"
#include "publish/regression_data.h"
#include "publish/run_data.h"
#include "publish/series_data.h"

#include <string.h>

#define TEMPLATE "templates/site/"

static void put_moment(cJSON *row, const TimelineCommit *commit_index, bool redacts) {
    const Commit *commit = commit_index->commit;
    put_text(row, commit->hash);
    put_number(row, (double)commit->date);
    put_text(row, commit->subject);
    put_number(row, commit_index->branch);
    cJSON *tags = put_array(row), *unbuilt = put_array(row);
    EACH(const char, tag, commit_index->tags)
        put_text(tags, tag);
    EACH(const Run, run, commit_index->failed_builds) {
        g_autofree char *where =
            g_strdup_printf("%s, environment %s", run->context.machine, run->context.environment);
        put_text(unbuilt, redacts ? "one machine" : where);
    }
}

static cJSON *list_commits(const SiteWriter *writer) {
    const Timeline *timeline = writer->timeline;
    cJSON *document = cJSON_CreateObject();
    cJSON *commits = cJSON_AddArrayToObject(document, "commits"),
          *changes = cJSON_AddArrayToObject(document, "changes");
    EACH(const TimelineCommit, commit_index, timeline->commits)
        put_moment(put_array(commits), commit_index, writer->redacts);
    for (guint i = 0; i < timeline->provenance_changes->len; i++) {
        const ProvenanceChange *change =
            &g_array_index(timeline->provenance_changes, ProvenanceChange, i);
        cJSON *object = json_append_object(changes);
        json_put_number(object, "moment", change->commit_index);
        json_put_number(object, "context", change->context);
        json_put_texts(object, "sentences", (const char *const *)change->sentences);
    }
    return document;
}

/* The config's; else that of an origin on a host whose pages are known. Never with its password. */
static char *commit_url(Project *project) {
    if (project->config->commit_url)
        return g_strdup(project->config->commit_url);
    Repository *repository = project_repository(project, NULL);
    g_autofree char *origin = repository ? repository_origin(repository) : NULL;
    g_autoptr(GRegex) known = g_regex_new(
        "^(?:.*[@/])?(github\\.com|gitlab\\.com|codeberg\\.org)[:/]([\\w./-]+?)(?:\\.git)?/?$", 0,
        0, NULL);
    return origin && g_regex_match(known, origin, 0, NULL)
               ? g_regex_replace(known, origin, -1, 0, "https://\\1/\\2/commit/", 0, NULL)
               : NULL;
}

static GString *join_templates(const char *start, const char *end) {
    GString *joined = g_string_new(NULL);
    for (const Asset *asset = ASSETS; asset->path; asset++)
        if (g_str_has_prefix(asset->path, start) && g_str_has_suffix(asset->path, end))
            g_string_append_c(g_string_append_len(joined, asset->data, (gssize)asset->size), '\n');
    return joined;
}

/* The page has {{STEM}} for the name of each. */
static bool write_templates(OutputDir *folder, GString *page, GError **error) {
    static const struct {
        const char *stem, *source, *ending;
    } PARTS[] = {{.stem = "app", .source = TEMPLATE "js/", .ending = ".js"},
                 {.stem = "charts", .source = TEMPLATE "vendor/", .ending = ".js"},
                 {.stem = "licences", .source = TEMPLATE "vendor/", .ending = ".txt"},
                 {.stem = "style", .source = TEMPLATE "css/", .ending = ".css"},
                 {.stem = "icon", .source = TEMPLATE "icon", .ending = ".svg"}};
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        g_autoptr(GString) content = join_templates(PARTS[i].source, PARTS[i].ending);
        g_autofree char *name =
            output_dir_add(folder, PARTS[i].stem, content, PARTS[i].ending, error);
        g_autofree char *mark = g_strdup_printf("{{%s}}", PARTS[i].stem);
        if (!name)
            return false;
        g_string_replace(page, mark, name, 0);
    }
    return true;
}

static bool write_data(const SiteWriter *writer, cJSON *index, GError **error) {
    if (!series_data_write(writer, index, error) || !run_data_write(writer, error))
        return false;
    writer->regressions->groups = change_groups_gather(writer->regressions->change_points);
    /* Only now, since the notes that accept steps have the real names. */
    if (writer->redacts)
        redact_contexts(writer->timeline);
    cJSON *contexts = cJSON_AddArrayToObject(index, "contexts");
    EACH(const Context, context, writer->timeline->contexts)
        context_put(json_append_object(contexts), context);
    return regression_data_write(writer, error) &&
           data_file_list(writer, "commits", list_commits(writer), error);
}

bool site_publish(Project *project, const Site *site, GError **error) {
    TIME_PHASE(PHASE_RENDERING);
    g_autoptr(OutputDir) folder =
        output_dir_open(site->folder, (const char *[]){SITE_PAGE, FEED_NAME, NULL}, error);
    g_autoptr(Regressions) regressions =
        folder ? regressions_new(project, site->redacts, error) : NULL;
    if (!regressions)
        return false;
    g_autofree char *url = commit_url(project);
    g_autoptr(cJSON) index = cJSON_CreateObject();
    json_put_text(index, "project", project->config->project);
    json_put_text(index, "commit_url", url);
    json_put_texts(index, "compared", (const char *const *)site->compared);
    const SiteWriter writer = {.output_dir = folder,
                               .store = project->store,
                               .regressions = regressions,
                               .timeline = regressions->timeline,
                               .redacts = site->redacts,
                               .files = cJSON_AddObjectToObject(index, "files")};
    g_autoptr(GString) page = join_templates(TEMPLATE SITE_PAGE, "");
    if (!write_data(&writer, index, error) || !write_templates(folder, page, error))
        return false;
    g_autofree char *index_name = data_file_add(&writer, "index", g_steal_pointer(&index), error);
    if (!index_name)
        return false;
    g_string_replace(page, "{{index}}", index_name, 0);
    g_autoptr(GString) feed = regression_data_feed(&writer, project->config->project);
    /* Until the page is replaced, the old site is whole; from then on the new one is. */
    return output_dir_write(folder, FEED_NAME, feed, error) &&
           output_dir_write(folder, SITE_PAGE, page, error) && output_dir_finish(folder, error);
}
