#include "history/acceptance.h"

#include "base/text.h"
#include "history/change_groups.h"
#include "project/revision_results.h"

#include <string.h>

/* How surely the user means a regression whose likely range holds the commit. */
typedef enum {
    MEANT_NOT,
    MEANT_ELSEWHERE, /* it is listed under another commit */
    MEANT_AGAIN,     /* an earlier note accepts it */
    MEANT_SURELY
} Meant;

static Meant how_meant(const ChangePoint *change_point, const ChangeGroup *group,
                       const Timeline *timeline, const char *hash) {
    bool is_in_range = false;
    for (guint i = change_point->likely_after + 1; i <= change_point->likely_by; i++)
        is_in_range |= g_str_equal(timeline_hash(timeline, i), hash) &&
                       timeline_is_on_branch(timeline, i, change_point->branch);
    if (!change_point->is_regression || !is_in_range)
        return MEANT_NOT;
    if (!g_str_equal(timeline_hash(timeline, group->commit_index), hash))
        return MEANT_ELSEWHERE;
    return change_point->acceptance ? MEANT_AGAIN : MEANT_SURELY;
}

static Meant most_meant(const Regressions *regressions, const char *hash) {
    Meant most = MEANT_NOT;
    EACH(const ChangeGroup, group, regressions->groups) {
        EACH(const ChangePoint, change_point, group->change_points) {
            Meant meant = how_meant(change_point, group, regressions->history->timeline, hash);
            most = MAX(most, meant);
        }
    }
    return most;
}

/* Names in the note the benchmarks of the regressions that are `meant`. A note covers a whole
 * benchmark, so it excludes that benchmark's other regressions which it would match. */
static void name_regressions(Note *note, const Regressions *regressions, Meant meant) {
    const Timeline *timeline = regressions->history->timeline;
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    GPtrArray *benchmarks = g_ptr_array_new(), *excluded = g_ptr_array_new();
    EACH(const ChangeGroup, group, regressions->groups) {
        EACH(ChangePoint, change_point, group->change_points) {
            Meant own = how_meant(change_point, group, timeline, note->commit);
            char *benchmark = change_point->cell->benchmark->name;
            if (own == meant && g_hash_table_add(named, benchmark))
                g_ptr_array_add(benchmarks, g_strdup(benchmark));
            else if (own != meant && own != MEANT_NOT)
                g_ptr_array_add(others, change_point);
        }
    }
    EACH(const ChangePoint, other, others)
        if (g_hash_table_contains(named, other->cell->benchmark->name))
            g_ptr_array_add(excluded, change_point_series_name(other, timeline));
    note->benchmarks = text_sort(benchmarks);
    note->excluded = text_sort(excluded);
    if (!note->excluded[0])
        g_clear_pointer(&note->excluded, g_strfreev);
}

/* These take one of a filter's lists, which may be NULL. */
static bool has_several(GStrv values) {
    return values && values[1];
}

static const char *first_or_null(GStrv values) {
    return values ? values[0] : NULL;
}

Note *acceptance_new(const Regressions *regressions, Project *project, const char *revision,
                     const char *text, const Filter *filter, GError **error) {
    const char *dots = g_strrstr(revision, "..");
    g_autoptr(RevisionResults) recorded =
        revision_results_load(project, dots ? dots + strlen("..") : revision, error);
    if (!recorded)
        return NULL;
    if (filter->params || filter->metrics || has_several(filter->devices) ||
        has_several(filter->environments)) {
        error_set(error, "an acceptance covers whole benchmarks; leave out --param and --metric, "
                         "and give --device and --environment at most once");
        return NULL;
    }
    Meant meant = most_meant(regressions, recorded->commit->hash);
    if (meant == MEANT_NOT) {
        error_set(error, "there is no regression at %s; `bstore regressions` lists their commits",
                  revision);
        return NULL;
    }

    Note *note = note_new(ACTION_ACCEPT);
    note->commit = g_strdup(recorded->commit->hash);
    note->text = g_strdup(text);
    note->within = context_of(filter->machine, first_or_null(filter->devices),
                              first_or_null(filter->environments));
    name_regressions(note, regressions, meant);
    return note;
}
