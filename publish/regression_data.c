#include "publish/regression_data.h"

#include "base/text.h"
#include "base/units.h"
#include "model/record_json.h"
#include "publish/overview_data.h"

#include <math.h>

enum { OVERVIEW_STEPS = 2000, FEED_EVENTS = 50, FEED_STEPS = 10 };

static void put_event(cJSON *object, const Event *event, const Timeline *timeline, guint most) {
    g_autoptr(GPtrArray) changes = event_changes(event, timeline);
    const Note *acceptance = event_worst(event)->acceptance;
    json_put_number(object, "moment", event->moment);
    json_put_number(object, "previous", event->previous);
    json_put_number(object, "gap", timeline_gap(timeline, event->previous, event->moment));
    json_put_flag(object, "is_regression", event->is_regression);
    json_put_text(object, "fate", FATE_NAMES[event->fate]);
    json_put_text(object, "note", acceptance ? acceptance->text : NULL);
    json_put_texts(object, "changes", (const char *const *)changes->pdata);
    cJSON *rows = cJSON_AddArrayToObject(object, "steps");
    for (guint i = 0; i < MIN(most, event->shifts->len); i++) {
        const Shift *shift = event->shifts->pdata[i];
        cJSON *row = put_array(rows);
        put_text(row, shift->cell->benchmark->name);
        cJSON_AddItemToArray(row, cell_params_json(shift->cell));
        put_number(row, shift->context);
        put_text(row, shift->metric->name);
        put_text(row, shift->metric->unit);
        put_number(row, shift->step.counts[1]);
        put_number(row, shift->fate == FATE_FIXED ? (double)shift->fixed : NAN);
        overview_put_step(put_array(row), shift);
    }
}

bool news_write(const Edition *edition, GError **error) {
    g_autoptr(cJSON) all = cJSON_CreateArray(), standing = cJSON_CreateArray();
    guint room = OVERVIEW_STEPS;
    EACH(const Event, event, edition->regressions->events) {
        put_event(json_append_object(all), event, edition->timeline, G_MAXUINT);
        if (!event->is_regression || event->fate > FATE_UNCONFIRMED)
            continue;
        put_event(json_append_object(standing), event, edition->timeline, MAX(room, 1));
        room -= MIN(room, event->shifts->len);
    }
    return edition_list(edition, "events", g_steal_pointer(&all), error) &&
           edition_list(edition, "standing", g_steal_pointer(&standing), error);
}

/* Takes the text. XML has no way to write most control characters. */
static void append_text(GString *feed, const char *before, char *text, const char *after) {
    g_autofree char *printable = text_printable(text),
                    *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(feed, "%s%s%s", before, escaped, after);
    g_free(text);
}

static char *describe_shift(const Shift *shift, const Timeline *timeline) {
    g_autofree char *cell = cell_label(shift->cell),
                    *context = context_label(timeline->contexts->pdata[shift->context]);
    g_autofree char *before = units_format(shift->step.before, shift->metric->unit),
                    *after = units_format(shift->step.after, shift->metric->unit);
    return g_strdup_printf("%s, %s: from %s to %s (%s)", cell, shift->metric->name, before, after,
                           context);
}

static char *make_id(const char *project, const char *rest) {
    g_autofree char *escaped = g_uri_escape_string(project, NULL, FALSE);
    return g_strdup_printf("urn:bstore:%s:%s", escaped, rest);
}

static const Commit *commit_of(const Event *event, const Timeline *timeline) {
    return timeline_moment(timeline, event->moment)->commit;
}

static void append_entry(GString *feed, const Event *event, const Timeline *timeline,
                         const char *project) {
    const Commit *commit = commit_of(event, timeline);
    g_autofree char *range = event_range(event, timeline),
                    *hash = g_uri_escape_string(commit->hash, NULL, FALSE);
    append_text(feed, "<entry>\n<id>", make_id(project, hash), "</id>\n");
    append_text(feed, "<title>",
                g_strdup_printf("%s got worse at %s (%u series, %s)",
                                event_worst(event)->cell->benchmark->name, range,
                                event->shifts->len, FATE_NAMES[event->fate]),
                "</title>\n");
    append_text(feed, "<updated>", time_to_text(commit->date * G_USEC_PER_SEC), "</updated>\n");
    g_string_append_printf(
        feed, "<link href=\"index.html#/regressions?show=all&amp;commit=%s\"/>\n", hash);
    g_string_append(feed, "<content type=\"xhtml\"><div xmlns=\"http://www.w3.org/1999/xhtml\">");
    append_text(feed, "<p>", g_strdup(commit->subject), "</p><ul>\n");
    for (guint i = 0; i < MIN(event->shifts->len, FEED_STEPS); i++)
        append_text(feed, "<li>", describe_shift(event->shifts->pdata[i], timeline), "</li>\n");
    g_string_append(feed, "</ul></div></content>\n</entry>\n");
}

static int newest_first(gconstpointer a, gconstpointer b) {
    return (int)(*(const Event *const *)b)->moment - (int)(*(const Event *const *)a)->moment;
}

GString *news_feed(const Edition *edition, const char *project) {
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    gint64 updated = 0;
    EACH(Event, event, edition->regressions->events)
        if (event->is_regression && event->fate != FATE_UNCONFIRMED)
            g_ptr_array_add(events, event);
    g_ptr_array_sort(events, newest_first);
    g_ptr_array_set_size(events, (int)MIN(events->len, FEED_EVENTS));
    EACH(const Event, event, events)
        updated = MAX(updated, commit_of(event, edition->timeline)->date);

    GString *feed = g_string_new("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed "
                                 "xmlns=\"http://www.w3.org/2005/Atom\">\n");
    append_text(feed, "<id>", make_id(project, "regressions"), "</id>\n");
    append_text(feed, "<title>", g_strconcat(project, " regressions", NULL), "</title>\n");
    append_text(feed, "<updated>", time_to_text(updated * G_USEC_PER_SEC), "</updated>\n");
    g_string_append(
        feed, "<author><name>bstore</name></author>\n<link href=\"index.html#/regressions\"/>\n");
    EACH(const Event, event, events)
        append_entry(feed, event, edition->timeline, project);
    return g_string_append(feed, "</feed>\n");
}
