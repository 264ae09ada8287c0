#include "measure/stopping_rule.h"

bool budget_is_spent(double budget, guint rounds, double spent, double next) {
    return rounds >= MIN_ROUNDS && spent + next > budget;
}

/* Whether more pairs could change what is said about this metric. */
static bool is_undecided(const Result *old, const Result *new, const VerdictRule *verdict_rule) {
    if (old->status != STATUS_OK || new->status != STATUS_OK || !result_is_gating(new))
        return false;
    if (g_strcmp0(old->cell->benchmark->version, new->cell->benchmark->version) != 0)
        return false;
    const Pairs pairs = pairs_of_results(old, new);
    return verdict_judge_pairs(&pairs, verdict_rule).verdict == VERDICT_INCONCLUSIVE;
}

static bool has_all_verdicts(const PairProgress *progress, const VerdictRule *verdict_rule) {
    EACH(const Result, new, progress->new_results)
        EACH(const Result, old, progress->old_results)
            if (g_str_equal(old->metric.name, new->metric.name) &&
                is_undecided(old, new, verdict_rule))
                return false;
    return true;
}

bool stopping_rule_looks_after(const StoppingRule *rule, guint pairs) {
    return rule->stops_at_verdict && pairs == pairs_next_look(pairs);
}

bool stopping_rule_ends_cell(const StoppingRule *rule, const PairProgress *progress,
                             const VerdictRule *verdict_rule) {
    guint pairs = progress->pairs;
    if (pairs >= rule->max_pairs ||
        budget_is_spent(rule->budget, pairs, progress->seconds, progress->seconds / pairs))
        return true;
    return stopping_rule_looks_after(rule, pairs) && has_all_verdicts(progress, verdict_rule);
}
