#include "publish/regression_data.h"

#include "base/text.h"
#include "base/units.h"
#include "history/change_groups.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "model/record.h"
#include "model/record_json.h"
#include "publish/data_file.h"
#include "publish/redact.h"

#include <math.h>

enum {
    STANDING_STEPS = 2000, /* beyond this many in "standing", each group keeps only its worst */
    FEED_ENTRIES = 50,
    STEPS_PER_FEED_ENTRY = 10
};

/* The data files */

void regression_data_append_step(cJSON *array, const ChangePoint *change_point) {
    const Step *step = &change_point->step;
    cJSON *row = append_array(array);
    append_number(row, change_point->commit_index);
    append_number(row, change_point->previous_index);
    append_number(row, change_point->is_regression);
    append_text(row, STEP_STATUS_NAMES[change_point->status]);
    append_rounded(row, step->before);
    append_rounded(row, step->after);
    append_rounded(row, step->low);
    append_rounded(row, step->high);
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
    regression_data_append_step(row, change_point);
}

/* Appends a PackedChangeGroup, with no more than `most_steps` of its worst change points. */
static void append_group(cJSON *array, const ChangeGroup *group, const Timeline *timeline,
                         guint most_steps) {
    g_autoptr(GPtrArray) other_causes = change_group_other_causes(group, timeline);
    const Note *acceptance = change_group_worst(group)->acceptance;
    int gap = timeline_gap(timeline, group->previous_index, group->commit_index);
    cJSON *object = json_append_object(array);
    json_put_number(object, "moment", group->commit_index);
    json_put_number(object, "previous", group->previous_index);
    json_put_number(object, "gap", gap);
    json_put_flag(object, "is_regression", group->is_regression);
    json_put_text(object, "fate", STEP_STATUS_NAMES[group->status]);
    json_put_text(object, "note", acceptance ? acceptance->text : NULL);
    json_put_texts(object, "changes", (const char *const *)other_causes->pdata);
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < MIN(most_steps, group->change_points->len); i++)
        append_group_step(steps, group->change_points->pdata[i]);
}

static bool write_all_groups(const SiteWriter *writer, const GPtrArray *groups, GError **error) {
    g_autoptr(cJSON) array = cJSON_CreateArray();
    EACH(const ChangeGroup, group, groups)
        append_group(array, group, writer->timeline, group->change_points->len);
    return data_file_add_to_index(writer, "events", array, error);
}

static bool write_standing_groups(const SiteWriter *writer, const GPtrArray *groups,
                                  GError **error) {
    g_autoptr(cJSON) array = cJSON_CreateArray();
    guint room = STANDING_STEPS;
    EACH(const ChangeGroup, group, groups) {
        if (!group->is_regression || !step_status_is_open(group->status))
            continue;
        append_group(array, group, writer->timeline, MAX(room, 1));
        room -= MIN(room, group->change_points->len);
    }
    return data_file_add_to_index(writer, "standing", array, error);
}

bool regression_data_write(const SiteWriter *writer, const GPtrArray *groups, GError **error) {
    return write_all_groups(writer, groups, error) && write_standing_groups(writer, groups, error);
}

/* The feed */

/* Appends text between two pieces of markup. XML has no way to write most control characters, so
 * they are made printable first. */
static void append_xml(GString *feed, const char *before, const char *text, const char *after) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(feed, "%s%s%s", before, escaped, after);
}

/* `name` must be valid within a URI. */
static void append_id(GString *feed, const char *project, const char *name) {
    g_autofree char *escaped_project = g_uri_escape_string(project, NULL, FALSE);
    g_autofree char *id = g_strdup_printf("urn:bstore:%s:%s", escaped_project, name);
    append_xml(feed, "<id>", id, "</id>\n");
}

static void append_updated(GString *feed, gint64 seconds_since_1970) {
    g_autofree char *date = time_to_text(seconds_since_1970 * G_USEC_PER_SEC);
    append_xml(feed, "<updated>", date, "</updated>\n");
}

static void append_list_item(GString *feed, const ChangePoint *change_point,
                             const Redaction *redaction) {
    const Metric *metric = change_point->metric;
    g_autofree char *cell = cell_label(change_point->cell);
    g_autofree char *context = context_label(redaction_context(redaction, change_point->context));
    g_autofree char *before = units_format(change_point->step.before, metric->unit);
    g_autofree char *after = units_format(change_point->step.after, metric->unit);
    g_autofree char *text =
        g_strdup_printf("%s, %s: from %s to %s (%s)", cell, metric->name, before, after, context);
    append_xml(feed, "<li>", text, "</li>\n");
}

static const Commit *commit_of(const ChangeGroup *group, const Timeline *timeline) {
    return timeline_commit(timeline, group->commit_index)->commit;
}

static void append_entry(GString *feed, const SiteWriter *writer, const ChangeGroup *group) {
    const Commit *commit = commit_of(group, writer->timeline);
    g_autofree char *hash = g_uri_escape_string(commit->hash, NULL, FALSE);
    g_autofree char *range = change_group_range(group, writer->timeline);
    g_autofree char *title = g_strdup_printf(
        "%s got worse at %s (%u series, %s)", change_group_worst(group)->cell->benchmark->name,
        range, group->change_points->len, STEP_STATUS_NAMES[group->status]);

    g_string_append(feed, "<entry>\n");
    append_id(feed, writer->config->project, hash);
    append_xml(feed, "<title>", title, "</title>\n");
    append_updated(feed, commit->date);
    g_string_append_printf(
        feed, "<link href=\"index.html#/regressions?show=all&amp;commit=%s\"/>\n", hash);
    g_string_append(feed, "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">");
    append_xml(feed, "<p>", commit->subject, "</p><ul>\n");
    for (guint i = 0; i < MIN(group->change_points->len, STEPS_PER_FEED_ENTRY); i++)
        append_list_item(feed, group->change_points->pdata[i], writer->redaction);
    g_string_append(feed, "</ul></div></content>\n</entry>\n");
}

static int newest_first(gconstpointer first, gconstpointer second) {
    const ChangeGroup *a = *(const ChangeGroup *const *)first;
    const ChangeGroup *b = *(const ChangeGroup *const *)second;
    return order_numbers(b->commit_index, a->commit_index);
}

/* Lends the groups that the feed lists, newest first. */
static GPtrArray *select_for_feed(const GPtrArray *groups) {
    GPtrArray *selected = g_ptr_array_new();
    EACH(ChangeGroup, group, groups)
        if (group->is_regression && group->status != STEP_UNCONFIRMED)
            g_ptr_array_add(selected, group);
    g_ptr_array_sort(selected, newest_first);
    g_ptr_array_set_size(selected, (int)MIN(selected->len, FEED_ENTRIES));
    return selected;
}

GString *regression_data_feed(const SiteWriter *writer, const GPtrArray *groups) {
    g_autoptr(GPtrArray) selected = select_for_feed(groups);
    /* The date is a commit's and not the present, so that publishing is reproducible. */
    gint64 updated = 0;
    EACH(const ChangeGroup, group, selected)
        updated = MAX(updated, commit_of(group, writer->timeline)->date);

    const char *project = writer->config->project;
    GString *feed = g_string_new("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
                                 "<feed xmlns=\"http://www.w3.org/2005/Atom\">\n");
    append_id(feed, project, "regressions");
    append_xml(feed, "<title>", project, " regressions</title>\n");
    append_updated(feed, updated);
    g_string_append(feed, "<author><name>bstore</name></author>\n"
                          "<link href=\"index.html#/regressions\"/>\n");
    EACH(const ChangeGroup, group, selected)
        append_entry(feed, writer, group);
    return g_string_append(feed, "</feed>\n");
}
