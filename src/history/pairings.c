#include "history/pairings.h"

#include "model/implausible.h"
#include "model/profile.h"
#include "model/results.h"
#include "model/run_facts.h"
#include "model/sampling.h"
#include "stats/comparison_count.h"
#include "stats/verdict.h"
#include "store/parallel.h"

#include <math.h>

/* A count that never varies has an interval without width, and would have an infinite weight. */
static const double LEAST_MARGIN = 1e-4;

struct Pairings {
    GHashTable *by_series; /* see series_name() -> GArray of PairedResult */
};

/* A paired run of a clean commit. */
typedef struct PairedSide PairedSide;
struct PairedSide {
    const Run *run;
    guint commit_index, context;
    const PairedSide *old_side; /* for a new side whose partner is one too; else NULL */
    bool is_old_side;           /* it is loaded together with its new side */
};

/* What the threads share. */
typedef struct {
    const Config *config;
    GArray *sides; /* PairedSide */
    GMutex mutex;  /* guards the pairings */
    Pairings *pairings;
} PairingLoad;

static char *series_name(guint context, const char *benchmark, const char *params,
                         const Metric *metric) {
    return g_strdup_printf("%u\n%s\n%s\n%s\n%s", context, benchmark, params, metric->name,
                           metric->unit);
}

/* The new side of a pairing starts later than the old one; see run_link_partners(). */
static GArray *list_sides(const Timeline *timeline) {
    GArray *sides = g_array_new(FALSE, FALSE, sizeof(PairedSide));
    for (guint commit_index = 0; commit_index < timeline->commits->len; commit_index++) {
        const GArray *runs = timeline_commit(timeline, commit_index)->runs;
        for (guint i = 0; i < runs->len; i++) {
            const TimelineRun *run = &g_array_index(runs, TimelineRun, i);
            const PairedSide side = {
                .run = run->run, .commit_index = commit_index, .context = run->context};
            if (run->run->partner)
                g_array_append_val(sides, side);
        }
    }

    PairedSide *all = (PairedSide *)sides->data;
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sides->len; i++)
        g_hash_table_insert(by_id, all[i].run->id, &all[i]);
    for (guint i = 0; i < sides->len; i++) {
        PairedSide *partner = g_hash_table_lookup(by_id, all[i].run->partner);
        if (partner && run_is_partner(partner->run, all[i].run) &&
            partner->run->started < all[i].run->started) {
            all[i].old_side = partner;
            partner->is_old_side = true;
        }
    }
    return sides;
}

/* Threads share the timeline's runs, so each loads a copy of its own. */
static Run *load_run(Store *store, const PairedSide *side, GError **error) {
    g_autoptr(Run) run = store_find_run(store, side->run->id, error);
    return run && store_load_results(store, run, error) ? g_steal_pointer(&run) : NULL;
}

static GHashTable *index_results(const Run *run) {
    GHashTable *results = g_hash_table_new(series_hash, series_equal);
    for (guint i = 0; run && i < run->results->len; i++)
        g_hash_table_add(results, run->results->pdata[i]);
    return results;
}

/* A derived metric is the time again, and was sampled like that. */
static void describe_sampling(const Result *result, GHashTable *own_results,
                              CompanionIndex *companions, PairedResult *paired) {
    const Result wanted = {
        .run = result->run, .cell = result->cell, .metric = {.name = METRIC_TIME}};
    const Result *time =
        result->metric.role == ROLE_DERIVED ? g_hash_table_lookup(own_results, &wanted) : result;
    paired->is_short = time && g_str_equal(time->metric.name, METRIC_TIME) &&
                       result_sampling(time) == SAMPLING_SHORT;

    const Result *plain =
        paired->is_short ? companion_find(companions, result, METRIC_PLAIN_TIME) : result;
    paired->plain = plain ? plain->summary.value : NAN;
}

static bool are_comparable(const Result *old, const Result *new) {
    return old && old->status == STATUS_OK && !result_is_implausible(old) &&
           !metric_is_instruction_count(&new->metric) &&
           g_str_equal(old->metric.unit, new->metric.unit) &&
           g_strcmp0(old->cell->benchmark->version, new->cell->benchmark->version) == 0 &&
           old->round_sizes->len > 0 && old->round_sizes->len == new->round_sizes->len;
}

/* Sets the ratio and its margin as `compare` gives them. Returns false where it has no interval. */
static bool describe_ratio(const Result *old, const Result *new, const VerdictRule *rule,
                           PairedResult *paired) {
    const Pairs pairs = pairs_of_results(old, new);
    const Judgement judgement = verdict_judge_pairs(&pairs, rule);
    paired->log_ratio = log(judgement.ratio);
    paired->margin = fmax(log(judgement.high / judgement.low) / 2, LEAST_MARGIN);
    return pairs.is_log && judgement.low > 0 && isfinite(judgement.high);
}

static void add_result(PairingLoad *load, const PairedSide *side, const Result *result,
                       const PairedResult *paired) {
    g_autofree char *name = series_name(side->context, result->cell->benchmark->name,
                                        result->cell->params, &result->metric);
    LOCK(&load->mutex);
    GArray *results = g_hash_table_lookup(load->pairings->by_series, name);
    if (!results) {
        results = g_array_new(FALSE, FALSE, sizeof(PairedResult));
        g_hash_table_insert(load->pairings->by_series, g_steal_pointer(&name), results);
    }
    g_array_append_vals(results, paired, 1);
}

/* `old` is the run that its ratios are against, or NULL if it is to have none. */
static void add_side(PairingLoad *load, const PairedSide *side, const Run *run, const Run *old) {
    g_autoptr(GHashTable) own_results = index_results(run), old_results = index_results(old);
    g_autoptr(CompanionIndex) companions = companion_index_new();
    VerdictRule rule = {.comparison_count = old ? pairing_comparison_count(old, run) : 0};
    EACH(const Result, result, run->results) {
        if (result->status != STATUS_OK || result_is_implausible(result))
            continue;
        PairedResult paired = {.commit_index = side->commit_index, .reference = NO_COMMIT};
        describe_sampling(result, own_results, companions, &paired);

        const Result *counterpart = g_hash_table_lookup(old_results, result);
        rule.threshold =
            config_threshold_pct(load->config, result->cell->benchmark->name, &result->metric) /
            100;
        if (are_comparable(counterpart, result) &&
            describe_ratio(counterpart, result, &rule, &paired))
            paired.reference = (int)side->old_side->commit_index;
        add_result(load, side, result, &paired);
    }
}

/* A ParallelFn. */
static bool load_side(Store *store, guint index, void *data, GError **error) {
    PairingLoad *load = data;
    const PairedSide *side = &g_array_index(load->sides, PairedSide, index);
    if (side->is_old_side)
        return true;
    STORE_HOLD(store);
    g_autoptr(Run) run = load_run(store, side, error);
    g_autoptr(Run) old = run && side->old_side ? load_run(store, side->old_side, error) : NULL;
    if (!run || (side->old_side && !old))
        return false;

    if (old)
        add_side(load, side->old_side, old, NULL);
    bool has_ratios = old && !run->partial && !run_same_revision(old, run);
    add_side(load, side, run, has_ratios ? old : NULL);
    return true;
}

/* Breaks every tie, so that the order in which threads added the results does not show. */
static int order_by_commit(gconstpointer first, gconstpointer second) {
    const PairedResult *a = first, *b = second;
    int order = order_numbers(a->commit_index, b->commit_index);
    if (order == 0)
        order = order_numbers(a->reference, b->reference);
    return order != 0 ? order : order_numbers(a->log_ratio, b->log_ratio);
}

Pairings *pairings_load(const Store *store, const Timeline *timeline, const Config *config,
                        GError **error) {
    Pairings *pairings = g_new(Pairings, 1);
    pairings->by_series =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) sides = list_sides(timeline);
    PairingLoad load = {.config = config, .sides = sides, .pairings = pairings};
    g_mutex_init(&load.mutex);
    bool is_loaded =
        sides->len == 0 || store_parallel_for(store, sides->len, load_side, &load, error);
    g_mutex_clear(&load.mutex);
    if (!is_loaded) {
        pairings_free(pairings);
        return NULL;
    }

    GHashTableIter each;
    void *results = NULL;
    g_hash_table_iter_init(&each, pairings->by_series);
    while (g_hash_table_iter_next(&each, NULL, &results))
        g_array_sort(results, order_by_commit);
    return pairings;
}

void pairings_free(Pairings *pairings) {
    g_hash_table_unref(pairings->by_series);
    g_free(pairings);
}

const GArray *pairings_of_series(const Pairings *pairings, const SeriesKey *key, guint context) {
    if (g_hash_table_size(pairings->by_series) == 0)
        return NULL;
    g_autofree char *name = series_name(context, key->benchmark, key->params, &key->metric);
    return g_hash_table_lookup(pairings->by_series, name);
}
