#include "measure/already_recorded.h"

#include "host/files.h"
#include "model/digest.h"
#include "model/results.h"

struct RecordedCommit {
    const CommitRequest *request;
    GPtrArray *runs; /* the substitutes, oldest first, with their results */
};

/* Whether a run is as good as one that would be made now, for the cells that it has. */
static bool is_substitute(const Run *run, const CommitRequest *request) {
    bool is_ordinary =
        !run->diff && !run->partial && !run_is_instrumented(run) && !run_is_auxiliary(run);
    bool is_of_context = g_str_equal(run->context.machine, request->context->machine) &&
                         g_str_equal(run->context.environment, request->context->environment);
    bool is_paired = run_is_side(run, SIDE_NEW) && !run_variants(run, &(Variants){0});
    bool has_all = (is_paired || !request->needs_pairing) && run_has_extras(run, request->extras);
    return is_ordinary && is_of_context && (has_all || run->failure);
}

RecordedCommit *recorded_commit_load(const CommitRequest *request) {
    Store *store = request->project->store;
    GPtrArray *runs = store ? store_runs(store, request->hash, NULL) : NULL;
    if (!runs)
        runs = run_array_new();
    for (guint i = runs->len; i-- > 0;)
        if (!is_substitute(runs->pdata[i], request) ||
            !store_load_results(store, runs->pdata[i], NULL))
            g_ptr_array_remove_index(runs, i);
    return g_memdup2(&(RecordedCommit){.request = request, .runs = runs}, sizeof(RecordedCommit));
}

void recorded_commit_free(RecordedCommit *recorded) {
    g_ptr_array_unref(recorded->runs);
    g_free(recorded);
}

/* ---- Without a build ---- */

static bool has_cell(const RecordedCommit *recorded, const Filter *filter) {
    EACH(const Run, run, recorded->runs)
        EACH(const Result, result, run->results)
            if (filter_cell(filter, result->cell, result->smoke))
                return true;
    return false;
}

/* A program outside the commit and the overlay may have gained what the options name. */
static bool has_all_that_is_named(const RecordedCommit *recorded) {
    const Filter *filter = recorded->request->filter;
    for (guint i = 0; filter->benches && i < filter->benches->len; i++) {
        g_autoptr(GPtrArray) bench = g_ptr_array_new();
        g_ptr_array_add(bench, filter->benches->pdata[i]);
        if (!has_cell(recorded, &(Filter){.benches = bench}))
            return false;
    }
    for (char **param = filter->params; param && *param; param++)
        if (!has_cell(recorded,
                      &(Filter){.benches = filter->benches, .params = (char *[]){*param, NULL}}))
            return false;
    return true;
}

static bool has_removed_benchmarks(const Run *run, const GPtrArray *notes) {
    EACH(const Note, note, notes)
        if (note->action == ACTION_REMOVE && !note_is_undone(note, notes) &&
            g_strv_contains((const char *const *)note->runs, run->id))
            return true;
    return false;
}

/* A command that was cut off may have measured only some devices. So some run must have a
 * counterpart, up to its own time, on every device that its command set out to measure. */
static bool has_covering_runs(const RecordedCommit *recorded) {
    const CommitRequest *request = recorded->request;
    g_autoptr(cJSON) selection = filter_selection(request->filter);
    g_autoptr(GHashTable) measured_devices = g_hash_table_new(g_str_hash, g_str_equal);
    /* A shard may well have none of a benchmark's cells. */
    bool has_named = request->filter->shard.count > 1 || has_all_that_is_named(recorded);
    g_autoptr(GPtrArray) notes =
        recorded->runs->len > 0 ? store_notes(request->project->store, NULL) : NULL;
    EACH(const Run, run, recorded->runs) {
        if (!run_has_definition(run, &request->definition) || !notes ||
            has_removed_benchmarks(run, notes))
            continue;
        if (run->failure)
            return true;
        if (!has_named || !run_covers_selection(run, selection))
            continue;
        g_hash_table_add(measured_devices, run->context.device);
        if (run_planned_devices_are_among(run, measured_devices))
            return true;
    }
    return false;
}

/* The file's name covers the request and the runs, so a change to either voids it. */
static char *path_of_mark(const RecordedCommit *recorded) {
    const CommitRequest *request = recorded->request;
    g_autoptr(cJSON) facts = filter_selection(request->filter);
    json_put_text(facts, "suite", request->definition.suite);
    json_put_flag(facts, "paired", request->needs_pairing);
    json_put_flag(facts, "count", request->extras.counts);
    json_put_flag(facts, "profile", request->extras.profiles);
    EACH(const Run, run, recorded->runs)
        json_put_number(facts, run->id, run->results->len);
    g_autofree char *digest = json_digest(facts);
    g_autofree char *name = g_build_filename("complete", digest, NULL);
    return project_state_path(request->project, name);
}

bool recorded_commit_is_complete(const RecordedCommit *recorded) {
    if (has_covering_runs(recorded))
        return true;
    g_autofree char *mark = path_of_mark(recorded);
    return recorded->runs->len > 0 && g_file_test(mark, G_FILE_TEST_EXISTS);
}

/* A mark that cannot be written only costs time. */
void commit_request_mark_complete(const CommitRequest *request) {
    g_autoptr(RecordedCommit) recorded = recorded_commit_load(request);
    g_autofree char *mark = path_of_mark(recorded);
    if (recorded->runs->len > 0 && !has_covering_runs(recorded))
        files_write(mark, "", NULL);
}

/* ---- With a build ---- */

/* Returns a table from each Cell that has a result on the device to the newest. */
static GHashTable *index_cells(const RecordedCommit *recorded, const char *device) {
    GHashTable *newest = g_hash_table_new(cell_hash, cell_equal);
    EACH(const Run, run, recorded->runs) {
        if (!g_str_equal(run->context.device, device))
            continue;
        EACH(Result, result, run->results)
            g_hash_table_insert(newest, result->cell, result);
    }
    return newest;
}

static bool stands_for(const Result *result, const Cell *cell, const SuiteDefinition *definition) {
    return g_strcmp0(result->cell->benchmark->version, cell->benchmark->version) == 0 &&
           (result->status == STATUS_OK || run_has_definition(result->run, definition));
}

bool recorded_commit_narrow(const RecordedCommit *recorded, const RunSpec *spec) {
    g_autoptr(GHashTable) newest = index_cells(recorded, spec->context.device);
    g_autoptr(GHashTable) present = g_hash_table_new(cell_hash, cell_equal);
    guint missing = 0;
    EACH(const PlannedCell, planned, spec->plan->cells) {
        const Result *result = g_hash_table_lookup(newest, planned->cell);
        if (result && stands_for(result, planned->cell, &recorded->request->definition))
            g_hash_table_add(present, result->cell);
        else if (!planned->check_only)
            missing++;
    }
    plan_leave_out(spec->plan, present);
    if (spec->old_side)
        plan_leave_out(spec->old_side->plan, present);
    return missing + spec->unlisted->len > 0;
}
