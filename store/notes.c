/* Adds and reads notes, and derives from them which names are shown and what is removed. */
#include "store/store.h"

#include "base/fields.h"
#include "base/json.h"
#include "model/note.h"
#include "store/sql.h"

bool sql_add_note(Store *store, const Note *note) {
    g_autoptr(cJSON) object = note_to_json(note);
    g_autofree char *json = json_print(object);
    return sql_run(store, "INSERT INTO notes VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1",
                   "tlt", note->id, note->made, json);
}

static GPtrArray *read_notes(Store *store) {
    GPtrArray *notes = note_array_new();
    g_auto(Query) query = sql_query(store, "SELECT json FROM notes ORDER BY made, uuid", "");
    while (query_next(&query)) {
        g_autoptr(cJSON) object = json_parse_valid(query_text(&query, 0), store->path, 1, NULL);
        Note *note = object ? note_from_json(&(Reader){.origin = store->path}, object) : NULL;
        if (note)
            g_ptr_array_add(notes, note);
        else
            sql_damaged(store, "a note cannot be read");
    }
    return notes;
}

GPtrArray *store_notes(Store *store, GError **error) {
    g_autoptr(GPtrArray) notes = read_notes(store);
    return sql_finish(store, error) ? g_steal_pointer(&notes) : NULL;
}

static void apply_removal(Store *store, const Note *note) {
    char *whole_run[] = {"", NULL};
    char **benchmarks = note->benchmarks ? note->benchmarks : whole_run;
    for (char **run = note->runs; *run; run++)
        for (char **benchmark = benchmarks; *benchmark; benchmark++)
            sql_run(store, "INSERT INTO removals VALUES (?, ?) ON CONFLICT DO NOTHING", "tt", *run,
                    *benchmark);
}

static void apply_pruning(Store *store, const Note *note) {
    apply_removal(store, note);
    for (char **run = note->runs; *run; run++)
        sql_run(store, "INSERT INTO pruned VALUES (?) ON CONFLICT DO NOTHING", "t", *run);
}

static void apply_benchmark_rename(Store *store, const Note *note) {
    sql_run(store, "UPDATE measures SET shown = ? WHERE shown = ?", "tt", note->to, note->from);
}

/* ?1 says which part of a context to rename, from ?2 to ?3. Each of ?4 to ?6 that is not NULL
 * limits the rename to the contexts that have that machine, device or environment. */
static void apply_context_rename(Store *store, const Note *note) {
    sql_run(store,
            "UPDATE contexts SET shown_machine = iif(?1 = 'machine', ?3, shown_machine),"
            " shown_device = iif(?1 = 'device', ?3, shown_device),"
            " shown_environment = iif(?1 = 'environment', ?3, shown_environment)"
            " WHERE ?2 = CASE ?1 WHEN 'machine' THEN shown_machine"
            " WHEN 'device' THEN shown_device ELSE shown_environment END"
            " AND ifnull(shown_machine = ?4, 1) AND ifnull(shown_device = ?5, 1)"
            " AND ifnull(shown_environment = ?6, 1)",
            "tttttt", NAME_KINDS[note->kind], note->from, note->to, note->within.machine,
            note->within.device, note->within.environment);
}

/* It starts again from the recorded names, because a new note may undo an earlier one, or may have
 * been merged in with an earlier date than notes that are applied already. */
void sql_apply_notes(Store *store) {
    g_autoptr(GPtrArray) notes = read_notes(store);
    sql_script(store, "DELETE FROM removals; DELETE FROM pruned;"
                      "UPDATE measures SET shown = benchmark WHERE shown <> benchmark;"
                      "UPDATE contexts SET (shown_machine, shown_device, shown_environment)"
                      " = (machine, device, environment)");
    EACH(const Note, note, notes) {
        if (note->action == ACTION_UNDO || note->action == ACTION_ACCEPT ||
            note->action == ACTION_PEAKS || note_is_undone(note, notes))
            continue;
        if (note->action == ACTION_REMOVE)
            apply_removal(store, note);
        else if (note->action == ACTION_PRUNE)
            apply_pruning(store, note);
        else if (note->kind == NAME_BENCHMARK)
            apply_benchmark_rename(store, note);
        else if (note->kind != NAME_VERSION) /* which sql_shown_version() applies */
            apply_context_rename(store, note);
    }
}

const char *sql_shown_version(Store *store, const Benchmark *recorded) {
    if (!store->version_notes) {
        g_autoptr(GPtrArray) notes = read_notes(store);
        g_autoptr(GPtrArray) kept = note_array_new();
        for (guint i = notes->len; i-- > 0;) {
            const Note *note = notes->pdata[i];
            if (note->action == ACTION_RENAME && note->kind == NAME_VERSION &&
                !note_is_undone(note, notes))
                g_ptr_array_insert(kept, 0, g_ptr_array_steal_index(notes, i));
        }
        store->version_notes = g_steal_pointer(&kept);
    }
    const char *version = recorded->version;
    EACH(const Note, note, store->version_notes)
        if (g_strcmp0(version, note->from) == 0 &&
            g_strv_contains((const char *const *)note->benchmarks, recorded->name))
            version = note->to;
    return version;
}

static bool is_of_device(Store *store, const Note *note, const Context *shown) {
    const Context *own = &note->within;
    if (g_str_equal(own->machine, shown->machine) && g_str_equal(own->device, shown->device))
        return true;
    return sql_run(store,
                   "SELECT 1 FROM contexts WHERE (machine, device) = (?, ?)"
                   " AND (shown_machine, shown_device) = (?, ?)",
                   "tttt", own->machine, own->device, shown->machine, shown->device);
}

bool store_find_peaks(Store *store, const Context *context, DevicePeaks *peaks, GError **error) {
    *peaks = (DevicePeaks){0};
    g_autoptr(GPtrArray) notes = read_notes(store);
    EACH(const Note, note, notes) {
        if (note->action == ACTION_PEAKS && !note_is_undone(note, notes) &&
            is_of_device(store, note, context)) {
            *peaks = note->peaks;
            peaks->measured = note->made;
        }
    }
    return sql_finish(store, error);
}

GStrv store_benchmark_names(Store *store, const char *shown, GError **error) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(Query) query =
        shown ? sql_query(store, "SELECT DISTINCT benchmark FROM measures WHERE shown = ?", "t",
                          shown)
              : sql_query(store, "SELECT DISTINCT shown FROM measures", "");
    while (query_next(&query))
        g_strv_builder_add(names, query_text(&query, 0));
    return sql_finish(store, error) ? g_strv_builder_end(names) : NULL;
}

#define RUN_HAS_BENCHMARK                                                                          \
    "EXISTS (SELECT 1 FROM measures JOIN results ON results.id = runs.id << 24 | measures.id "     \
    "WHERE shown = ?)"

bool store_benchmarks_share_run(Store *store, const char *one, const char *other, bool *share_run,
                                GError **error) {
    *share_run =
        sql_run(store, "SELECT 1 FROM runs WHERE " RUN_HAS_BENCHMARK " AND " RUN_HAS_BENCHMARK,
                "tt", one, other);
    return sql_finish(store, error);
}

bool store_has_removals(Store *store, bool *has_removals, GError **error) {
    *has_removals = sql_run(store, "SELECT 1 FROM removals", "");
    return sql_finish(store, error);
}
