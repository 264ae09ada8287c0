#include "measure/schedule_paired.h"

#include "base/timings.h"
#include "host/interrupt.h"
#include "measure/cell_pair.h"

#include <math.h>

/* Unless the protocol says otherwise. */
static const guint MOST_PAIRS[] = {[UNTIL_SETTLED] = 1000, [UNTIL_SPENT] = 60};

typedef struct {
    GPtrArray *open; /* Bout */
    GPtrArray *bouts;
    const Invocation *invocation;
    const char *title;
    Until until;
    guint contexts;
    guint most_pairs;
    double started;
} Contest;

/* In the new side's order, and then the cells that only the old side has. */
static GPtrArray *match_jobs(Lane *old, Lane *new) {
    GPtrArray *bouts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_cell = g_hash_table_new(cell_hash, cell_equal);
    for (int side = 1; side >= 0; side--) {
        EACH(Job, job, (side ? new : old)->jobs) {
            Bout *bout = g_hash_table_lookup(by_cell, job->task->cell);
            if (!bout) {
                bout = g_new(Bout, 1);
                *bout = (Bout){{old, new}};
                g_ptr_array_add(bouts, bout);
                g_hash_table_insert(by_cell, job->task->cell, bout);
            }
            bout->jobs[side] = job;
        }
    }
    return bouts;
}

/* Each cell is taken to go on to its next look, since there is no telling whether that settles it.
 */
static double seconds_left(const Contest *contest, guint look) {
    double budget = contest->invocation->request.protocol->budget, left = 0;
    EACH(const Bout, bout, contest->open)
        if (bout->pairs > 0)
            left += fmax(0, fmin(bout->seconds / bout->pairs * look, budget) - bout->seconds);
    return left;
}

static bool is_spent(const Contest *contest, const Bout *bout) {
    double budget = contest->invocation->request.protocol->budget;
    return bout->pairs >= contest->most_pairs ||
           (bout->pairs >= LEAST_ROUNDS && bout->seconds + bout->seconds / bout->pairs > budget);
}

/* One more pair of each open cell, so that a cell's pairs are spread in time. */
static bool sweep(Contest *contest, guint pair) {
    guint look = MIN(pairs_next_look(pair), contest->most_pairs);
    double left = pair == 1 ? NAN : seconds_left(contest, look);
    double elapsed = clock_seconds() - contest->started;
    EACH(Bout, bout, contest->open) {
        g_autofree char *label = cell_label(bout_job(bout)->task->cell);
        contest->invocation->request.observer->advance(&(Progress){
            contest->title, label, pair, look, isnan(left) ? 0 : elapsed / (elapsed + left), left});
        if (interrupt_requested() || !bout_advance(bout))
            return false;
        if (bout_is_paired(bout) && is_spent(contest, bout))
            bout_end(bout);
    }
    return true;
}

static void look(const Contest *contest) {
    guint gating = 0;
    EACH(const Bout, bout, contest->bouts)
        gating += bout_count_gating(bout);
    const Config *config = contest->invocation->project->config;
    EACH(Bout, bout, contest->open) {
        const char *name = bout_job(bout)->task->cell->benchmark->name;
        const Rule rule = {config_threshold_pct(config, name) / 100, gating * contest->contexts};
        if (bout_is_paired(bout) && bout_is_settled(bout, &rule))
            bout_end(bout);
    }
}

static bool take_pairs(Contest *contest) {
    for (guint pair = 1; contest->open->len > 0; pair++) {
        if (!sweep(contest, pair))
            return false;
        if (contest->until == UNTIL_SETTLED && pair == pairs_next_look(pair))
            look(contest);
        guint kept = 0;
        EACH(Bout, bout, contest->open)
            if (bout_is_open(bout))
                contest->open->pdata[kept++] = bout;
        g_ptr_array_set_size(contest->open, (int)kept);
    }
    return true;
}

/* Contexts are measured one after the other, so they get equal shares of the error rate. */
static guint count_contexts(const Invocation *invocation, const Stop *stop) {
    g_autoptr(GPtrArray) environments =
        suite_environments(invocation->project->config, &invocation->request.scope->filter, NULL);
    return environments->len * stop->devices->len;
}

guint pairing_contexts(const Run *run) {
    return (guint)fmin(fmax(json_number(run->provenance, "contexts"), 1), G_MAXUINT16);
}

static void introduce(Run *run, const char *side, const Run *partner, guint contexts) {
    json_put_text(run->provenance, "side", side);
    run->partner = g_strdup(partner->id);
    json_put_number(run->provenance, "contexts", contexts);
}

bool pairing_run(Invocation *invocation, const Stop *base, const Stop *head, Until until,
                 GError **error) {
    SPEND(PHASE_BENCHMARKS);
    g_autoptr(Recording) old = recording_new(invocation, base, error);
    g_autoptr(Recording) new = old ? recording_new(invocation, head, error) : NULL;
    if (!new)
        return false;
    guint contexts = count_contexts(invocation, head);
    introduce(old->run, "old", new->run, contexts);
    introduce(new->run, "new", old->run, contexts);
    new->run->started = old->run->started + 1;
    if (!recording_start(old, error) || !recording_start(new, error))
        return false;

    g_auto(Lane) old_lane = lane_new(old);
    g_auto(Lane) new_lane = lane_new(new);
    g_autoptr(GPtrArray) bouts = match_jobs(&old_lane, &new_lane);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_extend(open, bouts, NULL, NULL);
    g_autofree char *context = context_label(&head->context);
    g_autofree char *title = g_strconcat("pairs with ", context, NULL);
    guint most = invocation->request.protocol->pairs;
    Contest contest = {
        open,           bouts, invocation, title, until, contexts, most ? most : MOST_PAIRS[until],
        clock_seconds()};
    bool is_whole = take_pairs(&contest);
    bool has_old = recording_finish(old, is_whole, error);
    return recording_finish(new, is_whole, has_old ? error : NULL) && has_old &&
           (is_whole || error_set(error, "stopped before the end"));
}
