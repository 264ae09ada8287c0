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
    g_autofree char *twin = run->source == SOURCE_ASSERTED || skips_build
                                ? store_commit_with_same_programs(invocation->project->store, run)
                                : NULL;
    if (twin) {
        g_autofree char *name = commit_abbreviate(twin);
        observer->warn("the programs are identical to those recorded for %s; make sure that they "
                       "were built from the commit being recorded",
                       name);
    }
}

Recording *recording_new(Invocation *invocation, const Stop *stop, GError **error) {
    Run *run = invocation_new_run(invocation, stop->build, &stop->context);
    g_autofree char *artifacts = g_build_filename(STATE_FOLDER, "artifacts", run->id, NULL);
    char *folder = run->commit
                       ? g_build_filename(invocation->project->config->directory, artifacts, NULL)
                       : g_build_filename(invocation->scratch, run->id, NULL);
    g_autoptr(Recording) recording = g_new(Recording, 1);
    *recording = (Recording){invocation, stop, run, station_new(stop, invocation->scratch, folder),
                             tally_new()};
    g_autofree char *own = g_strconcat(invocation->scratch, "/scratch-", run->id, NULL);
    place_set(&recording->station.place, "BSTORE_SCRATCH", own);
    if (!files_make_folder(own, error))
        return NULL;
    if (run->commit) {
        json_put_text(run->provenance, "artifacts", artifacts);
        json_put_texts(run->provenance, "devices", (const char *const *)stop->devices->pdata);
        if (!provenance_describe(run->provenance, stop->suite, stop->device, stop->plan,
                                 stop->build->hashes, error))
            return NULL;
        warn_of_same_programs(invocation, stop->build, run);
    }
    return files_make_folder(folder, error) ? g_steal_pointer(&recording) : NULL;
}

void recording_free(Recording *recording) {
    g_rmdir(recording->station.artifacts); /* which fails, as it should, when something is there */
    station_clear(&recording->station);
    g_clear_pointer(&recording->run, run_free);
    g_clear_pointer(&recording->journal, journal_free);
    tally_free(recording->tally);
    g_free(recording);
}

bool recording_start(Recording *recording, GError **error) {
    if (recording->run->commit) {
        recording->journal =
            journal_create(recording->invocation->project->store, recording->run, error);
        if (!recording->journal)
            return false;
    }
    EACH(const Result, failure, recording->stop->unlisted) {
        g_autoptr(GPtrArray) round = result_array_new();
        Result *copy = result_new_status(failure->cell, failure->status, failure->reason);
        cJSON_Delete(copy->details);
        copy->details = cJSON_Duplicate(failure->details, true);
        g_ptr_array_add(round, copy);
        recording_add(recording, round);
    }
    return true;
}

void recording_add(Recording *recording, GPtrArray *round) {
    g_autoptr(GError) error = NULL;
    if (recording->journal && !journal_add(recording->journal, round, &error))
        recording->invocation->request.observer->warn(
            "%s; the run goes on, but a kill would lose its later rounds", error->message);
    tally_add(recording->tally, round);
}

/* A journal that lacks rounds must go, since the run that it gave would keep the receipt's out. */
static bool store_or_rescue(const Recording *recording, GError **error) {
    SPEND(PHASE_STORE);
    const Invocation *invocation = recording->invocation;
    Run *run = recording->run;
    bool is_complete = journal_end(recording->journal, run);
    bool is_stored =
        !journal_keeps(run) || store_add_run(invocation->project->store, run, &(Intake){0}, error);
    if (is_stored || rescue_run(invocation->project, run, invocation->request.observer) ||
        !is_complete)
        journal_remove(recording->journal);
    return is_stored;
}

bool recording_finish(Recording *recording, bool is_whole, GError **error) {
    Invocation *invocation = recording->invocation;
    Run *run = recording->run;
    run->partial = !is_whole;
    tally_close(recording->tally, run);
    if (recording->journal && !store_or_rescue(recording, error))
        return false;
    if (!recording->journal || journal_keeps(run))
        g_ptr_array_add(invocation->runs, g_steal_pointer(&recording->run));
    return true;
}
