/* Opens a store: recognises the file, and creates the schema in a new one. */
#include "store/sql.h"

#include "base/assets.h"
#include "base/timings.h"

#define APPLICATION_ID 0x62737472 /* "bstr" */
#define FORMAT 1

enum { BUSY_MILLISECONDS = 120000 };

static const char *schema(void) {
    const Asset *asset = ASSETS;
    while (!g_str_equal(asset->path, "store/schema.sql"))
        asset++;
    return asset->data;
}

static bool is_blank(Store *store) {
    return sql_run(store,
                   "SELECT (SELECT count(*) FROM sqlite_schema) = 0 AND application_id = 0"
                   " FROM pragma_application_id",
                   "");
}

static bool create(Store *store, GError **error) {
    sql_begin(store);
    if (is_blank(store)) { /* another process may have come first */
        sql_script(store, schema());
        sql_script(store, "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID));
        sql_script(store, "PRAGMA user_version = " G_STRINGIFY(FORMAT));
    }
    return sql_end(store, error);
}

static bool recognise(Store *store, GError **error) {
    gint64 application = sql_run(store, "PRAGMA application_id", "");
    gint64 format = sql_run(store, "PRAGMA user_version", "");
    if (!sql_check(store, error))
        return false;
    if (application != APPLICATION_ID || format < 1)
        return error_set(error, "%s is not a bstore store; name another file with --store",
                         store->path);
    if (format > FORMAT)
        return error_set(error,
                         "%s is a store of format %d, from a newer bstore. This one reads up to "
                         "format %d; upgrade bstore",
                         store->path, (int)format, FORMAT);
    return true;
}

static void finalize_statement(void *statement) {
    sqlite3_finalize(statement);
}

Store *store_open(const char *path, StoreMode mode, GError **error) {
    SPEND(PHASE_STORE);
    if (mode == STORE_READ && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error,
                  "there is no store at %s. Record results with `bstore run`, or name a "
                  "store with --store",
                  path);
        return NULL;
    }
    /* Counting SQLite's memory makes threads wait for each other. Once it is in use, this does
     * nothing. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        store->benchmarks[aspect] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)benchmark_unref);
    store->earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sql_forget_earlier);

    /* An absolute path is never taken for ":memory:" or a URI. Readers ask to write too, so that
     * they can roll back after a killed writer; SQLite settles for less on a read-only file. The
     * journal stays a rollback journal: WAL fails on network and read-only file systems. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(absolute, &store->connection, flags, NULL) != SQLITE_OK) {
        error_set(error, "cannot open the store %s: %s", path,
                  g_strerror(sqlite3_system_errno(store->connection)));
        return NULL;
    }
    sqlite3_busy_timeout(store->connection, BUSY_MILLISECONDS);

    if (mode == STORE_WRITE && is_blank(store) && !create(store, error))
        return NULL;
    return recognise(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store) {
    SPEND(PHASE_STORE);
    g_hash_table_unref(store->statements);
    for (Aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        g_hash_table_unref(store->benchmarks[aspect]);
    g_hash_table_unref(store->earlier);
    sqlite3_close(store->connection);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

GStrv store_check(Store *store, GError **error) {
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    g_auto(Query) query = sql_query(
        store,
        "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok' UNION ALL"
        " SELECT DISTINCT 'a row of ' || \"table\" || ' refers to a missing one of ' || parent "
        "FROM pragma_foreign_key_check UNION ALL"
        " SELECT 'the run ' || uuid || ' has no context' FROM runs LEFT JOIN contexts USING "
        "(machine, device, environment)"
        " WHERE shown_machine IS NULL",
        "");
    while (query_next(&query))
        g_strv_builder_add(problems, query_text(&query, 0));
    return sql_check(store, error) ? g_strv_builder_end(problems) : NULL;
}

StoreHold *store_hold(Store *store) {
    sql_script(store, "SAVEPOINT hold");
    return store;
}

void store_release(StoreHold *hold) {
    sqlite3_exec(hold->connection, "RELEASE hold", NULL, NULL, NULL);
}
