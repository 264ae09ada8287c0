#include "manage/import.h"

#include "base/text.h"
#include "formats/formats.h"
#include "manage/import_files.h"

/* A delivery is of whole files, in whose size so many samples count as a result. */
enum { SAMPLES_PER_RESULT = 40, LISTED_CONTEXTS = 10 };

typedef struct {
    char *path;
    guint argument; /* the place of the path that gave it */
    bool was_named; /* and not found in a folder */
    bool is_read;
    ImportBuilder *builder;
    GError *failure;
} InputFile;

static void input_file_free(InputFile *file) {
    g_clear_pointer(&file->builder, import_builder_free);
    g_clear_error(&file->failure);
    g_free(file->path);
    g_free(file);
}

/* Where runs went, for their user to check. */
typedef struct {
    guint runs;
    char *revision; /* NULL once there are several */
} ContextTotal;

static void context_total_free(ContextTotal *total) {
    g_free(total->revision);
    g_free(total);
}

typedef struct {
    /* The readers' */
    const char *format;
    ImportCache *cache;
    ImportResolver *resolver;
    GMutex lock;
    GCond has_read;
    /* The writer's */
    Project *project;
    const Observer *observer;
    Imported *imported;
    ImportBuilder *batch;
    GHashTable *remarks; /* made so far */
    GTree *totals;       /* by the label of their context */
    bool *has_results;   /* for each path given, or a refusal */
} ImportPipeline;

static void read_file(void *data, void *shared) {
    InputFile *file = data;
    ImportPipeline *pipeline = shared;
    file->builder = formats_read(file->path, pipeline->format, pipeline->cache, &file->failure);
    if (file->builder &&
        !import_resolver_resolve(pipeline->resolver, file->builder, &file->failure))
        g_clear_pointer(&file->builder, import_builder_free);
    LOCK(&pipeline->lock);
    file->is_read = true;
    g_cond_signal(&pipeline->has_read);
}

static void await_file(ImportPipeline *pipeline, const InputFile *file) {
    LOCK(&pipeline->lock);
    while (!file->is_read)
        g_cond_wait(&pipeline->has_read, &pipeline->lock);
}

static int order_labels(gconstpointer a, gconstpointer b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

static void count_run(GTree *totals, const Run *run) {
    g_autofree char *label = context_label(&run->context);
    g_autofree char *revision = revision_label(run->commit, run->diff);
    ContextTotal *total = g_tree_lookup(totals, label);
    if (!total) {
        total =
            g_memdup2(&(ContextTotal){.runs = 0, .revision = g_strdup(revision)}, sizeof *total);
        g_tree_insert(totals, g_steal_pointer(&label), total);
    }
    total->runs++;
    if (g_strcmp0(total->revision, revision) != 0)
        g_clear_pointer(&total->revision, g_free);
}

static void report_totals(const ImportPipeline *pipeline) {
    GTreeNode *node = g_tree_node_first(pipeline->totals);
    for (int told = 0; node && told < LISTED_CONTEXTS; told++, node = g_tree_node_next(node)) {
        const ContextTotal *total = g_tree_node_value(node);
        pipeline->observer->say("%s: %u run%s%s%s", (char *)g_tree_node_key(node), total->runs,
                                text_plural(total->runs), total->revision ? " of " : "",
                                total->revision ? total->revision : "");
    }
    if (node)
        pipeline->observer->say("... and %d more",
                                g_tree_nnodes(pipeline->totals) - LISTED_CONTEXTS);
}

static void refuse(ImportPipeline *pipeline, const char *message) {
    pipeline->observer->error(message);
    pipeline->imported->refused++;
}

static void move_all(GPtrArray *to, GPtrArray *from) {
    g_ptr_array_extend(to, from, NULL, NULL);
    g_free(g_ptr_array_steal(from, NULL));
}

/* Gives the size, in results, of what it moved to the batch. */
static guint take_file(ImportPipeline *pipeline, InputFile *file) {
    g_autoptr(ImportBuilder) builder = g_steal_pointer(&file->builder);
    if (!builder && !file->was_named && error_has_code(file->failure, ERROR_METADATA_FILE))
        return 0;
    pipeline->has_results[file->argument] = true;
    if (!builder) {
        refuse(pipeline, file->failure->message);
        return 0;
    }
    if (builder->remark && g_hash_table_add(pipeline->remarks, g_strdup(builder->remark)))
        pipeline->observer->warn("%s: %s", file->path, builder->remark);
    if (builder->reading && g_hash_table_add(pipeline->remarks, g_strdup(builder->reading)))
        pipeline->observer->say("%s: %s", file->path, builder->reading);
    guint size = 0;
    EACH(const Run, run, builder->runs) {
        count_run(pipeline->totals, run);
        EACH(const Result, result, run->results)
            size += 1 + result->samples->len / SAMPLES_PER_RESULT;
    }
    move_all(pipeline->batch->runs, builder->runs);
    move_all(pipeline->batch->commits, builder->commits);
    move_all(pipeline->batch->notes, builder->notes);
    return size;
}

static bool write_batch(ImportPipeline *pipeline, GError **error) {
    Project *project = pipeline->project;
    ImportBuilder *batch = pipeline->batch;
    if (batch->runs->len + batch->notes->len == 0)
        return true;
    if (!project_open_store(project, STORE_WRITE, error))
        return false;
    import_resolver_add_ancestry(pipeline->resolver, batch->commits);
    bool is_added = store_add(
        project->store,
        &(WriteBatch){.commits = batch->commits, .runs = batch->runs, .notes = batch->notes},
        &pipeline->imported->written, error);
    import_builder_free(batch);
    pipeline->batch = import_builder_new(NULL, NULL);
    return is_added;
}

/* Readers work ahead by about as many files as a batch has, so that they go on while it is stored.
 */
static bool run_pipeline(ImportPipeline *pipeline, const GPtrArray *files, GError **error) {
    guint threads = g_get_num_processors(), started = 0, batch_start = 0, size = 0, ahead = threads;
    GThreadPool *pool = g_thread_pool_new(read_file, pipeline, (int)threads, TRUE, NULL);
    bool is_stored = true;
    for (guint i = 0; is_stored && i < files->len; i++) {
        for (; started < MIN(i + ahead, files->len); started++)
            g_thread_pool_push(pool, files->pdata[started], NULL);
        await_file(pipeline, files->pdata[i]);
        size += take_file(pipeline, files->pdata[i]);
        ahead = MAX(ahead, threads + i - batch_start);
        if (size >= WRITE_BATCH_RESULTS) {
            is_stored = write_batch(pipeline, error);
            ahead = threads + i - batch_start;
            batch_start = i + 1;
            size = 0;
        }
    }
    g_thread_pool_free(pool, TRUE, TRUE);
    return is_stored && write_batch(pipeline, error);
}

static GPtrArray *list_files(char *const *paths) {
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)input_file_free);
    for (guint i = 0; paths[i]; i++) {
        g_autofree char **found = import_find_files(paths[i]);
        for (char **path = found; *path; path++)
            g_ptr_array_add(files,
                            g_memdup2(&(InputFile){.path = *path,
                                                   .argument = i,
                                                   .was_named = g_str_equal(*path, paths[i])},
                                      sizeof(InputFile)));
    }
    return files;
}

bool import_paths(Project *project, char *const *paths, const char *format,
                  const ImportOverrides *overrides, const Observer *observer, Imported *imported,
                  GError **error) {
    g_autoptr(GPtrArray) files = list_files(paths);
    g_autoptr(ImportCache) cache = import_cache_new();
    g_autoptr(ImportResolver) resolver = import_resolver_new(project, overrides);
    g_autoptr(GHashTable) remarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GTree) totals =
        g_tree_new_full(order_labels, NULL, g_free, (GDestroyNotify)context_total_free);
    g_autofree bool *has_results = g_new0(bool, g_strv_length((char **)paths));
    ImportPipeline pipeline = {.format = format,
                               .cache = cache,
                               .resolver = resolver,
                               .project = project,
                               .observer = observer,
                               .imported = imported,
                               .batch = import_builder_new(NULL, NULL),
                               .remarks = remarks,
                               .totals = totals,
                               .has_results = has_results};
    bool is_stored = run_pipeline(&pipeline, files, error);
    import_builder_free(pipeline.batch);
    if (!is_stored)
        return false;

    for (guint i = 0; paths[i]; i++) {
        g_autofree char *message = g_strdup_printf(
            "%s holds no result files; their names end in one of " IMPORT_ENDINGS, paths[i]);
        if (!has_results[i])
            refuse(&pipeline, message);
    }
    report_totals(&pipeline);
    return true;
}
