/* The connection to SQLite, and its statements. This header is private to store/.
 *
 * A public function runs its statements without a check after each. The first one to fail sets
 * `store->failure`, and the later ones then do nothing and return no rows. Every path through such
 * a function must end with sql_finish() or sql_end(), which hand that failure to its caller, so
 * that no failure outlives the call that met it. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

/* Which names a read gives, and whether it includes what has been removed. */
typedef enum {
    AS_SHOWN,    /* as `rm` and `rename` leave things */
    AS_RECORDED, /* as things were added */
    NAME_VIEW_COUNT
} NameView;

struct Store {
    char *path;
    sqlite3 *connection;
    GHashTable *statements; /* the address of a statement's text -> its prepared sqlite3_stmt */
    GError *failure;        /* of the call in progress; NULL between calls */

    /* Caches, which every write and every failure empties. */
    GHashTable *benchmarks[NAME_VIEW_COUNT];     /* row id -> Benchmark; see columns.h */
    GHashTable *result_headers[NAME_VIEW_COUNT]; /* see result_header.h */
    GPtrArray *version_notes; /* Note: those in force that join versions; NULL until needed */
    GHashTable *recent_runs;  /* see recent.c */
};

/* Opens a connection that waits for the locks of other processes. `flags` are SQLITE_OPEN_*. */
sqlite3 *sql_connect(const char *path, int flags, GError **error);

/* Statements */

/* A statement that is being run. Declare it with g_auto(Query): leaving the scope then resets the
 * statement, which releases the file's read lock. */
typedef struct {
    Store *store;
    sqlite3_stmt *statement; /* NULL after a failure */
    int bound_count;         /* how many of its arguments it has been given */
} Query;

void query_clear(Query *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Query, query_clear)

/* Starts a statement, whose rows query_next() then steps through. `sql` must be a literal, because
 * the prepared statement is cached under its address.
 *
 * `types` has a letter for each further argument: t for text or NULL, i for an int, l for a gint64,
 * r for a row id (a gint64, with 0 for NULL), d for a double (NaN is stored as NULL), and b for a
 * GBytes. Texts and bytes are not copied, so they must outlive the query. */
Query sql_query(Store *store, const char *sql, const char *types, ...);

/* Gives a query that has taken no step yet its next arguments. */
void query_bind(Query *query, const char *types, ...);

/* Runs a statement, with arguments as for sql_query(). Returns the first column of its first row as
 * an integer, or 0 if it gives no row or fails. */
gint64 sql_run(Store *store, const char *sql, const char *types, ...);

/* Runs one or more statements that take no arguments. `sql` need not be a literal. */
void sql_script(Store *store, const char *sql);

/* Steps to the next row. Returns false after the last row, and after a failure. */
bool query_next(Query *query);

/* Lends a column's text until the next step. If the column is NULL or not UTF-8, it records that
 * the store is damaged and returns "". */
const char *query_text(const Query *query, int column);

/* Works as query_text() does, except that a NULL column is allowed, and gives NULL. */
const char *query_optional_text(const Query *query, int column);

/* These read a numeric column. A NULL column gives the integer 0, or the number NaN. */
gint64 query_integer(const Query *query, int column);
double query_number(const Query *query, int column);

/* Failures and transactions */

/* Fails the call in progress because what was read makes no sense. `what` says how. An earlier
 * failure of the call takes precedence. */
void sql_damaged(Store *store, const char *what);

/* Ends a call. Returns true if nothing failed. Otherwise it moves the first failure to `error`,
 * which may be NULL, and returns false. */
bool sql_finish(Store *store, GError **error);

/* Starts a transaction that writes, after waiting for any other writer. */
void sql_begin(Store *store);

/* Commits the transaction, or rolls it back if anything failed, and then calls sql_finish(). */
bool sql_end(Store *store, GError **error);

/* What the files behind store.h provide for each other */

/* open.c: works as store_open() does, but with the given list in place of MIGRATIONS. Tests use it
 * to stand in for later formats. */
Store *sql_open(const char *path, StoreMode mode, const char *const *migrations, GError **error);

/* commits.c: adds a commit, or completes a placeholder for it, within a transaction. */
void sql_add_commit(Store *store, const Commit *commit);

/* notes.c: adds a note within a transaction. Returns whether it was new. */
bool sql_add_note(Store *store, const Note *note);

/* notes.c: rebuilds from the notes all that schema.sql marks as derived, within a transaction. */
void sql_apply_notes(Store *store);

/* profiles.c: adds the profiles to which a run's results refer, within a transaction. One that the
 * store lacked, or had in a damaged form, is made good. */
void sql_add_profiles(Store *store, const Run *run);

/* Lends the version under which readers see a benchmark, until the next statement. */
const char *sql_shown_version(Store *store, const Benchmark *recorded);
