#include "history/history.h"

#include "history/branches.h"
#include "history/common_shifts.h"
#include "history/search_starts.h"
#include "store/store.h"

History *history_load(Project *project, GError **error) {
    return history_load_without(project, NULL, error);
}

History *history_load_without(Project *project, GHashTable *left_out, GError **error) {
    g_autoptr(History) history = g_new0(History, 1);
    history->timeline = timeline_load(project, left_out, error);
    if (!history->timeline)
        return NULL;
    branches_assign(history->timeline, project);
    timeline_find_provenance_changes(history->timeline);
    history->retirement = retirement_new(history->timeline);
    history->search_starts = search_starts_find(project, history->timeline);

    /* The dictionary is loaded after the runs, so that it covers them all even if another process
     * is adding more. */
    history->dictionary = store_dictionary(project->store, error);
    if (!history->dictionary)
        return NULL;
    history->pairings = pairings_load(project->store, history->timeline, project->config, error);
    if (!history->pairings)
        return NULL;
    const SeriesScan scan = {.timeline = history->timeline,
                             .dictionary = history->dictionary,
                             .pairings = history->pairings};
    history->shifts = common_shifts_load(project->store, &scan, error);
    if (!history->shifts)
        return NULL;
    history->notes = store_notes(project->store, error);
    if (!history->notes)
        return NULL;
    return g_steal_pointer(&history);
}

void history_free(History *history) {
    g_clear_pointer(&history->notes, g_ptr_array_unref);
    g_clear_pointer(&history->search_starts, g_array_unref);
    g_clear_pointer(&history->shifts, g_ptr_array_unref);
    g_clear_pointer(&history->pairings, pairings_free);
    g_clear_pointer(&history->dictionary, dictionary_free);
    g_clear_pointer(&history->retirement, retirement_free);
    g_clear_pointer(&history->timeline, timeline_free);
    g_free(history);
}
