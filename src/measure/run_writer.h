/* A run being made: its rounds go to a journal, and at the end to the store. */
#pragma once

#include "measure/accumulator.h"
#include "measure/invocation.h"
#include "measure/journal.h"

typedef struct {
    Invocation *invocation;
    const Stop *stop;
    Run *run;
    Station station;
    Tally *tally;
    Journal *journal; /* NULL when nothing is recorded */
} Recording;

Recording *recording_new(Invocation *invocation, const Stop *stop, GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* From here on the run is as it will be stored, but for its results. */
bool recording_start(Recording *recording, GError **error);

/* Takes the results of one round of one cell. */
void recording_add(Recording *recording, GPtrArray *round);

/* Stores the run, and gives it to the invocation. One that cannot be stored is rescued. */
bool recording_finish(Recording *recording, bool is_whole, GError **error);
