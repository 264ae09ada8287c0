#include "measure/cell_run.h"

#include "base/text.h"
#include "base/units.h"

#include <string.h>

CellRun *cell_run_new(const PlannedCell *planned) {
    CellRun *cell_run = g_new0(CellRun, 1);
    cell_run->planned = planned;
    cell_run->throttled = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    cell_run->units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return cell_run;
}

void cell_run_free(CellRun *cell_run) {
    g_ptr_array_unref(cell_run->throttled);
    g_hash_table_unref(cell_run->units);
    cJSON_Delete(cell_run->check);
    g_free(cell_run->check_failure);
    g_free(cell_run->output);
    g_free(cell_run);
}

char *cell_run_check_failure(const CellRun *cell_run) {
    const CellRun *checked_by = cell_run->checked_by;
    if (!checked_by || !checked_by->check_failure || checked_by == cell_run)
        return g_strdup(cell_run->check_failure);
    g_autofree char *label = cell_label(checked_by->planned->cell);
    return g_strdup_printf("the check failed for %s: %s", label, checked_by->check_failure);
}

static Qualification qualification_of(const CellRun *cell_run) {
    if (!cell_run->checked_by || !cell_run->checked_by->check)
        return QUALIFICATION_UNVALIDATED;
    if (cell_run->checked_by->check_failure)
        return QUALIFICATION_UNQUALIFIED;
    return cell_run->checked_by == cell_run ? QUALIFICATION_VALIDATED : QUALIFICATION_INHERITED;
}

static void check_units(CellRun *cell_run, Round *round) {
    EACH(const Result, result, round->results) {
        const Metric *metric = &result->metric;
        const char *first = g_hash_table_lookup(cell_run->units, metric->name);
        if (!first)
            g_hash_table_insert(cell_run->units, g_strdup(metric->name), g_strdup(metric->unit));
        else if (!g_str_equal(first, metric->unit))
            round_fail(round, STATUS_FAILED, NULL,
                       "metric \"%s\" changed its unit from \"%s\" to \"%s\"", metric->name, first,
                       metric->unit);
    }
}

static void derive_from_work(const PlannedCell *planned, Round *round) {
    const Result *time = round_find(round, METRIC_TIME);
    double work = planned->requirements->work, scale = 1;
    if (work == 0 || !g_str_equal(time->metric.unit, UNIT_SECONDS))
        return;
    g_autofree char *spelled = g_strconcat(planned->declared->declaration->work_unit, "/s", NULL);
    g_autofree char *rate = units_normalise(spelled, &scale);
    const Metric throughput = {
        .name = "throughput", .unit = rate, .better = BETTER_HIGHER, .role = ROLE_DERIVED};
    const Metric per_item = {.name = "time_per_item",
                             .unit = UNIT_SECONDS,
                             .better = BETTER_LOWER,
                             .role = ROLE_DERIVED};
    bool adds_throughput = !round_find(round, throughput.name);
    bool adds_per_item = !round_find(round, per_item.name);
    for (guint i = 0; i < time->samples->len; i++) {
        double seconds = g_array_index(time->samples, double, i);
        if (adds_throughput && seconds > 0)
            round_add(round, &throughput, scale * work / seconds);
        if (adds_per_item)
            round_add(round, &per_item, seconds / work);
    }
}

static void label_values(const CellRun *cell_run, Round *round) {
    g_autofree char *check_failure = cell_run_check_failure(cell_run);
    derive_from_work(cell_run->planned, round);
    EACH(Result, result, round->results) {
        result->qualification = qualification_of(cell_run);
        result->status = check_failure ? STATUS_INCORRECT : STATUS_OK;
        result->reason = g_strdup(check_failure);
    }
}

/* Marking stages disturbs the rest, so such a round leaves nothing that could be judged. */
static void keep_stages(Round *round, Stages stages) {
    for (guint i = round->results->len; i-- > 0;) {
        Metric *metric = &((Result *)round->results->pdata[i])->metric;
        bool is_total = g_str_equal(metric->name, METRIC_TIME);
        if (!is_total && !g_str_has_prefix(metric->name, METRIC_STAGE)) {
            g_ptr_array_remove_index(round->results, i);
            continue;
        }
        metric->role = ROLE_DIAGNOSTIC;
        text_replace(&metric->name,
                     g_strjoin(":", "stage", STAGES_NAMES[stages],
                               is_total ? NULL : metric->name + strlen(METRIC_STAGE), NULL));
    }
}

static void add_remarks(CellRun *cell_run, Round *round) {
    EACH(char, reason, round->throttled)
        if (!g_ptr_array_find(cell_run->throttled, reason, NULL))
            g_ptr_array_add(cell_run->throttled, reason);
    const CellRequirements *requirements = cell_run->planned->requirements;
    EACH(Result, result, round->results) {
        result->smoke = requirements->smoke;
        if (requirements->boundary)
            json_put_text(result->details, "boundary", requirements->boundary);
        if (cell_run->throttled->len > 0)
            json_put_texts(result->details, "throttled",
                           (const char *const *)cell_run->throttled->pdata);
        if (round->on_host)
            json_put_flag(result->details, "on_host", true);
    }
}

void cell_run_finish_round(CellRun *cell_run, Stages stages, Round *round) {
    check_units(cell_run, round);
    if (round->status == STATUS_OK) {
        label_values(cell_run, round);
    } else {
        cell_run->has_ended = true;
        g_ptr_array_set_size(round->results, 0);
        g_ptr_array_add(round->results,
                        result_new_status(round->cell, round->status, round->reason));
    }
    add_remarks(cell_run, round);

    cJSON *details = round_find(round, METRIC_TIME)->details;
    if (cell_run->checked_by && cell_run->checked_by->check)
        json_put_copy(details, "check", cell_run->checked_by->check);
    const char *output = round->output ? round->output : cell_run->output;
    if (output && *output)
        json_put_text(details, "output", output);
    if (round->note) {
        g_autofree char *note = g_strjoin("; ", round->note, json_text(details, "note"), NULL);
        cJSON_DeleteItemFromObjectCaseSensitive(details, "note");
        json_put_text(details, "note", note);
    }
    if (stages != STAGES_OFF && round->status == STATUS_OK)
        keep_stages(round, stages);
}
