/* Opens and closes a store: checks what the file is, and creates the schema in a new one. */
#include "store/store.h"

#include "base/assets.h"
#include "base/timings.h"
#include "model/benchmark.h"
#include "store/migrate.h"
#include "store/result_header.h"
#include "store/sql.h"

/* The mark in SQLite's file header by which a store is recognised. Its format is the header's
 * user_version. */
#define APPLICATION_ID 0x62737472 /* "bstr" */

static const char *schema_text(void) {
    const Asset *asset = ASSETS;
    while (!g_str_equal(asset->path, "store/schema.sql"))
        asset++;
    return asset->data;
}

/* Whether the database has neither tables nor the mark of any application. */
static bool is_blank(Store *store) {
    return sql_run(store,
                   "SELECT (SELECT count(*) FROM sqlite_schema) = 0 AND application_id = 0"
                   " FROM pragma_application_id",
                   "");
}

static bool create_schema(Store *store, int format, GError **error) {
    g_autofree char *set_header = g_strdup_printf(
        "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, format);
    sql_begin(store);
    /* This is asked again under the lock, because another process may have created it first. */
    if (is_blank(store)) {
        sql_script(store, schema_text());
        sql_script(store, set_header);
    }
    return sql_end(store, error);
}

/* Refuses a file that is not a store or is too new, and migrates one that is too old. */
static bool check_format(Store *store, bool writes, const char *const *migrations, GError **error) {
    gint64 application = sql_run(store, "PRAGMA application_id", "");
    int format = (int)sql_run(store, "PRAGMA user_version", "");
    int latest = migrate_latest_format(migrations);
    if (!sql_finish(store, error))
        return false;
    if (application != APPLICATION_ID || format < 1)
        return error_set(error, "%s is not a bstore store; name another file with --store",
                         store->path);
    if (format > latest)
        return error_set(error,
                         "%s is a store of format %d, from a newer bstore. This one reads up to "
                         "format %d; upgrade bstore",
                         store->path, format, latest);
    if (format < latest)
        return migrate_store(store, writes, migrations, error);
    return true;
}

static void *fail_no_store(const char *path, GError **error) {
    error_set(
        error,
        "there is no store at %s. Record results with `bstore run`, or name a store with --store",
        path);
    return NULL;
}

static void finalize_statement(void *statement) {
    sqlite3_finalize(statement);
}

static Store *store_new(const char *path) {
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    for (NameView view = 0; view < NAME_VIEW_COUNT; view++) {
        store->benchmarks[view] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)benchmark_unref);
        store->result_headers[view] = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                                            (GDestroyNotify)result_header_free);
    }
    store->recent_runs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return store;
}

/* Readers ask to write too, so that they can roll back after a killed writer. On a read-only file,
 * SQLite falls back to reading. The journal stays a rollback journal, because WAL fails on network
 * and read-only file systems. */
static sqlite3 *open_connection(const char *path, StoreMode mode, GError **error) {
    /* Counting SQLite's memory makes threads wait for each other. Only the first call has any
     * effect, since SQLite cannot be configured once it is in use. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    int flags = SQLITE_OPEN_READWRITE;
    if (mode == STORE_WRITE)
        flags |= SQLITE_OPEN_CREATE;
    /* SQLite never takes an absolute path for ":memory:" or a URI. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return sql_connect(absolute, flags, error);
}

Store *sql_open(const char *path, StoreMode mode, const char *const *migrations, GError **error) {
    TIME_PHASE(PHASE_STORE);
    if (mode != STORE_WRITE && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_no_store(path, error);
    g_autoptr(Store) store = store_new(path);
    store->connection = open_connection(path, mode, error);
    if (!store->connection)
        return NULL;

    bool writes = mode == STORE_WRITE || mode == STORE_WRITE_EXISTING;
    if (writes && sqlite3_db_readonly(store->connection, "main")) {
        error_set(error,
                  "%s is read-only; change its permissions, or name another store with --store",
                  path);
        return NULL;
    }
    /* With this pragma, SQLite believes the file's real length and not the one in its header. */
    if (mode == STORE_SALVAGE)
        sql_script(store, "PRAGMA writable_schema = ON");

    bool is_new = is_blank(store);
    if (is_new && mode != STORE_WRITE)
        return fail_no_store(path, error);
    if (is_new && !create_schema(store, migrate_latest_format(migrations), error))
        return NULL;
    return check_format(store, writes, migrations, error) ? g_steal_pointer(&store) : NULL;
}

Store *store_open(const char *path, StoreMode mode, GError **error) {
    return sql_open(path, mode, MIGRATIONS, error);
}

void store_close(Store *store) {
    TIME_PHASE(PHASE_STORE);
    g_hash_table_unref(store->statements);
    for (NameView view = 0; view < NAME_VIEW_COUNT; view++) {
        g_hash_table_unref(store->benchmarks[view]);
        g_hash_table_unref(store->result_headers[view]);
    }
    g_clear_pointer(&store->version_notes, g_ptr_array_unref);
    g_hash_table_unref(store->recent_runs);
    sqlite3_close(store->connection);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

/* Holding only saves time. If it fails, the reads that follow report what is wrong. */
StoreHold *store_hold(Store *store) {
    sqlite3_exec(store->connection, "SAVEPOINT hold", NULL, NULL, NULL);
    return store;
}

void store_release(StoreHold *hold) {
    sqlite3_exec(hold->connection, "RELEASE hold", NULL, NULL, NULL);
}
