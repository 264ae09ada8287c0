#include "history/change_groups_json.h"

#include "history/change_groups.h"
#include "history/change_points.h"
#include "model/record_json.h"
#include "stats/verdict.h"

#include <math.h>

static void put_commits(cJSON *object, const Timeline *timeline, guint previous_index,
                        guint commit_index) {
    int gap = timeline_gap(timeline, previous_index, commit_index);
    guint branch = timeline_commit(timeline, commit_index)->branch;
    json_put_text(object, "commit", timeline_hash(timeline, commit_index));
    json_put_text(object, "previous_commit", timeline_hash(timeline, previous_index));
    json_put_number(object, "commits_between", gap < 0 ? NAN : (double)gap);
    json_put_text(object, "branch", timeline_branch(timeline, branch)->name);
}

static void put_verdict(cJSON *object, const ChangePoint *change_point,
                        const GPtrArray *other_causes) {
    Verdict verdict = change_point->is_regression ? VERDICT_REGRESSED : VERDICT_IMPROVED;
    json_put_text(object, "verdict", VERDICT_NAMES[verdict]);
    json_put_text(object, "status", STEP_STATUS_NAMES[change_point->status]);
    json_put_text(object, "note", change_point->acceptance ? change_point->acceptance->text : NULL);
    json_put_texts(object, "changes", (const char *const *)other_causes->pdata);
}

static void put_change_point(cJSON *object, const ChangePoint *change_point,
                             const Timeline *timeline) {
    const Step *step = &change_point->step;
    context_put(object, timeline_context(timeline, change_point->context));
    result_put_cell_and_metric(
        object, &(Result){.cell = change_point->cell, .metric = *change_point->metric});
    put_commits(object, timeline, change_point->previous_index, change_point->commit_index);
    json_put_number(object, "old", step->before);
    json_put_number(object, "new", step->after);
    json_put_number(object, "ratio", step->after / step->before);
    json_put_number(object, "low", step->low);
    json_put_number(object, "high", step->high);
    json_put_number(object, "old_count", step->counts[0]);
    json_put_number(object, "new_count", step->counts[1]);
    json_put_text(object, "method", EVIDENCE_NAMES[change_point->evidence]);
    json_put_text(object, "likely_after", timeline_hash(timeline, change_point->likely_after));
    json_put_text(object, "likely_by", timeline_hash(timeline, change_point->likely_by));
    bool is_fixed = change_point->status == STEP_FIXED;
    json_put_text(object, "fixed_commit",
                  is_fixed ? timeline_hash(timeline, change_point->fixed_index) : NULL);
    json_put_text(object, "last_commit", timeline_hash(timeline, change_point->last_index));
    g_autoptr(GPtrArray) other_causes = change_point_other_causes(change_point, timeline);
    put_verdict(object, change_point, other_causes);
}

static void put_group(cJSON *object, const ChangeGroup *group, const Timeline *timeline) {
    const Commit *commit = timeline_commit(timeline, group->commit_index)->commit;
    g_autofree char *date = time_to_text(commit->date * G_USEC_PER_SEC);
    g_autoptr(GPtrArray) other_causes = change_group_other_causes(group, timeline);
    put_commits(object, timeline, group->previous_index, group->commit_index);
    json_put_text(object, "subject", commit->subject);
    json_put_text(object, "date", date);
    json_put_number(object, "count", group->change_points->len);
    put_verdict(object, change_group_worst(group), other_causes);
    g_auto(GStrv) acceptances = change_group_acceptances(group);
    json_put_texts(object, "acceptances", (const char *const *)acceptances);
}

cJSON *change_groups_to_json(const GPtrArray *groups, const Timeline *timeline) {
    cJSON *document = json_new_document();
    cJSON *steps = cJSON_AddArrayToObject(document, "steps");
    cJSON *unconfirmed = cJSON_AddArrayToObject(document, "unconfirmed");
    cJSON *events = cJSON_AddArrayToObject(document, "events");
    for (guint i = 0; i < groups->len; i++) {
        const ChangeGroup *group = groups->pdata[i];
        put_group(json_append_object(events), group, timeline);
        cJSON *list = group->status == STEP_UNCONFIRMED ? unconfirmed : steps;
        EACH(const ChangePoint, change_point, group->change_points) {
            cJSON *object = json_append_object(list);
            put_change_point(object, change_point, timeline);
            json_put_number(object, "event", i);
        }
    }
    return document;
}
