#include "cli/output/report.h"

#include "base/text.h"
#include "cli/output/terminal.h"

#include <string.h>

enum {
    WIDEST_COLUMN = 76, /* a wider cell shifts the rest of its own row, and not the whole column */
    COLUMN_GAP = 2      /* the spaces between two columns of plain text */
};

typedef enum { BLOCK_NONE, BLOCK_HEADING, BLOCK_LINES, BLOCK_QUOTE, BLOCK_TABLE } BlockKind;

typedef struct {
    const char *title;
    bool is_number;
    guint width; /* 0 while all its cells are empty */
} TableColumn;

typedef struct {
    char *text; /* already escaped */
    Tone tone;
} TableCell;

struct Report {
    bool is_markdown, has_colour;
    GString *text;   /* all that is finished */
    BlockKind block; /* the kind of the last block that was begun */

    /* The open table. It joins the text when it ends, once the columns' widths are known. */
    GStrv titles;    /* which the columns borrow */
    GArray *columns; /* TableColumn; empty when no table is open */
    GArray *cells;   /* TableCell, row after row */
};

static void table_cell_clear(void *cell) {
    g_free(((TableCell *)cell)->text);
}

Report *report_new(Format format) {
    Report *report = g_new0(Report, 1);
    report->is_markdown = format == FORMAT_MARKDOWN;
    report->has_colour = !report->is_markdown && terminal_has_colour(stdout);
    report->text = g_string_new(NULL);
    report->columns = g_array_new(FALSE, FALSE, sizeof(TableColumn));
    report->cells = g_array_new(FALSE, FALSE, sizeof(TableCell));
    g_array_set_clear_func(report->cells, table_cell_clear);
    return report;
}

void report_free(Report *report) {
    g_string_free(report->text, TRUE);
    g_strfreev(report->titles);
    g_array_unref(report->columns);
    g_array_unref(report->cells);
    g_free(report);
}

static char *escape_markdown(const char *text) {
    GString *escaped = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        /* An underscore within a word means nothing to Markdown, and is common in names. */
        bool is_in_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (*at == '<')
            g_string_append(escaped, "&lt;");
        else if (*at == '>')
            g_string_append(escaped, "&gt;");
        else if (*at == '&')
            g_string_append(escaped, "&amp;");
        else if (*at == '@') /* GitHub would mention the user even after a backslash */
            g_string_append(escaped, "@<!-- -->");
        else if (strchr("\\`*[]|~$#", *at) || (*at == '_' && !is_in_word))
            g_string_append_printf(escaped, "\\%c", *at);
        else
            g_string_append_c(escaped, *at);
    }
    return g_string_free(escaped, FALSE);
}

static char *escape(const Report *report, const char *text) {
    g_autofree char *printable = text_printable(text);
    return report->is_markdown ? escape_markdown(printable) : g_steal_pointer(&printable);
}

static void append_toned(Report *report, const char *text, Tone tone) {
    static const char *const COLOURS[] = {
        [TONE_BAD] = "1;31", [TONE_GOOD] = "32", [TONE_UNSURE] = "33", [TONE_FAINT] = "2"};
    if (report->has_colour && tone != TONE_PLAIN)
        g_string_append_printf(report->text, "\033[%sm%s\033[0m", COLOURS[tone], text);
    else if (report->is_markdown && tone == TONE_BAD && *text)
        g_string_append_printf(report->text, "**%s**", text);
    else
        g_string_append(report->text, text);
}

static void append_markdown_row(Report *report, const TableCell *cells) {
    for (guint i = 0; i < report->columns->len; i++) {
        if (g_array_index(report->columns, TableColumn, i).width == 0)
            continue;
        g_string_append(report->text, "| ");
        append_toned(report, cells[i].text, cells[i].tone);
        g_string_append_c(report->text, ' ');
    }
    g_string_append(report->text, "|\n");
}

static void append_text_row(Report *report, const TableCell *cells) {
    int pending_spaces = 0; /* written only once text follows, so that no line ends in spaces */
    for (guint i = 0; i < report->columns->len; i++) {
        const TableColumn *column = &g_array_index(report->columns, TableColumn, i);
        if (column->width == 0)
            continue;
        int padding = MAX((int)column->width - (int)text_width(cells[i].text), 0);
        if (column->is_number)
            pending_spaces += padding;
        if (*cells[i].text) {
            g_string_append_printf(report->text, "%*s", pending_spaces, "");
            append_toned(report, cells[i].text, cells[i].tone);
            pending_spaces = 0;
        }
        if (!column->is_number)
            pending_spaces += padding;
        pending_spaces += COLUMN_GAP;
    }
    g_string_append_c(report->text, '\n');
}

/* `cells` has one for each column. */
static void append_row(Report *report, const TableCell *cells) {
    if (report->is_markdown)
        append_markdown_row(report, cells);
    else
        append_text_row(report, cells);
}

static void end_table(Report *report) {
    guint count = report->columns->len;
    g_autofree TableCell *titles = g_new(TableCell, count), *rules = g_new(TableCell, count);
    for (guint i = 0; i < count; i++) {
        TableColumn *column = &g_array_index(report->columns, TableColumn, i);
        if (column->width > 0)
            column->width = MAX(column->width, text_width(column->title));
        titles[i] = (TableCell){.text = (char *)column->title, .tone = TONE_FAINT};
        rules[i] = (TableCell){.text = column->is_number ? "--:" : "---"};
    }
    if (report->cells->len > 0)
        append_row(report, titles);
    if (report->cells->len > 0 && report->is_markdown)
        append_row(report, rules);
    for (guint i = 0; i < report->cells->len; i += count)
        append_row(report, &g_array_index(report->cells, TableCell, i));
    g_array_set_size(report->cells, 0);
    g_array_set_size(report->columns, 0);
}

/* Ends any open table, and puts a blank line between two blocks. There is none between consecutive
 * lines, or after a heading in plain text. BLOCK_NONE only ends the last block. */
static void begin_block(Report *report, BlockKind block) {
    if (report->columns->len > 0)
        end_table(report);
    bool continues = (block == BLOCK_LINES && report->block == BLOCK_LINES) ||
                     (report->block == BLOCK_HEADING && !report->is_markdown);
    if (block != BLOCK_NONE && report->block != BLOCK_NONE && !continues)
        g_string_append_c(report->text, '\n');
    report->block = block;
}

/* `pattern` has the markup of the line, with a "%s" for the escaped text. */
static void append_line(Report *report, const char *pattern, const char *format,
                        va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *escaped = escape(report, text);
    g_string_append_printf(report->text, pattern, escaped);
}

void report_heading(Report *report, const char *format, ...) {
    begin_block(report, BLOCK_HEADING);
    const char *pattern = "%s\n";
    if (report->is_markdown)
        pattern = "### %s\n";
    else if (report->has_colour)
        pattern = "\033[1m%s\033[0m\n";
    va_list arguments;
    va_start(arguments, format);
    append_line(report, pattern, format, arguments);
    va_end(arguments);
}

void report_line(Report *report, const char *format, ...) {
    begin_block(report, BLOCK_LINES);
    va_list arguments;
    va_start(arguments, format);
    append_line(report, report->is_markdown ? "- %s\n" : "%s\n", format, arguments);
    va_end(arguments);
}

/* Indentation makes a code block in Markdown. Unlike a fence, no text within it can close it. */
void report_quote(Report *report, const char *text) {
    begin_block(report, BLOCK_QUOTE);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(g_strdelimit(*line, "\t", ' '));
        g_string_append_printf(report->text, "    %s\n", printable);
    }
}

void report_table(Report *report, const char *columns) {
    begin_block(report, BLOCK_TABLE);
    g_strfreev(report->titles);
    report->titles = g_strsplit(columns, "|", -1);
    for (char **title = report->titles; *title; title++) {
        bool is_number = **title == '>';
        TableColumn column = {.title = is_number ? *title + 1 : *title, .is_number = is_number};
        g_array_append_val(report->columns, column);
    }
}

void report_cell(Report *report, Tone tone, const char *text) {
    TableColumn *column =
        &g_array_index(report->columns, TableColumn, report->cells->len % report->columns->len);
    TableCell cell = {.text = escape(report, text ? text : ""), .tone = tone};
    column->width = MAX(column->width, MIN(text_width(cell.text), WIDEST_COLUMN));
    g_array_append_val(report->cells, cell);
}

void report_cell_take(Report *report, Tone tone, char *text) {
    report_cell(report, tone, text);
    g_free(text);
}

const char *report_text(Report *report) {
    begin_block(report, BLOCK_NONE);
    return report->text->str;
}

void report_print(Report *report) {
    terminal_clear();
    fputs(report_text(report), stdout);
}
