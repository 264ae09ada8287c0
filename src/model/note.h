/* What `rm`, `rename` and `regressions --accept` add to a store. A note changes no run: it says how
 * readers are to see some. */
#pragma once

#include "model/record.h"

typedef enum { ACTION_REMOVE, ACTION_RENAME, ACTION_UNDO, ACTION_ACCEPT } Action;

typedef enum { NAME_BENCHMARK, NAME_MACHINE, NAME_DEVICE, NAME_ENVIRONMENT } NameKind;
extern const char *const NAME_KINDS[];

typedef struct {
    char *id;
    gint64 made; /* microseconds since 1970; notes apply in this order */
    Action action;
    /* To remove: these runs, or only these benchmarks of them, as they were recorded. */
    GStrv runs, benchmarks;
    /* To rename; a part of the context only where it has those parts of `within` that are given. */
    NameKind kind;
    char *from, *to;
    Context within;
    /* To accept: the steps at this commit, of those benchmarks and within that context if given. */
    char *commit, *text;
    char *undoes; /* the id of a note */
} Note;

/* With a new id, and the present time. */
Note *note_new(Action action);
void note_free(Note *note);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Note, note_free)
GPtrArray *note_array_new(void);

/* Whether one of `notes` takes it back. */
bool note_is_undone(const Note *note, const GPtrArray *notes);

cJSON *note_to_json(const Note *note);
Note *note_from_json(const Reader *reader, const cJSON *object);

/* "rename device unknown to cuda:a100, on machine gpu1" */
char *note_describe(const Note *note);
