/* Notes, which `rm`, `rename`, `prune`, `regressions --accept` and `devices --measure` add to a
 * store. A note changes no run. It says how those who read the store are to see some runs. */
#pragma once

#include "model/peaks.h"

/* What a note does. ACTION_UNDO cancels an earlier note, other than one of ACTION_PRUNE. */
typedef enum {
    ACTION_REMOVE,
    ACTION_RENAME,
    ACTION_UNDO,
    ACTION_ACCEPT,
    ACTION_PRUNE,
    ACTION_PEAKS
} Action;

/* What a note renames. NAME_KINDS has the words for these, followed by NULL. */
typedef enum { NAME_BENCHMARK, NAME_MACHINE, NAME_DEVICE, NAME_ENVIRONMENT, NAME_VERSION } NameKind;
extern const char *const NAME_KINDS[];

/* A note owns its texts. Those that its action does not use are NULL. */
typedef struct {
    char *id;
    gint64 made; /* microseconds since 1970; notes apply in this order */
    Action action;
    /* ACTION_REMOVE hides the runs with these ids. Where `benchmarks` is given, it hides only those
     * benchmarks of them, by the names under which they were recorded.
     * ACTION_PRUNE hides whole runs for good, and lets a store drop their results. */
    GStrv runs, benchmarks;
    gint64 thinned_before; /* for ACTION_PRUNE: the time up to which it thinned the history, or 0 */
    /* ACTION_RENAME changes a name of this kind. A machine, device or environment is renamed only
     * in the contexts that match `within`, whose NULL parts match anything. A version is renamed
     * only in `benchmarks`, which has the names under which they were recorded. */
    NameKind kind;
    char *from, *to;
    Context within;
    /* ACTION_ACCEPT declares the steps at this commit intended, for the reason in `text`.
     * `benchmarks` and `within` narrow it, where they are given, and it does not cover the series
     * in `excluded`. */
    char *commit, *text;
    GStrv excluded;
    DevicePeaks peaks; /* for ACTION_PEAKS: those of the machine and device in `within` */
    char *undoes;      /* for ACTION_UNDO, the id of the note that it cancels */
} Note;

/* Returns a note with a new id and the present time. The caller fills in the rest. */
Note *note_new(Action action);

/* Frees a note, which must not be NULL. */
void note_free(Note *note);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Note, note_free)

/* Returns an empty array that owns its notes. */
GPtrArray *note_array_new(void);

/* Whether one of `notes` cancels this note. */
bool note_is_undone(const Note *note, const GPtrArray *notes);

/* Returns a new object with every field of the note, as receipts and the store keep it. */
cJSON *note_to_json(const Note *note);

/* Reads what note_to_json() wrote. Returns NULL after setting the reader's error, also where the
 * note lacks a field that its action needs. */
Note *note_from_json(const Reader *reader, const cJSON *object);

/* Returns what the note does in words, such as "rename device unknown to cuda:a100, where the
 * machine is gpu1". The caller frees it. */
char *note_describe(const Note *note);
