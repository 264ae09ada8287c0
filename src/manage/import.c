/* A pool of threads reads the files. The calling thread takes their contents in the order of the
 * files, whichever was read first, and writes them to the store in batches. Nothing of a file is
 * written before all of it has been checked. */
#include "manage/import.h"

#include "base/common.h"
#include "base/text.h"
#include "formats/formats.h"
#include "formats/import_builder.h"
#include "formats/receipt_stream.h"
#include "manage/import_files.h"
#include "manage/import_interpreters.h"
#include "model/commit.h"
#include "model/record.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    SAMPLES_PER_RESULT = 40, /* in the size of a batch, so many samples count as one more result */
    LISTED_CONTEXTS = 10     /* the most that the closing summary names */
};

/* One file to import. A reading thread sets the last five fields. */
typedef struct {
    char *path;
    guint argument; /* the index of the command's path that led to it */
    bool was_named; /* it is that path itself, and was not found in a folder */

    char *copy;              /* a temporary file that holds what a pipe gave, or NULL */
    bool is_streamed;        /* it has many receipts, and is left for the calling thread to read */
    ImportBuilder *contents; /* NULL if it is streamed, or could not be read */
    GError *failure;         /* why it could not */
    bool is_read;            /* guarded by the pipeline's lock */
} InputFile;

static void input_file_free(InputFile *file) {
    g_clear_pointer(&file->contents, import_builder_free);
    g_clear_error(&file->failure);
    if (file->copy)
        g_unlink(file->copy);
    g_free(file->copy);
    g_free(file->path);
    g_free(file);
}

static const char *readable_path(const InputFile *file) {
    return file->copy ? file->copy : file->path;
}

static const char *shown_name(const InputFile *file) {
    return g_str_equal(file->path, "-") ? "standard input" : file->path;
}

static void add_input_file(GPtrArray *files, const char *path, guint argument, bool was_named) {
    InputFile *file = g_new(InputFile, 1);
    *file = (InputFile){.path = g_strdup(path), .argument = argument, .was_named = was_named};
    g_ptr_array_add(files, file);
}

/* Returns an InputFile for each file that the command's paths stand for. */
static GPtrArray *list_files(char *const *paths) {
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)input_file_free);
    for (guint i = 0; paths[i]; i++) {
        g_auto(GStrv) found = import_files_find(paths[i]);
        for (char **path = found; *path; path++)
            add_input_file(files, *path, i, g_str_equal(*path, paths[i]));
    }
    return files;
}

/* The runs that went to one context. The user is shown these, to catch a wrong name early. */
typedef struct {
    guint runs;
    char *revision; /* the label of their revision; NULL once there are several */
} ContextTotal;

static void context_total_free(ContextTotal *total) {
    g_free(total->revision);
    g_free(total);
}

static int order_labels(gconstpointer a, gconstpointer b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

static void count_run(GTree *totals, const Run *run) {
    g_autofree char *label = context_label(&run->context);
    g_autofree char *revision = revision_label(run->commit, run->diff);
    ContextTotal *total = g_tree_lookup(totals, label);
    if (!total) {
        total = g_new(ContextTotal, 1);
        *total = (ContextTotal){.revision = g_strdup(revision)};
        g_tree_insert(totals, g_steal_pointer(&label), total);
    }
    total->runs++;
    if (g_strcmp0(total->revision, revision) != 0)
        g_clear_pointer(&total->revision, g_free);
}

static void report_totals(GTree *totals, const Observer *observer) {
    GTreeNode *node = g_tree_node_first(totals);
    for (int listed = 0; node && listed < LISTED_CONTEXTS; listed++) {
        const char *label = g_tree_node_key(node);
        const ContextTotal *total = g_tree_node_value(node);
        if (total->revision)
            observer->say("%s: %u run%s of %s", label, total->runs, text_plural(total->runs),
                          total->revision);
        else
            observer->say("%s: %u run%s", label, total->runs, text_plural(total->runs));
        node = g_tree_node_next(node);
    }
    if (node)
        observer->say("... and %d more", g_tree_nnodes(totals) - LISTED_CONTEXTS);
}

/* The state of one call of import_paths(). */
typedef struct {
    /* Shared with the reading threads. */
    const char *format;
    ImportCache *cache;
    ImportResolver *resolver;
    GMutex lock;
    GCond has_read; /* signalled when a file's `is_read` is set */

    /* Used by the calling thread alone. */
    Project *project;
    const Observer *observer;
    ImportCounts *imported;
    ImportBuilder *batch; /* the runs, commits and notes that wait to be written */
    guint batch_size;     /* in results */
    ImportInterpreters *interpreters;
    GHashTable *remarks; /* the set of those that the user has been shown */
    GTree *totals;       /* ContextTotal, by the label of the context */
    bool *has_files;     /* for each of the command's paths: a file was imported or refused */
} ImportPipeline;

static void read_contents(const ImportPipeline *pipeline, InputFile *file) {
    if (import_files_is_stream(file->path)) {
        file->copy = import_files_save_stream(file->path, &file->failure);
        if (!file->copy)
            return;
    }
    bool may_be_receipts = !pipeline->format || g_str_equal(pipeline->format, "receipt");
    file->is_streamed = may_be_receipts && receipts_need_streaming(readable_path(file));
    if (file->is_streamed)
        return;
    g_autoptr(ImportBuilder) contents =
        formats_read(readable_path(file), pipeline->format, pipeline->cache, &file->failure);
    if (contents && import_resolver_resolve(pipeline->resolver, contents, &file->failure))
        file->contents = g_steal_pointer(&contents);
}

/* Runs in a thread of the pool. */
static void read_file(void *data, void *shared) {
    InputFile *file = data;
    ImportPipeline *pipeline = shared;
    read_contents(pipeline, file);
    LOCK(&pipeline->lock);
    file->is_read = true;
    g_cond_signal(&pipeline->has_read);
}

static void await_file(ImportPipeline *pipeline, const InputFile *file) {
    LOCK(&pipeline->lock);
    while (!file->is_read)
        g_cond_wait(&pipeline->has_read, &pipeline->lock);
}

static void refuse(ImportPipeline *pipeline, const char *message) {
    pipeline->observer->error(message);
    pipeline->imported->refused++;
}

static void refuse_file(ImportPipeline *pipeline, const InputFile *file) {
    g_autoptr(GString) message = g_string_new(file->failure->message);
    if (file->copy)
        g_string_replace(message, file->copy, shown_name(file), 0);
    refuse(pipeline, message->str);
}

/* Shows each remark for only the first file that has it, since a thousand may have the same. */
static void show_remarks(ImportPipeline *pipeline, const char *path,
                         const ImportBuilder *contents) {
    EACH(const char, remark, contents->remarks)
        if (g_hash_table_add(pipeline->remarks, g_strdup(remark)))
            pipeline->observer->warn("%s: %s", path, remark);
    if (contents->column_guess &&
        !g_hash_table_contains(pipeline->remarks, contents->column_guess)) {
        g_hash_table_add(pipeline->remarks, g_strdup(contents->column_guess));
        pipeline->observer->say("%s: %s", path, contents->column_guess);
    }
}

/* Moves the elements, and leaves `from` empty. */
static void move_all(GPtrArray *to, GPtrArray *from) {
    g_ptr_array_extend(to, from, NULL, NULL);
    g_free(g_ptr_array_steal(from, NULL));
}

/* Writes the batch in one transaction, and starts an empty one. */
static bool write_batch(ImportPipeline *pipeline, GError **error) {
    Project *project = pipeline->project;
    ImportBuilder *batch = pipeline->batch;
    if (batch->runs->len == 0 && batch->notes->len == 0)
        return true;
    if (!project_open_store(project, STORE_WRITE, error))
        return false;
    import_resolver_add_ancestry(pipeline->resolver, batch->commits);
    const WriteBatch records = {
        .commits = batch->commits, .runs = batch->runs, .notes = batch->notes};
    bool is_added = store_add(project->store, &records, &pipeline->imported->written, error);
    import_builder_free(batch);
    pipeline->batch = import_builder_new(NULL, NULL);
    pipeline->batch_size = 0;
    return is_added;
}

/* Moves what was read from a file to the batch, and writes the batch if that fills it. */
static bool take_contents(ImportPipeline *pipeline, const InputFile *file, ImportBuilder *contents,
                          GError **error) {
    if (!import_interpreters_separate(pipeline->interpreters, contents, error))
        return false;
    show_remarks(pipeline, shown_name(file), contents);
    EACH(const Run, run, contents->runs) {
        count_run(pipeline->totals, run);
        EACH(const Result, result, run->results)
            pipeline->batch_size += 1 + result->samples->len / SAMPLES_PER_RESULT;
    }
    move_all(pipeline->batch->runs, contents->runs);
    move_all(pipeline->batch->commits, contents->commits);
    move_all(pipeline->batch->notes, contents->notes);
    return pipeline->batch_size < WRITE_BATCH_RESULTS || write_batch(pipeline, error);
}

typedef struct {
    ImportPipeline *pipeline;
    const InputFile *file;
} StreamedFile;

static bool take_receipt(ImportBuilder *contents, void *data, GError **error) {
    const StreamedFile *streamed = data;
    return import_resolver_resolve(streamed->pipeline->resolver, contents, error) &&
           take_contents(streamed->pipeline, streamed->file, contents, error);
}

/* Takes a file whose turn has come, or reports why it cannot. It fails only if the store does. */
static bool take_file(ImportPipeline *pipeline, InputFile *file, GError **error) {
    /* A file such as asv's machine.json is expected in a folder, and a mistake only if named. */
    if (!file->was_named && error_has_code(file->failure, ERROR_METADATA_FILE))
        return true;
    pipeline->has_files[file->argument] = true;
    g_autoptr(ImportBuilder) contents = g_steal_pointer(&file->contents);
    if (contents)
        return take_contents(pipeline, file, contents, error);
    g_autoptr(ReceiptStream) receipts =
        file->is_streamed ? receipt_stream_open(readable_path(file), &file->failure) : NULL;
    if (receipts)
        return receipt_stream_visit(receipts, take_receipt, &(StreamedFile){pipeline, file}, error);
    refuse_file(pipeline, file);
    return true;
}

/* The threads read ahead by about as many files as a batch has. That keeps them busy while a batch
 * is being written, and still bounds the memory that an import takes. */
static bool run_pipeline(ImportPipeline *pipeline, const GPtrArray *files, GError **error) {
    guint threads = g_get_num_processors();
    GThreadPool *pool = g_thread_pool_new(read_file, pipeline, (int)threads, TRUE, NULL);
    guint queued = 0;           /* how many files the pool has been given */
    guint read_ahead = threads; /* how many it may have that are not yet taken */
    guint batch_start = 0;      /* the index of the batch's first file */
    bool is_stored = true;
    for (guint i = 0; is_stored && i < files->len; i++) {
        for (; queued < MIN(i + read_ahead, files->len); queued++)
            g_thread_pool_push(pool, files->pdata[queued], NULL);
        await_file(pipeline, files->pdata[i]);
        is_stored = take_file(pipeline, files->pdata[i], error);

        guint read_ahead_for_batch = threads + (i - batch_start);
        read_ahead = MAX(read_ahead, read_ahead_for_batch);
        if (pipeline->batch_size == 0) {
            read_ahead = read_ahead_for_batch;
            batch_start = i + 1;
        }
    }
    /* After a failure, this drops the files that are queued and waits for those being read. */
    g_thread_pool_free(pool, TRUE, TRUE);
    if (!is_stored)
        return false;
    return write_batch(pipeline, error);
}

static void refuse_empty_folders(ImportPipeline *pipeline, char *const *paths) {
    for (guint i = 0; paths[i]; i++) {
        if (pipeline->has_files[i])
            continue;
        g_autofree char *endings = g_strjoinv(" ", (char **)importer_endings());
        g_autofree char *message = g_strdup_printf(
            "%s holds no result files; their names end in one of %s", paths[i], endings);
        refuse(pipeline, message);
    }
}

bool import_paths(Project *project, char *const *paths, const char *format,
                  const ImportOverrides *overrides, const Observer *observer,
                  ImportCounts *imported, GError **error) {
    g_autoptr(GPtrArray) files = list_files(paths);
    g_autoptr(ImportCache) cache = import_cache_new();
    g_autoptr(ImportResolver) resolver = import_resolver_new(project, overrides);
    g_autoptr(ImportInterpreters) interpreters = import_interpreters_new(project, overrides);
    g_autoptr(GHashTable) remarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GTree) totals =
        g_tree_new_full(order_labels, NULL, g_free, (GDestroyNotify)context_total_free);
    g_autofree bool *has_files = g_new0(bool, g_strv_length((char **)paths));
    ImportPipeline pipeline = {.format = format,
                               .cache = cache,
                               .resolver = resolver,
                               .project = project,
                               .observer = observer,
                               .imported = imported,
                               .batch = import_builder_new(NULL, NULL),
                               .interpreters = interpreters,
                               .remarks = remarks,
                               .totals = totals,
                               .has_files = has_files};
    bool is_stored = run_pipeline(&pipeline, files, error);
    import_builder_free(pipeline.batch);
    if (!is_stored)
        return false;

    refuse_empty_folders(&pipeline, paths);
    report_totals(totals, observer);
    return true;
}
