#include "model/note.h"

#include "base/fields.h"
#include "base/json.h"
#include "base/text.h"
#include "model/commit.h"
#include "model/record_json.h"

const char *const NAME_KINDS[] = {"benchmark", "machine", "device", "environment", "version", NULL};
static const char *const ACTIONS[] = {"rm", "rename", "undo", "accept", "prune", "peaks", NULL};

Note *note_new(Action action) {
    Note *note = g_new(Note, 1);
    *note = (Note){.id = g_uuid_string_random(), .made = g_get_real_time(), .action = action};
    return note;
}

void note_free(Note *note) {
    g_free(note->id);
    g_strfreev(note->runs);
    g_strfreev(note->benchmarks);
    g_strfreev(note->excluded);
    g_free(note->from);
    g_free(note->to);
    context_clear(&note->within);
    g_free(note->undoes);
    g_free(note->commit);
    g_free(note->text);
    g_free(note);
}

GPtrArray *note_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)note_free);
}

bool note_is_undone(const Note *note, const GPtrArray *notes) {
    if (note->action == ACTION_PRUNE)
        return false;
    EACH(const Note, other, notes)
        if (g_strcmp0(other->undoes, note->id) == 0)
            return true;
    return false;
}

static void put_list(cJSON *object, const char *key, GStrv texts) {
    if (texts)
        json_put_texts(object, key, (const char *const *)texts);
    else
        cJSON_AddNullToObject(object, key);
}

cJSON *note_to_json(const Note *note) {
    g_autofree char *made = time_to_text(note->made);
    cJSON *object = cJSON_CreateObject();
    json_put_text(object, "id", note->id);
    json_put_text(object, "made", made);
    json_put_text(object, "action", ACTIONS[note->action]);
    put_list(object, "runs", note->runs);
    put_list(object, "benchmarks", note->benchmarks);
    json_put_text(object, "kind", note->action == ACTION_RENAME ? NAME_KINDS[note->kind] : NULL);
    json_put_text(object, "from", note->from);
    json_put_text(object, "to", note->to);
    json_put_text(object, "machine", note->within.machine);
    json_put_text(object, "device", note->within.device);
    json_put_text(object, "environment", note->within.environment);
    json_put_text(object, "commit", note->commit);
    json_put_text(object, "text", note->text);
    json_put_text(object, "undoes", note->undoes);
    if (note->excluded) /* which format 1 does not have */
        put_list(object, "excluded", note->excluded);
    if (note->action == ACTION_PEAKS)
        cJSON_AddItemToObject(object, "peaks", peaks_to_json(&note->peaks));
    if (note->thinned_before != 0) {
        g_autofree char *time = time_to_text(note->thinned_before);
        json_put_text(object, "thinned_before", time);
    }
    return object;
}

static bool read_action(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, ACTIONS, target);
}

static bool read_kind(const Reader *reader, const cJSON *value, void *target) {
    return read_enum(reader, value, NAME_KINDS, target);
}

static const Field NOTE_FIELDS[] = {
    {.key = "id", .read = read_name, .offset = offsetof(Note, id), .required = true},
    {.key = "made", .read = read_time, .offset = offsetof(Note, made), .required = true},
    {.key = "action", .read = read_action, .offset = offsetof(Note, action), .required = true},
    {.key = "kind", .read = read_kind, .offset = offsetof(Note, kind)},
    {.key = "from", .read = read_name, .offset = offsetof(Note, from)},
    {.key = "to", .read = read_name, .offset = offsetof(Note, to)},
    {.key = "machine", .read = read_name, .offset = offsetof(Note, within.machine)},
    {.key = "device", .read = read_name, .offset = offsetof(Note, within.device)},
    {.key = "environment", .read = read_name, .offset = offsetof(Note, within.environment)},
    {.key = "commit", .read = read_name, .offset = offsetof(Note, commit)},
    {.key = "text", .read = read_name, .offset = offsetof(Note, text)},
    {.key = "undoes", .read = read_name, .offset = offsetof(Note, undoes)},
    {.key = "runs", .read = read_texts, .offset = offsetof(Note, runs)},
    {.key = "benchmarks", .read = read_texts, .offset = offsetof(Note, benchmarks)},
    {.key = "excluded", .read = read_texts, .offset = offsetof(Note, excluded), .is_later = true},
    {.key = "thinned_before",
     .read = read_time,
     .offset = offsetof(Note, thinned_before),
     .is_later = true},
    {.key = "peaks", .read = read_peaks, .offset = offsetof(Note, peaks), .is_later = true},
    {0},
};

Note *note_from_json(const Reader *reader, const cJSON *object) {
    g_autoptr(Note) note = g_new0(Note, 1);
    if (!fields_read(reader, object, NOTE_FIELDS, note))
        return NULL;
    const bool is_complete[] = {[ACTION_REMOVE] = note->runs,
                                [ACTION_RENAME] = note->from && note->to &&
                                                  (note->kind != NAME_VERSION || note->benchmarks),
                                [ACTION_UNDO] = note->undoes,
                                [ACTION_ACCEPT] = note->commit && note->text,
                                [ACTION_PRUNE] = note->runs && !note->benchmarks,
                                [ACTION_PEAKS] = note->within.machine && note->within.device};
    if (is_complete[note->action])
        return g_steal_pointer(&note);
    reader_fail(reader, object,
                note->action == ACTION_PEAKS ? "this note does not say whose %s it has"
                                             : "this note does not say what to %s",
                ACTIONS[note->action]);
    return NULL;
}

char *note_describe(const Note *note) {
    if (note->action == ACTION_UNDO)
        return g_strdup_printf("take back %.8s", note->undoes);
    if (note->action == ACTION_PEAKS)
        return g_strdup_printf("record the peaks of %s on %s", note->within.device,
                               note->within.machine);
    GString *text = g_string_new(NULL);
    if (note->action == ACTION_REMOVE || note->action == ACTION_PRUNE) {
        guint runs = g_strv_length(note->runs),
              benchmarks = note->benchmarks ? g_strv_length(note->benchmarks) : 0;
        g_string_assign(text, note->action == ACTION_PRUNE ? "prune " : "remove ");
        if (benchmarks > 0)
            g_string_append_printf(text, "%u benchmark%s from ", benchmarks,
                                   text_plural(benchmarks));
        g_string_append_printf(text, "%u run%s", runs, text_plural(runs));
    } else if (note->action == ACTION_ACCEPT) {
        g_autofree char *commit = commit_abbreviate(note->commit);
        g_string_printf(text, "accept the steps at %s, as \"%s\"", commit, note->text);
    } else {
        g_string_printf(text, "rename %s %s to %s", NAME_KINDS[note->kind], note->from, note->to);
        if (note->kind == NAME_VERSION) {
            g_autofree char *names = g_strjoinv(", ", note->benchmarks);
            g_string_append_printf(text, ", in %s", names);
        }
    }
    const char *const within[] = {note->within.machine, note->within.device,
                                  note->within.environment};
    for (gsize i = 0; i < G_N_ELEMENTS(within); i++)
        if (within[i])
            g_string_append_printf(text, ", where the %s is %s", NAME_KINDS[NAME_MACHINE + i],
                                   within[i]);
    return g_string_free(text, FALSE);
}
