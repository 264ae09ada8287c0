#include "tests/fuzz/fuzz.h"

#include "base/text.h"
#include "formats/formats.h"
#include "formats/receipt.h"
#include "host/files.h"
#include "model/digest.h"

#include <stdlib.h>

enum { USES_OF_A_STORE = 50 };

static const struct {
    const char *name;
    void (*run)(const Input *input);
} TARGETS[] = {
    {.name = "json", .run = fuzz_json},          {.name = "config", .run = fuzz_config},
    {.name = "baseline", .run = fuzz_baseline},  {.name = "journal", .run = fuzz_journal},
    {.name = "worker", .run = fuzz_worker},      {.name = "request", .run = fuzz_request},
    {.name = "callgrind", .run = fuzz_profiler}, {.name = "perf-script", .run = fuzz_profiler},
    {.name = "addr2line", .run = fuzz_profiler}, {.name = "cprofile", .run = fuzz_profiler},
    {.name = "py-spy", .run = fuzz_profiler},
};

static char *scratch;
static Store *store;

static void clean_up(void) {
    g_clear_pointer(&store, store_close);
    files_remove_tree(scratch);
}

void fuzz_one(const char *target, const void *bytes, gsize size) {
    if (!scratch) {
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
        scratch = g_dir_make_tmp("bstore-fuzz-XXXXXX", NULL);
        atexit(clean_up);
    }
    void (*run)(const Input *) = text_index(importer_names(), target) >= 0 ? fuzz_importer : NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(TARGETS); i++)
        run = g_str_equal(TARGETS[i].name, target) ? TARGETS[i].run : run;
    if (!run)
        g_error("there is no target \"%s\"", target);
    g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
    run(&(Input){.target = target, .text = text->str, .size = size});
}

char *fuzz_write(const char *name, const char *text, gsize size) {
    char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, (gssize)size, NULL));
    return path;
}

Store *fuzz_store(void) {
    static guint uses;
    if (uses++ % USES_OF_A_STORE == 0) {
        g_clear_pointer(&store, store_close);
        g_autofree char *path = fuzz_write("store.db", "", 0);
        store = store_open(path, STORE_WRITE, NULL);
    }
    return store;
}

static void read_back(Store *from, const Run *listed) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = store_load_recorded_run(from, listed, &error);
    g_assert_no_error(error);
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, store_commit_of_run(from, run, NULL));
    g_autofree char *receipt = receipt_of_run(run, commits);
    g_autofree char *path = fuzz_write("receipt.jsonl", receipt, strlen(receipt));
    g_autoptr(ImportBuilder) builder =
        formats_read(path, NULL, NULL, &error); /* which checks the digest */
    g_assert_no_error(error);
    g_assert_cmpuint(builder->runs->len, ==, 1);
}

void fuzz_keep(const WriteBatch *batch) {
    Store *to = fuzz_store();
    g_autoptr(GError) error = NULL;
    WriteCounts written = {0};
    store_add(to, batch, &written, &error);
    g_assert_no_error(error);
    g_autoptr(GPtrArray) runs = store_list_recorded_runs(to, NULL);
    EACH(const Run, run, runs)
        if (run->row > runs->len - written.runs)
            read_back(to, run);
}
