/* Migrations, with scripts that stand in for those of later formats, and how the store reports its
 * failures. Each test starts with a store that has one commit, "v1". */
#include "host/files.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "model/record.h"
#include "store/sql.h"
#include "store/store.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#define FIRST "ALTER TABLE commits ADD author TEXT DEFAULT 'a'"
static const char *const NONE[] = {NULL};
static const char *const GOOD[] = {FIRST, "UPDATE commits SET author = author || 'b'", NULL};
static const char *const BAD[] = {FIRST, "UPDATE nowhere SET nothing = 1", NULL};

static int add_first_commit(Store *taken) {
    g_autoptr(Store) store = taken;
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new("v1", NULL, 0, ""));
    return !store_add_commits(store, commits, NULL);
}

static int enter_folder(void **folder) {
    if (g_chdir(*folder = g_dir_make_tmp(NULL, NULL)) != 0)
        return -1;
    return add_first_commit(store_open("s.db", STORE_WRITE, NULL));
}

/* The store claims to be of format 1, from which the scripts above lead on. */
static int enter_folder_to_migrate(void **folder) {
    if (g_chdir(*folder = g_dir_make_tmp(NULL, NULL)) != 0)
        return -1;
    return add_first_commit(sql_open("s.db", STORE_WRITE, NONE, NULL));
}

static int leave_folder(void **folder) {
    g_autofree char *path = *folder;
    return !files_remove_tree(path);
}

static void assert_migrated(Store *store) {
    assert_non_null(store);
    assert_int_equal(sql_run(store, "PRAGMA user_version", ""), 3);
    assert_true(sql_run(store, "SELECT author = 'ab' FROM commits WHERE hash = 'v1'", ""));
}

static void assert_first_format(const char *path) {
    g_autoptr(Store) store = sql_open(path, STORE_READ, NONE, NULL);
    assert_non_null(store);
    assert_int_equal(
        sql_run(store, "SELECT count(*) FROM pragma_table_info('commits'), commits", ""), 5);
}

TEST(a_writer_migrates_once_and_leaves_a_backup) {
    for (int time = 0; time < 2; time++) {
        g_autoptr(Store) store = sql_open("s.db", STORE_WRITE, GOOD, NULL);
        assert_migrated(store);
    }
    assert_first_format("s.db.format-1");
    assert_null(sql_open("s.db", STORE_READ, NONE, NULL));
}

TEST(a_reader_migrates_a_copy) {
    g_autofree char *before = files_sha256("s.db", NULL);
    g_autoptr(Store) store = sql_open("s.db", STORE_READ, GOOD, NULL);
    assert_migrated(store);
    assert_text(files_sha256("s.db", NULL), before);
    assert_false(g_file_test("s.db.format-1", G_FILE_TEST_EXISTS));
}

TEST(a_step_that_fails_undoes_those_before_it) {
    assert_null(sql_open("s.db", STORE_WRITE, BAD, NULL));
    assert_first_format("s.db");
}

TEST(nothing_is_migrated_without_a_backup) {
    g_mkdir("s.db.format-1", 0700);
    g_autoptr(GError) error = NULL;
    assert_null(sql_open("s.db", STORE_WRITE, GOOD, &error));
    assert_non_null(strstr(error->message, "s.db.format-1"));
    assert_first_format("s.db");
}

/* Runs SQL behind the store's back, as damage to the file would. */
static void tamper(const char *sql) {
    sqlite3 *connection = sql_connect("s.db", SQLITE_OPEN_READWRITE, NULL);
    assert_int_equal(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
}

static void assert_finds_commit(Store *store) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Commit) commit = NULL;
    assert_true(store_find_commit(store, "v1", &commit, &error));
    assert_null(error);
    assert_string_equal(commit->hash, "v1");
}

TEST(a_failed_call_reports_its_error_and_spares_the_next) {
    tamper("INSERT INTO notes VALUES ('id', 0, 'no JSON')");
    g_autoptr(Store) store = store_open("s.db", STORE_READ, NULL);
    g_autoptr(GError) error = NULL;
    assert_null(store_notes(store, &error));
    assert_non_null(strstr(error->message, "a note cannot be read"));
    assert_finds_commit(store);

    assert_null(store_notes(store, NULL));
    assert_finds_commit(store);
}

TEST(a_failed_write_spares_the_next_call) {
    tamper("CREATE TRIGGER refuse BEFORE INSERT ON commits WHEN new.hash = 'v3'"
           " BEGIN SELECT raise(ABORT, 'refused'); END");
    g_autoptr(Store) store = store_open("s.db", STORE_WRITE, NULL);
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new("v2", NULL, 0, ""));
    g_ptr_array_add(commits, commit_new("v3", NULL, 0, ""));
    g_autoptr(GError) error = NULL;
    assert_false(store_add_commits(store, commits, &error));
    assert_non_null(strstr(error->message, "refused"));

    g_autoptr(GPtrArray) stored = store_commits(store, NULL);
    assert_non_null(stored);
    assert_int_equal(stored->len, 1);
}

TEST(a_salvage_that_cannot_read_the_file_spares_the_next_call) {
    g_autoptr(Store) store = store_open("s.db", STORE_SALVAGE, NULL);
    sqlite3_busy_timeout(store->connection, 0);
    sqlite3 *other = sql_connect("s.db", SQLITE_OPEN_READWRITE, NULL);
    assert_int_equal(sqlite3_exec(other, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    g_autoptr(GPtrArray) runs = store_salvage_runs(store);
    sqlite3_close(other);
    assert_int_equal(runs->len, 0);
    assert_finds_commit(store);
}

TEST(what_a_failed_call_has_read_is_not_cached) {
    tamper("ALTER TABLE contexts RENAME TO lost");
    g_autoptr(Store) store = store_open("s.db", STORE_READ, NULL);
    const Context context = {.machine = "m", .device = "cpu", .environment = "default"};
    Cell cell = {.benchmark = &(Benchmark){.name = "sum"}, .params = "{}"};
    const Result result = {.cell = &cell, .metric = {.name = "time", .unit = "s"}};
    g_autoptr(GArray) recent = g_array_new(FALSE, FALSE, sizeof(RecentValue));
    assert_false(store_recent_values(store, &context, &result, 0, 1, recent, NULL));
    assert_false(store_recent_values(store, &context, &result, 0, 1, recent, NULL));
}

TEST(an_absent_commit_is_told_from_a_failure) {
    tamper("INSERT INTO commits VALUES ('damaged', NULL, 0, x'ff', 0)");
    g_autoptr(Store) store = store_open("s.db", STORE_READ, NULL);
    g_autoptr(GError) error = NULL;
    Commit *commit = &(Commit){0};
    assert_true(store_find_commit(store, "absent", &commit, &error));
    assert_null(commit);
    assert_null(error);

    assert_false(store_find_commit(store, "damaged", &commit, &error));
    assert_non_null(strstr(error->message, "is damaged"));
}

#define TO_MIGRATE(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, enter_folder_to_migrate, leave_folder)
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        TO_MIGRATE(a_writer_migrates_once_and_leaves_a_backup),
        TO_MIGRATE(a_reader_migrates_a_copy),
        TO_MIGRATE(a_step_that_fails_undoes_those_before_it),
        TO_MIGRATE(nothing_is_migrated_without_a_backup),
        IN_FOLDER(a_failed_call_reports_its_error_and_spares_the_next),
        IN_FOLDER(a_failed_write_spares_the_next_call),
        IN_FOLDER(a_salvage_that_cannot_read_the_file_spares_the_next_call),
        IN_FOLDER(what_a_failed_call_has_read_is_not_cached),
        IN_FOLDER(an_absent_commit_is_told_from_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
