#include "cli/output/print_columns.h"

#include "base/text.h"
#include "base/timings.h"
#include "cli/output/comparison_summary.h"
#include "cli/output/json_comparison.h"
#include "cli/output/print_comparison.h"
#include "cli/output/terminal.h"

/* One line of the table: a metric of a cell, in each of the comparisons. */
typedef struct {
    const Result *subject; /* names the line; it is of the first column if that has the cell */
    const Row **rows;      /* for each comparison; NULL where it lacks the cell */
    bool is_listed;        /* some comparison's own table would list it */
} TableLine;

static void table_line_free(TableLine *line) {
    g_free(line->rows);
    g_free(line);
}

static const Result *subject_of(const Row *row) {
    return row->old ? row->old : row->new;
}

static int order_lines(gconstpointer a, gconstpointer b) {
    return result_order((*(const TableLine *const *)a)->subject,
                        (*(const TableLine *const *)b)->subject);
}

static GPtrArray *gather_lines(const GPtrArray *comparisons) {
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)table_line_free);
    g_autoptr(GHashTable) by_series = g_hash_table_new(series_hash, series_equal);
    for (guint column = 0; column < comparisons->len; column++) {
        const Comparison *comparison = comparisons->pdata[column];
        EACH(const Row, row, comparison->rows) {
            TableLine *line = g_hash_table_lookup(by_series, subject_of(row));
            if (!line) {
                line = g_new(TableLine, 1);
                *line = (TableLine){.subject = subject_of(row),
                                    .rows = g_new0(const Row *, comparisons->len)};
                g_hash_table_insert(by_series, (void *)line->subject, line);
                g_ptr_array_add(lines, line);
            }
            line->rows[column] = row;
        }
        EACH(const Row, row, comparison->listed)
            ((TableLine *)g_hash_table_lookup(by_series, subject_of(row)))->is_listed = true;
    }
    g_ptr_array_sort(lines, order_lines);
    return lines;
}

/* Columns are named A to Z, and then A1, B1 and so on, so that no title holds the user's text. */
static char *column_name(guint index) {
    enum { LETTERS = 26 };
    return g_strdup_printf("%c%.0u", 'A' + index % LETTERS, index / LETTERS);
}

static const char *name_of_new_side(const Comparison *comparison) {
    return comparison->across ? comparison->across->sides[1] : comparison->new->name;
}

static void add_legend(Report *report, const GPtrArray *comparisons) {
    const Comparison *first = comparisons->pdata[0];
    comparison_add_side(report, first->across ? "Revision" : "A", first->old);
    if (first->across)
        report_line(report, "A is %s=%s.", first->across->name, first->across->sides[0]);
    const char *caveat = NULL;
    for (guint i = 0; i < comparisons->len; i++) {
        const Comparison *comparison = comparisons->pdata[i];
        g_autofree char *name = column_name(i + 1);
        if (comparison->across)
            report_line(report, "%s is %s=%s.", name, comparison->across->name,
                        name_of_new_side(comparison));
        else
            comparison_add_side(report, name, comparison->new);
        if (!caveat)
            caveat = comparison_caveat(comparison);
    }
    if (caveat)
        report_line(report, "%s", caveat);
}

static void start_table(Report *report, const Context *context, const GPtrArray *comparisons) {
    g_autofree char *label = context_label(context);
    report_heading(report, "%s%s",
                   ((const Comparison *)comparisons->pdata[0])->across ? "A on " : "", label);
    g_autoptr(GString) titles = g_string_new("cell|metric|>A");
    for (guint i = 1; i <= comparisons->len; i++) {
        g_autofree char *name = column_name(i);
        g_string_append_printf(titles, "|>%s|>%s/A|verdict", name, name);
    }
    report_table(report, titles->str);
}

static const char *verdict_word(const Comparison *comparison, Verdict verdict) {
    const char *name = comparison_verdict_name(comparison, verdict);
    return g_str_has_prefix(name, "B ") ? name + 2 : name;
}

/* Returns whether some ratio is against another value of A than the one that is shown. */
static bool add_line(Report *report, const TableLine *line, const GPtrArray *comparisons) {
    const Across *across = ((const Comparison *)comparisons->pdata[0])->across;
    g_autofree char *first_value = NULL;
    for (guint i = 0; !first_value && i < comparisons->len; i++)
        first_value = line->rows[i] ? comparison_value(line->rows[i]->values[SIDE_OLD]) : NULL;
    report_cell_take(report, TONE_PLAIN,
                     cell_label_without(line->subject->cell, across ? across_axis(across) : NULL));
    report_cell(report, TONE_PLAIN, line->subject->metric.name);
    report_cell(report, TONE_PLAIN, first_value);

    bool has_other_value = false;
    for (guint i = 0; i < comparisons->len; i++) {
        const Row *row = line->rows[i];
        g_autofree char *ratio = row ? comparison_ratio(row, row->judgement.ratio) : NULL;
        g_autofree char *own_value = ratio ? comparison_value(row->values[SIDE_OLD]) : NULL;
        bool is_marked = ratio && g_strcmp0(own_value, first_value) != 0;
        has_other_value |= is_marked;
        report_cell_take(report, TONE_PLAIN, row ? comparison_value(row->values[SIDE_NEW]) : NULL);
        report_cell_take(report, TONE_PLAIN,
                         is_marked ? g_strconcat("*", ratio, NULL) : g_strdup(ratio));
        report_cell(report, row ? verdict_tone(row->judgement.verdict) : TONE_FAINT,
                    row ? verdict_word(comparisons->pdata[i], row->judgement.verdict) : "not run");
    }
    return has_other_value;
}

static void add_summaries(Report *report, const GPtrArray *comparisons) {
    for (guint i = 0; i < comparisons->len; i++) {
        const SuiteChange change = comparison_suite_change(comparisons->pdata[i]);
        g_autofree char *name = column_name(i + 1);
        comparison_add_clock_change(report, comparisons->pdata[i], name);
        if (change.count >= 2)
            report_line(report, "The geometric mean of %u ratios of time for %s/A is %.3f.",
                        change.count, name, change.ratio);
    }
}

static void print_table(const GPtrArray *comparisons, Format format) {
    g_autoptr(Report) report = report_new(format);
    add_legend(report, comparisons);
    g_autoptr(GPtrArray) lines = gather_lines(comparisons);
    const Context *context = NULL;
    guint folded = 0;
    bool has_marks = false;
    EACH(const TableLine, line, lines) {
        if (!line->is_listed) {
            folded++;
            continue;
        }
        if (!context || context_order(context, &line->subject->run->context) != 0)
            start_table(report, &line->subject->run->context, comparisons);
        context = &line->subject->run->context;
        has_marks |= add_line(report, line, comparisons);
    }
    if (has_marks)
        report_line(report, "A ratio with a star is against another measurement of A, which was "
                            "sampled like its column.");
    comparison_add_folded(report, folded);
    add_summaries(report, comparisons);
    report_line(report, "For intervals and notes, compare only two.");

    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    EACH(const Comparison, comparison, comparisons)
        text_add_once(commands, comparison->settle_command);
    EACH(const char, command, commands)
        comparison_add_settle_command(report, command);
    report_print(report);
}

/* For CSV, all rows go into one array, and each says which column it is of. */
static void print_as_data(const GPtrArray *comparisons, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *array = cJSON_AddArrayToObject(document, "comparisons");
    EACH(const Comparison, comparison, comparisons) {
        g_autoptr(cJSON) own = comparison_to_json(comparison);
        if (format == FORMAT_JSON) {
            cJSON_AddItemToArray(array, g_steal_pointer(&own));
            continue;
        }
        EACH_JSON(row, json_get(own, "rows")) {
            cJSON *copy = cJSON_Duplicate(row, true);
            json_put_text(copy, "column", name_of_new_side(comparison));
            cJSON_AddItemToArray(array, copy);
        }
    }
    print_data(document, format, "comparisons", COMPARISON_COLUMNS SAMPLING_COLUMNS " column");
}

void print_columns(const GPtrArray *comparisons, Format format) {
    TIME_PHASE(PHASE_RENDERING);
    if (format_is_data(format))
        print_as_data(comparisons, format);
    else
        print_table(comparisons, format);

    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    EACH(const Comparison, comparison, comparisons)
        EACH(const char, warning, comparison->warnings)
            text_add_once(warnings, warning);
    EACH(const char, warning, warnings)
        TERMINAL.warn("%s", warning);
}
