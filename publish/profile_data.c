#include "publish/profile_data.h"

#include "publish/data_file.h"

typedef struct {
    GHashTable *digests;
    GPtrArray *commits; /* in order, each once */
} ProfileList;

static void add_profile(const char *digest, const char *commit, void *data) {
    const ProfileList *list = data;
    GPtrArray *commits = list->commits;
    g_hash_table_add(list->digests, g_strdup(digest));
    if (commits->len == 0 || !g_str_equal(commits->pdata[commits->len - 1], commit))
        g_ptr_array_add(commits, g_strdup(commit));
}

static bool write_profile(const SiteWriter *writer, const char *digest, GError **error) {
    g_autofree char *name = g_strdup_printf("data/profiles/profile-%.16s.js", digest);
    if (output_dir_keep(writer->output_dir, name))
        return true;
    g_autofree char *folded = NULL;
    if (!store_find_profile(writer->store, digest, &folded, error))
        return false;
    g_autoptr(cJSON) text = cJSON_CreateString(folded);
    return data_file_write(writer, name, text, error);
}

bool profile_data_write(const SiteWriter *writer, GError **error) {
    g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) commits = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    ProfileList list = {.digests = digests, .commits = commits};
    if (redaction_allows_profiles(writer->redaction) &&
        !store_for_each_profile(writer->store, add_profile, &list, error))
        return false;
    json_put_texts(writer->index, "profiled", (const char *const *)commits->pdata);
    EACH_ENTRY(const char, digest, void, same, digests)
        if (!write_profile(writer, digest, error))
            return false;
    return true;
}
