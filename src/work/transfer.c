#include "work/transfer.h"

#include "base/digest.h"
#include "formats/receipt.h"
#include "work/snapshot.h"
#include "work/target.h"

enum { BATCH_RESULTS = 20000 };

static void choose_among(GStrvBuilder *ids, const GPtrArray *runs, const Filter *filter) {
    EACH(const Run, run, runs)
        if (filter_context(filter, &run->context))
            g_strv_builder_add(ids, run->id);
}

GStrv transfer_choose(Project *project, const char *revision, const Filter *filter,
                      GError **error) {
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    if (revision && !target_is_range(revision)) {
        g_autoptr(Snapshot) snapshot = snapshot_load(project, revision, error);
        if (snapshot)
            choose_among(ids, snapshot->runs, filter);
        return snapshot ? g_strv_builder_end(ids) : NULL;
    }
    g_auto(GStrv) hashes =
        revision ? target_commits(project, revision, &(Sampling){0}, error) : g_new0(char *, 1);
    for (guint i = 0; hashes && (hashes[i] || i == 0); i++) {
        g_autoptr(GPtrArray) runs = store_runs(project->store, hashes[i], error);
        if (!runs)
            return NULL;
        choose_among(ids, runs, filter);
        if (!revision)
            break;
    }
    return hashes ? g_strv_builder_end(ids) : NULL;
}

/* Adds a commit and its ancestors, but for those in `given`. */
static void add_ancestry(Store *store, const char *hash, GHashTable *given, GPtrArray *commits) {
    g_autoptr(GQueue) pending = g_queue_new();
    for (const char *next = hash; next; next = g_queue_pop_head(pending)) {
        Commit *commit =
            g_hash_table_add(given, g_strdup(next)) ? store_find_commit(store, next) : NULL;
        if (!commit)
            continue;
        g_ptr_array_add(commits, commit);
        for (char **parent = commit->parents; *parent; parent++)
            g_queue_push_tail(pending, *parent);
    }
}

bool transfer_export(Store *store, char *const *ids, FILE *stream, GError **error) {
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *ids; ids++) {
        g_autoptr(Run) run = store_recorded_run(store, *ids, error);
        if (!run)
            return false;
        /* Each line has its own commit, so that it can be imported alone. */
        g_autoptr(GPtrArray) commits = commit_array_new();
        g_hash_table_remove(given, run->commit);
        add_ancestry(store, run->commit, given, commits);
        g_autofree char *line = receipt_of_run(run, commits);
        fprintf(stream, "%s\n", line);
    }
    g_autoptr(GPtrArray) notes = store_notes(store, error);
    if (!notes)
        return false;
    EACH(const Note, note, notes) {
        g_autofree char *line = receipt_of_note(note);
        fprintf(stream, "%s\n", line);
    }
    return true;
}

static void verify_run(Store *store, const char *id, Verification *verification,
                       GStrvBuilder *problems) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Run) run = store_recorded_run(store, id, &cause);
    g_autofree char *digest = run ? run_digest(run) : NULL;
    g_autofree char *problem =
        !run ? g_strdup_printf("run %s: %s", id, cause->message)
        : g_strcmp0(digest, run->sha256) != 0
            ? g_strdup_printf("run %s, of %.12s, does not match its SHA-256", id, run->commit)
            : NULL;
    if (problem)
        g_strv_builder_add(problems, problem);
    verification->runs++;
    verification->results += run ? run->results->len : 0;
}

Verification transfer_verify(Store *store) {
    Verification verification = {0};
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) found = store_check(store, &cause);
    g_autoptr(GPtrArray) notes = found ? store_notes(store, &cause) : NULL;
    g_auto(GStrv) ids = notes ? store_run_ids(store, &cause) : NULL;
    if (found)
        g_strv_builder_addv(problems, (const char **)found);
    if (cause)
        g_strv_builder_add(problems, cause->message);
    for (char **id = ids; id && *id; id++)
        verify_run(store, *id, &verification, problems);
    verification.problems = g_strv_builder_end(problems);
    return verification;
}

static bool copy_runs(Store *store, Store *source, Intake *intake, GError **error) {
    g_autoptr(GPtrArray) notes = store_notes(source, error);
    g_auto(GStrv) ids = notes ? store_run_ids(source, error) : NULL;
    if (!ids || !store_add(store, &(Delivery){.notes = notes}, intake, error))
        return false;
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **id = ids; *id;) {
        g_autoptr(GPtrArray) runs = run_array_new(), commits = commit_array_new();
        for (guint results = 0; *id && results < BATCH_RESULTS; id++) {
            Run *run = store_recorded_run(source, *id, error);
            if (!run)
                return false;
            g_ptr_array_add(runs, run);
            add_ancestry(source, run->commit, given, commits);
            results += run->results->len;
        }
        if (!store_add(store, &(Delivery){commits, runs}, intake, error))
            return false;
    }
    return true;
}

bool transfer_merge(Store *store, const char *path, Intake *intake, GError **error) {
    g_autoptr(Store) source = store_open(path, STORE_READ, error);
    if (!source)
        return false;
    g_auto(GStrv) problems = transfer_verify(source).problems;
    if (*problems)
        return error_set(error, "%s is damaged, and nothing of it was merged: %s", path, *problems);
    return copy_runs(store, source, intake, error);
}
