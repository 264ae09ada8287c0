/* Opens a store: recognises the file, and creates the schema in a new one. */
#include "store/sql.h"

#include "base/assets.h"
#include "base/timings.h"

#define APPLICATION_ID 0x62737472 /* "bstr" */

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

static bool create(Store *store, int format, GError **error) {
    g_autofree char *marks = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, format);
    sql_begin(store);
    if (is_blank(store)) { /* another process may have come first */
        sql_script(store, schema());
        sql_script(store, marks);
    }
    return sql_end(store, error);
}

static bool recognise(Store *store, bool writes, const char *const *migrations, GError **error) {
    gint64 application = sql_run(store, "PRAGMA application_id", "");
    int format = (int)sql_run(store, "PRAGMA user_version", ""),
        latest = sql_latest_format(migrations);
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
    return format == latest || sql_migrate(store, writes, migrations, error);
}

static void *refuse_absent(const char *path, GError **error) {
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
    for (NameView view = 0; view < NAME_VIEW_COUNT; view++)
        store->benchmarks[view] =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)benchmark_unref);
    store->recent_runs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sql_free_recent_runs);
    return store;
}

Store *sql_open(const char *path, StoreMode mode, const char *const *migrations, GError **error) {
    TIME_PHASE(PHASE_STORE);
    if (mode != STORE_WRITE && !g_file_test(path, G_FILE_TEST_EXISTS))
        return refuse_absent(path, error);
    /* Counting SQLite's memory makes threads wait for each other. Once it is in use, this does
     * nothing. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

    /* An absolute path is never taken for ":memory:" or a URI. Readers ask to write too, so that
     * they can roll back after a killed writer; SQLite settles for less on a read-only file. The
     * journal stays a rollback journal: WAL fails on network and read-only file systems. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autoptr(Store) store = store_new(path);
    store->connection = sql_connect(
        absolute, SQLITE_OPEN_READWRITE | (mode == STORE_WRITE ? SQLITE_OPEN_CREATE : 0), error);
    if (!store->connection)
        return NULL;
    bool writes = mode == STORE_WRITE || mode == STORE_AMEND;
    if (writes && sqlite3_db_readonly(store->connection, "main")) {
        error_set(error,
                  "%s is read-only; change its permissions, or name another store with --store",
                  path);
        return NULL;
    }
    if (mode == STORE_SALVAGE) /* SQLite then believes the file's length, and not its header */
        sql_script(store, "PRAGMA writable_schema = ON");

    bool is_new = is_blank(store);
    if (is_new && mode != STORE_WRITE)
        return refuse_absent(path, error);
    if (is_new && !create(store, sql_latest_format(migrations), error))
        return NULL;
    return recognise(store, writes, migrations, error) ? g_steal_pointer(&store) : NULL;
}

Store *store_open(const char *path, StoreMode mode, GError **error) {
    return sql_open(path, mode, MIGRATIONS, error);
}

void store_close(Store *store) {
    TIME_PHASE(PHASE_STORE);
    g_hash_table_unref(store->statements);
    for (NameView view = 0; view < NAME_VIEW_COUNT; view++)
        g_hash_table_unref(store->benchmarks[view]);
    g_hash_table_unref(store->recent_runs);
    sqlite3_close(store->connection);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store) {
    return store->path;
}

static void add_findings(Store *store, const char *sql, GStrvBuilder *problems) {
    g_auto(Query) query = sql_query(store, sql, "");
    while (query_next(&query))
        g_strv_builder_add(problems, query_text(&query, 0));
}

GStrv store_check(Store *store, GError **error) {
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    add_findings(store,
                 "SELECT DISTINCT integrity_check FROM pragma_integrity_check"
                 " WHERE integrity_check <> 'ok'",
                 problems);
    add_findings(
        store,
        "SELECT DISTINCT 'a row of ' || \"table\" || ' refers to a missing one of ' || parent"
        " FROM pragma_foreign_key_check",
        problems);
    add_findings(
        store,
        "SELECT 'the run ' || uuid || ' has no context' FROM runs"
        " LEFT JOIN contexts USING (machine, device, environment) WHERE shown_machine IS NULL",
        problems);
    return sql_finish(store, error) ? g_strv_builder_end(problems) : NULL;
}

/* Holding only saves time. If it fails, the reads that follow report what is wrong. */
StoreHold *store_hold(Store *store) {
    sqlite3_exec(store->connection, "SAVEPOINT hold", NULL, NULL, NULL);
    return store;
}

void store_release(StoreHold *hold) {
    sqlite3_exec(hold->connection, "RELEASE hold", NULL, NULL, NULL);
}
