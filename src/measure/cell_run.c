#include "measure/cell_run.h"

#include "base/text.h"
#include "base/units.h"

#include <string.h>

Job *job_new(const Task *task) {
    Job *job = g_new0(Job, 1);
    job->task = task;
    job->throttled = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    job->units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return job;
}

void job_free(Job *job) {
    g_ptr_array_unref(job->throttled);
    g_hash_table_unref(job->units);
    cJSON_Delete(job->check);
    g_free(job->fault);
    g_free(job->output);
    g_free(job);
}

char *job_fault(const Job *job) {
    const Job *judge = job->judge;
    if (!judge || !judge->fault || judge == job)
        return g_strdup(job->fault);
    g_autofree char *label = cell_label(judge->task->cell);
    return g_strdup_printf("the check failed for %s: %s", label, judge->fault);
}

static Qualification qualification_of(const Job *job) {
    if (!job->judge || !job->judge->check)
        return QUALIFICATION_UNVALIDATED;
    if (job->judge->fault)
        return QUALIFICATION_UNQUALIFIED;
    return job->judge == job ? QUALIFICATION_VALIDATED : QUALIFICATION_INHERITED;
}

static void check_units(Job *job, Round *round) {
    EACH(const Result, result, round->results) {
        const Metric *metric = &result->metric;
        const char *first = g_hash_table_lookup(job->units, metric->name);
        if (!first)
            g_hash_table_insert(job->units, g_strdup(metric->name), g_strdup(metric->unit));
        else if (!g_str_equal(first, metric->unit))
            round_fail(round, STATUS_FAILED, NULL,
                       "metric \"%s\" changed its unit from \"%s\" to \"%s\"", metric->name, first,
                       metric->unit);
    }
}

static void derive_from_work(const Task *task, Round *round) {
    const Result *time = round_find(round, METRIC_TIME);
    double work = task->demands->work, scale = 1;
    if (work == 0 || !g_str_equal(time->metric.unit, UNIT_SECONDS))
        return;
    g_autofree char *spelled = g_strconcat(task->member->declaration->work_unit, "/s", NULL);
    g_autofree char *rate = units_normalise(spelled, &scale);
    const Metric throughput = {"throughput", rate, BETTER_HIGHER, ROLE_DERIVED};
    const Metric per_item = {"time_per_item", UNIT_SECONDS, BETTER_LOWER, ROLE_DERIVED};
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

static void label_values(const Job *job, Round *round) {
    g_autofree char *fault = job_fault(job);
    derive_from_work(job->task, round);
    EACH(Result, result, round->results) {
        result->qualification = qualification_of(job);
        result->status = fault ? STATUS_INCORRECT : STATUS_OK;
        result->reason = g_strdup(fault);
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

static void add_remarks(Job *job, Round *round) {
    EACH(char, reason, round->throttled)
        if (!g_ptr_array_find(job->throttled, reason, NULL))
            g_ptr_array_add(job->throttled, reason);
    const Demands *demands = job->task->demands;
    EACH(Result, result, round->results) {
        result->smoke = demands->smoke;
        if (demands->boundary)
            json_put_text(result->details, "boundary", demands->boundary);
        if (job->throttled->len > 0)
            json_put_texts(result->details, "throttled",
                           (const char *const *)job->throttled->pdata);
        if (round->on_host)
            json_put_flag(result->details, "on_host", true);
    }
}

void job_conclude(Job *job, Stages stages, Round *round) {
    check_units(job, round);
    if (round->status == STATUS_OK) {
        label_values(job, round);
    } else {
        job->has_ended = true;
        g_ptr_array_set_size(round->results, 0);
        g_ptr_array_add(round->results,
                        result_new_status(round->cell, round->status, round->reason));
    }
    add_remarks(job, round);

    cJSON *details = round_find(round, METRIC_TIME)->details;
    if (job->judge && job->judge->check)
        json_put_copy(details, "check", job->judge->check);
    const char *output = round->output ? round->output : job->output;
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
