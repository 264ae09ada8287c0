/* Migrations, by scripts that stand for those of later formats. */
#include "host/files.h"
#include "store/sql.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#define FIRST "ALTER TABLE commits ADD author TEXT DEFAULT 'a'"
static const char *const NONE[] = {NULL};
static const char *const GOOD[] = {FIRST, "UPDATE commits SET author = author || 'b'", NULL};
static const char *const BAD[] = {FIRST, "UPDATE nowhere SET nothing = 1", NULL};

static int enter_folder(void **folder) {
    if (g_chdir(*folder = g_dir_make_tmp(NULL, NULL)) != 0)
        return -1;
    g_autoptr(Store) store = sql_open("s.db", STORE_WRITE, NONE, NULL);
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new("v1", NULL, 0, ""));
    return !store_add_commits(store, commits, NULL);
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
        sql_run(store, "SELECT count(*) FROM pragma_table_info('commits'), commits", ""), 4);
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

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_writer_migrates_once_and_leaves_a_backup),
        IN_FOLDER(a_reader_migrates_a_copy),
        IN_FOLDER(a_step_that_fails_undoes_those_before_it),
        IN_FOLDER(nothing_is_migrated_without_a_backup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
