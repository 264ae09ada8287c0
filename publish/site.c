#include "publish/site.h"

#include "base/assets.h"
#include "publish/folder.h"
#include "publish/series.h"

#include <string.h>

#define TEMPLATE "templates/site/"

/* Measures are numbered as first recorded, so a band's files keep their names as a store grows. */
enum { BAND_MEASURES = 256, NAME_DIGITS = 16 };

/* Data files are scripts, because a page opened from disk may not fetch. They pass their JSON
 * as a string: as a literal it would parse slower, and lose a key named __proto__. */
static bool write_data(Folder *folder, const char *name, const cJSON *data, GError **error) {
    g_autofree char *path = g_strdup_printf("data/%s.js", name);
    g_autofree char *json = json_print(data);
    g_autoptr(GString) quoted = g_string_new(json);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "'", "\\'", 0);
    g_autofree char *script = g_strdup_printf("bstoreReceive('%s','%s');\n", name, quoted->str);
    return folder_write(folder, path, script, strlen(script), error);
}

static char *name_chart(const Result *result, gint64 band) {
    const Context *context = &result->run->context;
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, band);
    const char *const parts[] = {result->cell->benchmark->name,
                                 result->metric.name,
                                 result->metric.unit,
                                 ROLE_NAMES[result->metric.role],
                                 context->machine,
                                 context->device,
                                 context->environment,
                                 number};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        g_checksum_update(checksum, (const guchar *)parts[i], (gssize)strlen(parts[i]) + 1);
    return g_strdup_printf("series/%.*s", NAME_DIGITS, g_checksum_get_string(checksum));
}

typedef struct {
    Folder *folder;
    const Timeline *timeline;
    cJSON *benchmarks;   /* of the index */
    GHashTable *by_name; /* -> Listing */
} Writer;

typedef struct {
    cJSON *object;
    guint commit; /* that its description comes from */
} Listing;

static void describe_benchmark(cJSON *object, const Benchmark *benchmark) {
    cJSON *about = cJSON_CreateObject();
    json_put_text(about, "version", benchmark->version);
    json_put_text(about, "boundary", benchmark->boundary);
    json_put_text(about, "cache", benchmark->cache);
    json_put_text(about, "reference", benchmark->reference);
    cJSON_DeleteItemFromObjectCaseSensitive(object, "about");
    cJSON_AddItemToObject(object, "about", about);
}

/* The index's entry for the series' benchmark, described as its latest commit declares it. */
static cJSON *list_benchmark(Writer *writer, const Series *series) {
    const Benchmark *benchmark = series->newest->cell->benchmark;
    guint commit = g_array_index(series->points, Point, series->points->len - 1).commit;
    Listing *listing = g_hash_table_lookup(writer->by_name, benchmark->name);
    if (!listing) {
        listing = g_new(Listing, 1);
        *listing = (Listing){json_append_object(writer->benchmarks), commit};
        json_put_text(listing->object, "name", benchmark->name);
        cJSON_AddArrayToObject(listing->object, "charts");
        g_hash_table_insert(writer->by_name, g_strdup(benchmark->name), listing);
    }
    if (commit >= listing->commit) {
        listing->commit = commit;
        describe_benchmark(listing->object, benchmark);
    }
    return listing->object;
}

static bool write_chart(Writer *writer, Series *const *series, guint count, gint64 band,
                        GError **error) {
    const Result *key = series[0]->newest;
    g_autofree char *name = name_chart(key, band);
    cJSON *chart = json_append_object(json_get(list_benchmark(writer, series[0]), "charts"));
    json_put_text(chart, "metric", key->metric.name);
    json_put_text(chart, "unit", key->metric.unit);
    json_put_text(chart, "better", BETTER_NAMES[key->metric.better]);
    json_put_number(chart, "context", timeline_context(writer->timeline, &key->run->context));
    json_put_text(chart, "data", name);
    cJSON *digests = cJSON_AddArrayToObject(chart, "digests");

    g_autoptr(cJSON) histories = cJSON_CreateArray();
    for (guint i = 0; i < count; i++) {
        list_benchmark(writer, series[i]);
        cJSON_AddItemToArray(histories, series_to_json(series[i]));
        if (key->metric.role == ROLE_PRIMARY)
            cJSON_AddItemToArray(digests, series_to_digest(series[i]));
    }
    return write_data(writer->folder, name, histories, error);
}

static bool write_band(Writer *writer, Store *store, gint64 band, GError **error) {
    g_autoptr(GPtrArray) all = series_load_band(store, writer->timeline, band * BAND_MEASURES + 1,
                                                (band + 1) * BAND_MEASURES, error);
    if (!all)
        return false;
    Series *const *series = (Series *const *)all->pdata;
    for (guint first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && series_share_chart(series[first], series[end]))
            end++;
        if (!write_chart(writer, series + first, end - first, band, error))
            return false;
    }
    return true;
}

static cJSON *new_index(const Site *site, const Timeline *timeline) {
    cJSON *index = json_new_document();
    json_put_text(index, "project", site->project);
    json_put_flag(index, "has_comparison", site->comparison != NULL);
    cJSON *commits = cJSON_AddArrayToObject(index, "commits");
    EACH(const Commit, commit, timeline->commits) {
        g_autofree char *name = commit_abbreviate(commit->hash);
        cJSON *object = json_append_object(commits);
        json_put_text(object, "name", name);
        json_put_number(object, "date", (double)commit->date);
        json_put_text(object, "subject", commit->subject);
    }
    cJSON *contexts = cJSON_AddArrayToObject(index, "contexts");
    EACH(const Context, context, timeline->contexts) {
        cJSON *object = json_append_object(contexts);
        json_put_text(object, "machine", context->machine);
        json_put_text(object, "device", context->device);
        json_put_text(object, "environment", context->environment);
    }
    return index;
}

static bool write_templates(Folder *folder, GError **error) {
    for (const Asset *asset = ASSETS; asset->path; asset++)
        if (g_str_has_prefix(asset->path, TEMPLATE) &&
            !folder_may_write(folder, asset->path + strlen(TEMPLATE), error))
            return false;
    for (const Asset *asset = ASSETS; asset->path; asset++)
        if (g_str_has_prefix(asset->path, TEMPLATE) &&
            !folder_write(folder, asset->path + strlen(TEMPLATE), asset->data, asset->size, error))
            return false;
    return true;
}

bool site_publish(Store *store, const Site *site, GError **error) {
    g_autoptr(Timeline) timeline = timeline_load(store, error);
    g_autoptr(Folder) folder = timeline ? folder_open(site->folder, error) : NULL;
    if (!folder || !write_templates(folder, error))
        return false;

    g_autoptr(cJSON) index = new_index(site, timeline);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Writer writer = {folder, timeline, cJSON_AddArrayToObject(index, "benchmarks"), by_name};
    gint64 measures = store_measure_count(store);
    for (gint64 band = 0; band * BAND_MEASURES < measures; band++)
        if (!write_band(&writer, store, band, error))
            return false;

    /* The index goes last: whatever it names is there by then. */
    return (!site->comparison || write_data(folder, "compare", site->comparison, error)) &&
           write_data(folder, "index", index, error) && folder_finish(folder, error);
}
