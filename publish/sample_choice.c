#include "publish/sample_choice.h"

#include "history/change_groups.h"

/* A context keeps the samples of so many of its latest runs, and of its latest commits of the main
 * branch. Those differ where old commits were measured late. */
enum { RECENT_COUNT = 5 };

/* Runs are kept whole, the most wanted first, until they have this many results in all. That is
 * every run of a small project. */
enum { WHOLE_RUN_RESULTS = 10000 };

/* Why a run's samples are wanted. */
typedef enum { WANTED_NOT, WANTED_FOR_STEP, WANTED_FOR_TAG, WANTED_AS_RECENT } Wanted;

typedef struct {
    const Timeline *timeline;
    GHashTable *indices; /* Run -> its index among the timeline's runs */
    Wanted *wanted;      /* for each of those */
    GArray *choices;
} Chooser;

static guint index_of(const Chooser *chooser, const TimelineRun *run) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(chooser->indices, run->run));
}

static void want(const Chooser *chooser, guint run_index, Wanted why) {
    chooser->wanted[run_index] = MAX(chooser->wanted[run_index], why);
}

static void want_latest_runs(const Chooser *chooser) {
    const Timeline *timeline = chooser->timeline;
    g_autofree guint *counts = g_new0(guint, timeline->contexts->len);
    for (guint i = timeline->runs->len; i-- > 0;)
        if (counts[timeline_run(timeline, i)->context]++ < RECENT_COUNT)
            want(chooser, i, WANTED_AS_RECENT);
}

static void want_latest_and_tagged_commits(const Chooser *chooser) {
    const Timeline *timeline = chooser->timeline;
    g_autofree guint *counts = g_new0(guint, timeline->contexts->len);
    g_autofree const TimelineCommit **counted =
        g_new0(const TimelineCommit *, timeline->contexts->len);
    for (guint i = timeline->commits->len; i-- > 0;) {
        const TimelineCommit *measured = timeline_commit(timeline, i);
        for (guint k = 0; k < measured->runs->len; k++) {
            const TimelineRun *run = &g_array_index(measured->runs, TimelineRun, k);
            if (measured->tags->len > 0)
                want(chooser, index_of(chooser, run), WANTED_FOR_TAG);
            if (measured->branch != MAIN_BRANCH)
                continue;
            counts[run->context] += counted[run->context] != measured;
            counted[run->context] = measured;
            if (counts[run->context] <= RECENT_COUNT)
                want(chooser, index_of(chooser, run), WANTED_AS_RECENT);
        }
    }
}

static void want_cell_at(const Chooser *chooser, const ChangePoint *change_point,
                         guint commit_index) {
    const GArray *runs = timeline_commit(chooser->timeline, commit_index)->runs;
    for (guint i = 0; i < runs->len; i++) {
        const TimelineRun *run = &g_array_index(runs, TimelineRun, i);
        if (run->context != change_point->context)
            continue;
        SampleChoice *choice =
            &g_array_index(chooser->choices, SampleChoice, index_of(chooser, run));
        if (!choice->cells)
            choice->cells = g_hash_table_new(cell_hash, cell_equal);
        g_hash_table_add(choice->cells, change_point->cell);
        want(chooser, index_of(chooser, run), WANTED_FOR_STEP);
    }
}

static void want_steps(const Chooser *chooser, const GPtrArray *groups) {
    EACH(const ChangeGroup, group, groups) {
        EACH(const ChangePoint, change_point, group->change_points) {
            want_cell_at(chooser, change_point, change_point->previous_index);
            want_cell_at(chooser, change_point, change_point->commit_index);
        }
    }
}

static void sample_choice_clear(void *choice) {
    g_clear_pointer(&((SampleChoice *)choice)->cells, g_hash_table_unref);
}

/* `*room` is how many more results may be kept in whole runs. */
static bool decide(const SiteWriter *writer, const Run *run, Wanted wanted, gint64 *room,
                   SampleChoice *choice, GError **error) {
    if (wanted == WANTED_NOT && *room <= 0)
        return true;
    RunSize size;
    if (!store_run_size(writer->store, run, &size, error))
        return false;
    bool is_whole = *room > 0;
    *room -= size.results;
    /* A receipt that lacked some of the run's results would not match its digest. */
    bool is_complete = !g_hash_table_contains(writer->dictionary->removals, run->id);
    choice->has_receipt = is_whole && is_complete && redaction_allows_receipts(writer->redaction);
    choice->has_samples = size.has_details;
    if (is_whole || wanted != WANTED_FOR_STEP)
        sample_choice_clear(choice);
    return true;
}

GArray *sample_choices_make(const SiteWriter *writer, const GPtrArray *groups, bool keeps_all,
                            GError **error) {
    const Timeline *timeline = writer->timeline;
    g_autoptr(GArray) choices = g_array_new(FALSE, TRUE, sizeof(SampleChoice));
    g_array_set_clear_func(choices, sample_choice_clear);
    g_array_set_size(choices, timeline->runs->len);
    g_autofree Wanted *wanted = g_new0(Wanted, timeline->runs->len);
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < timeline->runs->len; i++)
        g_hash_table_insert(indices, (void *)timeline_run(timeline, i)->run, GUINT_TO_POINTER(i));
    const Chooser chooser = {
        .timeline = timeline, .indices = indices, .wanted = wanted, .choices = choices};
    want_latest_runs(&chooser);
    want_latest_and_tagged_commits(&chooser);
    want_steps(&chooser, groups);

    STORE_HOLD(writer->store);
    gint64 room = keeps_all ? G_MAXINT64 : WHOLE_RUN_RESULTS;
    for (int why = WANTED_AS_RECENT; why >= WANTED_NOT; why--)
        for (guint i = timeline->runs->len; i-- > 0;)
            if (wanted[i] == (Wanted)why &&
                !decide(writer, timeline_run(timeline, i)->run, wanted[i], &room,
                        &g_array_index(choices, SampleChoice, i), error))
                return NULL;
    return g_steal_pointer(&choices);
}
