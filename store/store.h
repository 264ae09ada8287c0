/* The store: one SQLite file to which runs are only ever added. store/schema.sql describes it.
 * Readers see it as `rm` and `rename` have left it, unless a function says otherwise. */
#pragma once

#include "model/commit.h"
#include "model/note.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,
    STORE_SALVAGE, /* the same, even where the end of the file is missing */
    STORE_AMEND,   /* to write to one that exists */
    STORE_WRITE    /* it is created when it does not; its folder must exist */
} StoreMode;

/* A file that is not a store, or is of a later format, is refused untouched. One of an earlier
 * format is migrated: by a writer in place, after a backup, and by a reader in a copy. */
Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

const char *store_path(const Store *store);

/* Keeps the file locked for reading until the block ends, which many small reads would otherwise
 * each do. Writers wait meanwhile, so it is for a moment only. */
#define STORE_HOLD(store) G_GNUC_UNUSED g_autoptr(StoreHold) hold = store_hold(store)
typedef Store StoreHold;
StoreHold *store_hold(Store *store);
void store_release(StoreHold *hold);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreHold, store_release)

/* What SQLite finds wrong with the file. */
GStrv store_check(Store *store, GError **error);

/* A good size for a delivery: fewer would spend their time waiting for the disk, and more would
 * only take memory. */
enum { WRITE_BATCH_RESULTS = 20000 };

/* Any part may be NULL. A run's commit is among them, or in the store. */
typedef struct {
    const GPtrArray *commits, *runs, *notes;
} WriteBatch;

typedef struct {
    guint runs, present, notes; /* added, already there, and added */
    guint64 results;
} WriteCounts;

/* All or nothing; what is there already is passed over. It adds to `written`. */
bool store_add(Store *store, const WriteBatch *delivery, WriteCounts *written, GError **error);
bool store_add_commits(Store *store, const GPtrArray *commits, GError **error);
bool store_add_run(Store *store, const Run *run, WriteCounts *written, GError **error);

/* Note: all, oldest first. */
GPtrArray *store_notes(Store *store, GError **error);

/* The names that were recorded for the benchmark that readers see as `shown`; with NULL, all that
 * they see. */
GStrv store_benchmark_names(Store *store, const char *shown, GError **error);

/* Whether some run has results of both benchmarks; and whether anything is removed. */
bool store_benchmarks_meet(Store *store, const char *one, const char *other, bool *meet,
                           GError **error);
bool store_has_removals(Store *store, bool *has_removals, GError **error);

/* Every run that was ever added, oldest first, without provenance or results. Where that fails, the
 * second gives those that can still be found. */
GPtrArray *store_recorded_runs(Store *store, GError **error);
GPtrArray *store_surviving_runs(Store *store);

/* A run that any function here has listed, as it was added and with its results. */
Run *store_recorded_run(Store *store, const Run *listed, GError **error);

/* Sets `*commit` to a copy of the commit, or to NULL when the store does not have it. Returns false
 * only when the store cannot be read. */
bool store_find_commit(Store *store, const char *hash, Commit **commit, GError **error);

/* Returns a copy of a commit that some run is recorded under. Its absence is an error. */
Commit *store_commit_of_run(Store *store, const Run *run, GError **error);

/* Sets `*is_known` to whether the store has the commit with its parents, so that git need not be
 * asked for its ancestors. */
bool store_knows_ancestry(Store *store, const char *hash, bool *is_known, GError **error);

/* Appends a commit and its ancestors, but for those in `given`, a set that it adds copies to. */
bool store_ancestry(Store *store, const char *hash, GHashTable *given, GPtrArray *commits,
                    GError **error);

/* All, measured or not, parents first. */
GPtrArray *store_commits(Store *store, GError **error);

/* The first few hashes that have runs and start with `prefix`. */
GStrv store_complete_hash(Store *store, const char *prefix, GError **error);

/* A commit other than the run's whose run in this context had the same programs, or NULL. */
bool store_commit_with_same_programs(Store *store, const Run *run, char **hash, GError **error);

/* The runs of one commit, or with NULL of all, oldest first and without their results. */
GPtrArray *store_runs(Store *store, const char *commit, GError **error);

/* All runs, without their provenance too; and that of one, as JSON. */
GPtrArray *store_bare_runs(Store *store, GError **error);
char *store_provenance(Store *store, const Run *run, GError **error);

/* Fills in the results of a run from store_runs(). */
bool store_load_results(Store *store, Run *run, GError **error);

/* What one run gave for a series. */
typedef struct {
    const char *revision; /* interned: the commit, a space, and any diff */
    gint64 started;
    Summary summary;
} RecentValue;

/* Appends the values that the result's measure and version had in a context's whole runs that
 * started by `until`: at most `most`, newest first. */
bool store_recent_values(Store *store, const Context *context, const Result *result, gint64 until,
                         guint most, GArray *recent, GError **error);

/* Context: all that have runs, or imported ones. */
GPtrArray *store_contexts(Store *store, bool only_imported, GError **error);
