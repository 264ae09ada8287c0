#include "cli/output/print_regressions.h"

#include "base/text.h"
#include "base/timings.h"
#include "base/units.h"
#include "cli/output/print_comparison.h"
#include "cli/output/report.h"
#include "model/record_json.h"

#include <math.h>

enum { LISTED_STEPS = 12, SUBJECT_WIDTH = 72 };

#define STEP_COLUMNS                                                                               \
    KEY_COLUMNS " commit previous_commit commits_between branch old new ratio low high old_count " \
                "new_count verdict status fixed_commit note changes event"

static char *name_at(const Timeline *timeline, guint moment) {
    return commit_abbreviate(timeline_moment(timeline, moment)->commit->hash);
}

static const char *title_of(const Event *event) {
    static const char *const TITLES[] = {[FATE_STANDING] = "Regression",
                                         [FATE_UNCONFIRMED] = "Worse in one result so far,",
                                         [FATE_ACCEPTED] = "Accepted regression",
                                         [FATE_FIXED] = "Fixed regression",
                                         [FATE_OUTDATED] = "Regression of an earlier version"};
    if (event->is_regression)
        return TITLES[event->fate];
    return event->fate == FATE_UNCONFIRMED ? "Better in one result so far," : "Improvement";
}

static char *describe_fate(const Shift *shift, const Event *event, const Timeline *timeline) {
    g_autofree char *fixed = name_at(timeline, shift->fixed),
                    *after = name_at(timeline, shift->earliest),
                    *by = name_at(timeline, shift->latest);
    GString *text = g_string_new(NULL);
    if (shift->fate == FATE_FIXED)
        g_string_printf(text, "%s at %s", shift->is_regression ? "fixed" : "lost", fixed);
    else if (shift->fate != event->fate)
        g_string_assign(text, FATE_NAMES[shift->fate]);
    if (shift->earliest != event->previous || shift->latest != event->moment)
        g_string_append_printf(text, "%swithin %s..%s", text->len > 0 ? "; " : "", after, by);
    return g_string_free(text, FALSE);
}

/* The parts in which the store's contexts differ. */
static char *describe_context(const Timeline *timeline, guint place) {
    const Context *own = timeline->contexts->pdata[place];
    const char *parts[3] = {0};
    EACH(const Context, other, timeline->contexts) {
        parts[0] = g_str_equal(other->device, own->device) ? parts[0] : own->device;
        parts[1] = g_str_equal(other->machine, own->machine) ? parts[1] : own->machine;
        parts[2] = g_str_equal(other->environment, own->environment) ? parts[2] : own->environment;
    }
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", parts[i]);
    return g_string_free(text, FALSE);
}

static void add_row(Report *report, const Shift *shift, const Event *event,
                    const Timeline *timeline) {
    const Step *step = &shift->step;
    Tone tone = !shift->is_regression          ? TONE_GOOD
                : shift->fate == FATE_STANDING ? TONE_BAD
                                               : TONE_PLAIN;
    report_cell_take(report, TONE_PLAIN, cell_label(shift->cell));
    report_cell(report, TONE_PLAIN, shift->metric->name);
    report_cell_take(report, TONE_PLAIN, units_format(step->before, shift->metric->unit));
    report_cell_take(report, TONE_PLAIN, units_format(step->after, shift->metric->unit));
    report_cell_take(report, tone,
                     step->before != 0 ? g_strdup_printf("%.2f", step->after / step->before)
                                       : NULL);
    report_cell_take(report, TONE_FAINT,
                     isnan(step->low) ? NULL
                                      : g_strdup_printf("%.2f to %.2f", step->low, step->high));
    report_cell_take(report, TONE_FAINT,
                     g_strdup_printf("%u, %u", step->counts[0], step->counts[1]));
    report_cell_take(report, TONE_PLAIN, describe_fate(shift, event, timeline));
    report_cell_take(report, TONE_PLAIN, describe_context(timeline, shift->context));
}

static void add_remarks(Report *report, const Event *event, const Timeline *timeline) {
    g_autoptr(GPtrArray) changes = event_changes(event, timeline);
    int gap = timeline_gap(timeline, event->previous, event->moment);
    if (event->shifts->len > LISTED_STEPS)
        report_line(report, "%u more series; --bench narrows them, and --format csv has them all.",
                    event->shifts->len - LISTED_STEPS);
    EACH(const char, change, changes)
        report_line(report, "It may not be the code: %s.", change);
    if (event_worst(event)->acceptance)
        report_line(report, "Accepted: %s", event_worst(event)->acceptance->text);
    if (gap <= 0 || !event->is_regression || event->fate != FATE_STANDING)
        return;
    int unbuilt = 0;
    for (guint moment = event->previous + 1; moment < event->moment; moment++)
        unbuilt += timeline_is_on(timeline, moment, event->branch) &&
                   timeline_moment(timeline, moment)->unbuilt->len > 0;
    if (unbuilt == gap) {
        report_line(report, "It is one of %d commits, of which only the last builds.", gap + 1);
        return;
    }
    g_autofree char *range = event_range(event, timeline),
                    *pattern = text_exact_pattern(event_worst(event)->cell->benchmark->name);
    g_autofree char *command =
        text_command_line((const char *[]){"bstore", "find", range, "--bench", pattern, NULL});
    report_line(report, "It is one of %d commits. Find which with: %s", gap + 1, command);
}

static void add_event(Report *report, const Event *event, const Timeline *timeline) {
    const Commit *commit = timeline_moment(timeline, event->moment)->commit;
    const Branch *branch = timeline->branches->pdata[event->branch];
    g_autofree char *range = event_range(event, timeline),
                    *date = time_to_text(commit->date * G_USEC_PER_SEC);
    g_autofree char *subject = text_shorten(commit->subject, SUBJECT_WIDTH);
    report_heading(report, "%s at %s (%.10s%s%s)%s%s", title_of(event), range, date,
                   event->branch ? ", on " : "", event->branch ? branch->name : "",
                   *subject ? ": " : "", subject);
    report_table(report, "cell|metric|>before|>after|>ratio|>95% interval|>results|note|where");
    for (guint i = 0; i < MIN(event->shifts->len, LISTED_STEPS); i++)
        add_row(report, event->shifts->pdata[i], event, timeline);
    add_remarks(report, event, timeline);
}

void print_regressions(const Regressions *regressions, Format format) {
    SPEND(PHASE_RENDERING);
    const Timeline *timeline = regressions->timeline;
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = events_to_json(regressions->events, timeline);
        print_data(document, format, "steps", STEP_COLUMNS);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    guint standing = 0;
    EACH(const Event, event, regressions->events) {
        add_event(report, event, timeline);
        standing += event->is_regression && event->fate == FATE_STANDING;
    }
    report_heading(report, "%u standing regression%s, in %u series over %u commit%s.", standing,
                   text_plural(standing), regressions->series, timeline->moments->len,
                   text_plural(timeline->moments->len));
    report_print(report);
}

static cJSON *finding_to_json(const Finding *finding) {
    const Row *row = finding->row;
    cJSON *document = json_new_document(),
          *object = json_append_object(cJSON_AddArrayToObject(document, "found"));
    result_put_key(object, row->new);
    json_put_text(object, "commit", finding->proof->new->commit->hash);
    json_put_text(object, "previous_commit", finding->proof->old->commit->hash);
    json_put_texts(object, "untested", (const char *const *)finding->untested);
    json_put_number(object, "old", row->old->summary.value);
    json_put_number(object, "new", row->new->summary.value);
    json_put_number(object, "ratio", row->judgement.ratio);
    json_put_number(object, "low", row->judgement.low);
    json_put_number(object, "high", row->judgement.high);
    json_put_number(object, "pairs", row->pairs);
    json_put_number(document, "measured", finding->measured);
    json_put_number(document, "reused", finding->reused);
    return document;
}

void print_finding(const Finding *finding, Format format) {
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = finding_to_json(finding);
        print_data(document, format, "found",
                   KEY_COLUMNS " commit previous_commit untested old new ratio low high pairs");
        return;
    }
    const Row *row = finding->row;
    const Commit *commit = finding->proof->new->commit;
    g_autoptr(Report) report = report_new(format);
    g_autofree char *name = commit_abbreviate(commit->hash), *cell = cell_label(row->new->cell),
                    *where = context_label(&row->new->run->context);
    g_autofree char *old = comparison_value(row->old), *new = comparison_value(row->new);
    report_heading(report, "The first %s commit is %s: %s",
                   *finding->untested ? "measurably bad" : "bad", name, commit->subject);
    report_line(report, "%s, %s, with %s: from %s to %s", cell, row->new->metric.name, where, old,
                new);
    if (!isnan(row->judgement.low))
        report_line(report, "The ratio is %.3f (%.3f to %.3f), from %u pairs.",
                    row->judgement.ratio, row->judgement.low, row->judgement.high, row->pairs);
    for (char **hash = finding->untested; *hash; hash++) {
        g_autofree char *other = commit_abbreviate(*hash);
        report_line(report, "The cause may also be %s, which could not be measured.", other);
    }
    report_line(report, "Searched %u commit%s with %u new comparison%s and %u from the store.",
                finding->commits, text_plural(finding->commits), finding->measured,
                text_plural(finding->measured), finding->reused);
    report_print(report);
}
