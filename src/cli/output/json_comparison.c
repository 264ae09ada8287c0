#include "cli/output/json_comparison.h"

#include "base/common.h"
#include "compare/like_with_like.h"
#include "compare/row.h"
#include "model/record.h"
#include "model/record_json.h"
#include "model/result_details.h"
#include "project/revision_results.h"
#include "stats/verdict.h"

#include <math.h>

static cJSON *side_to_json(const RevisionResults *revision) {
    g_auto(GStrv) commands = revision_results_commands(revision);
    g_autofree char *label = revision_results_label(revision);
    cJSON *side = cJSON_CreateObject();
    json_put_text(side, "revision", revision->name);
    json_put_text(side, "label", label);
    json_put_text(side, "commit", revision->commit->hash);
    json_put_text(side, "diff", revision->diff);
    json_put_text(side, "subject", revision->commit->subject);
    json_put_texts(side, "commands", (const char *const *)commands);
    return side;
}

/* `side` is "old" or "new", and starts each key. `value` is the result or its companion. Without a
 * result, every value is null. */
static void put_side(cJSON *object, const char *side, const Result *result, const Result *value) {
    g_autofree char *unit = g_strconcat(side, "_unit", NULL);
    g_autofree char *status = g_strconcat(side, "_status", NULL);
    g_autofree char *qualification = g_strconcat(side, "_qualification", NULL);
    g_autofree char *boundary = g_strconcat(side, "_boundary", NULL);
    json_put_number(object, side, value ? value->summary.value : NAN);
    json_put_text(object, unit, result ? result->metric.unit : NULL);
    json_put_text(object, boundary, result ? result_boundary(result) : NULL);
    json_put_text(object, status, result ? STATUS_NAMES[result->status] : NULL);
    json_put_text(object, qualification,
                  result ? QUALIFICATION_NAMES[result->qualification] : NULL);
}

static void put_row(cJSON *object, const Row *row) {
    const Result *result = row_result(row);
    result_put_key(object, result);
    json_put_text(object, "better", BETTER_NAMES[result->metric.better]);
    json_put_flag(object, "smoke", result->smoke);
    put_side(object, "old", row->old, row->values[0]);
    put_side(object, "new", row->new, row->values[1]);
    json_put_number(object, "ratio", row->judgement.ratio);
    json_put_number(object, "low", row->judgement.low);
    json_put_number(object, "high", row->judgement.high);
    json_put_number(object, "pairs", row->pairs > 0 ? (double)row->pairs : NAN);
    json_put_number(object, "threshold_pct", row->threshold_pct);
    json_put_text(object, "verdict", VERDICT_NAMES[row->judgement.verdict]);
    json_put_text(object, "note", row->note);

    bool has_values = row_is_ok_on_both_sides(row);
    json_put_text(object, "sampling", has_values ? SAMPLING_NAMES[row_sampling(row)] : NULL);
    json_put_number(object, "clock_ratio", has_values ? exp(row->recorded.clock_correction) : NAN);
}

static void put_suite_change(cJSON *document, const Comparison *comparison) {
    const SuiteChange change = comparison_suite_change(comparison);
    if (change.count < 2) {
        cJSON_AddNullToObject(document, "geometric_mean");
        return;
    }
    cJSON *object = cJSON_AddObjectToObject(document, "geometric_mean");
    json_put_number(object, "count", change.count);
    json_put_number(object, "ratio", change.ratio);
    json_put_number(object, "low", change.low);
    json_put_number(object, "high", change.high);
    json_put_number(object, "median", change.typical);
    json_put_flag(object, "shift", change.is_shift);
}

static void put_across(cJSON *document, const Comparison *comparison) {
    cJSON *object = cJSON_AddObjectToObject(document, "across");
    json_put_text(object, "name", comparison->across->name);
    json_put_text(object, "old", comparison->across->sides[0]);
    json_put_text(object, "new", comparison->across->sides[1]);
    json_put_text(object, "note", comparison_caveat(comparison));
}

cJSON *comparison_to_json(const Comparison *comparison) {
    cJSON *document = json_new_document();
    if (comparison->across)
        put_across(document, comparison);
    cJSON_AddItemToObject(document, "old", side_to_json(comparison->old));
    cJSON_AddItemToObject(document, "new", side_to_json(comparison->new));
    cJSON *counts = cJSON_AddObjectToObject(document, "counts");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put_number(counts, VERDICT_NAMES[verdict], comparison->counts[verdict]);
    put_suite_change(document, comparison);
    json_put_text(document, "settle_command", comparison->settle_command);
    cJSON *warnings = cJSON_AddArrayToObject(document, "warnings");
    EACH(const char, warning, comparison->warnings)
        cJSON_AddItemToArray(warnings, cJSON_CreateString(warning));
    cJSON *rows = cJSON_AddArrayToObject(document, "rows");
    EACH(const Row, row, comparison->shown) {
        cJSON *object = json_append_object(rows);
        put_row(object, row);
        if (comparison->across)
            result_put_key(cJSON_AddObjectToObject(object, "old_key"), row->old);
    }
    return document;
}

/* `objects` is the JSON array that has an object for each of `rows`, in the same order. */
static void put_outcomes(cJSON *objects, const GPtrArray *rows) {
    cJSON *object = objects->child;
    EACH(const Row, row, rows) {
        json_put_text(object, "outcome", OUTCOME_NAMES[gate_outcome_of(row)]);
        object = object->next;
    }
}

cJSON *gate_to_json(const Gate *gate) {
    cJSON *document = NULL;
    if (gate->comparison) {
        document = comparison_to_json(gate->comparison);
        put_outcomes(json_get(document, "rows"), gate->comparison->shown);
    } else {
        document = json_new_document();
        cJSON_AddArrayToObject(document, "rows");
    }

    cJSON *object = cJSON_AddObjectToObject(document, "gate");
    json_put_text(object, "result", RULING_NAMES[gate->ruling]);
    json_put_text(object, "reason", gate->reason);
    json_put_flag(object, "advisory", gate->policy.advisory);
    json_put_flag(object, "strict", gate->policy.strict);
    json_put_number(object, "not_judged", gate_count_unjudged(gate));
    cJSON *cells = cJSON_AddObjectToObject(object, "cells");
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_put_number(cells, OUTCOME_NAMES[outcome], gate->counts[outcome]);
    return document;
}
