#include "manage/join_versions.h"

#include "base/text.h"

#include <string.h>

/* A shorter word must be a whole version, so that "1" is not taken for the start of "12". */
enum { SHORTEST_PREFIX = 4 };

/* Lends the version that is exactly this word, or else all that start with it. */
static GPtrArray *list_named(const GPtrArray *versions, const char *word) {
    bool is_prefix =
        strlen(word) >= SHORTEST_PREFIX &&
        !g_ptr_array_find_with_equal_func((GPtrArray *)versions, word, g_str_equal, NULL);
    GPtrArray *named = g_ptr_array_new();
    EACH(char, version, versions)
        if (is_prefix ? g_str_has_prefix(version, word) : g_str_equal(version, word))
            g_ptr_array_add(named, version);
    return named;
}

/* Sets `*chosen` to the version that the word names. It must be the same one in every call. */
static bool choose(char **chosen, const GPtrArray *named, const char *word, GError **error) {
    EACH(const char, version, named) {
        if (*chosen && !g_str_equal(*chosen, version))
            return error_set(error, "'%s' may be version %s or %s; give more of it", word, *chosen,
                             version);
        text_replace(chosen, g_strdup(version));
    }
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
        if (!versions || !filter_benchmark(filter, &(Benchmark){.name = *name}))
            continue;
        g_autoptr(GPtrArray) old = list_named(versions, from), new = list_named(versions, to);
        if (old->len == 0 || new->len == 0)
            continue;
        if (!choose(&note->from, old, from, error) || !choose(&note->to, new, to, error))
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
