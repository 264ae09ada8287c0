#include "publish/regression_data.h"

#include "base/text.h"
#include "base/units.h"
#include "model/record_json.h"
#include "publish/overview_data.h"

#include <math.h>

enum { OVERVIEW_STEPS = 2000, FEED_EVENTS = 50, FEED_STEPS = 10 };

static void put_group(cJSON *object, const ChangeGroup *group, const Timeline *timeline,
                      guint most) {
    g_autoptr(GPtrArray) changes = change_group_other_causes(group, timeline);
    const Note *acceptance = change_group_worst(group)->acceptance;
    json_put_number(object, "moment", group->commit_index);
    json_put_number(object, "previous", group->previous_index);
    json_put_number(object, "gap",
                    timeline_gap(timeline, group->previous_index, group->commit_index));
    json_put_flag(object, "is_regression", group->is_regression);
    json_put_text(object, "fate", STEP_STATUS_NAMES[group->status]);
    json_put_text(object, "note", acceptance ? acceptance->text : NULL);
    json_put_texts(object, "changes", (const char *const *)changes->pdata);
    cJSON *rows = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < MIN(most, group->change_points->len); i++) {
        const ChangePoint *change_point = group->change_points->pdata[i];
        cJSON *row = put_array(rows);
        put_text(row, change_point->cell->benchmark->name);
        cJSON_AddItemToArray(row, cell_params_json(change_point->cell));
        put_number(row, change_point->context);
        put_text(row, change_point->metric->name);
        put_text(row, change_point->metric->unit);
        put_number(row, change_point->step.counts[1]);
        put_number(row,
                   change_point->status == STEP_FIXED ? (double)change_point->fixed_index : NAN);
        overview_put_step(put_array(row), change_point);
    }
}

bool regression_data_write(const SiteWriter *writer, GError **error) {
    g_autoptr(cJSON) all = cJSON_CreateArray(), standing = cJSON_CreateArray();
    guint room = OVERVIEW_STEPS;
    EACH(const ChangeGroup, group, writer->regressions->groups) {
        put_group(json_append_object(all), group, writer->timeline, G_MAXUINT);
        if (!group->is_regression || group->status > STEP_UNCONFIRMED)
            continue;
        put_group(json_append_object(standing), group, writer->timeline, MAX(room, 1));
        room -= MIN(room, group->change_points->len);
    }
    return data_file_list(writer, "events", g_steal_pointer(&all), error) &&
           data_file_list(writer, "standing", g_steal_pointer(&standing), error);
}

/* Takes the text. XML has no way to write most control characters. */
static void append_text(GString *feed, const char *before, char *text, const char *after) {
    g_autofree char *printable = text_printable(text),
                    *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(feed, "%s%s%s", before, escaped, after);
    g_free(text);
}

static char *describe_change_point(const ChangePoint *change_point, const Timeline *timeline) {
    g_autofree char *cell = cell_label(change_point->cell),
                    *context = context_label(timeline->contexts->pdata[change_point->context]);
    g_autofree char *before = units_format(change_point->step.before, change_point->metric->unit),
                    *after = units_format(change_point->step.after, change_point->metric->unit);
    return g_strdup_printf("%s, %s: from %s to %s (%s)", cell, change_point->metric->name, before,
                           after, context);
}

static char *make_id(const char *project, const char *rest) {
    g_autofree char *escaped = g_uri_escape_string(project, NULL, FALSE);
    return g_strdup_printf("urn:bstore:%s:%s", escaped, rest);
}

static const Commit *commit_of(const ChangeGroup *group, const Timeline *timeline) {
    return timeline_commit(timeline, group->commit_index)->commit;
}

static void append_entry(GString *feed, const ChangeGroup *group, const Timeline *timeline,
                         const char *project) {
    const Commit *commit = commit_of(group, timeline);
    g_autofree char *range = change_group_range(group, timeline),
                    *hash = g_uri_escape_string(commit->hash, NULL, FALSE);
    append_text(feed, "<entry>\n<id>", make_id(project, hash), "</id>\n");
    append_text(feed, "<title>",
                g_strdup_printf("%s got worse at %s (%u series, %s)",
                                change_group_worst(group)->cell->benchmark->name, range,
                                group->change_points->len, STEP_STATUS_NAMES[group->status]),
                "</title>\n");
    append_text(feed, "<updated>", time_to_text(commit->date * G_USEC_PER_SEC), "</updated>\n");
    g_string_append_printf(
        feed, "<link href=\"index.html#/regressions?show=all&amp;commit=%s\"/>\n", hash);
    g_string_append(feed, "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">");
    append_text(feed, "<p>", g_strdup(commit->subject), "</p><ul>\n");
    for (guint i = 0; i < MIN(group->change_points->len, FEED_STEPS); i++)
        append_text(feed, "<li>", describe_change_point(group->change_points->pdata[i], timeline),
                    "</li>\n");
    g_string_append(feed, "</ul></div></content>\n</entry>\n");
}

static int newest_first(gconstpointer a, gconstpointer b) {
    return (int)(*(const ChangeGroup *const *)b)->commit_index -
           (int)(*(const ChangeGroup *const *)a)->commit_index;
}

GString *regression_data_feed(const SiteWriter *writer, const char *project) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    gint64 updated = 0;
    EACH(ChangeGroup, group, writer->regressions->groups)
        if (group->is_regression && group->status != STEP_UNCONFIRMED)
            g_ptr_array_add(groups, group);
    g_ptr_array_sort(groups, newest_first);
    g_ptr_array_set_size(groups, (int)MIN(groups->len, FEED_EVENTS));
    EACH(const ChangeGroup, group, groups)
        updated = MAX(updated, commit_of(group, writer->timeline)->date);

    GString *feed = g_string_new("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed "
                                 "xmlns=\"http://www.w3.org/2005/Atom\">\n");
    append_text(feed, "<id>", make_id(project, "regressions"), "</id>\n");
    append_text(feed, "<title>", g_strconcat(project, " regressions", NULL), "</title>\n");
    append_text(feed, "<updated>", time_to_text(updated * G_USEC_PER_SEC), "</updated>\n");
    g_string_append(
        feed, "<author><name>bstore</name></author>\n<link href=\"index.html#/regressions\"/>\n");
    EACH(const ChangeGroup, group, groups)
        append_entry(feed, group, writer->timeline, project);
    return g_string_append(feed, "</feed>\n");
}
