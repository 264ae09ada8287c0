#include "manage/edit.h"

#include "base/common.h"
#include "base/text.h"
#include "device/device.h"
#include "model/benchmark.h"
#include "project/run_query.h"

static bool starts_with_any(const char *id, char *const *prefixes) {
    for (char *const *prefix = prefixes; *prefix; prefix++)
        if (g_str_has_prefix(id, *prefix))
            return true;
    return false;
}

/* The filter matches the names that readers see, but a note lists the names that were recorded.
 * The two differ after a rename. */
static GStrv recorded_benchmark_names(Store *store, const Filter *filter, GError **error) {
    g_auto(GStrv) names = store_benchmark_names(store, NULL, error);
    if (!names)
        return NULL;
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        if (!filter_benchmark(filter, &(Benchmark){.name = *name}))
            continue;
        g_auto(GStrv) recorded = store_benchmark_names(store, *name, error);
        if (!recorded)
            return NULL;
        g_strv_builder_addv(chosen, (const char **)recorded);
    }
    return g_strv_builder_end(chosen);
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
    if (filter->benches) {
        note->benchmarks = recorded_benchmark_names(project->store, filter, error);
        if (!note->benchmarks)
            return NULL;
    }

    bool matches_run = note->runs[0] != NULL;
    bool matches_benchmark = !note->benchmarks || note->benchmarks[0] != NULL;
    if (!matches_run || !matches_benchmark) {
        error_set(error,
                  "no %s matches, so nothing was removed; `bstore show --all` lists what there is",
                  matches_run ? "benchmark" : "run");
        return NULL;
    }
    return g_steal_pointer(&note);
}

/* Lends the context's machine, device or environment. */
static const char *name_in_context(const Context *context, NameKind kind) {
    if (kind == NAME_MACHINE)
        return context->machine;
    return kind == NAME_DEVICE ? context->device : context->environment;
}

/* Whether the context has each name that `limits` gives. */
static bool is_within(const Context *context, const Context *limits) {
    return (!limits->machine || g_str_equal(limits->machine, context->machine)) &&
           (!limits->device || g_str_equal(limits->device, context->device)) &&
           (!limits->environment || g_str_equal(limits->environment, context->environment));
}

/* Returns the names in the store that are of the note's kind and within its limits. */
static GStrv renamable_names(Store *store, const Note *note, GError **error) {
    if (note->kind == NAME_BENCHMARK)
        return store_benchmark_names(store, NULL, error);
    g_autoptr(GPtrArray) contexts = store_contexts(store, false, error);
    if (!contexts)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    EACH(const Context, context, contexts) {
        if (!is_within(context, &note->within))
            continue;
        const char *name = name_in_context(context, note->kind);
        bool is_new = g_hash_table_add(seen, (void *)name);
        if (is_new)
            g_strv_builder_add(names, name);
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
    if (!names)
        return NULL;
    if (g_strv_contains((const char *const *)names, from))
        return g_steal_pointer(&note);
    g_autofree char *suggestion =
        *names ? text_suggest((const char *const *)names, from)
               : g_strdup("the options match no run; give their names in full");
    error_set(error, "the store has no %s \"%s\"; %s", NAME_KINDS[kind], from, suggestion);
    return NULL;
}

static bool names_pruned_run(const Note *removal, const GPtrArray *notes) {
    if (removal->action != ACTION_REMOVE || removal->benchmarks)
        return false;
    EACH(const Note, note, notes)
        for (char **id = removal->runs; note->action == ACTION_PRUNE && *id; id++)
            if (g_strv_contains((const char *const *)note->runs, *id))
                return true;
    return false;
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
    if (found->action == ACTION_PRUNE) {
        error_set(error, "%.8s is the note of `bstore prune`, whose runs are gone for good",
                  found->id);
        return NULL;
    }
    if (names_pruned_run(found, notes)) {
        error_set(
            error,
            "`bstore prune` has since deleted runs that %.8s removed, so it cannot be taken back",
            found->id);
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

/* Whether the store has at least `count` values, in `context`, of some gating result of the run. */
static bool has_values(Store *store, const Context *context, const Run *run, guint count) {
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    EACH(const Result, result, run->results) {
        if (!result_is_gating(result))
            continue;
        g_array_set_size(recent, 0);
        bool is_read = store_recent_values(store, context, result, G_MAXINT64, count, recent, NULL);
        if (is_read && recent->len >= count)
            return true;
    }
    return false;
}

/* Appends the command that renames the device or the environment, if that differs. `limit_option`
 * and `limit` name the other of the two, so that the command affects only this one context. */
static void add_rename(GString *lines, NameKind kind, const Context *from, const Context *to,
                       const char *limit_option, const char *limit) {
    const char *old_name = name_in_context(from, kind), *new_name = name_in_context(to, kind);
    if (g_str_equal(old_name, new_name))
        return;
    g_autofree char *command =
        text_command_line((const char *[]){"bstore", "rename", NAME_KINDS[kind], old_name, new_name,
                                           "--machine", from->machine, limit_option, limit, NULL});
    g_string_append_printf(lines, "\n%s", command);
}

char *suggest_renames(const Context *imported, const Context *own) {
    bool may_be_own = g_str_equal(imported->device, UNKNOWN_DEVICE) ||
                      device_id_matches(own->device, imported->device);
    if (!g_str_equal(imported->machine, own->machine) || !may_be_own ||
        context_order(imported, own) == 0)
        return NULL;
    GString *lines = g_string_new("If both are one setup, join their series with:");
    add_rename(lines, NAME_DEVICE, imported, own, "--environment", imported->environment);
    /* By the time that the second command runs, the device has its new name. */
    add_rename(lines, NAME_ENVIRONMENT, imported, own, "--device", own->device);
    return g_string_free(lines, FALSE);
}

void suggest_renames_for_run(Store *store, const Run *run, bool has_asv_name,
                             const Observer *observer) {
    const Context *own = &run->context;
    g_autoptr(GPtrArray) imported = store_contexts(store, true, NULL);
    if (!imported || imported->len == 0)
        return;
    /* One value is the run's own, so a second means that the advice has been given before. */
    if (has_values(store, own, run, 2))
        return;
    EACH(const Context, other, imported) {
        if (has_asv_name && !g_str_equal(other->environment, own->environment))
            continue;
        g_autofree char *advice = suggest_renames(other, own), *label = context_label(other);
        if (advice && has_values(store, other, run, 1))
            observer->say("These benchmarks were imported as %s. %s", label, advice);
    }
}

static bool was_renamed_before(Store *store, const Context *imported) {
    g_autoptr(GPtrArray) notes = store_notes(store, NULL);
    if (!notes)
        return true;
    EACH(const Note, note, notes)
        if (note->action == ACTION_RENAME && note->kind == NAME_DEVICE &&
            g_str_equal(note->from, UNKNOWN_DEVICE) && is_within(imported, &note->within))
            return true;
    return false;
}

/* Whether the context has runs, and all of them were imported. */
static bool has_only_imports(Store *store, const Context *context) {
    g_autoptr(GPtrArray) runs = store_runs_without_provenance(store, NULL);
    bool has_any = false;
    for (guint i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (context_order(&run->context, context) != 0)
            continue;
        if (run->source != SOURCE_IMPORTED)
            return false;
        has_any = true;
    }
    return has_any;
}

void join_imported_series(Store *store, const Context *own, const Observer *observer) {
    const Context imported = {
        .machine = own->machine, .device = (char *)UNKNOWN_DEVICE, .environment = own->environment};
    if (was_renamed_before(store, &imported) || !has_only_imports(store, &imported))
        return;
    g_autoptr(Note) note = note_new(ACTION_RENAME);
    note->kind = NAME_DEVICE;
    note->from = g_strdup(UNKNOWN_DEVICE);
    note->to = g_strdup(own->device);
    note->within = context_of(own->machine, NULL, own->environment);
    if (edit_add(store, note, NULL))
        observer->say(
            "The imported results of %s in %s now continue as those of %s. To take that back, "
            "use: bstore rename --undo %.8s",
            own->machine, own->environment, own->device, note->id);
}
