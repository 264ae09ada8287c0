#include "manage/edit.h"

#include "base/text.h"
#include "device/device.h"
#include "project/run_query.h"

static bool starts_with_any(const char *id, char *const *starts) {
    for (; *starts; starts++)
        if (g_str_has_prefix(id, *starts))
            return true;
    return false;
}

/* As they were recorded. */
static GStrv recorded_benchmark_names(Store *store, const Filter *filter, GError **error) {
    g_auto(GStrv) names = store_benchmark_names(store, NULL, error);
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (char **name = names; names && *name; name++) {
        if (!filter_benchmark(filter, &(Benchmark){.name = *name}))
            continue;
        g_auto(GStrv) recorded = store_benchmark_names(store, *name, error);
        if (!recorded)
            return NULL;
        g_strv_builder_addv(chosen, (const char **)recorded);
    }
    return names ? g_strv_builder_end(chosen) : NULL;
}

Note *edit_remove(Project *project, const char *revision, char *const *ids, const Filter *filter,
                  GError **error) {
    g_autoptr(GPtrArray) candidates = query_runs(project, revision, filter, error);
    if (!candidates)
        return NULL;
    g_autoptr(GStrvBuilder) runs = g_strv_builder_new();
    EACH(const Run, run, candidates)
        if (!ids || starts_with_any(run->id, ids))
            g_strv_builder_add(runs, run->id);
    g_autoptr(Note) note = note_new(ACTION_REMOVE);
    note->runs = g_strv_builder_end(runs);
    if (filter->benches &&
        !(note->benchmarks = recorded_benchmark_names(project->store, filter, error)))
        return NULL;
    if (*note->runs && (!note->benchmarks || *note->benchmarks))
        return g_steal_pointer(&note);
    error_set(error,
              "no %s matches, so nothing was removed; `bstore show --all` lists what there is",
              *note->runs ? "benchmark" : "run");
    return NULL;
}

/* The names of that kind which the note could change. */
static GStrv renamable_names(Store *store, const Note *note, GError **error) {
    if (note->kind == NAME_BENCHMARK)
        return store_benchmark_names(store, NULL, error);
    g_autoptr(GPtrArray) contexts = store_contexts(store, false, error);
    if (!contexts)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const char *const wanted[] = {note->within.machine, note->within.device,
                                  note->within.environment};
    EACH(const Context, context, contexts) {
        char *const parts[] = {context->machine, context->device, context->environment};
        bool is_within = true;
        for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
            is_within &= !wanted[i] || g_str_equal(wanted[i], parts[i]);
        if (is_within && g_hash_table_add(seen, parts[note->kind - NAME_MACHINE]))
            g_strv_builder_add(names, parts[note->kind - NAME_MACHINE]);
    }
    return g_strv_builder_end(names);
}

Note *edit_rename(Store *store, NameKind kind, const char *from, const char *to,
                  const Filter *filter, GError **error) {
    g_autoptr(Note) note = note_new(ACTION_RENAME);
    note->kind = kind;
    note->from = g_strdup(from);
    note->to = g_strdup(to);
    note->within = context_of(filter->machine, filter->devices ? *filter->devices : NULL,
                              filter->environments ? *filter->environments : NULL);
    if (kind == NAME_BENCHMARK && (filter->machine || filter->devices || filter->environments)) {
        error_set(
            error,
            "a benchmark is renamed everywhere; leave out --machine, --device and --environment");
        return NULL;
    }
    g_auto(GStrv) names = renamable_names(store, note, error);
    if (!names || g_strv_contains((const char *const *)names, from))
        return names ? g_steal_pointer(&note) : NULL;
    g_autofree char *suggestion =
        *names ? text_suggest((const char *const *)names, from)
               : g_strdup("the options match no run; give their names in full");
    error_set(error, "the store has no %s \"%s\"; %s", NAME_KINDS[kind], from, suggestion);
    return NULL;
}

Note *edit_undo(Store *store, const char *id, GError **error) {
    g_autoptr(GPtrArray) notes = store_notes(store, error);
    if (!notes)
        return NULL;
    const Note *found = NULL;
    guint count = 0;
    EACH(const Note, note, notes) {
        if (note->action != ACTION_UNDO && g_str_has_prefix(note->id, id) &&
            !note_is_undone(note, notes)) {
            found = note;
            count++;
        }
    }
    if (count != 1) {
        error_set(error, "%s note in force starts with %s; `bstore show --notes` lists them",
                  count > 1 ? "more than one" : "no", id);
        return NULL;
    }
    Note *undo = note_new(ACTION_UNDO);
    undo->undoes = g_strdup(found->id);
    return undo;
}

bool edit_add(Store *store, const Note *note, GError **error) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_ptr_array_add(notes, (void *)note);
    return store_add(store, &(WriteBatch){.notes = notes}, &(WriteCounts){0}, error);
}

/* Whether a context has more than `beyond` values of some series of the run. */
static bool has_values(Store *store, const Context *context, const Run *run, guint beyond) {
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    EACH(const Result, result, run->results) {
        g_array_set_size(recent, 0);
        if (result_is_gating(result) &&
            store_recent_values(store, context, result, G_MAXINT64, beyond + 1, recent, NULL) &&
            recent->len > beyond)
            return true;
    }
    return false;
}

static void add_rename(GString *lines, NameKind kind, const Context *from, const Context *to) {
    bool is_device = kind == NAME_DEVICE;
    const char *old = is_device ? from->device : from->environment,
               *new = is_device ? to->device : to->environment;
    g_autofree char *command = text_command_line(
        (const char *[]){"bstore", "rename", NAME_KINDS[kind], old, new, "--machine", from->machine,
                         is_device ? "--environment" : "--device",
                         is_device ? from->environment : to->device, NULL});
    if (!g_str_equal(old, new))
        g_string_append_printf(lines, "\n%s", command);
}

char *suggest_renames(const Context *imported, const Context *own) {
    bool may_be_own = g_str_equal(imported->device, UNKNOWN_DEVICE) ||
                      device_id_matches(own->device, imported->device);
    if (!g_str_equal(imported->machine, own->machine) || !may_be_own ||
        context_order(imported, own) == 0)
        return NULL;
    GString *lines = g_string_new("If both are one setup, join their series with:");
    add_rename(lines, NAME_DEVICE, imported, own);
    add_rename(lines, NAME_ENVIRONMENT, imported, own);
    return g_string_free(lines, FALSE);
}

void suggest_renames_for_run(Store *store, const Run *run, const Observer *observer) {
    const Context *own = &run->context;
    g_autoptr(GPtrArray) imported = store_contexts(store, true, NULL);
    if (!imported || imported->len == 0 || has_values(store, own, run, 1))
        return;
    EACH(const Context, other, imported) {
        g_autofree char *advice = suggest_renames(other, own), *label = context_label(other);
        if (advice && has_values(store, other, run, 0))
            observer->say("These benchmarks were imported as %s. %s", label, advice);
    }
}
