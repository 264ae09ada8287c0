#include "manage/join_versions.h"

#include "base/text.h"

#include <string.h>

/* A shorter word must be a whole version, so that "1" is not taken for the start of "12". */
enum { SHORTEST_PREFIX = 4 };

static bool is_named(const char *version, const char *word) {
    return strlen(word) >= SHORTEST_PREFIX ? g_str_has_prefix(version, word)
                                           : g_str_equal(version, word);
}

static const char *find_version(const GPtrArray *versions, const char *word) {
    const char *found = NULL;
    EACH(const char, version, versions)
        if (g_str_equal(version, word) || (!found && is_named(version, word)))
            found = version;
    return found;
}

/* Sets `*chosen` to the version. It is an error if the word has stood for another before. */
static bool choose(char **chosen, const char *version, const char *word, GError **error) {
    if (*chosen && !g_str_equal(*chosen, version))
        return error_set(error, "'%s' may be version %s or %s; give more of it", word, *chosen,
                         version);
    text_replace(chosen, g_strdup(version));
    return true;
}

static bool choose_among(char **chosen, const GPtrArray *versions, const char *word,
                         GError **error) {
    const char *found = find_version(versions, word);
    if (g_str_equal(found, word))
        return choose(chosen, found, word, error);
    EACH(const char, version, versions)
        if (is_named(version, word) && !choose(chosen, version, word, error))
            return false;
    return true;
}

Note *join_versions(Store *store, const char *from, const char *to, const Filter *filter,
                    GError **error) {
    g_autoptr(GHashTable) by_name = store_benchmark_versions(store, error);
    g_auto(GStrv) names = by_name ? store_benchmark_names(store, NULL, error) : NULL;
    if (!names)
        return NULL;
    g_autoptr(Note) note = note_new(ACTION_RENAME);
    note->kind = NAME_VERSION;
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        const GPtrArray *versions = g_hash_table_lookup(by_name, *name);
        if (!versions || !filter_benchmark(filter, &(Benchmark){.name = *name}) ||
            !find_version(versions, from) || !find_version(versions, to))
            continue;
        if (!choose_among(&note->from, versions, from, error) ||
            !choose_among(&note->to, versions, to, error))
            return NULL;
        g_auto(GStrv) recorded = store_benchmark_names(store, *name, error);
        if (!recorded)
            return NULL;
        g_strv_builder_addv(chosen, (const char **)recorded);
    }
    note->benchmarks = g_strv_builder_end(chosen);
    if (note->from && !g_str_equal(note->from, note->to))
        return g_steal_pointer(&note);
    error_set(error,
              "no benchmark has results of two versions '%s' and '%s'. `bstore compare` shows "
              "both where a version has changed, and `bstore show --notes` those that are joined",
              from, to);
    return NULL;
}
