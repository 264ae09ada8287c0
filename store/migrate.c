/* Brings a store of an earlier format up to date. */
#include "store/sql.h"

/* A change to schema.sql adds a script here. No script is ever changed or removed. */
const char *const MIGRATIONS[] = {NULL};

/* From a connection of its own, since the store's may be in a transaction. "" is a temporary file.
 */
static sqlite3 *copy_to(const Store *store, const char *path, GError **error) {
    sqlite3 *copy = sql_connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    sqlite3 *source = copy ? sql_connect(sqlite3_db_filename(store->connection, "main"),
                                         SQLITE_OPEN_READONLY, error)
                           : NULL;
    sqlite3_backup *backup = source ? sqlite3_backup_init(copy, "main", source, "main") : NULL;
    int outcome = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);
    sqlite3_close(source);
    if (outcome == SQLITE_DONE)
        return copy;
    if (source)
        error_set(
            error,
            "%s is of an earlier format, and cannot be copied to %s first: %s; make room there",
            store->path, *path ? path : "the temporary folder", sqlite3_errstr(outcome));
    sqlite3_close(copy);
    return NULL;
}

static bool go_private(Store *store, GError **error) {
    sqlite3 *copy = copy_to(store, "", error);
    if (copy) {
        g_hash_table_remove_all(store->statements);
        sqlite3_close(store->connection);
        store->connection = copy;
    }
    return copy != NULL;
}

static void back_up(Store *store, int format) {
    g_autofree char *path =
        g_strdup_printf("%s.format-%d", sqlite3_db_filename(store->connection, "main"), format);
    if (!store->failure)
        sqlite3_close(copy_to(store, path, &store->failure));
}

bool sql_migrate(Store *store, bool in_place, const char *const *migrations, GError **error) {
    if (!in_place && !go_private(store, error))
        return false;
    int latest = sql_latest_format(migrations);
    sql_begin(store);
    int format =
        (int)sql_run(store, "PRAGMA user_version", ""); /* another process may have come first */
    if (in_place && format < latest)
        back_up(store, format);
    for (; !store->failure && format < latest; format++) {
        g_autofree char *mark = g_strdup_printf("PRAGMA user_version = %d", format + 1);
        sql_script(store, migrations[format - 1]);
        sql_script(store, mark);
    }
    return sql_end(store, error);
}
