#include "publish/regression_data.h"

#include "history/change_groups.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "publish/commit_data.h"
#include "publish/data_file.h"

#include <math.h>

void regression_data_append_step(cJSON *array, const ChangePoint *change_point) {
    const Step *step = &change_point->step;
    cJSON *row = append_array(array);
    append_number(row, change_point->commit_index);
    append_number(row, change_point->previous_index);
    append_number(row, change_point->likely_after);
    append_number(row, change_point->likely_by);
    append_number(row, change_point->is_regression);
    append_text(row, STEP_STATUS_NAMES[change_point->status]);
    append_number(row, step->before);
    append_number(row, step->after);
    append_number(row, step->low);
    append_number(row, step->high);
    append_text(row, EVIDENCE_NAMES[change_point->evidence]);
}

/* Appends a PackedGroupStep, which is a step together with the series that it belongs to. */
static void append_group_step(cJSON *rows, const ChangePoint *change_point) {
    bool is_fixed = change_point->status == STEP_FIXED;
    cJSON *row = append_array(rows);
    append_text(row, change_point->cell->benchmark->name);
    cJSON_AddItemToArray(row, cell_params_json(change_point->cell));
    append_number(row, change_point->context);
    append_text(row, change_point->metric->name);
    append_text(row, change_point->metric->unit);
    append_number(row, change_point->step.counts[1]);
    append_number(row, is_fixed ? (double)change_point->fixed_index : NAN);
    append_number(row, change_point->last_index);
    append_text(row, change_point->acceptance ? change_point->acceptance->text : NULL);
    regression_data_append_step(row, change_point);
}

static bool needs_attention(const ChangePoint *change_point) {
    return change_point->is_regression && step_status_is_open(change_point->status);
}

/* Appends a PackedChangeGroup. */
static void append_group(cJSON *array, const ChangeGroup *group, const SiteWriter *writer,
                         bool only_open) {
    g_autoptr(GPtrArray) other_causes = change_group_other_causes(group, writer->timeline);
    g_auto(GStrv) acceptances = change_group_acceptances(group);
    int gap = timeline_gap(writer->timeline, group->previous_index, group->commit_index);
    cJSON *object = json_append_object(array);
    json_put_number(object, "moment", group->commit_index);
    json_put_number(object, "previous", group->previous_index);
    json_put_number(object, "gap", gap);
    json_put_texts(object, "acceptances", (const char *const *)acceptances);
    commit_data_put_differences(object, "changes", (const char *const *)other_causes->pdata,
                                writer->redaction);
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");
    EACH(const ChangePoint, change_point, group->change_points)
        if (!only_open || needs_attention(change_point))
            append_group_step(steps, change_point);
}

bool regression_data_write(const SiteWriter *writer, const GPtrArray *groups, GError **error) {
    g_autoptr(cJSON) all = cJSON_CreateArray(), open = cJSON_CreateArray();
    EACH(const ChangeGroup, group, groups) {
        append_group(all, group, writer, false);
        if (needs_attention(change_group_worst(group)))
            append_group(open, group, writer, true);
    }
    return data_file_add_to_index(writer, "events", all, error) &&
           data_file_add_to_index(writer, "standing", open, error);
}
