#include "measure/journal.h"

#include "base/timings.h"
#include "host/files.h"
#include "measure/accumulator.h"
#include "model/record_json.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>

#define INFIX "-run-"
#define SUFFIX ".jsonl"

struct Journal {
    char *path;
    FILE *file;
    bool is_cut_short;
    GHashTable *benchmarks; /* name -> the Benchmark last written under it */
};

static Journal *journal_open(const char *path, const char *mode) {
    Journal *journal = g_new0(Journal, 1);
    journal->path = g_strdup(path);
    journal->benchmarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    journal->file = fopen(path, mode);
    return journal;
}

void journal_free(Journal *journal) {
    g_clear_pointer(&journal->file, fclose);
    g_hash_table_unref(journal->benchmarks);
    g_free(journal->path);
    g_free(journal);
}

/* Takes the value. */
static bool write_entry(Journal *journal, const char *kind, cJSON *value, GError **error) {
    g_autoptr(cJSON) entry = cJSON_CreateObject();
    cJSON_AddItemToObject(entry, kind, value);
    g_autofree char *line = json_print(entry);
    if (journal->is_cut_short)
        return true;
    if (fprintf(journal->file, "%s\n", line) > 0 && fflush(journal->file) == 0)
        return true;
    journal->is_cut_short = true;
    return error_set_errno(error, "write", journal->path);
}

Journal *journal_create(const Store *store, const Run *run, GError **error) {
    TIME_PHASE(PHASE_STORE);
    g_autofree char *path = g_strconcat(store_path(store), INFIX, run->id, SUFFIX, NULL);
    g_autoptr(Journal) journal = journal_open(path, "wxe");
    if (!journal->file || flock(fileno(journal->file), LOCK_EX) != 0) {
        error_set_errno(error, "create", path);
        return NULL;
    }
    if (write_entry(journal, "run", run_to_json(run), error))
        return g_steal_pointer(&journal);
    journal_remove(journal);
    return NULL;
}

bool journal_add(Journal *journal, const GPtrArray *round, GError **error) {
    TIME_PHASE(PHASE_STORE);
    const Benchmark *benchmark = ((const Result *)round->pdata[0])->cell->benchmark;
    /* Another harness's program declares a name once for each cell. On replay, the latest holds. */
    bool is_declared = g_hash_table_lookup(journal->benchmarks, benchmark->name) == benchmark;
    g_hash_table_insert(journal->benchmarks, g_strdup(benchmark->name), (void *)benchmark);
    if (!is_declared && !write_entry(journal, "benchmark", benchmark_to_json(benchmark), error))
        return false;
    cJSON *results = cJSON_CreateArray();
    EACH(const Result, result, round)
        cJSON_AddItemToArray(results, result_to_json(result));
    return write_entry(journal, "round", results, error);
}

bool run_is_worth_storing(const Run *run) {
    EACH(const Result, result, run->results)
        if (!run->partial || result->status != STATUS_SKIPPED)
            return true;
    return false;
}

bool journal_end(Journal *journal, const Run *run) {
    if (!run->partial)
        write_entry(journal, "end", cJSON_CreateTrue(), NULL);
    return !journal->is_cut_short;
}

void journal_remove(const Journal *journal) {
    g_unlink(journal->path);
}

typedef struct {
    Reader reader;
    Run *run;
    GHashTable *benchmarks;
    ResultAccumulator *accumulator;
} Replay;

static bool replay_round(Replay *replay, const cJSON *objects) {
    g_autoptr(GPtrArray) round = result_array_new();
    EACH_JSON(object, objects) {
        const char *name = json_text(object, "benchmark");
        Benchmark *benchmark = name ? g_hash_table_lookup(replay->benchmarks, name) : NULL;
        Result *result = result_from_json(&replay->reader, object, benchmark, (FieldSet){0});
        if (!result)
            return false;
        g_ptr_array_add(round, result);
    }
    accumulator_add(replay->accumulator, round);
    return true;
}

static bool replay_entry(Replay *replay, const cJSON *entry) {
    const Reader *reader = &replay->reader;
    if (!replay->run) {
        const cJSON *header = json_get(entry, "run");
        replay->run = run_from_json(reader, header ? header : entry, (FieldSet){0});
        return replay->run != NULL;
    }
    replay->run->partial = !json_flag(entry, "end");
    if (json_get(entry, "benchmark")) {
        Benchmark *benchmark =
            benchmark_from_json(json_get(entry, "benchmark"), reader->origin, reader->error);
        if (benchmark)
            g_hash_table_replace(replay->benchmarks, benchmark->name, benchmark);
        return benchmark != NULL;
    }
    return !json_get(entry, "round") || replay_round(replay, json_get(entry, "round"));
}

/* Returns the run that a journal holds, without a last line that was cut short. A journal that has
 * no whole line yet gives NULL, but no error. */
static Run *replay_journal(Journal *journal, GError **error) {
    g_autoptr(ResultAccumulator) accumulator = accumulator_new();
    g_autoptr(GHashTable) benchmarks =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)benchmark_unref);
    Replay replay = {.reader = {.origin = journal->path, .error = error},
                     .run = NULL,
                     .benchmarks = benchmarks,
                     .accumulator = accumulator};
    g_autofree char *line = NULL;
    size_t size = 0;
    ssize_t length = 0;
    while ((length = getline(&line, &size, journal->file)) > 0 && line[length - 1] == '\n') {
        g_autoptr(cJSON) entry = json_parse(line, (gsize)length, journal->path, error);
        if (!entry || !replay_entry(&replay, entry)) {
            g_clear_pointer(&replay.run, run_free);
            return NULL;
        }
    }
    if (replay.run)
        accumulator_close(accumulator, replay.run);
    return replay.run;
}

/* A writer takes its lock just after it has created the file. An empty journal without a lock may
 * therefore be a live one, unless it is old. */
static bool is_stale(const Journal *journal) {
    enum { SECONDS = 60 };
    struct stat file;
    return fstat(fileno(journal->file), &file) == 0 && file.st_mtime + SECONDS < time(NULL);
}

static void recover(Store *store, const char *path, const Observer *observer) {
    g_autoptr(Journal) journal = journal_open(path, "r+e");
    if (!journal->file || flock(fileno(journal->file), LOCK_EX | LOCK_NB) != 0 ||
        !g_file_test(path, G_FILE_TEST_EXISTS))
        return; /* its writer is at work, or has just finished */

    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = replay_journal(journal, &error);
    WriteCounts written = {0};
    if (run && run_is_worth_storing(run))
        store_add_run(store, run, &written, &error);
    if (!error && (run || is_stale(journal)))
        journal_remove(journal);
    if (written.runs > 0) {
        g_autofree char *commit = commit_abbreviate(run->commit);
        observer->say("Stored what an earlier run of %s had measured before it was cut off.",
                      commit);
    }
    if (error)
        observer->warn("cannot store an earlier run from %s: %s", path, error->message);
}

void journals_recover(Store *store, const Observer *observer) {
    g_autofree char *folder = g_path_get_dirname(store_path(store));
    g_autofree char *base = g_path_get_basename(store_path(store));
    g_autofree char *prefix = g_strconcat(base, INFIX, NULL);
    g_auto(GStrv) names = files_list(folder);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_str_has_prefix(*name, prefix) && g_str_has_suffix(*name, SUFFIX))
            recover(store, path, observer);
    }
}
