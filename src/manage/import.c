#include "manage/import.h"

#include "base/text.h"
#include "formats/formats.h"
#include "manage/import_files.h"

/* A delivery is of whole files, in whose size so many samples count as a result. */
enum { SAMPLES_A_RESULT = 40, LISTED_CONTEXTS = 10 };

typedef struct {
    char *path;
    guint argument; /* the place of the path that gave it */
    bool was_named; /* and not found in a folder */
    bool is_read;
    ImportBuilder *builder;
    GError *refusal;
} File;

static void file_free(File *file) {
    g_clear_pointer(&file->builder, import_builder_free);
    g_clear_error(&file->refusal);
    g_free(file->path);
    g_free(file);
}

/* Where runs went, for their user to check. */
typedef struct {
    guint runs;
    char *revision; /* NULL once there are several */
} Destination;

static void destination_free(Destination *destination) {
    g_free(destination->revision);
    g_free(destination);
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
    GTree *destinations; /* by the label of their context */
    bool *has_results;   /* for each path given, or a refusal */
} Import;

static void read_file(void *data, void *shared) {
    File *file = data;
    Import *import = shared;
    file->builder = formats_read(file->path, import->format, import->cache, &file->refusal);
    if (file->builder && !import_resolver_resolve(import->resolver, file->builder, &file->refusal))
        g_clear_pointer(&file->builder, import_builder_free);
    LOCK(&import->lock);
    file->is_read = true;
    g_cond_signal(&import->has_read);
}

static void await_file(Import *import, const File *file) {
    LOCK(&import->lock);
    while (!file->is_read)
        g_cond_wait(&import->has_read, &import->lock);
}

static int order_labels(gconstpointer a, gconstpointer b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

static void count_run(GTree *destinations, const Run *run) {
    g_autofree char *label = context_label(&run->context);
    g_autofree char *revision = revision_label(run->commit, run->diff);
    Destination *destination = g_tree_lookup(destinations, label);
    if (!destination) {
        destination = g_memdup2(&(Destination){.runs = 0, .revision = g_strdup(revision)},
                                sizeof *destination);
        g_tree_insert(destinations, g_steal_pointer(&label), destination);
    }
    destination->runs++;
    if (g_strcmp0(destination->revision, revision) != 0)
        g_clear_pointer(&destination->revision, g_free);
}

static void tell_destinations(const Import *import) {
    GTreeNode *node = g_tree_node_first(import->destinations);
    for (int told = 0; node && told < LISTED_CONTEXTS; told++, node = g_tree_node_next(node)) {
        const Destination *destination = g_tree_node_value(node);
        import->observer->say("%s: %u run%s%s%s", (char *)g_tree_node_key(node), destination->runs,
                              text_plural(destination->runs), destination->revision ? " of " : "",
                              destination->revision ? destination->revision : "");
    }
    if (node)
        import->observer->say("... and %d more",
                              g_tree_nnodes(import->destinations) - LISTED_CONTEXTS);
}

static void refuse(Import *import, const char *message) {
    import->observer->error(message);
    import->imported->refused++;
}

static void move_all(GPtrArray *to, GPtrArray *from) {
    g_ptr_array_extend(to, from, NULL, NULL);
    g_free(g_ptr_array_steal(from, NULL));
}

/* Gives the size, in results, of what it moved to the batch. */
static guint take_file(Import *import, File *file) {
    g_autoptr(ImportBuilder) builder = g_steal_pointer(&file->builder);
    if (!builder && !file->was_named && error_has_code(file->refusal, ERROR_METADATA_FILE))
        return 0;
    import->has_results[file->argument] = true;
    if (!builder) {
        refuse(import, file->refusal->message);
        return 0;
    }
    if (builder->remark && g_hash_table_add(import->remarks, g_strdup(builder->remark)))
        import->observer->warn("%s: %s", file->path, builder->remark);
    if (builder->reading && g_hash_table_add(import->remarks, g_strdup(builder->reading)))
        import->observer->say("%s: %s", file->path, builder->reading);
    guint size = 0;
    EACH(const Run, run, builder->runs) {
        count_run(import->destinations, run);
        EACH(const Result, result, run->results)
            size += 1 + result->samples->len / SAMPLES_A_RESULT;
    }
    move_all(import->batch->runs, builder->runs);
    move_all(import->batch->commits, builder->commits);
    move_all(import->batch->notes, builder->notes);
    return size;
}

static bool write_batch(Import *import, GError **error) {
    Project *project = import->project;
    ImportBuilder *batch = import->batch;
    if (batch->runs->len + batch->notes->len == 0)
        return true;
    if (!project_open_store(project, STORE_WRITE, error))
        return false;
    import_resolver_add_ancestry(import->resolver, batch->commits);
    bool is_added = store_add(
        project->store,
        &(WriteBatch){.commits = batch->commits, .runs = batch->runs, .notes = batch->notes},
        &import->imported->written, error);
    import_builder_free(batch);
    import->batch = import_builder_new(NULL, NULL);
    return is_added;
}

/* Readers work ahead by about as many files as a batch has, so that they go on while it is stored.
 */
static bool stream(Import *import, const GPtrArray *files, GError **error) {
    guint threads = g_get_num_processors(), started = 0, batch_start = 0, size = 0, ahead = threads;
    GThreadPool *pool = g_thread_pool_new(read_file, import, (int)threads, TRUE, NULL);
    bool is_stored = true;
    for (guint i = 0; is_stored && i < files->len; i++) {
        for (; started < MIN(i + ahead, files->len); started++)
            g_thread_pool_push(pool, files->pdata[started], NULL);
        await_file(import, files->pdata[i]);
        size += take_file(import, files->pdata[i]);
        ahead = MAX(ahead, threads + i - batch_start);
        if (size >= WRITE_BATCH_RESULTS) {
            is_stored = write_batch(import, error);
            ahead = threads + i - batch_start;
            batch_start = i + 1;
            size = 0;
        }
    }
    g_thread_pool_free(pool, TRUE, TRUE);
    return is_stored && write_batch(import, error);
}

static GPtrArray *list_files(char *const *paths) {
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)file_free);
    for (guint i = 0; paths[i]; i++) {
        g_autofree char **found = import_find_files(paths[i]);
        for (char **path = found; *path; path++)
            g_ptr_array_add(files, g_memdup2(&(File){.path = *path,
                                                     .argument = i,
                                                     .was_named = g_str_equal(*path, paths[i])},
                                             sizeof(File)));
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
    g_autoptr(GTree) destinations =
        g_tree_new_full(order_labels, NULL, g_free, (GDestroyNotify)destination_free);
    g_autofree bool *has_results = g_new0(bool, g_strv_length((char **)paths));
    Import import = {.format = format,
                     .cache = cache,
                     .resolver = resolver,
                     .project = project,
                     .observer = observer,
                     .imported = imported,
                     .batch = import_builder_new(NULL, NULL),
                     .remarks = remarks,
                     .destinations = destinations,
                     .has_results = has_results};
    bool is_stored = stream(&import, files, error);
    import_builder_free(import.batch);
    if (!is_stored)
        return false;

    for (guint i = 0; paths[i]; i++) {
        g_autofree char *message = g_strdup_printf(
            "%s holds no result files; their names end in one of " IMPORT_ENDINGS, paths[i]);
        if (!has_results[i])
            refuse(&import, message);
    }
    tell_destinations(&import);
    return true;
}
