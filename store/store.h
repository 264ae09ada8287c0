/* The store: one SQLite file to which runs and notes are only ever added, unless the user prunes
 * it. store/schema.sql describes its tables.
 *
 * Names. `rm` and `rename` change no run, but add notes. A function here shows the store as those
 * notes leave it, unless its contract says "as recorded".
 *
 * Errors. Each function reports its own failure, by returning false or NULL and setting `error`.
 * The store remembers nothing of it, so a failed call has no effect on the next one.
 *
 * Ownership. The caller frees whatever is returned, unless it is const. A returned array frees its
 * elements.
 *
 * Threads. A Store is one connection, which only one thread may use at a time. parallel.h opens one
 * for each thread. Any number of processes may have the file open, and wait for each other. */
#pragma once

#include "model/commit.h"
#include "model/note.h"
#include "model/record.h"
#include "model/sampling.h"

/* Opening and closing (open.c) */

typedef struct Store Store;

typedef enum {
    STORE_READ,           /* read a store that exists */
    STORE_SALVAGE,        /* read a store that exists, even if the end of its file is missing */
    STORE_WRITE_EXISTING, /* write to a store that exists */
    STORE_WRITE           /* write to a store, creating it if necessary; its folder must exist */
} StoreMode;

/* Opens the store at `path`. A file that is not a store, or is of a later format, is refused and
 * left untouched. A store of an earlier format is migrated: a writer makes a backup and changes the
 * file, and a reader changes a temporary copy. */
Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Lends the path that the store was opened with. */
const char *store_path(const Store *store);

/* Keeps the file locked for reading until the enclosing block ends. That speeds up many small
 * reads, each of which would otherwise take the lock by itself. Writers in other processes wait
 * meanwhile, so keep the block short, and do not write in it. Holds may be nested.
 *
 * The type and the two functions are there only for the macro. */
#define STORE_HOLD(store) G_GNUC_UNUSED g_autoptr(StoreHold) hold = store_hold(store)
typedef Store StoreHold;
StoreHold *store_hold(Store *store);
void store_release(StoreHold *hold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreHold, store_release)

/* Adding (write.c) */

/* A good number of results for one WriteBatch. Smaller batches spend their time waiting for the
 * disk, and larger ones only take more memory. */
enum { WRITE_BATCH_RESULTS = 20000 };

/* What one transaction adds. Any of the arrays may be NULL. The commit of each run must be among
 * `commits`, or in the store already. */
typedef struct {
    const GPtrArray *commits; /* Commit */
    const GPtrArray *runs;    /* Run, with its provenance and results */
    const GPtrArray *notes;   /* Note */
} WriteBatch;

/* The running totals of one or more writes. */
typedef struct {
    guint runs;      /* that were added */
    guint present;   /* runs that were skipped, because the store had them already */
    guint notes;     /* that were added */
    guint64 results; /* in the runs that were added */
} WriteCounts;

/* Adds the whole batch and increases the totals in `written`, or fails and changes neither. Runs
 * and notes whose ids the store has already are skipped, so adding a batch twice does no harm. */
bool store_add(Store *store, const WriteBatch *batch, WriteCounts *written, GError **error);

/* These call store_add() with a batch of only commits, or of only one run. */
bool store_add_commits(Store *store, const GPtrArray *commits, GError **error);
bool store_add_run(Store *store, const Run *run, WriteCounts *written, GError **error);

/* Runs and results (read.c). Every list of runs is oldest first, and has no results loaded. */

/* Returns the Runs of one commit, or of all commits if `commit` is NULL. */
GPtrArray *store_runs(Store *store, const char *commit, GError **error);

/* Returns the Run with this id. It is an error if there is none, or if it has been removed. */
Run *store_find_run(Store *store, const char *id, GError **error);

/* Returns all Runs without their provenance, which is much faster than store_runs(). */
GPtrArray *store_runs_without_provenance(Store *store, GError **error);

/* Returns the provenance of a run that was listed from this store, as the text of a JSON object. */
char *store_provenance(Store *store, const Run *run, GError **error);

/* Adds its results to a run that was listed from this store. After a failure the run may hold some
 * of them. */
bool store_load_results(Store *store, Run *run, GError **error);

/* Returns every Run as recorded, without its provenance. It includes removed runs, but not pruned
 * ones. */
GPtrArray *store_list_recorded_runs(Store *store, GError **error);

/* Returns those and the pruned ones, in the order in which they were added. */
GPtrArray *store_list_all_runs(Store *store, GError **error);

/* Returns as much of store_list_recorded_runs() as can still be read from a damaged store, in the
 * order in which the runs were added. It is slow, and never fails. */
GPtrArray *store_salvage_runs(Store *store);

/* Returns a complete copy of a run that was listed from this store: as recorded, with its
 * provenance and all its results. */
Run *store_load_recorded_run(Store *store, const Run *listed, GError **error);

/* Returns the name of each metric that any run has. */
GStrv store_metric_names(Store *store, GError **error);

/* Returns each Context that has runs, or with `only_imported` each that has imported runs. */
GPtrArray *store_contexts(Store *store, bool only_imported, GError **error);

/* Profiles (profiles.c) */

/* Sets `*folded` to a copy of the stacks with this SHA-256, to which some result refers. It is NULL
 * if that result was imported without its profile. */
bool store_find_profile(Store *store, const char *digest, char **folded, GError **error);

/* Gives a run the profiles of its loaded results. If some are damaged, it still gets the others. */
bool store_load_profiles(Store *store, Run *run, GError **error);

/* Receives the SHA-256 of a profile, and the commit of a run that has it. */
typedef void ProfileVisit(const char *digest, const char *commit, void *data);

/* Visits the profiles of all results that are not removed. `visit` must not use the store. */
bool store_for_each_profile(Store *store, ProfileVisit *visit, void *data, GError **error);

/* The latest values of one series (recent.c) */

/* The value of a series in one run. */
typedef struct {
    const char *revision; /* the commit, a space, and the diff if any; interned, so == compares */
    gint64 started;       /* when the run started, in microseconds since 1970 */
    bool is_paired;
    ControlReadings readings; /* of the run */
    Summary summary;
} RecentValue;

/* Appends to `recent` up to `most` RecentValues, newest first, that the cell and metric of `result`
 * had in `context`, in runs that started no later than `until`.
 *
 * Only plausible, successful results of the same version of the benchmark count. Interrupted runs
 * and the old sides of pairings are left out, and only the latest 10 * `most` other runs are
 * searched. */
bool store_recent_values(Store *store, const Context *context, const Result *result, gint64 until,
                         guint most, GArray *recent, GError **error);

/* Does that for each of `results`, and appends to the GArray with the same index in `recents`. It
 * is quicker than a call for each. */
bool store_recent_values_of_each(Store *store, const Context *context, const GPtrArray *results,
                                 gint64 until, guint most, const GPtrArray *recents,
                                 GError **error);

/* Returns the provenance of the latest `most` runs that were recorded on the machine and device of
 * `context` in any environment, newest first. */
GPtrArray *store_recent_provenance(Store *store, const Context *context, guint most,
                                   GError **error);

/* Returns the ControlReadings of the latest `most` runs that have any, on the machine and device of
 * `context` in any environment. */
GArray *store_recent_readings(Store *store, const Context *context, guint most, GError **error);

/* Commits (commits.c) */

/* Returns every Commit, whether measured or not, with parents before their children. */
GPtrArray *store_commits(Store *store, GError **error);

/* Sets `*commit` to a copy of the commit, or to NULL when the store does not have it. Returns false
 * only when the store cannot be read. */
bool store_find_commit(Store *store, const char *hash, Commit **commit, GError **error);

/* Returns a copy of the commit that a run is recorded under. Its absence is an error. */
Commit *store_commit_of_run(Store *store, const Run *run, GError **error);

/* Sets `*is_known` to whether the store has the commit with its parents, so that git need not be
 * asked for its ancestors. */
bool store_knows_ancestry(Store *store, const char *hash, bool *is_known, GError **error);

/* Appends to `commits` a copy of a commit and of each ancestor that the store has. The walk stops
 * at the hashes in the set `seen`, and adds to that set a copy of each hash that it meets. Several
 * calls with one set therefore give each commit once. */
bool store_ancestry(Store *store, const char *hash, GHashTable *seen, GPtrArray *commits,
                    GError **error);

/* Returns up to five hashes, in order, that start with `prefix` and have runs. */
GStrv store_hashes_with_prefix(Store *store, const char *prefix, GError **error);

/* Looks for another commit that was measured in the context of `run` with identical programs,
 * inputs, packages and config. Sets `*hash` to a copy of the hash of the last such commit to be
 * added, or to NULL if there is none or the call fails. */
bool store_commit_with_same_programs(Store *store, const Run *run, char **hash, GError **error);

/* Notes and their effects (notes.c) */

/* Returns every Note, oldest first, including those that have been undone. */
GPtrArray *store_notes(Store *store, GError **error);

/* Sets `*peaks` to the latest that were measured on the machine and device of `context`, under
 * those names or earlier ones. They are all zeros if there are none. */
bool store_find_peaks(Store *store, const Context *context, DevicePeaks *peaks, GError **error);

/* Returns the recorded names of the benchmark that is now called `shown`; renames may have joined
 * several. If `shown` is NULL, it returns the present names of all benchmarks instead. */
GStrv store_benchmark_names(Store *store, const char *shown, GError **error);

/* Returns a table from the name of each benchmark that has versions to an array of those, in which
 * one may recur. Both are as readers see them. */
GHashTable *store_benchmark_versions(Store *store, GError **error);

/* Sets `*share_run` to whether some run, even a removed one, has results of both benchmarks. */
bool store_benchmarks_share_run(Store *store, const char *one, const char *other, bool *share_run,
                                GError **error);

/* Sets `*has_removals` to whether `rm` is hiding any run or any benchmark of a run. */
bool store_has_removals(Store *store, bool *has_removals, GError **error);
