/* The work of `rm` and `rename`, and advice on which renames would join imported results to
 * measured ones.
 *
 * An edit never changes a run. It is a Note, which says how readers are to see the runs. The first
 * three functions only make the note, so that a dry run can describe it. The caller frees it. */
#pragma once

#include "model/note.h"
#include "model/record.h"
#include "project/filter.h"
#include "project/observer.h"
#include "project/project.h"
#include "store/store.h"

/* Returns a note that hides the runs which query_runs() gives for `revision` and `filter`. If `ids`
 * is not NULL, it hides only the runs whose id starts with one of them. If the filter names
 * benchmarks, it hides only those benchmarks' results. The project's store must be open. Fails when
 * no run or no benchmark matches. */
Note *edit_remove(Project *project, const char *revision, char *const *ids, const Filter *filter,
                  GError **error);

/* Returns a note that renames a benchmark, machine, device or environment. The filter's machine,
 * first device and first environment, where it has them, are whole names that limit the rename to
 * those contexts. Fails when the store has no such name there, or when the rename of a benchmark is
 * limited in this way. */
Note *edit_rename(Store *store, NameKind kind, const char *from, const char *to,
                  const Filter *filter, GError **error);

/* Returns a note that takes back the note whose id starts with `id`. Fails unless exactly one note
 * that is still in force matches. */
Note *edit_undo(Store *store, const char *id, GError **error);

/* Writes the note to the store, which must be open for writing. */
bool edit_add(Store *store, const Note *note, GError **error);

/* Returns a sentence, followed by the `bstore rename` commands that would move imported results
 * into the context `own`. Returns NULL when the contexts are the same already, or cannot be one
 * setup because their machines or known devices differ. */
char *suggest_renames(const Context *imported, const Context *own);

/* Gives the observer that advice for each imported context that has some of the run's benchmarks.
 * The run is in the store already, and the advice is only given if it is the first to measure its
 * benchmarks in its context. With `has_asv_name`, its environment is named as asv would, so one of
 * another name really differs. Errors of the store are ignored. */
void suggest_renames_for_run(Store *store, const Run *run, bool has_asv_name,
                             const Observer *observer);

/* Renames the unknown device of the imported results that have this machine and environment. It
 * does so once, and not again after the user has taken it back. Errors of the store are ignored. */
void join_imported_series(Store *store, const Context *own, const Observer *observer);
