#include "publish/feed.h"

#include "base/text.h"
#include "base/units.h"
#include "history/change_groups.h"
#include "model/record_json.h"

enum { FEED_ENTRIES = 50, STEPS_PER_FEED_ENTRY = 10 };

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
                             const SiteWriter *writer) {
    const Metric *metric = change_point->metric;
    g_autofree char *cell = cell_label(change_point->cell);
    const Context names = redaction_context(
        writer->redaction, timeline_context(writer->timeline, change_point->context));
    g_autofree char *context = context_label(&names);
    g_autofree char *before = units_format(change_point->step.before, metric->unit);
    g_autofree char *after = units_format(change_point->step.after, metric->unit);
    g_autofree char *text =
        g_strdup_printf("%s, %s: from %s to %s, %s (%s)", cell, metric->name, before, after,
                        STEP_STATUS_NAMES[change_point->status], context);
    append_xml(feed, "<li>", text, "</li>\n");
}

static const Commit *commit_of(const ChangeGroup *group, const Timeline *timeline) {
    return timeline_commit(timeline, group->commit_index)->commit;
}

/* Returns when the group last changed, so that a reader of the feed learns that it was fixed or
 * accepted. That is never the present, so that publishing is reproducible. */
static gint64 last_updated(const ChangeGroup *group, const Timeline *timeline) {
    gint64 updated = commit_of(group, timeline)->date;
    EACH(const ChangePoint, change_point, group->change_points) {
        if (change_point->acceptance)
            updated = MAX(updated, change_point->acceptance->made / G_USEC_PER_SEC);
        if (change_point->status == STEP_FIXED)
            updated =
                MAX(updated, timeline_commit(timeline, change_point->fixed_index)->commit->date);
    }
    return updated;
}

static void append_link(GString *feed, const ChangeGroup *group, const Timeline *timeline,
                        const char *escaped_hash) {
    g_string_append_printf(feed, "<link href=\"index.html#/regressions?show=all&amp;commit=%s",
                           escaped_hash);
    if (group->branch != MAIN_BRANCH) {
        g_string_append(feed, "&amp;branch=");
        g_string_append_uri_escaped(feed, timeline_branch(timeline, group->branch)->name, NULL,
                                    FALSE);
    }
    g_string_append(feed, "\"/>\n");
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
    append_updated(feed, last_updated(group, writer->timeline));
    append_link(feed, group, writer->timeline, hash);
    g_string_append(feed, "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">");
    append_xml(feed, "<p>", commit->subject, "</p>");
    g_auto(GStrv) acceptances = change_group_acceptances(group);
    for (char **line = acceptances; *line; line++)
        append_xml(feed, "<p>", *line, "</p>");
    g_string_append(feed, "<ul>\n");
    for (guint i = 0; i < MIN(group->change_points->len, STEPS_PER_FEED_ENTRY); i++)
        append_list_item(feed, group->change_points->pdata[i], writer);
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

GString *feed_new(const SiteWriter *writer, const GPtrArray *groups) {
    g_autoptr(GPtrArray) selected = select_for_feed(groups);
    gint64 updated = 0;
    EACH(const ChangeGroup, group, selected)
        updated = MAX(updated, last_updated(group, writer->timeline));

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
