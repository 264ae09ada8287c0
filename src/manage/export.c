#include "manage/export.h"

#include "formats/receipt.h"
#include "host/files.h"
#include "manage/rescue.h"
#include "project/run_query.h"
#include "store/verify.h"

static void report_damage(Export *export, GError **cause) {
    if (*cause)
        export->observer->error((*cause)->message);
    export->found_damage |= *cause != NULL;
    g_clear_error(cause);
}

Export *export_new(Project *project, const char *revision, const Filter *filter,
                   const Observer *observer, GError **error) {
    g_autoptr(Export) export = g_new(Export, 1);
    *export = (Export){.store = project->store, .observer = observer};
    GError *cause = NULL;
    if (revision || filter->machine || filter->devices || filter->environments)
        export->runs = query_runs(project, revision, filter, error);
    else if (!(export->runs = store_recorded_runs(project->store, &cause)))
        export->runs = store_surviving_runs(project->store);
    report_damage(export, &cause);
    return export->runs ? g_steal_pointer(&export) : NULL;
}

void export_free(Export *export) {
    g_clear_pointer(&export->runs, g_ptr_array_unref);
    g_free(export);
}

static void print_run(Export *export, const Run *listed, GHashTable *given, FILE *stream) {
    GError *cause = NULL;
    g_autoptr(Run) run = store_verified_run(export->store, listed, &cause);
    if (run) {
        /* Each line has its own commit, so that it can be imported alone. */
        g_autoptr(GPtrArray) commits = commit_array_new();
        g_hash_table_remove(given, run->commit);
        if (!store_ancestry(export->store, run->commit, given, commits, &cause))
            g_prefix_error(&cause, "the history of %.12s: ", run->commit);
        g_autofree char *line = receipt_of_run(run, commits);
        fprintf(stream, "%s\n", line);
        export->written++;
    }
    report_damage(export, &cause);
}

void export_print(Export *export, FILE *stream) {
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(const Run, listed, export->runs)
        print_run(export, listed, given, stream);

    GError *cause = NULL;
    g_autoptr(GPtrArray) notes = store_notes(export->store, &cause);
    g_prefix_error(&cause, "the notes of `rm` and `rename`: ");
    report_damage(export, &cause);
    for (guint i = 0; notes && i < notes->len; i++) {
        g_autofree char *line = receipt_of_note(notes->pdata[i]);
        fprintf(stream, "%s\n", line);
    }
}

static void print_into(FILE *stream, void *export) {
    export_print(export, stream);
}

bool export_write(Export *export, const char *path, GError **error) {
    if (files_are_same(path, store_path(export->store)))
        return error_set(error, "%s is the store itself; name another file", path);
    return files_print(path, print_into, export, error);
}

bool export_temp_store(Project *project, const char *path, const Observer *observer,
                       GError **error) {
    g_autoptr(Export) export = export_new(project, NULL, &(Filter){0}, observer, error);
    if (export->runs->len == 0 || export_write(export, path, error))
        return true;
    g_autofree char *receipts = NULL;
    gsize size = 0;
    FILE *stream = open_memstream(&receipts, &size);
    export_print(export, stream);
    fclose(stream);
    rescue_receipts(project, ((const Run *)export->runs->pdata[0])->id, receipts, observer);
    return false;
}
