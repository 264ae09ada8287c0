#include "store/checksum.h"

#include <glib.h>

static void commit_checksum(sqlite3_context *context, int count, sqlite3_value **values) {
    enum { DIGITS = 12 };
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int i = 0; i < count; i++) {
        const guchar *text = sqlite3_value_text(values[i]);
        g_checksum_update(checksum, (const guchar *)(text ? "s" : "n"), 1);
        if (text)
            g_checksum_update(checksum, text, sqlite3_value_bytes(values[i]) + 1);
    }
    g_autofree char *start = g_strndup(g_checksum_get_string(checksum), DIGITS);
    sqlite3_result_int64(context, g_ascii_strtoll(start, NULL, 16));
}

void sql_define_commit_checksum(sqlite3 *connection) {
    enum { COLUMNS = 4 };
    sqlite3_create_function(connection, "commit_checksum", COLUMNS,
                            SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, commit_checksum, NULL, NULL);
}
