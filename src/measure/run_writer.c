#include "measure/run_writer.h"

#include "base/timings.h"
#include "host/files.h"
#include "manage/rescue.h"
#include "suite/provenance.h"

#include <glib/gstdio.h>

static void warn_of_same_programs(const Invocation *invocation, const Build *build,
                                  const Run *run) {
    const Observer *observer = invocation->request.observer;
    EACH(const Run, other, invocation->runs) {
        if (run_same_revision(other, run) &&
            provenance_missed_rebuild(other->provenance, run->provenance)) {
            observer->warn(
                "environments %s and %s set different flags, yet their programs are identical; "
                "make the build start afresh, or build in a folder named $BSTORE_ENVIRONMENT",
                other->context.environment, run->context.environment);
            break;
        }
    }
    bool skips_build = !build->was_built && *build->suite->environment->build;
    g_autofree char *twin = NULL;
    if (run->source == SOURCE_ASSERTED || skips_build)
        store_commit_with_same_programs(invocation->project->store, run, &twin, NULL);
    if (twin) {
        g_autofree char *name = commit_abbreviate(twin);
        observer->warn("the programs are identical to those recorded for %s; make sure that they "
                       "were built from the commit being recorded",
                       name);
    }
}

RunWriter *run_writer_new(Invocation *invocation, const RunSpec *spec, GError **error) {
    Run *run = invocation_new_run(invocation, spec->build, &spec->context);
    g_autofree char *artifacts = g_build_filename(STATE_FOLDER, "artifacts", run->id, NULL);
    char *folder = run->commit
                       ? g_build_filename(invocation->project->config->directory, artifacts, NULL)
                       : g_build_filename(invocation->scratch, run->id, NULL);
    g_autoptr(RunWriter) writer = g_new(RunWriter, 1);
    *writer = (RunWriter){.invocation = invocation,
                          .spec = spec,
                          .run = run,
                          .device_env = device_env_new(spec, invocation->scratch, folder),
                          .accumulator = accumulator_new()};
    g_autofree char *own = g_strconcat(invocation->scratch, "/scratch-", run->id, NULL);
    exec_env_set(&writer->device_env.env, "BSTORE_SCRATCH", own);
    if (!files_make_folder(own, error))
        return NULL;
    if (run->commit) {
        json_put_text(run->provenance, "artifacts", artifacts);
        json_put_texts(run->provenance, "devices", (const char *const *)spec->devices->pdata);
        if (!provenance_describe(run->provenance, spec->suite, spec->device, spec->plan,
                                 spec->build->hashes, error))
            return NULL;
        warn_of_same_programs(invocation, spec->build, run);
    }
    return files_make_folder(folder, error) ? g_steal_pointer(&writer) : NULL;
}

void run_writer_free(RunWriter *writer) {
    g_rmdir(writer->device_env.artifacts); /* which fails, as it should, when something is there */
    device_env_clear(&writer->device_env);
    g_clear_pointer(&writer->run, run_free);
    g_clear_pointer(&writer->journal, journal_free);
    accumulator_free(writer->accumulator);
    g_free(writer);
}

bool run_writer_start(RunWriter *writer, GError **error) {
    if (writer->run->commit) {
        writer->journal = journal_create(writer->invocation->project->store, writer->run, error);
        if (!writer->journal)
            return false;
    }
    EACH(const Result, failure, writer->spec->unlisted) {
        g_autoptr(GPtrArray) round = result_array_new();
        Result *copy = result_new_status(failure->cell, failure->status, failure->reason);
        cJSON_Delete(copy->details);
        copy->details = cJSON_Duplicate(failure->details, true);
        g_ptr_array_add(round, copy);
        run_writer_add(writer, round);
    }
    return true;
}

void run_writer_add(RunWriter *writer, GPtrArray *round) {
    g_autoptr(GError) error = NULL;
    if (writer->journal && !journal_add(writer->journal, round, &error))
        writer->invocation->request.observer->warn(
            "%s; the run goes on, but a kill would lose its later rounds", error->message);
    accumulator_add(writer->accumulator, round);
}

/* A journal that lacks rounds must go, since the run that it gave would keep the receipt's out. */
static bool store_or_rescue(const RunWriter *writer, GError **error) {
    TIME_PHASE(PHASE_STORE);
    const Invocation *invocation = writer->invocation;
    Run *run = writer->run;
    bool is_complete = journal_end(writer->journal, run);
    bool is_stored = !journal_keeps(run) ||
                     store_add_run(invocation->project->store, run, &(WriteCounts){0}, error);
    if (is_stored || rescue_run(invocation->project, run, invocation->request.observer) ||
        !is_complete)
        journal_remove(writer->journal);
    return is_stored;
}

bool run_writer_finish(RunWriter *writer, bool is_whole, GError **error) {
    Invocation *invocation = writer->invocation;
    Run *run = writer->run;
    run->partial = !is_whole;
    accumulator_close(writer->accumulator, run);
    if (writer->journal && !store_or_rescue(writer, error))
        return false;
    if (!writer->journal || journal_keeps(run))
        g_ptr_array_add(invocation->runs, g_steal_pointer(&writer->run));
    return true;
}
