#include "cli/output/print_profiles.h"

#include "base/text.h"
#include "base/units.h"
#include "cli/output/json_profiles.h"
#include "cli/output/terminal.h"
#include "host/files.h"
#include "publish/flame_page.h"

#include <math.h>
#include <string.h>

/* How many functions a table lists, of those that grew and of those that fell. */
typedef struct {
    guint grown, fallen;
} TableSize;

static const TableSize FULL = {.grown = 10, .fallen = 5}, BRIEF = {.grown = 5, .fallen = 2};
static const TableSize EVERYTHING = {.grown = G_MAXUINT, .fallen = G_MAXUINT};

enum { NAME_WIDTH = 60, CALLER_WIDTH = 32, LISTED_CALLERS = 3 };

/* A function is listed if it changed by this share of the one that changed most. */
static const double MIN_LISTED_SHARE = 0.01;

/* ---- Numbers ---- */

/* Counts are written in full, since a change may be in their last digits. */
static char *format_cost(double cost, const char *unit) {
    if (g_str_equal(unit, UNIT_SECONDS))
        return cost == 0 ? g_strdup("0") : units_format(cost, unit);
    if (fabs(cost) < 100 && cost != rint(cost))
        return g_strdup_printf("%.3g", cost);
    GString *digits = g_string_new(NULL);
    g_string_printf(digits, "%.0f", cost);
    for (gssize at = (gssize)digits->len - 3; at > (cost < 0); at -= 3)
        g_string_insert_c(digits, at, ',');
    return g_string_free(digits, FALSE);
}

static char *format_change(double change, double margin, const char *unit) {
    g_autofree char *size = format_cost(change, unit);
    g_autofree char *doubt = isnan(margin) ? NULL : format_cost(margin, unit);
    return g_strconcat(change > 0 ? "+" : "", size, doubt ? " ± " : NULL, doubt, NULL);
}

static char *format_share(double share) {
    return isnan(share) ? NULL : g_strdup_printf("%.*f%%", fabs(share) < 0.1, 100 * share);
}

/* ---- The table of functions ---- */

/* A long name of C++ or Rust first loses what is in its brackets. */
static char *shorten_name(const char *name, guint width) {
    g_autoptr(GRegex) brackets = g_regex_new(
        "(?<=\\w)(<(?:[^<>]++|(?1))*+>)|(?<=[\\w>])(\\((?:[^()]++|(?2))*+\\))", 0, 0, NULL);
    g_autofree char *bare = text_width(name) > width
                                ? g_regex_replace_literal(brackets, name, -1, 0, "", 0, NULL)
                                : NULL;
    return text_shorten(bare ? bare : name, width);
}

static char *marked_name(const ProfileDiff *diff, const char *name, guint width) {
    g_autofree char *shortened = shorten_name(name, width);
    return g_strconcat(shortened, g_hash_table_contains(diff->touched, name) ? " *" : "", NULL);
}

static char *describe_callers(const ProfileDiff *diff, const FunctionChange *function) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; function->callers[i] && i <= LISTED_CALLERS; i++) {
        g_autofree char *name = marked_name(diff, function->callers[i], CALLER_WIDTH);
        g_string_append_printf(text, "%s%s", i > 0 ? " ← " : "", i < LISTED_CALLERS ? name : "...");
    }
    return g_string_free(text, FALSE);
}

static char *describe_source(const SourceRange *source) {
    if (!source)
        return NULL;
    g_autofree char *file = g_path_is_absolute(source->file) ? g_path_get_basename(source->file)
                                                             : g_strdup(source->file);
    return source->first_line ? g_strdup_printf("%s:%u", file, source->first_line)
                              : g_steal_pointer(&file);
}

static bool is_within_noise(const FunctionChange *function) {
    return fabs(function_growth(function)) <= function->margin;
}

static char *describe_kind_of_change(const FunctionChange *function) {
    if (function->inlined->len > 0) {
        g_autofree char *names = g_strjoinv(", ", (char **)function->inlined->pdata);
        g_autofree char *shortened = text_shorten(names, NAME_WIDTH);
        return g_strdup_printf("with %s, which one side may inline", shortened);
    }
    if (is_within_noise(function))
        return g_strdup("within noise");
    return g_strdup(function->old == 0 ? "appeared" : function->new == 0 ? "vanished" : NULL);
}

static Tone tone_of(const FunctionChange *function) {
    if (is_within_noise(function))
        return TONE_FAINT;
    return function_growth(function) > 0 ? TONE_BAD : TONE_GOOD;
}

static void add_function(Report *report, const ProfileDiff *diff, const FunctionChange *function,
                         bool has_old_side) {
    const char *unit = diff->means[SIDE_NEW]->unit;
    report_cell_take(report, TONE_PLAIN, marked_name(diff, function->name, NAME_WIDTH));
    report_cell_take(report, TONE_PLAIN, has_old_side ? format_cost(function->old, unit) : NULL);
    report_cell_take(report, TONE_PLAIN, format_cost(function->new, unit));
    report_cell_take(report, tone_of(function),
                     has_old_side ? format_change(function_growth(function), function->margin, unit)
                                  : NULL);
    report_cell_take(report, TONE_PLAIN, format_share(profile_diff_share(diff, function)));
    report_cell_take(report, TONE_PLAIN, describe_source(profile_diff_source(diff, function)));
    report_cell_take(report, TONE_PLAIN, describe_callers(diff, function));
    report_cell_take(report, TONE_PLAIN, has_old_side ? describe_kind_of_change(function) : NULL);
}

/* Returns the functions to list, from the largest growth to the largest fall. */
static GPtrArray *choose_functions(const GPtrArray *functions, TableSize size) {
    double largest = 0;
    EACH(const FunctionChange, function, functions)
        largest = fmax(largest, fabs(function_growth(function)));
    double least = size.grown == EVERYTHING.grown ? 0 : MIN_LISTED_SHARE * largest;
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < functions->len; i++) {
        double growth = function_growth(functions->pdata[i]);
        bool has_room = growth > 0 ? i < size.grown : functions->len - i <= size.fallen;
        if (has_room && fabs(growth) > least)
            g_ptr_array_add(chosen, functions->pdata[i]);
    }
    return chosen;
}

static void add_functions(Report *report, const ProfileDiff *diff, TableSize size,
                          bool has_old_side) {
    g_autoptr(GPtrArray) chosen = choose_functions(diff->functions, size);
    if (chosen->len == 0) {
        report_line(report, "No function changed.");
        return;
    }
    bool is_by_stage = g_str_equal(diff->means[SIDE_NEW]->tool, STAGES_TOOL);
    g_autofree char *columns =
        g_strdup_printf("%s|>old|>%s|>change|>share|source|called from|note",
                        is_by_stage ? "stage" : "function", has_old_side ? "new" : "cost");
    report_table(report, columns);
    EACH(const FunctionChange, function, chosen)
        add_function(report, diff, function, has_old_side);
}

/* ---- Cells ---- */

static void add_time(Report *report, const ProfiledCell *cell) {
    const Judgement *time = &cell->time;
    if (isnan(time->ratio))
        return;
    g_autofree char *old = units_format(cell->seconds[SIDE_OLD], UNIT_SECONDS);
    g_autofree char *new = units_format(cell->seconds[SIDE_NEW], UNIT_SECONDS);
    g_autofree char *interval =
        isnan(time->low) ? g_strdup("") : g_strdup_printf(" (%.3f to %.3f)", time->low, time->high);
    report_line(report, "Time: from %s to %s, a ratio of %.3f%s: %s.", old, new, time->ratio,
                interval, VERDICT_NAMES[time->verdict]);
}

static void add_device_time(Report *report, const double seconds[SIDE_COUNT]) {
    if (isnan(seconds[SIDE_NEW]))
        return;
    g_autofree char *old = units_format(seconds[SIDE_OLD], UNIT_SECONDS);
    g_autofree char *new = units_format(seconds[SIDE_NEW], UNIT_SECONDS);
    if (isnan(seconds[SIDE_OLD]))
        report_line(report, "Device time: %s.", new);
    else
        report_line(report, "Device time: from %s to %s, a ratio of %.3f.", old, new,
                    seconds[SIDE_NEW] / seconds[SIDE_OLD]);
}

static void add_totals(Report *report, const ProfiledCell *cell, bool has_old_side) {
    const ProfileDiff *diff = cell->diff;
    const char *unit = diff->means[SIDE_NEW]->unit;
    const char *what = g_str_equal(unit, UNIT_SECONDS) ? "Time" : "Instructions";
    double before = profile_total(diff->means[SIDE_OLD]), after = before + diff->growth;
    g_autofree char *old = format_cost(before, unit), *new = format_cost(after, unit);
    g_autofree char *change = format_change(diff->growth, diff->margin, unit);
    if (has_old_side)
        report_line(report, "%s for one call, by %s: from %s to %s (%s), a ratio of %.3f.", what,
                    profiled_cell_tool(cell), old, new, change, after / before);
    else
        report_line(report, "%s for one call, by %s: %s.", what, profiled_cell_tool(cell), new);
}

static void add_cell(Report *report, const ProfiledCell *cell, TableSize size, bool has_old_side) {
    g_autofree char *label = cell_label(cell->cell), *where = context_label(&cell->context);
    report_heading(report, "%s, with %s", label, where);
    add_time(report, cell);
    if (!cell->diff) {
        report_line(report, "It has no profile: %s", cell->failure);
        return;
    }
    add_device_time(report, cell->device_seconds);
    add_totals(report, cell, has_old_side);
    add_functions(report, cell->diff, size, has_old_side);
    g_auto(GStrv) hints = profiled_cell_hints(cell);
    for (char **hint = hints; *hint; hint++)
        report_line(report, "%s", *hint);
}

static Report *report_of(const ProfiledCells *profiled, Format format, TableSize size,
                         guint count) {
    Report *report = report_new(format);
    const char *old = profiled->revisions[SIDE_OLD];
    bool has_marks = false;
    for (guint i = 0; i < count; i++) {
        const ProfiledCell *cell = profiled->cells->pdata[i];
        add_cell(report, cell, size, old != NULL);
        has_marks |= cell->diff && g_hash_table_size(cell->diff->touched) > 0;
    }
    if (old)
        report_line(report, "The old side is %s, and the new side is %s.%s", old,
                    profiled->revisions[SIDE_NEW],
                    has_marks ? " A star marks the functions that their diff touches." : "");
    EACH(const char, remark, profiled->remarks)
        report_line(report, "%s", remark);
    return report;
}

char *profiles_brief_report(const ProfiledCells *profiled, Format format) {
    for (guint count = profiled->cells->len; count > 0; count--) {
        g_autoptr(Report) report = report_of(profiled, format, BRIEF, count);
        if (strlen(report_text(report)) <= BRIEF_REPORT_LIMIT)
            return g_strdup(report_text(report));
    }
    return g_strdup("");
}

/* ---- The whole output ---- */

/* With several cells, each stack starts with its cell. */
static void print_folded(const ProfiledCells *profiled) {
    EACH(const ProfiledCell, cell, profiled->cells) {
        g_autofree char *label = cell_label(cell->cell), *where = context_label(&cell->context);
        if (!cell->diff) {
            TERMINAL.warn("%s has no profile: %s", label, cell->failure);
            continue;
        }
        g_autofree char *root = g_strdup_printf("%s with %s", label, where);
        g_autofree char *printable = text_printable(g_strdelimit(root, ";", ':'));
        g_autofree char *folded = profile_to_folded(cell->diff->means[SIDE_NEW]);
        g_auto(GStrv) lines = g_strsplit(g_strchomp(folded), "\n", -1);
        for (char **line = lines; *line; line++) {
            g_autofree char *stack = text_printable(*line);
            if (profiled->cells->len > 1)
                printf("%s;", printable);
            puts(stack);
        }
    }
}

static char *default_page_path(const ProfiledCells *profiled, const Project *project) {
    const char *old = profiled->revisions[SIDE_OLD], *new = profiled->revisions[SIDE_NEW];
    g_autofree char *stem = old ? g_strjoin("-", old, new, NULL) : g_strdup(new);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
    g_autofree char *name = g_strdup_printf("profiles/%.100s.html", stem);
    return project_state_path(project, name);
}

bool print_profiles(const ProfiledCells *profiled, const Project *project, const Options *options,
                    GError **error) {
    g_autofree char *path =
        options->output ? g_strdup(options->output) : default_page_path(profiled, project);
    g_autoptr(cJSON) page = profiled_cells_to_page(profiled);
    bool is_written = flame_page_write(path, page, error);
    terminal_clear();
    if (options->folded) {
        print_folded(profiled);
    } else if (format_is_data(options->format)) {
        g_autoptr(cJSON) document = json_new_document();
        profiled_cells_put(document, profiled);
        json_put_text(document, "flame_graph", is_written ? path : NULL);
        print_data(document, options->format, "functions", FUNCTION_COLUMNS);
    } else {
        g_autoptr(Report) report = report_of(
            profiled, options->format, options->all ? EVERYTHING : FULL, profiled->cells->len);
        g_autofree char *shortened = files_shorten(path);
        if (is_written)
            report_line(report, "Flame graph%s: %s", text_plural(profiled->cells->len), shortened);
        report_print(report);
    }
    return is_written;
}
