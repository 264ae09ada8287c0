#include "history/change_groups.h"

#include "model/record_json.h"
#include "stats/verdict.h"

#include <math.h>

static const char *hash_at(const Timeline *timeline, guint commit_index) {
    return timeline_commit(timeline, commit_index)->commit->hash;
}

static void put_place(cJSON *object, const Timeline *timeline, guint previous, guint commit_index) {
    int gap = timeline_gap(timeline, previous, commit_index);
    const Branch *branch =
        timeline->branches->pdata[timeline_commit(timeline, commit_index)->branch];
    json_put_text(object, "commit", hash_at(timeline, commit_index));
    json_put_text(object, "previous_commit", hash_at(timeline, previous));
    json_put_number(object, "commits_between", gap < 0 ? NAN : (double)gap);
    json_put_text(object, "branch", branch->name);
}

static void put_outcome(cJSON *object, const ChangePoint *change_point, GPtrArray *changes) {
    json_put_text(
        object, "verdict",
        VERDICT_NAMES[change_point->is_regression ? VERDICT_REGRESSED : VERDICT_IMPROVED]);
    json_put_text(object, "status", STEP_STATUS_NAMES[change_point->status]);
    json_put_text(object, "note", change_point->acceptance ? change_point->acceptance->text : NULL);
    json_put_texts(object, "changes", (const char *const *)changes->pdata);
    g_ptr_array_unref(changes);
}

static void put_change_point(cJSON *object, const ChangePoint *change_point,
                             const Timeline *timeline) {
    const Step *step = &change_point->step;
    context_put(object, timeline->contexts->pdata[change_point->context]);
    result_put_measure(object,
                       &(Result){.cell = change_point->cell, .metric = *change_point->metric});
    put_place(object, timeline, change_point->previous_index, change_point->commit_index);
    json_put_number(object, "old", step->before);
    json_put_number(object, "new", step->after);
    json_put_number(object, "ratio", step->after / step->before);
    json_put_number(object, "low", step->low);
    json_put_number(object, "high", step->high);
    json_put_number(object, "old_count", step->counts[0]);
    json_put_number(object, "new_count", step->counts[1]);
    json_put_text(object, "likely_after", hash_at(timeline, change_point->likely_after));
    json_put_text(object, "likely_by", hash_at(timeline, change_point->likely_by));
    json_put_text(object, "fixed_commit",
                  change_point->status == STEP_FIXED ? hash_at(timeline, change_point->fixed_index)
                                                     : NULL);
    put_outcome(object, change_point, change_point_other_causes(change_point, timeline));
}

cJSON *change_groups_to_json(const GPtrArray *groups, const Timeline *timeline) {
    cJSON *document = json_new_document();
    cJSON *steps = cJSON_AddArrayToObject(document, "steps"),
          *unconfirmed = cJSON_AddArrayToObject(document, "unconfirmed");
    cJSON *objects = cJSON_AddArrayToObject(document, "events");
    for (guint number = 0; number < groups->len; number++) {
        const ChangeGroup *group = groups->pdata[number];
        const Commit *commit = timeline_commit(timeline, group->commit_index)->commit;
        g_autofree char *date = time_to_text(commit->date * G_USEC_PER_SEC);
        cJSON *object = json_append_object(objects);
        put_place(object, timeline, group->previous_index, group->commit_index);
        json_put_text(object, "subject", commit->subject);
        json_put_text(object, "date", date);
        json_put_number(object, "count", group->change_points->len);
        put_outcome(object, change_group_worst(group), change_group_other_causes(group, timeline));
        EACH(const ChangePoint, change_point, group->change_points) {
            cJSON *step =
                json_append_object(group->status == STEP_UNCONFIRMED ? unconfirmed : steps);
            put_change_point(step, change_point, timeline);
            json_put_number(step, "event", number);
        }
    }
    return document;
}
