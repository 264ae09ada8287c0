/* The connection and its statements. This header is private to store/.
 *
 * A function of store.h runs its statements without a check after each: once one has failed, the
 * later ones do nothing. It must end with sql_finish() or sql_end(), which hand that failure to
 * its caller, so no failure outlives the call that met it. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

/* As `rm` and `rename` leave things, or as they were added. */
typedef enum { AS_SHOWN, AS_RECORDED, NAME_VIEW_COUNT } NameView;

struct Store {
    char *path;
    sqlite3 *connection;
    GHashTable *statements; /* the address of the SQL -> sqlite3_stmt */
    /* What has been read so far; sql_end() forgets it. */
    GHashTable *benchmarks[NAME_VIEW_COUNT]; /* row id -> Benchmark */
    GHashTable *recent_runs;                 /* see recall.c */
    GError *failure;                         /* of the call in progress; NULL between calls */
};

/* Resets its statement on leaving scope, which releases the file's read lock. */
typedef struct {
    Store *store;
    sqlite3_stmt *statement;
} Query;

void query_clear(Query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Query, query_clear)

/* `sql` is a literal. `types` has a letter for each argument, which must outlive the query:
 * t for text or NULL, i for int, l for gint64, d for double (NaN is NULL), b for GBytes. */
Query sql_query(Store *store, const char *sql, const char *types, ...);

/* Runs a statement. Gives the first column of its first row, or 0 when it has none. */
gint64 sql_run(Store *store, const char *sql, const char *types, ...);

bool query_next(Query *query);
const char *query_text(const Query *query, int column); /* "" after noting damage */
const char *query_optional_text(const Query *query, int column);
gint64 query_integer(const Query *query, int column);
double query_number(const Query *query, int column); /* NULL is NaN */

/* Runs several statements that take no arguments. */
void sql_script(Store *store, const char *sql);

/* Notes that what was read makes no sense. */
void sql_damaged(Store *store, const char *what);

/* Ends a call: returns true, or else passes on the first failure of its statements. */
bool sql_finish(Store *store, GError **error);

void sql_begin(Store *store);

/* Commits, or after a failure rolls back. */
bool sql_end(Store *store, GError **error);

/* Opens a connection that waits for other processes. */
sqlite3 *sql_connect(const char *path, int flags, GError **error);

/* Scripts, ending with NULL, of which the first takes format 1 to 2. store_open() gives MIGRATIONS.
 */
extern const char *const MIGRATIONS[];
Store *sql_open(const char *path, StoreMode mode, const char *const *migrations, GError **error);
bool sql_migrate(Store *store, bool in_place, const char *const *migrations, GError **error);

static inline int sql_latest_format(const char *const *migrations) {
    return 1 + (int)g_strv_length((char **)migrations);
}

/* Between the host's byte order and that of blobs, in either direction. */
void sql_little_endian(void *items, gsize count, gsize item_size);

/* Lends the benchmark of a row. */
Benchmark *sql_benchmark(Store *store, gint64 id, const char *name, NameView view);

/* The id of a result; schema.sql and the statements that join results spell it out too. */
enum { MEASURE_BITS = 24, LAST_MEASURE = (1 << MEASURE_BITS) - 1 };
static inline gint64 sql_result_id(gint64 run, gint64 measure) {
    return run << MEASURE_BITS | measure;
}

/* An enum's number, which must be that of one of `names`. */
guint query_code(Query *query, int column, const char *const *names);

#define METRIC_COLUMNS "metric, unit, better, role"
Metric query_metric(Query *query, int *column); /* which lends its texts */

#define SUMMARY_COLUMNS "value, low, high, rounds, mean, variance, log_mean, log_variance"
Summary query_summary(const Query *query, int *column);

/* These two are parts of a transaction. The second tells whether the note is new. */
void sql_add_commit(Store *store, const Commit *commit);
bool sql_add_note(Store *store, const Note *note);

/* Makes all that is derived again. */
void sql_apply_notes(Store *store);

void sql_free_recent_runs(void *recent_runs);
