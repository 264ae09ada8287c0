#include "cli/output/print_history.h"

#include "base/text.h"
#include "base/timings.h"
#include "base/units.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "history/change_points.h"
#include "model/record_json.h"
#include "model/results.h"

#include <math.h>

enum { SUBJECT_WIDTH = 50, REASON_WIDTH = 60 };

#define POINT_COLUMNS                                                                              \
    KEY_COLUMNS " commit date branch status reason value low high method basis disturbed version " \
                "step step_ratio subject"

/* A row of a table. It has no point where the commit did not build. */
typedef struct {
    const TimelineCommit *measured;
    const Point *point;
    const ChangePoint *step; /* at this commit, or NULL */
} HistoryRow;

static const ChangePoint *find_step(const KeptSeries *series, guint commit_index) {
    for (guint i = 0; i < series->change_points->len; i++)
        if (g_array_index(series->change_points, ChangePoint, i).commit_index == commit_index)
            return &g_array_index(series->change_points, ChangePoint, i);
    return NULL;
}

/* A failed build is listed from the first point on, if the series has points on its branch. */
static GArray *list_rows(const KeptSeries *series, const Timeline *timeline) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(HistoryRow));
    const Context *context = timeline_context(timeline, series->context);
    g_autofree bool *has_branch = g_new0(bool, timeline->branches->len);
    for (guint commit_index = 0; commit_index < timeline->commits->len; commit_index++) {
        const TimelineCommit *measured = timeline_commit(timeline, commit_index);
        const Point *point = points_find(series->points, commit_index);
        has_branch[measured->branch] |= point != NULL;
        if (!point && !(has_branch[measured->branch] &&
                        runs_have_environment(measured->failed_builds, context->machine,
                                              context->environment)))
            continue;
        const HistoryRow row = {
            .measured = measured, .point = point, .step = find_step(series, commit_index)};
        g_array_append_val(rows, row);
    }
    return rows;
}

static bool has_value(const HistoryRow *row) {
    return row->point && !isnan(row->point->value);
}

static const char *status_of(const HistoryRow *row) {
    return row->point ? STATUS_NAMES[row->point->state->status] : "did not build";
}

/* A companion's own series has its recorded values, which its metric describes. */
static const char *name_evidence(const Metric *metric, Evidence evidence) {
    return EVIDENCE_NAMES[metric_is_picked_by_controls(metric) ? evidence_of_metric(metric)
                                                               : evidence];
}

static const char *verdict_of(const ChangePoint *step) {
    return step->is_regression ? "regressed" : "improved";
}

/* For programs */

static cJSON *row_to_json(const HistoryRow *row, const KeptSeries *series,
                          const Timeline *timeline) {
    const Commit *commit = row->measured->commit;
    const Point *point = has_value(row) ? row->point : NULL;
    g_autofree char *date = time_to_text(commit->date * G_USEC_PER_SEC);
    cJSON *object = cJSON_CreateObject();
    context_put(object, timeline_context(timeline, series->context));
    result_put_cell_and_metric(object, &(Result){.cell = series->cell, .metric = *series->metric});
    json_put_text(object, "commit", commit->hash);
    json_put_text(object, "date", date);
    json_put_text(object, "branch", timeline_branch(timeline, row->measured->branch)->name);
    json_put_text(object, "status", status_of(row));
    json_put_text(object, "reason", row->point ? row->point->state->reason : NULL);
    json_put_number(object, "value", point ? point->value : NAN);
    json_put_number(object, "low", point ? point->low : NAN);
    json_put_number(object, "high", point ? point->high : NAN);
    json_put_text(object, "method", point ? name_evidence(series->metric, point->evidence) : NULL);
    json_put_text(object, "basis", point ? name_evidence(series->metric, point->basis) : NULL);
    json_put_number(object, "disturbed",
                    point && point->disturbed_pct != UNKNOWN_SHARE ? point->disturbed_pct / 100.0
                                                                   : NAN);
    json_put_text(object, "version", row->point ? row->point->state->benchmark->version : NULL);
    json_put_text(object, "step", row->step ? verdict_of(row->step) : NULL);
    json_put_number(object, "step_ratio",
                    row->step ? row->step->step.after / row->step->step.before : NAN);
    json_put_text(object, "subject", commit->subject);
    return object;
}

static void print_as_data(const Regressions *found, Format format) {
    const Timeline *timeline = found->history->timeline;
    DataRows table = data_begin(format, "points", POINT_COLUMNS);
    EACH(const KeptSeries, series, found->series) {
        g_autoptr(GArray) rows = list_rows(series, timeline);
        for (guint i = 0; i < rows->len; i++)
            data_print_row(&table,
                           row_to_json(&g_array_index(rows, HistoryRow, i), series, timeline));
    }
    g_autoptr(cJSON) rest = cJSON_CreateObject();
    json_put_number(rest, "series", found->series->len);
    data_end(&table, rest);
}

/* For people */

/* `previous` is the last point before the row that has a value, or NULL. */
static char *describe_note(const HistoryRow *row, const Point *previous) {
    const Point *point = row->point;
    if (point && point->state->reason)
        return text_shorten(point->state->reason, REASON_WIDTH);
    if (!has_value(row) || !previous)
        return NULL;
    if (g_strcmp0(previous->state->benchmark->version, point->state->benchmark->version) != 0)
        return g_strdup("a new version of the benchmark");
    return previous->basis != point->basis ? g_strdup("not sampled like the row above") : NULL;
}

static char *describe_step(const ChangePoint *step) {
    if (!step)
        return NULL;
    bool is_lost = !step->is_regression && step->status == STEP_FIXED;
    g_autofree char *ratio = step->step.before != 0
                                 ? g_strdup_printf(" %.2f", step->step.after / step->step.before)
                                 : g_strdup("");
    return g_strdup_printf("%s%s, %s", verdict_of(step), ratio,
                           is_lost ? "lost" : STEP_STATUS_NAMES[step->status]);
}

static void add_row(Report *report, const HistoryRow *row, const Point *previous,
                    const Metric *metric, const Timeline *timeline) {
    const char *unit = metric->unit;
    const TimelineCommit *measured = row->measured;
    const Point *point = has_value(row) ? row->point : NULL;
    g_autofree char *date = time_to_text(measured->commit->date * G_USEC_PER_SEC);
    bool is_failure = !row->point || status_is_failure(row->point->state->status);
    report_cell_take(report, TONE_PLAIN, commit_abbreviate(measured->commit->hash));
    report_cell_take(report, TONE_FAINT, g_strdup_printf("%.10s", date));
    report_cell(
        report, TONE_PLAIN,
        measured->branch == MAIN_BRANCH ? NULL : timeline_branch(timeline, measured->branch)->name);
    report_cell_take(report, is_failure ? TONE_BAD : TONE_PLAIN,
                     point ? units_format(point->value, unit) : g_strdup(status_of(row)));
    report_cell_take(report, TONE_FAINT,
                     point && !isnan(point->low)
                         ? units_format_range(point->low, point->high, point->value, unit)
                         : NULL);
    report_cell(report, TONE_FAINT, point ? name_evidence(metric, point->evidence) : NULL);
    report_cell_take(report, TONE_FAINT,
                     point && point->disturbed_pct != UNKNOWN_SHARE
                         ? g_strdup_printf("%u%%", point->disturbed_pct)
                         : NULL);
    report_cell_take(report, row->step && row->step->is_regression ? TONE_BAD : TONE_GOOD,
                     describe_step(row->step));
    report_cell_take(report, TONE_PLAIN, describe_note(row, previous));
    report_cell_take(report, TONE_PLAIN, text_shorten(measured->commit->subject, SUBJECT_WIDTH));
}

static void add_table(Report *report, const KeptSeries *series, const Timeline *timeline) {
    g_autoptr(GArray) rows = list_rows(series, timeline);
    if (rows->len == 0)
        return;
    g_autofree char *cell = cell_label(series->cell);
    g_autofree char *context = context_label(timeline_context(timeline, series->context));
    report_heading(report, "%s, %s, with %s", cell, series->metric->name, context);
    report_table(report, "commit|date|branch|>value|>interval|method|>disturbed|step|note|subject");
    const Point *previous = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const HistoryRow *row = &g_array_index(rows, HistoryRow, i);
        add_row(report, row, previous, series->metric, timeline);
        if (has_value(row))
            previous = row->point;
    }
}

void print_history(const Regressions *found, Format format) {
    TIME_PHASE(PHASE_RENDERING);
    if (format_is_data(format)) {
        print_as_data(found, format);
        return;
    }
    g_autoptr(Report) report = report_new(format);
    EACH(const KeptSeries, series, found->series)
        add_table(report, series, found->history->timeline);
    if (found->series->len > 1)
        report_line(
            report,
            "These are %u series; --bench, --param, --metric and --device choose among them.",
            found->series->len);
    report_print(report);
}
