#include "publish/run_data.h"

#include "base/text.h"
#include "formats/receipt.h"
#include "model/results.h"
#include "publish/data_file.h"
#include "publish/run_file.h"
#include "publish/sample_choice.h"
#include "store/parallel.h"

#include <math.h>
#include <string.h>

/* The files of runs are reused by name, and this is part of what names them. Increase its number
 * whenever their content changes, or what redaction leaves in them. */
static const char FILE_FORMAT[] = PACKAGE_VERSION " 3";

/* One of the timeline's runs, and the names of its files. Those that it does not get are NULL. */
typedef struct {
    const Run *run;
    const Run *partner; /* if the site has that */
    const Commit *commit;
    bool is_old_side; /* of a pairing, even if the new side has been removed */
    const SampleChoice *choice;
    char *summaries, *samples, *receipt;
} RunEntry;

static void run_entry_clear(void *data) {
    RunEntry *entry = data;
    g_free(entry->summaries);
    g_free(entry->samples);
    g_free(entry->receipt);
}

/* ---- Naming the files ----
 *
 * A file is named after its sources, and not after its content, so that it need not be made to know
 * that it exists. */

static char *name_file(const char *kind, const char *const *sources) {
    g_autofree char *stem = g_strconcat("data/runs/", kind, NULL);
    g_autofree char *joined = g_strjoinv("\n", (GStrv)sources);
    return output_dir_name(stem, &(GString){.str = joined, .len = strlen(joined)}, ".js");
}

/* Returns the members of a set as sorted lines. `label` makes a new text of one. */
static char *describe_set(GHashTable *set, char *(*label)(const void *member)) {
    GPtrArray *lines = g_ptr_array_new();
    if (set) {
        EACH_ENTRY(const void, member, void, same, set)
            g_ptr_array_add(lines, label(member));
    }
    g_auto(GStrv) sorted = text_sort(lines);
    return g_strjoinv("\n", sorted);
}

static char *copy_text(const void *text) {
    return g_strdup(text);
}

static char *label_cell(const void *cell) {
    return cell_label(cell);
}

/* Returns what decides the results that the site has of a run, apart from the dictionary. */
static char *describe_results(const SiteWriter *writer, const Run *run) {
    g_autofree char *removed =
        describe_set(g_hash_table_lookup(writer->dictionary->removals, run->id), copy_text);
    const Context names = redaction_context(writer->redaction, &run->context);
    return g_strjoin("\n", run->sha256, names.environment, removed, NULL);
}

/* `dictionary` stands for the ids that the run's results have. */
static void name_files(const SiteWriter *writer, RunEntry *entry, const char *dictionary) {
    g_autofree char *own = describe_results(writer, entry->run);
    g_autofree char *partner = entry->partner ? describe_results(writer, entry->partner) : NULL;
    entry->summaries = name_file("run", (const char *[]){dictionary, own, partner, NULL});
    if (entry->choice->has_samples) {
        g_autofree char *cells = describe_set(entry->choice->cells, label_cell);
        entry->samples = name_file("samples", (const char *[]){entry->summaries, cells, NULL});
    }
    if (entry->choice->has_receipt && entry->commit) {
        const Commit *commit = entry->commit;
        g_autofree char *date = g_strdup_printf("%" G_GINT64_FORMAT, commit->date);
        entry->receipt = name_file("receipt", (const char *[]){FILE_FORMAT, entry->run->sha256,
                                                               date, commit->subject, NULL});
    }
}

/* The ids in the dictionary were decided by all runs that came to the store up to a run, removed
 * ones included. So each run's hash of those covers the one before it. */
static void name_all_files(const SiteWriter *writer, const GPtrArray *runs,
                           GHashTable *entries_by_id) {
    g_autofree char *dictionary = g_strconcat(FILE_FORMAT, redaction_tag(writer->redaction), NULL);
    EACH(const Run, run, runs) {
        text_replace(&dictionary, name_file("", (const char *[]){dictionary, run->sha256, NULL}));
        RunEntry *entry = g_hash_table_lookup(entries_by_id, run->id);
        if (entry)
            name_files(writer, entry, dictionary);
    }
}

/* ---- Writing them ---- */

/* What the threads share. */
typedef struct {
    const SiteWriter *writer;
    const GArray *entries; /* RunEntry, parallel to the timeline's runs */
} RunFiles;

/* Whether the file is wanted, and an earlier site has not left it. */
static bool is_lacking(const SiteWriter *writer, const char *name) {
    return name && !output_dir_keep(writer->output_dir, name);
}

/* It is the line of `bstore export`, except that it does not give the commit's parents. */
static bool write_receipt(const SiteWriter *writer, Store *store, const RunEntry *entry,
                          GError **error) {
    g_autoptr(Run) run = store_load_recorded_run(store, entry->run, error);
    if (!run)
        return false;
    Commit commit = *entry->commit;
    commit.is_placeholder = true;
    g_autoptr(GPtrArray) commits = g_ptr_array_new();
    g_ptr_array_add(commits, &commit);
    g_autofree char *line = receipt_of_run(run, commits);
    g_autoptr(cJSON) document = bytes_to_json(line, strlen(line));
    return data_file_write(writer, entry->receipt, document, error);
}

static bool write_summaries(const SiteWriter *writer, Store *store, const RunEntry *entry,
                            const Run *published, GError **error) {
    g_autoptr(Run) old_side = NULL;
    if (entry->partner && !entry->is_old_side) {
        old_side = run_file_load(writer, store, entry->partner, error);
        if (!old_side)
            return false;
    }
    g_autoptr(cJSON) document = run_file_of_summaries(published, old_side);
    return data_file_write(writer, entry->summaries, document, error);
}

/* A ParallelFn. */
static bool write_run(Store *store, guint run_index, void *data, GError **error) {
    const RunFiles *files = data;
    const SiteWriter *writer = files->writer;
    const RunEntry *entry = &g_array_index(files->entries, RunEntry, run_index);
    if (is_lacking(writer, entry->receipt) && !write_receipt(writer, store, entry, error))
        return false;
    bool lacks_summaries = is_lacking(writer, entry->summaries);
    bool lacks_samples = is_lacking(writer, entry->samples);
    if (!lacks_summaries && !lacks_samples)
        return true;

    g_autoptr(Run) published = run_file_load(writer, store, entry->run, error);
    if (!published || (lacks_summaries && !write_summaries(writer, store, entry, published, error)))
        return false;
    if (!lacks_samples)
        return true;
    g_autoptr(cJSON) document = run_file_of_samples(published, entry->choice->cells);
    return data_file_write(writer, entry->samples, document, error);
}

/* ---- The list ---- */

/* Returns a map from each run of a clean commit to its index among that commit's runs. */
static GHashTable *number_within_commits(const Timeline *timeline) {
    GHashTable *numbers = g_hash_table_new(NULL, NULL);
    EACH(const TimelineCommit, measured, timeline->commits)
        for (guint i = 0; i < measured->runs->len; i++)
            g_hash_table_insert(numbers, (void *)g_array_index(measured->runs, TimelineRun, i).run,
                                GUINT_TO_POINTER(i));
    return numbers;
}

/* Appends a PackedRun. `partner` is an index, -1 if the site lacks it, or NaN if there never was
 * one. */
static void append_run(cJSON *rows, const RunEntry *entry, guint context, double partner,
                       guint number) {
    const Run *run = entry->run;
    cJSON *row = append_array(rows);
    append_text(row, entry->summaries);
    append_text(row, entry->samples);
    append_text(row, entry->receipt);
    append_text(row, run->commit);
    append_text(row, run->diff);
    append_number(row, context);
    append_number(row, (double)run->started);
    append_number(row, run_precedence(run));
    append_number(row, g_str_equal(run->purpose, PURPOSE_SETTLE));
    append_number(row, run->partial);
    append_number(row, partner);
    append_number(row, entry->is_old_side);
    append_number(row, (double)run->row);
    append_number(row, number);
}

static bool write_list(const RunFiles *files, GHashTable *entries_by_id, GError **error) {
    const Timeline *timeline = files->writer->timeline;
    const RunEntry *entries = (const RunEntry *)files->entries->data;
    g_autoptr(GHashTable) numbers = number_within_commits(timeline);
    g_autoptr(cJSON) rows = cJSON_CreateArray();
    for (guint i = 0; i < files->entries->len; i++) {
        const Run *run = entries[i].run;
        const RunEntry *partner =
            run->partner ? g_hash_table_lookup(entries_by_id, run->partner) : NULL;
        double partner_index = partner ? (double)(partner - entries) : run->partner ? -1 : NAN;
        append_run(rows, &entries[i], timeline_run(timeline, i)->context, partner_index,
                   GPOINTER_TO_UINT(g_hash_table_lookup(numbers, run)));
    }
    return data_file_add_to_index(files->writer, "runs", rows, error);
}

/* Fills in all of the entries but their names, and returns a map to them from the ids of their
 * runs. */
static GHashTable *fill_entries(GArray *entries, const Timeline *timeline, const GArray *choices) {
    g_autoptr(GHashTable) commits = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(Commit, commit, timeline->all_commits)
        g_hash_table_insert(commits, commit->hash, commit);
    GHashTable *by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_size(entries, timeline->runs->len);
    for (guint i = 0; i < entries->len; i++) {
        const Run *run = timeline_run(timeline, i)->run;
        RunEntry *entry = &g_array_index(entries, RunEntry, i);
        *entry = (RunEntry){.run = run,
                            .commit = g_hash_table_lookup(commits, run->commit),
                            .is_old_side = run->partner != NULL,
                            .choice = &g_array_index(choices, SampleChoice, i)};
        g_hash_table_insert(by_id, run->id, entry);
    }
    EACH_ENTRY(const char, id, RunEntry, entry, by_id) {
        const RunEntry *other =
            entry->run->partner ? g_hash_table_lookup(by_id, entry->run->partner) : NULL;
        entry->partner = other ? other->run : NULL;
    }
    return by_id;
}

/* A paired run is a new side if it started later than its partner; see run_link_partners(). */
static void find_new_sides(const GPtrArray *all_runs, GHashTable *entries_by_id) {
    EACH(const Run, run, all_runs) {
        RunEntry *other = run->partner ? g_hash_table_lookup(entries_by_id, run->partner) : NULL;
        if (other && other->run->started > run->started)
            other->is_old_side = false;
    }
}

bool run_data_write(const SiteWriter *writer, const GArray *choices, GError **error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, TRUE, sizeof(RunEntry));
    g_array_set_clear_func(entries, run_entry_clear);
    g_autoptr(GHashTable) entries_by_id = fill_entries(entries, writer->timeline, choices);
    RunFiles files = {.writer = writer, .entries = entries};
    g_autoptr(GPtrArray) all_runs = store_list_all_runs(writer->store, error);
    if (!all_runs)
        return false;
    find_new_sides(all_runs, entries_by_id);
    name_all_files(writer, all_runs, entries_by_id);
    return store_parallel_for(writer->store, entries->len, write_run, &files, error) &&
           write_list(&files, entries_by_id, error);
}
