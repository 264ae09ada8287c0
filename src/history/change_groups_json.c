#include "history/change_groups.h"

#include "model/record_json.h"
#include "stats/verdict.h"

#include <math.h>

static const char *hash_at(const Timeline *timeline, guint moment) {
    return timeline_moment(timeline, moment)->commit->hash;
}

static void put_place(cJSON *object, const Timeline *timeline, guint previous, guint moment) {
    int gap = timeline_gap(timeline, previous, moment);
    const Branch *branch = timeline->branches->pdata[timeline_moment(timeline, moment)->branch];
    json_put_text(object, "commit", hash_at(timeline, moment));
    json_put_text(object, "previous_commit", hash_at(timeline, previous));
    json_put_number(object, "commits_between", gap < 0 ? NAN : (double)gap);
    json_put_text(object, "branch", branch->name);
}

static void put_outcome(cJSON *object, const Shift *shift, GPtrArray *changes) {
    json_put_text(object, "verdict",
                  VERDICT_NAMES[shift->is_regression ? VERDICT_REGRESSED : VERDICT_IMPROVED]);
    json_put_text(object, "status", FATE_NAMES[shift->fate]);
    json_put_text(object, "note", shift->acceptance ? shift->acceptance->text : NULL);
    json_put_texts(object, "changes", (const char *const *)changes->pdata);
    g_ptr_array_unref(changes);
}

static void put_shift(cJSON *object, const Shift *shift, const Timeline *timeline) {
    const Step *step = &shift->step;
    context_put(object, timeline->contexts->pdata[shift->context]);
    result_put_measure(object, &(Result){.cell = shift->cell, .metric = *shift->metric});
    put_place(object, timeline, shift->previous, shift->moment);
    json_put_number(object, "old", step->before);
    json_put_number(object, "new", step->after);
    json_put_number(object, "ratio", step->after / step->before);
    json_put_number(object, "low", step->low);
    json_put_number(object, "high", step->high);
    json_put_number(object, "old_count", step->counts[0]);
    json_put_number(object, "new_count", step->counts[1]);
    json_put_text(object, "likely_after", hash_at(timeline, shift->earliest));
    json_put_text(object, "likely_by", hash_at(timeline, shift->latest));
    json_put_text(object, "fixed_commit",
                  shift->fate == FATE_FIXED ? hash_at(timeline, shift->fixed) : NULL);
    put_outcome(object, shift, shift_changes(shift, timeline));
}

cJSON *events_to_json(const GPtrArray *events, const Timeline *timeline) {
    cJSON *document = json_new_document();
    cJSON *steps = cJSON_AddArrayToObject(document, "steps"),
          *unconfirmed = cJSON_AddArrayToObject(document, "unconfirmed");
    cJSON *objects = cJSON_AddArrayToObject(document, "events");
    for (guint number = 0; number < events->len; number++) {
        const Event *event = events->pdata[number];
        const Commit *commit = timeline_moment(timeline, event->moment)->commit;
        g_autofree char *date = time_to_text(commit->date * G_USEC_PER_SEC);
        cJSON *object = json_append_object(objects);
        put_place(object, timeline, event->previous, event->moment);
        json_put_text(object, "subject", commit->subject);
        json_put_text(object, "date", date);
        json_put_number(object, "count", event->shifts->len);
        put_outcome(object, event_worst(event), event_changes(event, timeline));
        EACH(const Shift, shift, event->shifts) {
            cJSON *step = json_append_object(event->fate == FATE_UNCONFIRMED ? unconfirmed : steps);
            put_shift(step, shift, timeline);
            json_put_number(step, "event", number);
        }
    }
    return document;
}
