#include "manage/export.h"

#include "base/common.h"
#include "formats/receipt.h"
#include "host/files.h"
#include "manage/rescue.h"
#include "model/commit.h"
#include "model/note.h"
#include "model/record.h"
#include "project/run_query.h"
#include "store/verify.h"

static void report_damage(Export *export, const GError *cause) {
    export->observer->error(cause->message);
    export->found_damage = true;
}

/* Lists every run that was ever added or, in a damaged store, those that can still be found. */
static GPtrArray *list_all_runs(Export *export) {
    g_autoptr(GError) cause = NULL;
    GPtrArray *runs = store_list_recorded_runs(export->store, &cause);
    if (runs)
        return runs;
    report_damage(export, cause);
    return store_salvage_runs(export->store);
}

Export *export_new(Project *project, const char *revision, const Filter *filter,
                   const Observer *observer, GError **error) {
    g_autoptr(Export) export = g_new(Export, 1);
    *export = (Export){.store = project->store, .observer = observer};
    if (revision || filter->machine || filter->devices || filter->environments)
        export->runs = query_runs(project, revision, filter, error);
    else
        export->runs = list_all_runs(export);
    return export->runs ? g_steal_pointer(&export) : NULL;
}

void export_free(Export *export) {
    g_clear_pointer(&export->runs, g_ptr_array_unref);
    g_free(export);
}

/* The sets of what earlier receipts have carried. */
typedef struct {
    GHashTable *commits, *profiles;
} Printed;

static void print_profile_receipts(Export *export, Run *run, const Printed *printed, FILE *stream) {
    g_autoptr(GError) cause = NULL;
    if (!store_load_profiles(export->store, run, &cause)) {
        g_prefix_error(&cause, "the profiles of %.12s: ", run->commit);
        report_damage(export, cause);
    }
    g_autofree char *lines = receipts_of_profiles(run, printed->profiles);
    fputs(lines, stream);
}

static void print_run_receipt(Export *export, const Run *listed, const Printed *printed,
                              FILE *stream) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Run) run = store_load_verified_run(export->store, listed, &cause);
    if (!run) {
        report_damage(export, cause);
        return;
    }
    print_profile_receipts(export, run, printed, stream);
    /* A receipt repeats its own commit, though no ancestor, so that it can be imported alone. */
    g_hash_table_remove(printed->commits, run->commit);
    g_autoptr(GPtrArray) commits = commit_array_new();
    bool has_ancestry =
        store_ancestry(export->store, run->commit, printed->commits, commits, &cause);
    g_autofree char *line = receipt_of_run(run, commits);
    fprintf(stream, "%s\n", line);
    export->written++;
    if (!has_ancestry) {
        g_prefix_error(&cause, "the history of %.12s: ", run->commit);
        report_damage(export, cause);
    }
}

static void print_note_receipts(Export *export, FILE *stream) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) notes = store_notes(export->store, &cause);
    if (!notes) {
        g_prefix_error(&cause, "the notes of `rm` and `rename`: ");
        report_damage(export, cause);
        return;
    }
    EACH(const Note, note, notes) {
        g_autofree char *line = receipt_of_note(note);
        fprintf(stream, "%s\n", line);
    }
}

void export_print(Export *export, FILE *stream) {
    g_autoptr(GHashTable) commits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) profiles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Printed printed = {.commits = commits, .profiles = profiles};
    EACH(const Run, listed, export->runs)
        print_run_receipt(export, listed, &printed, stream);
    print_note_receipts(export, stream);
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
    if (export->runs->len == 0)
        return true;
    if (export_write(export, path, error))
        return true;
    g_autofree char *receipts = NULL;
    gsize size = 0;
    FILE *stream = open_memstream(&receipts, &size);
    export_print(export, stream);
    fclose(stream);
    const Run *first = export->runs->pdata[0];
    rescue_receipts(project, first->id, receipts, observer);
    return false;
}
