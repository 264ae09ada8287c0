/* A run in progress, written down round by round beside the store, so that a kill loses nothing.
 * The file is JSON Lines: the run, then benchmarks and rounds as they come, then an end mark.
 * Its writer holds a lock on it. */
#pragma once

#include "project/observer.h"
#include "store/store.h"

typedef struct Journal Journal;

Journal *journal_create(const Store *store, const Run *run, GError **error);

/* Leaves the file, for journals_recover(). */
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* The results of one round of one cell. After one error it takes no more, and gives no other. */
bool journal_add(Journal *journal, const GPtrArray *round, GError **error);

/* Marks the end of a run that is whole. Returns whether the file has all of the run. */
bool journal_end(Journal *journal, const Run *run);

void journal_remove(const Journal *journal);

/* A partial run without values is not worth storing. */
bool journal_keeps(const Run *run);

/* Stores the runs whose writers died. One that cannot be is a warning, and stays. */
void journals_recover(Store *store, const Observer *observer);
