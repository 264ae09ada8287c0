#include "work/import.h"

#include "formats/formats.h"
#include "host/files.h"
#include "work/asv_config.h"

#include <string.h>

/* A transaction is of whole files, with about so many results: fewer would spend their time waiting
 * for the disk, and more would only take memory. */
enum { BATCH_RESULTS = 20000, MOST_DEPTH = 20 };

typedef struct {
    char *path;
    bool was_named; /* and not found in a folder */
    bool is_read;
    Haul *haul;
    GError *refusal;
} File;

static void file_free(File *file) {
    g_clear_pointer(&file->haul, haul_free);
    g_clear_error(&file->refusal);
    g_free(file->path);
    g_free(file);
}

static bool may_hold_results(const char *name) {
    static const char *const ENDINGS[] = {".json", ".jsonl", ".js", ".txt", ".csv", ".tsv", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strrchr(lower, '.') && g_strv_contains(ENDINGS, strrchr(lower, '.'));
}

static void find_files(GPtrArray *files, const char *path, int depth) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (depth == 0 || (may_hold_results(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR)))
            g_ptr_array_add(files, g_memdup2(&(File){g_strdup(path), depth == 0}, sizeof(File)));
        return;
    }
    g_autofree char *results = asv_results_folder(path);
    g_auto(GStrv) names = files_list(results ? results : path);
    for (char **name = names; *name && depth < MOST_DEPTH; name++) {
        g_autofree char *inner = g_build_filename(results ? results : path, *name, NULL);
        if (**name != '.')
            find_files(files, inner, depth + 1);
    }
}

typedef struct {
    const char *format;
    Shelf *shelf;
    Filer *filer;
    GMutex lock;
    GCond has_read;
} Readers;

static void read_file(void *data, void *shared) {
    File *file = data;
    Readers *readers = shared;
    file->haul = formats_read(file->path, readers->format, readers->shelf, &file->refusal);
    if (file->haul && !filer_file(readers->filer, file->haul, &file->refusal))
        g_clear_pointer(&file->haul, haul_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&readers->lock);
    file->is_read = true;
    g_cond_signal(&readers->has_read);
}

static void await_file(Readers *readers, const File *file) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&readers->lock);
    while (!file->is_read)
        g_cond_wait(&readers->has_read, &readers->lock);
}

static void move_all(GPtrArray *to, GPtrArray *from) {
    g_ptr_array_extend(to, from, NULL, NULL);
    g_free(g_ptr_array_steal(from, NULL));
}

/* Gives how many results it moved to the batch. */
static guint take_file(File *file, Haul *batch, const Observer *observer, Imported *imported) {
    if (file->refusal && (file->was_named || !error_is_absence(file->refusal))) {
        observer->warn("refused %s", file->refusal->message);
        imported->refused++;
    }
    g_autoptr(Haul) haul = g_steal_pointer(&file->haul);
    if (!haul)
        return 0;
    guint results = 0;
    EACH(const Run, run, haul->runs) {
        results += run->results->len;
        if (json_flag(run->provenance, "dirty"))
            observer->warn(
                "%s was measured with uncommitted changes, and is filed under its commit even so",
                file->path);
    }
    move_all(batch->runs, haul->runs);
    move_all(batch->commits, haul->commits);
    move_all(batch->notes, haul->notes);
    imported->files++;
    return results;
}

static bool deliver(Store *store, Filer *filer, Haul *batch, Imported *imported, GError **error) {
    filer_add_ancestry(filer, batch->commits);
    bool is_added = store_add(store, &(Delivery){batch->commits, batch->runs, batch->notes},
                              &imported->intake, error);
    g_ptr_array_set_size(batch->runs, 0);
    g_ptr_array_set_size(batch->commits, 0);
    g_ptr_array_set_size(batch->notes, 0);
    return is_added;
}

/* Readers work ahead by about as many files as the last batch had, so that they go on while it is
 * stored. */
static bool stream(Store *store, const GPtrArray *files, Readers *readers, const Observer *observer,
                   Imported *imported, GError **error) {
    guint threads = g_get_num_processors(), started = 0, batch_start = 0, results = 0,
          ahead = threads;
    GThreadPool *pool = g_thread_pool_new(read_file, readers, (int)threads, TRUE, NULL);
    g_autoptr(Haul) batch = haul_new(NULL, NULL);
    bool is_stored = true;
    for (guint i = 0; is_stored && i < files->len; i++) {
        for (; started < MIN(i + ahead, files->len); started++)
            g_thread_pool_push(pool, files->pdata[started], NULL);
        await_file(readers, files->pdata[i]);
        results += take_file(files->pdata[i], batch, observer, imported);
        ahead = MAX(ahead, threads + i - batch_start);
        if (results >= BATCH_RESULTS || i + 1 == files->len) {
            is_stored = deliver(store, readers->filer, batch, imported, error);
            ahead = threads + i - batch_start;
            batch_start = i + 1;
            results = 0;
        }
    }
    g_thread_pool_free(pool, TRUE, TRUE);
    return is_stored;
}

bool import_paths(Project *project, char *const *paths, const char *format,
                  const Refiling *refiling, const Observer *observer, Imported *imported,
                  GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)file_free);
    for (char *const *path = paths; *path; path++)
        find_files(files, *path, 0);
    g_autoptr(Shelf) shelf = shelf_new();
    g_autoptr(Filer) filer = filer_new(project, refiling);
    Readers readers = {format, shelf, filer};
    g_mutex_init(&readers.lock);
    g_cond_init(&readers.has_read);
    bool is_stored = stream(project->store, files, &readers, observer, imported, error);
    g_cond_clear(&readers.has_read);
    g_mutex_clear(&readers.lock);
    return is_stored && (imported->files + imported->refused > 0 ||
                         error_set(error,
                                   "%s has no result files; in a folder, their names end in .json, "
                                   ".jsonl, .js, .txt, .csv or .tsv",
                                   *paths));
}
