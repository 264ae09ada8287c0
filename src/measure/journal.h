/* The write-ahead log of a run in progress. Each round is appended to a file beside the store, so
 * that a kill loses only the round in progress. The next command that measures, imports or merges
 * recovers the run.
 *
 * The file is JSON Lines: the run, then benchmarks and rounds as they come, then an end mark. Its
 * writer holds a lock on it, which is how a live run is told from a dead one. */
#pragma once

#include "project/observer.h"
#include "store/store.h"

typedef struct Journal Journal;

/* Creates the file, and writes the run without its results. */
Journal *journal_create(const Store *store, const Run *run, GError **error);

/* Closes the file, and leaves it for journals_recover() unless it has been removed. */
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

/* Appends the results of one round of one cell. Only the first failure to write is reported: after
 * it, the journal silently takes no more. */
bool journal_add(Journal *journal, const GPtrArray *round, GError **error);

/* Appends the end mark, unless the run is partial. Returns whether the file holds every round. */
bool journal_end(Journal *journal, const Run *run);

/* Deletes the file, once the run is safe elsewhere. */
void journal_remove(const Journal *journal);

/* Whether a run is worth storing: it has results, and if it is partial, more than skips. */
bool run_is_worth_storing(const Run *run);

/* Stores the runs of all journals whose writers have died. A journal that cannot be stored gives a
 * warning, and stays. */
void journals_recover(Store *store, const Observer *observer);
