#include "store/migrate.h"

#include "store/sql.h"

/* The path for which SQLite makes a temporary file, which it deletes when the connection closes. */
#define TEMPORARY_FILE ""

/* A change to schema.sql adds a script here. No script is ever changed or removed. */
const char *const MIGRATIONS[] = {
    /* To format 2. */
    "ALTER TABLE details ADD floats BLOB; ALTER TABLE details ADD round_size INTEGER;"
    "ALTER TABLE commits ADD checksum INTEGER;"
    "CREATE TABLE profiles (sha256 TEXT PRIMARY KEY, folded TEXT);"
    "CREATE TABLE pruned (run TEXT PRIMARY KEY) WITHOUT ROWID;"
    "UPDATE commits SET checksum = commit_checksum(hash, parents, date, subject)",
    NULL,
};

int migrate_latest_format(const char *const *migrations) {
    return 1 + (int)g_strv_length((char **)migrations);
}

/* Returns SQLITE_DONE, or the code of the failure. */
static int copy_database(sqlite3 *source, sqlite3 *destination) {
    sqlite3_backup *backup = sqlite3_backup_init(destination, "main", source, "main");
    if (!backup)
        return sqlite3_errcode(destination);
    int outcome = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    return outcome;
}

/* Reads through a connection of its own, because the store's may be in a transaction. */
static bool copy_store_into(const Store *store, sqlite3 *copy, const char *path, GError **error) {
    sqlite3 *source =
        sql_connect(sqlite3_db_filename(store->connection, "main"), SQLITE_OPEN_READONLY, error);
    if (!source)
        return false;
    int outcome = copy_database(source, copy);
    sqlite3_close(source);
    if (outcome == SQLITE_DONE)
        return true;
    const char *where = g_str_equal(path, TEMPORARY_FILE) ? "the temporary folder" : path;
    return error_set(
        error, "%s is of an earlier format, and cannot be copied to %s first: %s; make room there",
        store->path, where, sqlite3_errstr(outcome));
}

/* Copies the store to `path`, and returns a connection to the copy. */
static sqlite3 *copy_store(const Store *store, const char *path, GError **error) {
    sqlite3 *copy = sql_connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!copy)
        return NULL;
    if (copy_store_into(store, copy, path, error))
        return copy;
    sqlite3_close(copy);
    return NULL;
}

static bool switch_to_temporary_copy(Store *store, GError **error) {
    sqlite3 *copy = copy_store(store, TEMPORARY_FILE, error);
    if (!copy)
        return false;
    g_hash_table_remove_all(store->statements);
    sqlite3_close(store->connection);
    store->connection = copy;
    return true;
}

/* If the backup fails, so does the transaction in progress. */
static void back_up(Store *store, int format) {
    if (store->failure)
        return;
    g_autofree char *path =
        g_strdup_printf("%s.format-%d", sqlite3_db_filename(store->connection, "main"), format);
    sqlite3_close(copy_store(store, path, &store->failure));
}

bool migrate_store(Store *store, bool in_place, const char *const *migrations, GError **error) {
    if (!in_place && !switch_to_temporary_copy(store, error))
        return false;
    int latest = migrate_latest_format(migrations);
    sql_begin(store);
    /* The format is read again under the lock, because another process may have migrated first. */
    int format = (int)sql_run(store, "PRAGMA user_version", "");
    if (in_place && format < latest)
        back_up(store, format);
    for (; !store->failure && format < latest; format++) {
        g_autofree char *set_format = g_strdup_printf("PRAGMA user_version = %d", format + 1);
        sql_script(store, migrations[format - 1]);
        sql_script(store, set_format);
    }
    return sql_end(store, error);
}
