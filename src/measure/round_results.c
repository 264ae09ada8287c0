#include "measure/round_results.h"

#include "measure/rates.h"
#include "model/result_details.h"

RoundHistory round_history_new(void) {
    return (RoundHistory){
        .units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .throttled = g_ptr_array_new_null_terminated(1, NULL, TRUE),
    };
}

void round_history_clear(RoundHistory *history) {
    g_hash_table_unref(history->units);
    g_ptr_array_unref(history->throttled);
}

char *check_failure_for(const CheckOutcome *check, const Cell *cell) {
    if (!check || !check->failure)
        return NULL;
    if (check->cell == cell)
        return g_strdup(check->failure);
    g_autofree char *label = cell_label(check->cell);
    return g_strdup_printf("the check failed for %s: %s", label, check->failure);
}

static Qualification qualification_for(const CheckOutcome *check, const Cell *cell) {
    if (!check || !check->report)
        return QUALIFICATION_UNVALIDATED;
    if (check->failure)
        return QUALIFICATION_UNQUALIFIED;
    return check->cell == cell ? QUALIFICATION_VALIDATED : QUALIFICATION_INHERITED;
}

static void require_same_units(Round *round, GHashTable *units) {
    EACH(const Result, result, round->results) {
        const Metric *metric = &result->metric;
        const char *first = g_hash_table_lookup(units, metric->name);
        if (!first)
            g_hash_table_insert(units, g_strdup(metric->name), g_strdup(metric->unit));
        else if (!g_str_equal(first, metric->unit))
            round_fail(round, STATUS_FAILED, NULL,
                       "metric \"%s\" changed its unit from \"%s\" to \"%s\"", metric->name, first,
                       metric->unit);
    }
}

static void qualify(Round *round, const CheckOutcome *check) {
    g_autofree char *failure = check_failure_for(check, round->cell);
    EACH(Result, result, round->results) {
        result->qualification = qualification_for(check, round->cell);
        result->status = failure ? STATUS_INCORRECT : STATUS_OK;
        result->reason = g_strdup(failure);
    }
}

/* The store keeps the details of a cell's last round, so those name the throttling of all. */
static void describe_all_metrics(Round *round, const CellRequirements *requirements,
                                 GPtrArray *throttled) {
    EACH(char, reason, round->throttled)
        if (!g_ptr_array_find(throttled, reason, NULL))
            g_ptr_array_add(throttled, reason);

    EACH(Result, result, round->results) {
        result->smoke = requirements->smoke;
        if (requirements->boundary)
            result_set_boundary(result, requirements->boundary);
        if (throttled->len > 0)
            result_set_throttling(result, (const char *const *)throttled->pdata);
        if (round->on_host)
            result_set_on_host(result);
    }
}

/* What holds for the cell as a whole is kept once, with its time. */
static void describe_cell(Round *round, const CheckOutcome *check) {
    Result *time = round_find(round, METRIC_TIME);
    if (check && check->report)
        json_put_copy(time->details, "check", check->report);

    const char *output = round->output;
    if (!output && check && check->cell == round->cell)
        output = check->output;
    if (output && *output)
        result_set_output(time, output);
    if (round->note)
        result_add_note(time, round->note);
}

void round_results_prepare(Round *round, const PlannedCell *planned, const Device *device,
                           const CheckOutcome *check, RoundHistory *history) {
    require_same_units(round, history->units);
    if (round->status == STATUS_OK) {
        rates_derive(round, planned, device);
        qualify(round, check);
    } else {
        round_discard_samples(round);
        g_ptr_array_add(round->results,
                        result_new_status(round->cell, round->status, round->reason));
    }
    describe_all_metrics(round, planned->requirements, history->throttled);
    describe_cell(round, check);
}
