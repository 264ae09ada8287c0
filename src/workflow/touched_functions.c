#include "workflow/touched_functions.h"

#include "host/changed_lines.h"

/* `known` caches the comparisons, by the two paths. */
static const ChangedLines *compare_files(GHashTable *known, const char *const tops[2],
                                         const SourceRange *old, const SourceRange *new) {
    g_autofree char *old_path = g_canonicalize_filename((old ? old : new)->file, tops[0]);
    g_autofree char *new_path = g_canonicalize_filename((new ? new : old)->file, tops[1]);
    g_autofree char *key = g_strjoin("\n", old_path, new_path, NULL);
    if (!g_hash_table_contains(known, key))
        g_hash_table_insert(known, g_strdup(key), changed_lines_new(old_path, new_path));
    return g_hash_table_lookup(known, key);
}

static bool is_touched(const ProfileDiff *diff, const char *name, const char *const tops[2],
                       GHashTable *known) {
    const SourceRange *ranges[] = {g_hash_table_lookup(diff->means[0]->sources, name),
                                   g_hash_table_lookup(diff->means[1]->sources, name)};
    for (int side = 0; side < 2; side++)
        if (ranges[side] && !g_path_is_absolute(ranges[side]->file) &&
            changed_lines_overlap(compare_files(known, tops, ranges[0], ranges[1]), side,
                                  ranges[side]->first_line, ranges[side]->last_line))
            return true;
    return false;
}

void mark_touched_functions(const ProfileDiff *diff, const char *const tops[2]) {
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)changed_lines_free);
    for (int side = 0; side < 2; side++)
        EACH_ENTRY(const char, name, const SourceRange, range, diff->means[side]->sources)
            if (is_touched(diff, name, tops, known))
                g_hash_table_add(diff->touched, g_strdup(name));
}
