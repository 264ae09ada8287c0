#include "formats/go_names.h"

#include <string.h>

struct GoNames {
    GHashTable *stems;   /* the set of names that occur with a number after them */
    GHashTable *endings; /* the set of those numbers */
    /* Those that end the name of a whole function, which can have no dash of its own. */
    GHashTable *certain_endings;
    GHashTable *all;
    char *plain; /* some name that ends in no number, and so ran on one processor; or NULL */
};

/* Lends the end of the name, such as "-8", if that could be a count of processors. */
static const char *ending_of(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash && g_ascii_string_to_unsigned(dash + 1, 10, 2, G_MAXUINT16, NULL, NULL) ? dash
                                                                                        : NULL;
}

const char *go_names_find(const char *line) {
    const char *name = strstr(line, "Benchmark");
    if (!name || name == line)
        return name;
    const char *end = name + strcspn(name, " \t");
    return end[strspn(end, " ")] == '\t' && !g_str_has_prefix(line, "ok") &&
                   !g_str_has_prefix(line, "FAIL")
               ? name
               : NULL;
}

static GHashTable *new_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void add_name(GoNames *names, const char *name) {
    const char *ending = ending_of(name);
    g_hash_table_add(names->all, g_strdup(name));
    if (!ending) {
        if (!names->plain)
            names->plain = g_strdup(name);
        return;
    }
    g_hash_table_add(names->stems, g_strndup(name, (gsize)(ending - name)));
    g_hash_table_add(names->endings, g_strdup(ending));
    if (!strchr(name, '/'))
        g_hash_table_add(names->certain_endings, g_strdup(ending));
}

GoNames *go_names_new(char *const *lines) {
    GoNames *names = g_new(GoNames, 1);
    *names = (GoNames){
        .stems = new_set(), .endings = new_set(), .certain_endings = new_set(), .all = new_set()};
    for (; *lines; lines++) {
        /* With -v, Go also prints each name on a line of its own, and without the number. */
        const char *start = go_names_find(*lines);
        g_autofree char *name = start ? g_strndup(start, strcspn(start, " \t")) : NULL;
        if (name && strchr(start, '\t'))
            add_name(names, name);
    }
    return names;
}

void go_names_free(GoNames *names) {
    g_hash_table_unref(names->stems);
    g_hash_table_unref(names->endings);
    g_hash_table_unref(names->certain_endings);
    g_hash_table_unref(names->all);
    g_free(names->plain);
    g_free(names);
}

bool go_names_ends_in_processors(const GoNames *names, const char *name) {
    const char *ending = ending_of(name);
    if (!ending || g_hash_table_contains(names->stems, name))
        return false;
    if (!names->plain || !strchr(name, '/') ||
        g_hash_table_contains(names->certain_endings, ending))
        return true;
    /* Every benchmark runs with every count. */
    g_autofree char *sibling = g_strconcat(names->plain, ending, NULL);
    return g_hash_table_contains(names->all, sibling);
}

bool go_names_are_ambiguous(const GoNames *names) {
    if (names->plain || g_hash_table_size(names->certain_endings) > 0)
        return false;
    GHashTableIter stems;
    g_hash_table_iter_init(&stems, names->stems);
    for (void *stem = NULL; g_hash_table_iter_next(&stems, &stem, NULL);)
        if (g_hash_table_contains(names->all, stem))
            return false;
    return g_hash_table_size(names->endings) > 1;
}

char *go_names_complete(const GoNames *names, const char *name) {
    if (names->plain || g_hash_table_size(names->endings) != 1)
        return g_strdup(name);
    g_autofree const char **endings =
        (const char **)g_hash_table_get_keys_as_array(names->endings, NULL);
    return g_strconcat(name, g_str_has_suffix(name, endings[0]) ? "" : endings[0], NULL);
}
