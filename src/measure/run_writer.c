#include "measure/run_writer.h"

#include "base/text.h"
#include "base/timings.h"
#include "host/files.h"
#include "manage/edit.h"
#include "manage/rescue.h"
#include "measure/accumulator.h"
#include "measure/journal.h"
#include "measure/plausibility.h"
#include "model/run_facts.h"
#include "suite/provenance.h"

#include <glib/gstdio.h>

struct RunWriter {
    Invocation *invocation;
    const RunSpec *spec;
    Run *run;
    RunFolders folders;
    ResultAccumulator *accumulator;
    Journal *journal; /* NULL when nothing is recorded */
};

static void warn_of_missed_rebuild(const Invocation *invocation, const Run *run) {
    EACH(const Run, other, invocation->runs) {
        if (run_same_revision(other, run) &&
            provenance_missed_rebuild(other->provenance, run->provenance)) {
            invocation->request.observer->warn(
                "environments %s and %s set different flags, yet their programs are identical; "
                "make the build start afresh, or build in a folder named $BSTORE_ENVIRONMENT",
                other->context.environment, run->context.environment);
            return;
        }
    }
}

/* Where bstore has not built the revision itself, the programs may be left over from another. */
static bool warn_of_stale_programs(const Invocation *invocation, const Build *build, const Run *run,
                                   GError **error) {
    bool skipped_build = !build->was_built && *build->suite->environment->build;
    if (run->source != SOURCE_ASSERTED && !skipped_build)
        return true;
    g_autofree char *hash = NULL;
    if (!store_commit_with_same_programs(invocation->project->store, run, &hash, error))
        return false;
    if (hash) {
        g_autofree char *label = commit_abbreviate(hash);
        invocation->request.observer->warn(
            "the programs are identical to those recorded for %s; make sure that they "
            "were built from the commit being recorded. A script counts only if it is among the "
            "\"inputs\"",
            label);
    }
    return true;
}

/* `artifacts` is the run's artifact folder, as a path from the config's. */
static bool describe_run(const RunWriter *writer, const char *artifacts, GError **error) {
    const RunSpec *spec = writer->spec;
    Run *run = writer->run;
    json_put_text(run->provenance, "artifacts", artifacts);
    run_set_planned_devices(run, (const char *const *)spec->device_ids->pdata);
    if (!provenance_describe(run->provenance, spec->suite, spec->device, spec->plan,
                             spec->build->hashes, error))
        return false;
    warn_of_missed_rebuild(writer->invocation, run);
    return warn_of_stale_programs(writer->invocation, spec->build, run, error);
}

RunWriter *run_writer_new(Invocation *invocation, const RunSpec *spec, GError **error) {
    Run *run = invocation_new_run(invocation, spec->build, &spec->context);
    bool is_recorded = run->commit != NULL;
    g_autofree char *artifacts = g_build_filename(STATE_FOLDER, "artifacts", run->id, NULL);
    const RunFolders folders = {
        .invocation_scratch = invocation->scratch,
        .scratch = g_strconcat(invocation->scratch, "/scratch-", run->id, NULL),
        .artifacts = is_recorded
                         ? g_build_filename(invocation->project->config->directory, artifacts, NULL)
                         : g_build_filename(invocation->scratch, run->id, NULL),
    };
    g_autoptr(RunWriter) writer = g_new(RunWriter, 1);
    *writer = (RunWriter){
        .invocation = invocation,
        .spec = spec,
        .run = run,
        .folders = folders,
        .accumulator = accumulator_new(),
    };

    if (is_recorded && !describe_run(writer, artifacts, error))
        return NULL;
    if (!files_make_folder(folders.scratch, error) || !files_make_folder(folders.artifacts, error))
        return NULL;
    return g_steal_pointer(&writer);
}

void run_writer_free(RunWriter *writer) {
    g_rmdir(writer->folders.artifacts); /* which fails, as it should, when something is there */
    g_free(writer->folders.artifacts);
    g_free(writer->folders.scratch);
    g_clear_pointer(&writer->run, run_free);
    g_clear_pointer(&writer->journal, journal_free);
    accumulator_free(writer->accumulator);
    g_free(writer);
}

Run *run_writer_run(const RunWriter *writer) {
    return writer->run;
}

const RunFolders *run_writer_folders(const RunWriter *writer) {
    return &writer->folders;
}

bool run_writer_start(RunWriter *writer, GError **error) {
    if (writer->run->commit) {
        writer->journal = journal_create(writer->invocation->project->store, writer->run, error);
        if (!writer->journal)
            return false;
    }
    EACH(const Result, failure, writer->spec->unlisted) {
        Result *copy = result_new_status(failure->cell, failure->status, failure->reason);
        cJSON_Delete(copy->details);
        copy->details = cJSON_Duplicate(failure->details, true);
        g_autoptr(GPtrArray) round = result_array_new();
        g_ptr_array_add(round, copy);
        run_writer_add(writer, round);
    }
    return true;
}

void run_writer_add(RunWriter *writer, GPtrArray *round) {
    const Observer *observer = writer->invocation->request.observer;
    g_autoptr(GError) error = NULL;
    if (writer->journal && !journal_add(writer->journal, round, &error))
        observer->warn("%s; the run goes on, but a kill would lose its later rounds",
                       error->message);
    accumulator_add(writer->accumulator, round);
}

const GPtrArray *run_writer_results(const RunWriter *writer, Cell *cell) {
    return accumulator_results(writer->accumulator, cell);
}

static bool store_or_rescue(const RunWriter *writer, GError **error) {
    TIME_PHASE(PHASE_STORE);
    const Invocation *invocation = writer->invocation;
    const Run *run = writer->run;
    bool journal_is_complete = journal_end(writer->journal, run);
    if (!run_is_worth_storing(run) ||
        store_add_run(invocation->project->store, run, &(WriteCounts){0}, error)) {
        journal_remove(writer->journal);
        return true;
    }

    /* A journal that lacks rounds must go even if the receipt was only printed. Once recovered, its
     * run would have the same id as the receipt's, and keep that one out of the store. */
    bool is_saved = rescue_run(invocation->project, run, invocation->request.observer);
    if (is_saved || !journal_is_complete)
        journal_remove(writer->journal);
    return false;
}

/* Benchmarks may read the checkout in every round, so any change puts all of them in doubt. */
static void confirm_source(const RunWriter *writer) {
    g_autofree char *changed = source_revision_find_change(&writer->spec->build->source_revision,
                                                           writer->invocation->project);
    if (!changed)
        return;
    Run *run = writer->run;
    run->source = SOURCE_DIRTY;
    text_replace(&run->diff, source_revision_unknown_diff());
    writer->invocation->request.observer->warn(
        "%s changed during the run, so the results are kept as %.7s" DIRTY_SUFFIX
        ", and not as the commit's. To go on working while you measure, use: bstore run HEAD",
        changed, run->commit);
}

/* A store that cannot be read is reported when the run is added to it. */
static void check_plausibility(const RunWriter *writer) {
    const RunSpec *spec = writer->spec;
    Store *store = writer->invocation->project->store;
    DevicePeaks peaks = {0};
    if (store)
        store_find_peaks(store, &spec->context, &peaks, NULL);
    guint count = plausibility_check(writer->run, spec->plan, spec->device, &peaks);
    if (count > 0)
        writer->invocation->request.observer->warn(
            "%u cell%s on %s %s implausibly fast. Check that each launch succeeds, that the "
            "compiler has not removed the work, and that the declared work is right",
            count, text_plural(count), spec->context.device, count == 1 ? "is" : "are");
}

bool run_writer_finish(RunWriter *writer, bool is_whole, GError **error) {
    writer->run->partial = !is_whole;
    confirm_source(writer);
    accumulator_close(writer->accumulator, writer->run);
    check_plausibility(writer);
    if (writer->journal && !store_or_rescue(writer, error))
        return false;
    const RunSpec *spec = writer->spec;
    if (writer->journal && spec->suite->environment->python && spec->is_only_choice &&
        g_str_equal(spec->device->backend, BACKEND_CPU))
        join_imported_series(writer->invocation->project->store, &spec->context,
                             writer->invocation->request.observer);
    if (!writer->journal || run_is_worth_storing(writer->run))
        g_ptr_array_add(writer->invocation->runs, g_steal_pointer(&writer->run));
    return true;
}
