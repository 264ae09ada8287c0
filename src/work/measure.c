#include "work/measure.h"

#include "host/files.h"
#include "work/journal.h"
#include "work/provenance.h"
#include "work/subject.h"
#include "work/tally.h"

#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
    Project *project;
    const Request *request;
    const Observer *observer;
    GPtrArray *runs;
    char *id;
    char *scratch;
    /* These two hold for one environment's build. */
    Subject subject;
    GHashTable *hashes;
} Invocation;

typedef struct {
    Tally *tally;
    Journal *journal; /* NULL when nothing is recorded */
    const Observer *observer;
} Recording;

static bool record_round(GPtrArray *results, void *data) {
    Recording *recording = data;
    g_autoptr(GError) error = NULL;
    bool is_written = !recording->journal || journal_add(recording->journal, results, &error);
    if (!is_written)
        recording->observer->warn("stopping early: %s", error->message);
    tally_add(recording->tally, results);
    return is_written;
}

static Run *begin_run(const Invocation *invocation, const Stop *stop) {
    Run *run = run_new();
    run->id = g_uuid_string_random();
    run->invocation = g_strdup(invocation->id);
    run->purpose = g_strdup("run");
    run->context = (Context){g_strdup(stop->context.machine), g_strdup(stop->context.device),
                             g_strdup(stop->context.environment)};
    run->commit = g_strdup(invocation->subject.commit);
    run->diff = g_strdup(invocation->subject.diff);
    run->source = invocation->subject.source;
    run->started = g_get_real_time();
    return run;
}

static void take_results(const Invocation *invocation, const Stop *stop, const Station *station,
                         Journal *journal, Run *run) {
    g_autoptr(Tally) tally = tally_new();
    Recording recording = {tally, journal, invocation->observer};
    EACH(const Result, failure, stop->unlisted) {
        g_autoptr(GPtrArray) round = result_array_new();
        Result *copy = result_new_status(failure->cell, failure->status, failure->reason);
        json_put_text(copy->details, "output", json_text(failure->details, "output"));
        g_ptr_array_add(round, copy);
        record_round(round, &recording);
    }

    g_autofree char *title = context_label(&stop->context);
    const Runner runner = {
        station,   invocation->request->protocol, invocation->observer, title, record_round,
        &recording};
    run->partial = !runner_run(&runner, stop->plan);
    tally_close(tally, run);
}

static bool describe(const Invocation *invocation, const Stop *stop, Run *run, GError **error) {
    run->provenance =
        provenance_describe(stop->suite, stop->device, stop->plan, invocation->hashes, error);
    if (!run->provenance)
        return false;
    const Protocol *protocol = invocation->request->protocol;
    json_put_text(run->provenance, "command", invocation->request->command_line);
    json_put_text(run->provenance, "branch", invocation->subject.branch);
    json_put_flag(run->provenance, "built", !invocation->request->scope->no_build);
    json_put_number(run->provenance, "budget", protocol->budget);
    g_autofree char *artifacts = g_build_filename(STATE_FOLDER, "artifacts", run->id, NULL);
    json_put_text(run->provenance, "artifacts", artifacts);
    return true;
}

static void warn_of_same_programs(const Invocation *invocation, const Stop *stop, const Run *run) {
    EACH(const Run, other, invocation->runs) {
        if (provenance_missed_rebuild(other->provenance, run->provenance)) {
            invocation->observer->warn(
                "environments %s and %s set different flags, yet their programs are identical; "
                "make the build start afresh, or build in a folder named $BSTORE_ENVIRONMENT",
                other->context.environment, run->context.environment);
            break;
        }
    }
    bool skips_build = invocation->request->scope->no_build && *stop->suite->environment->build;
    g_autofree char *twin = run->source == SOURCE_ASSERTED || skips_build
                                ? store_commit_with_same_programs(invocation->project->store, run)
                                : NULL;
    if (twin) {
        g_autofree char *name = commit_abbreviate(twin);
        invocation->observer->warn("the programs are identical to those recorded for %s; make sure "
                                   "that they were built from the commit being recorded",
                                   name);
    }
}

static bool record_stop(Invocation *invocation, const Stop *stop, Station *station,
                        GError **error) {
    Store *store = invocation->project->store;
    g_autoptr(Run) run = begin_run(invocation, stop);
    if (!describe(invocation, stop, run, error))
        return false;
    warn_of_same_programs(invocation, stop, run);

    g_autofree char *artifacts = g_build_filename(invocation->project->config->directory,
                                                  json_text(run->provenance, "artifacts"), NULL);
    if (!files_make_folder(artifacts, error))
        return false;
    station->artifacts = artifacts;
    g_autoptr(Journal) journal = journal_create(store, run, error);
    if (journal)
        take_results(invocation, stop, station, journal, run);
    g_rmdir(artifacts); /* which fails, as it should, when something was left there */
    if (!journal || !journal_commit(journal, store, run, error))
        return false;

    bool is_whole = !run->partial;
    if (journal_keeps(run))
        g_ptr_array_add(invocation->runs, g_steal_pointer(&run));
    return is_whole || error_set(error, "stopped before the end");
}

static bool try_stop(Invocation *invocation, const Stop *stop, Station *station, GError **error) {
    Run *run = begin_run(invocation, stop);
    g_ptr_array_add(invocation->runs, run);
    g_autofree char *artifacts = g_build_filename(invocation->scratch, run->id, NULL);
    if (!files_make_folder(artifacts, error))
        return false;
    station->artifacts = artifacts;
    take_results(invocation, stop, station, NULL, run);
    return !run->partial || error_set(error, "stopped before the end");
}

static bool measure_stop(const Stop *stop, void *data, GError **error) {
    Invocation *invocation = data;
    const Request *request = invocation->request;
    g_autofree char *holder =
        g_strdup_printf("process %d of %s: %s", getpid(), g_get_user_name(), request->command_line);
    g_auto(Station) station = {.scratch = invocation->scratch};
    return station_open(&station, stop, holder, invocation->observer, error) &&
           (request->protocol->quick ? try_stop : record_stop)(invocation, stop, &station, error);
}

static bool settle_subject(void *data, GError **error) {
    Invocation *invocation = data;
    g_hash_table_remove_all(invocation->hashes);
    if (invocation->subject.source == SOURCE_ASSERTED)
        return true;
    subject_clear(&invocation->subject);
    invocation->subject = (Subject){0};
    return subject_settle(&invocation->subject, invocation->project, invocation->request->commit,
                          invocation->observer, error);
}

bool measure_checkout(Project *project, const Request *request, const Observer *observer,
                      GPtrArray *runs, GError **error) {
    bool records = !request->protocol->quick;
    if (records) {
        if (!project_open_store(project, STORE_WRITE, error))
            return false;
        journals_recover(project->store, observer);
    }
    g_autofree char *scratch = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!scratch)
        return false;

    g_autofree char *id = g_uuid_string_random();
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Invocation invocation = {project, request, observer, runs, id, scratch, .hashes = hashes};
    const Visitor visitor = {records ? settle_subject : NULL, measure_stop, &invocation};
    bool is_done = survey(project, request->scope, observer, &visitor, error);
    subject_clear(&invocation.subject);
    files_remove_tree(scratch);
    return is_done;
}
