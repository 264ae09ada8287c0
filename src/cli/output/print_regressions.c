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

static char *name_at(const Timeline *timeline, guint commit_index) {
    return commit_abbreviate(timeline_commit(timeline, commit_index)->commit->hash);
}

static const char *title_of(const ChangeGroup *group) {
    static const char *const TITLES[] = {[STEP_STANDING] = "Regression",
                                         [STEP_UNCONFIRMED] = "Worse in one result so far,",
                                         [STEP_ACCEPTED] = "Accepted regression",
                                         [STEP_FIXED] = "Fixed regression",
                                         [STEP_OUTDATED] = "Regression of an earlier version"};
    if (group->is_regression)
        return TITLES[group->status];
    return group->status == STEP_UNCONFIRMED ? "Better in one result so far," : "Improvement";
}

static char *describe_fate(const ChangePoint *change_point, const ChangeGroup *group,
                           const Timeline *timeline) {
    g_autofree char *fixed = name_at(timeline, change_point->fixed_index),
                    *after = name_at(timeline, change_point->likely_after),
                    *by = name_at(timeline, change_point->likely_by);
    GString *text = g_string_new(NULL);
    if (change_point->status == STEP_FIXED)
        g_string_printf(text, "%s at %s", change_point->is_regression ? "fixed" : "lost", fixed);
    else if (change_point->status != group->status)
        g_string_assign(text, STEP_STATUS_NAMES[change_point->status]);
    if (change_point->likely_after != group->previous_index ||
        change_point->likely_by != group->commit_index)
        g_string_append_printf(text, "%swithin %s..%s", text->len > 0 ? "; " : "", after, by);
    return g_string_free(text, FALSE);
}

/* The parts in which the store's contexts differ. */
static char *describe_context(const Timeline *timeline, guint position) {
    const Context *own = timeline->contexts->pdata[position];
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

static void add_row(Report *report, const ChangePoint *change_point, const ChangeGroup *group,
                    const Timeline *timeline) {
    const Step *step = &change_point->step;
    Tone tone = !change_point->is_regression            ? TONE_GOOD
                : change_point->status == STEP_STANDING ? TONE_BAD
                                                        : TONE_PLAIN;
    report_cell_take(report, TONE_PLAIN, cell_label(change_point->cell));
    report_cell(report, TONE_PLAIN, change_point->metric->name);
    report_cell_take(report, TONE_PLAIN, units_format(step->before, change_point->metric->unit));
    report_cell_take(report, TONE_PLAIN, units_format(step->after, change_point->metric->unit));
    report_cell_take(report, tone,
                     step->before != 0 ? g_strdup_printf("%.2f", step->after / step->before)
                                       : NULL);
    report_cell_take(report, TONE_FAINT,
                     isnan(step->low) ? NULL
                                      : g_strdup_printf("%.2f to %.2f", step->low, step->high));
    report_cell_take(report, TONE_FAINT,
                     g_strdup_printf("%u, %u", step->counts[0], step->counts[1]));
    report_cell_take(report, TONE_PLAIN, describe_fate(change_point, group, timeline));
    report_cell_take(report, TONE_PLAIN, describe_context(timeline, change_point->context));
}

static void add_remarks(Report *report, const ChangeGroup *group, const Timeline *timeline) {
    g_autoptr(GPtrArray) changes = change_group_other_causes(group, timeline);
    int gap = timeline_gap(timeline, group->previous_index, group->commit_index);
    if (group->change_points->len > LISTED_STEPS)
        report_line(report, "%u more series; --bench narrows them, and --format csv has them all.",
                    group->change_points->len - LISTED_STEPS);
    EACH(const char, change, changes)
        report_line(report, "It may not be the code: %s.", change);
    if (change_group_worst(group)->acceptance)
        report_line(report, "Accepted: %s", change_group_worst(group)->acceptance->text);
    if (gap <= 0 || !group->is_regression || group->status != STEP_STANDING)
        return;
    int unbuilt = 0;
    for (guint commit_index = group->previous_index + 1; commit_index < group->commit_index;
         commit_index++)
        unbuilt += timeline_is_on_branch(timeline, commit_index, group->branch) &&
                   timeline_commit(timeline, commit_index)->failed_builds->len > 0;
    if (unbuilt == gap) {
        report_line(report, "It is one of %d commits, of which only the last builds.", gap + 1);
        return;
    }
    g_autofree char *range = change_group_range(group, timeline),
                    *pattern = text_exact_pattern(change_group_worst(group)->cell->benchmark->name);
    g_autofree char *command =
        text_command_line((const char *[]){"bstore", "find", range, "--bench", pattern, NULL});
    report_line(report, "It is one of %d commits. Find which with: %s", gap + 1, command);
}

static void add_event(Report *report, const ChangeGroup *group, const Timeline *timeline) {
    const Commit *commit = timeline_commit(timeline, group->commit_index)->commit;
    const Branch *branch = timeline->branches->pdata[group->branch];
    g_autofree char *range = change_group_range(group, timeline),
                    *date = time_to_text(commit->date * G_USEC_PER_SEC);
    g_autofree char *subject = text_shorten(commit->subject, SUBJECT_WIDTH);
    report_heading(report, "%s at %s (%.10s%s%s)%s%s", title_of(group), range, date,
                   group->branch ? ", on " : "", group->branch ? branch->name : "",
                   *subject ? ": " : "", subject);
    report_table(report, "cell|metric|>before|>after|>ratio|>95% interval|>results|note|where");
    for (guint i = 0; i < MIN(group->change_points->len, LISTED_STEPS); i++)
        add_row(report, group->change_points->pdata[i], group, timeline);
    add_remarks(report, group, timeline);
}

void print_regressions(const Regressions *regressions, Format format) {
    TIME_PHASE(PHASE_RENDERING);
    const Timeline *timeline = regressions->timeline;
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = change_groups_to_json(regressions->groups, timeline);
        print_data(document, format, "steps", STEP_COLUMNS);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    guint standing = 0;
    EACH(const ChangeGroup, group, regressions->groups) {
        add_event(report, group, timeline);
        standing += group->is_regression && group->status == STEP_STANDING;
    }
    report_heading(report, "%u standing regression%s, in %u series over %u commit%s.", standing,
                   text_plural(standing), regressions->series_count, timeline->commits->len,
                   text_plural(timeline->commits->len));
    report_print(report);
}
