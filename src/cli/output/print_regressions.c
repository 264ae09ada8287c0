#include "cli/output/print_regressions.h"

#include "base/text.h"
#include "base/timings.h"
#include "base/units.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "history/change_groups.h"
#include "history/change_groups_json.h"
#include "history/change_points.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "model/record_json.h"

#include <math.h>

enum { ROWS_PER_GROUP = 12, SUBJECT_WIDTH = 72 };

#define STEP_COLUMNS                                                                               \
    KEY_COLUMNS " commit previous_commit commits_between branch old new ratio low high old_count " \
                "new_count verdict status fixed_commit note changes event method"

static bool is_standing_regression(const ChangeGroup *group) {
    return group->is_regression && group->status == STEP_STANDING;
}

/* The row of one change point */

static char *short_hash(const Timeline *timeline, guint commit_index) {
    return commit_abbreviate(timeline_hash(timeline, commit_index));
}

/* Says what the group's heading does not say of this change point: its own status, and its own
 * range of likely commits. The text may be empty. */
static char *describe_differences(const ChangePoint *change_point, const ChangeGroup *group,
                                  const Timeline *timeline) {
    GString *text = g_string_new(NULL);
    if (change_point->status == STEP_FIXED) {
        g_autofree char *fixed = short_hash(timeline, change_point->fixed_index);
        g_string_printf(text, "%s at %s", change_point->is_regression ? "fixed" : "lost", fixed);
    } else if (change_point->status == STEP_RETIRED) {
        g_autofree char *last = short_hash(timeline, change_point->last_index);
        g_string_printf(text, "last measured at %s", last);
    } else if (change_point->status != group->status) {
        g_string_assign(text, STEP_STATUS_NAMES[change_point->status]);
    }
    if (change_point->likely_after != group->previous_index ||
        change_point->likely_by != group->commit_index) {
        g_autofree char *after = short_hash(timeline, change_point->likely_after);
        g_autofree char *by = short_hash(timeline, change_point->likely_by);
        g_string_append_printf(text, "%swithin %s..%s", text->len > 0 ? "; " : "", after, by);
    }
    return g_string_free(text, FALSE);
}

/* Names only those parts of a context that are not the same throughout the timeline. */
static char *describe_context(const Context *context, const Timeline *timeline) {
    bool devices_differ = false, machines_differ = false, environments_differ = false;
    EACH(const Context, other, timeline->contexts) {
        devices_differ |= !g_str_equal(other->device, context->device);
        machines_differ |= !g_str_equal(other->machine, context->machine);
        environments_differ |= !g_str_equal(other->environment, context->environment);
    }
    const char *parts[] = {devices_differ ? context->device : NULL,
                           machines_differ ? context->machine : NULL,
                           environments_differ ? context->environment : NULL};
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", parts[i]);
    return g_string_free(text, FALSE);
}

static Tone tone_of(const ChangePoint *change_point) {
    if (!change_point->is_regression)
        return TONE_GOOD;
    return change_point->status == STEP_STANDING ? TONE_BAD : TONE_PLAIN;
}

static void add_row(Report *report, const ChangePoint *change_point, const ChangeGroup *group,
                    const Timeline *timeline) {
    const Step *step = &change_point->step;
    const Context *context = timeline_context(timeline, change_point->context);
    char *ratio = step->before != 0 ? g_strdup_printf("%.2f", step->after / step->before) : NULL;
    char *interval =
        isnan(step->low) ? NULL : g_strdup_printf("%.2f to %.2f", step->low, step->high);
    report_cell_take(report, TONE_PLAIN, cell_label(change_point->cell));
    report_cell(report, TONE_PLAIN, change_point->metric->name);
    report_cell_take(report, TONE_PLAIN, units_format(step->before, change_point->metric->unit));
    report_cell_take(report, TONE_PLAIN, units_format(step->after, change_point->metric->unit));
    report_cell_take(report, tone_of(change_point), ratio);
    report_cell_take(report, TONE_FAINT, interval);
    report_cell_take(report, TONE_FAINT,
                     g_strdup_printf("%u, %u", step->counts[0], step->counts[1]));
    report_cell(report, TONE_FAINT,
                change_point->evidence == EVIDENCE_PLAIN ? NULL
                                                         : EVIDENCE_NAMES[change_point->evidence]);
    report_cell_take(report, TONE_PLAIN, describe_differences(change_point, group, timeline));
    report_cell_take(report, TONE_PLAIN, describe_context(context, timeline));
}

/* The section of one group */

static const char *title_of(const ChangeGroup *group) {
    static const char *const TITLES[] = {[STEP_STANDING] = "Regression",
                                         [STEP_UNCONFIRMED] = "Worse in one result so far,",
                                         [STEP_ACCEPTED] = "Accepted regression",
                                         [STEP_RETIRED] =
                                             "Regression of what is no longer measured,",
                                         [STEP_FIXED] = "Fixed regression",
                                         [STEP_OUTDATED] = "Regression of an earlier version",
                                         [STEP_MERGED] = "Regression that reached the main branch,",
                                         [STEP_ABANDONED] = "Regression of an abandoned branch"};
    if (group->is_regression)
        return TITLES[group->status];
    return group->status == STEP_UNCONFIRMED ? "Better in one result so far," : "Improvement";
}

static void add_heading(Report *report, const ChangeGroup *group, const Timeline *timeline) {
    const Commit *commit = timeline_commit(timeline, group->commit_index)->commit;
    g_autofree char *range = change_group_range(group, timeline);
    g_autofree char *date = time_to_text(commit->date * G_USEC_PER_SEC);
    g_autofree char *subject = text_shorten(commit->subject, SUBJECT_WIDTH);
    g_autofree char *on_branch =
        group->branch == MAIN_BRANCH
            ? g_strdup("")
            : g_strconcat(", on ", timeline_branch(timeline, group->branch)->name, NULL);
    report_heading(report, "%s at %s (%.10s%s)%s%s", title_of(group), range, date, on_branch,
                   *subject ? ": " : "", subject);
}

/* Counts the commits between the group's two that are known not to build. */
static int count_failed_builds(const ChangeGroup *group, const Timeline *timeline) {
    int count = 0;
    for (guint i = group->previous_index + 1; i < group->commit_index; i++)
        if (timeline_is_on_branch(timeline, i, group->branch) &&
            timeline_commit(timeline, i)->failed_builds->len > 0)
            count++;
    return count;
}

/* If the cause may be any of several commits, says how to find out which. */
static void add_bisection_advice(Report *report, const ChangeGroup *group,
                                 const Timeline *timeline) {
    int gap = timeline_gap(timeline, group->previous_index, group->commit_index);
    if (gap <= 0)
        return;
    if (count_failed_builds(group, timeline) == gap) {
        report_line(report, "It is one of %d commits, of which only the last builds.", gap + 1);
        return;
    }
    g_autofree char *range = change_group_range(group, timeline);
    g_autofree char *pattern = text_exact_pattern(change_group_worst(group)->cell->benchmark->name);
    g_autofree char *command =
        text_command_line((const char *[]){"bstore", "find", range, "--bench", pattern, NULL});
    report_line(report, "It is one of %d commits. Find which with: %s", gap + 1, command);
}

static void add_remarks(Report *report, const ChangeGroup *group, const Timeline *timeline) {
    if (group->change_points->len > ROWS_PER_GROUP)
        report_line(report, "%u more series; --bench narrows them, and --format csv has them all.",
                    group->change_points->len - ROWS_PER_GROUP);
    g_autoptr(GPtrArray) other_causes = change_group_other_causes(group, timeline);
    EACH(const char, cause, other_causes)
        report_line(report, "It may not be the code: %s.", cause);
    g_auto(GStrv) acceptances = change_group_acceptances(group);
    for (char **line = acceptances; *line; line++)
        report_line(report, "%s", *line);
    if (is_standing_regression(group))
        add_bisection_advice(report, group, timeline);
}

static void add_group(Report *report, const ChangeGroup *group, const Timeline *timeline) {
    add_heading(report, group, timeline);
    report_table(report,
                 "cell|metric|>before|>after|>ratio|>95% interval|>results|method|note|where");
    for (guint i = 0; i < MIN(group->change_points->len, ROWS_PER_GROUP); i++)
        add_row(report, group->change_points->pdata[i], group, timeline);
    add_remarks(report, group, timeline);
}

void print_regressions(const Regressions *regressions, Format format) {
    TIME_PHASE(PHASE_RENDERING);
    const Timeline *timeline = regressions->history->timeline;
    if (format_is_data(format)) {
        g_autoptr(cJSON) document = change_groups_to_json(regressions->groups, timeline);
        print_data(document, format, "steps", STEP_COLUMNS);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    guint standing = 0;
    EACH(const ChangeGroup, group, regressions->groups) {
        add_group(report, group, timeline);
        if (is_standing_regression(group))
            standing++;
    }
    report_heading(report, "%u standing regression%s, in %u series over %u commit%s.", standing,
                   text_plural(standing), regressions->series_count, timeline->commits->len,
                   text_plural(timeline->commits->len));
    report_print(report);
}
