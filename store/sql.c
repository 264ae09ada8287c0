#include "store/sql.h"

#include "base/timings.h"
#include "store/checksum.h"

#include <math.h>

#define DAMAGE_ADVICE "`bstore verify` tells more, and `bstore export` saves what is readable"

enum { LOCK_TIMEOUT_MILLISECONDS = 120000 };

sqlite3 *sql_connect(const char *path, int flags, GError **error) {
    sqlite3 *connection = NULL;
    if (sqlite3_open_v2(path, &connection, flags | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK) {
        sqlite3_busy_timeout(connection, LOCK_TIMEOUT_MILLISECONDS);
        sql_define_commit_checksum(connection);
        return connection;
    }
    error_set(error, "cannot open the store %s: %s", path,
              g_strerror(sqlite3_system_errno(connection)));
    sqlite3_close(connection);
    return NULL;
}

static const char *advice_for(int code) {
    switch (code) {
    case SQLITE_NOTADB:
        return "this is not a bstore store; name another file with --store";
    case SQLITE_BUSY:
        return "another process has kept it locked; try again when that has finished";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
        return "check the permissions of the file and its folder";
    case SQLITE_FULL:
        return "free some space";
    case SQLITE_IOERR:
        return "check the disk and its quota; the store holds all that it did before";
    case SQLITE_CORRUPT:
        return DAMAGE_ADVICE;
    default:
        return "it was left as it was";
    }
}

/* Fails the call in progress with SQLite's latest error, unless it has failed already. */
static void record_failure(Store *store) {
    if (!store->failure)
        error_set(&store->failure, "%s: %s: %s", store->path, sqlite3_errmsg(store->connection),
                  advice_for(sqlite3_errcode(store->connection)));
}

void sql_damaged(Store *store, const char *what) {
    if (!store->failure)
        error_set(&store->failure, "%s is damaged: %s; " DAMAGE_ADVICE, store->path, what);
}

static void empty_caches(Store *store) {
    for (NameView view = 0; view < NAME_VIEW_COUNT; view++) {
        g_hash_table_remove_all(store->benchmarks[view]);
        g_hash_table_remove_all(store->result_headers[view]);
    }
    g_hash_table_remove_all(store->recent_runs);
    g_clear_pointer(&store->version_notes, g_ptr_array_unref);
}

bool sql_finish(Store *store, GError **error) {
    if (!store->failure)
        return true;
    /* What the failed call cached may be incomplete, and a later call would take it for true. */
    empty_caches(store);
    return error_propagate(error, &store->failure);
}

static sqlite3_stmt *prepare(Store *store, const char *sql) {
    if (store->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (statement)
        return statement;
    if (sqlite3_prepare_v2(store->connection, sql, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(store->statements, (char *)sql, statement);
    else
        record_failure(store);
    return statement;
}

static int bind_argument(sqlite3_stmt *statement, int index, char type, va_list *arguments) {
    switch (type) {
    case 't':
        return sqlite3_bind_text(statement, index, va_arg(*arguments, char *), -1, SQLITE_STATIC);
    case 'i':
        return sqlite3_bind_int(statement, index, va_arg(*arguments, int));
    case 'l':
        return sqlite3_bind_int64(statement, index, va_arg(*arguments, gint64));
    case 'r': {
        gint64 row = va_arg(*arguments, gint64);
        return row ? sqlite3_bind_int64(statement, index, row)
                   : sqlite3_bind_null(statement, index);
    }
    case 'd':
        return sqlite3_bind_double(statement, index, va_arg(*arguments, double));
    default: { /* 'b' */
        gsize size = 0;
        const void *data = g_bytes_get_data(va_arg(*arguments, GBytes *), &size);
        return sqlite3_bind_blob64(statement, index, data, size, SQLITE_STATIC);
    }
    }
}

static void bind_arguments(Query *query, const char *types, va_list *arguments) {
    for (const char *type = types; query->statement && *type; type++)
        if (bind_argument(query->statement, ++query->bound_count, *type, arguments) != SQLITE_OK)
            record_failure(query->store);
}

static Query start_query(Store *store, const char *sql, const char *types, va_list *arguments) {
    TIME_PHASE(PHASE_STORE);
    Query query = {.store = store, .statement = prepare(store, sql)};
    bind_arguments(&query, types, arguments);
    return query;
}

void query_bind(Query *query, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    bind_arguments(query, types, &arguments);
    va_end(arguments);
}

Query sql_query(Store *store, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    Query query = start_query(store, sql, types, &arguments);
    va_end(arguments);
    return query;
}

gint64 sql_run(Store *store, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    g_auto(Query) query = start_query(store, sql, types, &arguments);
    va_end(arguments);
    return query_next(&query) ? query_integer(&query, 0) : 0;
}

void query_clear(Query *query) {
    sqlite3_reset(query->statement);
}

bool query_next(Query *query) {
    TIME_PHASE(PHASE_STORE);
    if (query->store->failure)
        return false;
    int outcome = sqlite3_step(query->statement);
    if (outcome != SQLITE_ROW && outcome != SQLITE_DONE)
        record_failure(query->store);
    return outcome == SQLITE_ROW;
}

const char *query_optional_text(const Query *query, int column) {
    const char *text = (const char *)sqlite3_column_text(query->statement, column);
    if (!text || g_utf8_validate(text, -1, NULL))
        return text;
    sql_damaged(query->store, "a column holds bytes that are no text");
    return "";
}

const char *query_text(const Query *query, int column) {
    const char *text = query_optional_text(query, column);
    if (text)
        return text;
    sql_damaged(query->store, "a column has lost its text");
    return "";
}

gint64 query_integer(const Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

double query_number(const Query *query, int column) {
    sqlite3_value *value = sqlite3_column_value(query->statement, column);
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

void sql_script(Store *store, const char *sql) {
    TIME_PHASE(PHASE_STORE);
    if (!store->failure && sqlite3_exec(store->connection, sql, NULL, NULL, NULL) != SQLITE_OK)
        record_failure(store);
}

/* IMMEDIATE takes the write lock at the start, where SQLite waits for it. A transaction that reads
 * first and asks for the lock later fails at once on a busy store. */
void sql_begin(Store *store) {
    sql_script(store, "BEGIN IMMEDIATE");
}

bool sql_end(Store *store, GError **error) {
    empty_caches(store);
    sql_script(store, "COMMIT");
    if (store->failure)
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
    return sql_finish(store, error);
}
