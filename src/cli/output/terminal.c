#include "cli/output/terminal.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, DEFAULT_COLUMNS = 80 };

/* The least time between two updates of the progress bar, and between two lines of it in a log. */
static const double REDRAW_SECONDS = 0.1, LOG_SECONDS = 10;

/* The progress that was last shown. */
static struct {
    bool has_bar;       /* the cursor is at the end of a progress bar */
    char *context;      /* the title of what is being measured */
    double last_update; /* by clock_seconds() */
} display;

static bool is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool terminal_has_colour(FILE *stream) {
    const char *no_color = g_getenv("NO_COLOR");
    return is_terminal(stream) && !(no_color && *no_color);
}

void terminal_clear(void) {
    if (display.has_bar)
        fputs("\r\033[K", stderr);
    display.has_bar = false;
}

/* Messages quote users' text and programs' output, which must not drive the terminal. */
static void print_message(const char *prefix, const char *message) {
    terminal_clear();
    fflush(stdout);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(g_strdelimit(*line, "\t", ' '));
        fprintf(stderr, "%s%s\n", line == lines ? prefix : "  ", printable);
    }
}

void terminal_error(const char *message) {
    print_message("bstore: ", message);
}

static void print_formatted(const char *prefix, const char *format, va_list arguments) {
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    print_message(prefix, message);
}

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted("", format, arguments);
    va_end(arguments);
}

static void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted("bstore: warning: ", format, arguments);
    va_end(arguments);
}

/* Control characters are written as JSON's own escapes, so that the lines can still be imported. */
static void dump_receipts(const char *receipts) {
    g_autoptr(GString) safe = g_string_new(NULL);
    for (const char *at = receipts; *at; at = g_utf8_next_char(at)) {
        if (*at != '\n' && g_unichar_iscntrl(g_utf8_get_char(at)))
            g_string_append_printf(safe, "\\u%04x", g_utf8_get_char(at));
        else
            g_string_append_unichar(safe, g_utf8_get_char(at));
    }
    fputs(safe->str, stderr);
}

static char *describe_progress(const Progress *progress) {
    GString *text = g_string_new(NULL);
    double left = ceil(progress->seconds_left);
    g_string_printf(text, "round %u of %u", progress->pass, progress->pass_count);
    if (left < 120)
        g_string_append_printf(text, ", about %.0f s left", left);
    else if (!isnan(left))
        g_string_append_printf(text, ", about %.0f min left", left / 60);
    g_autofree char *cell = text_printable(progress->cell);
    g_string_append_printf(text, ": %s", cell);
    return g_string_free(text, FALSE);
}

static void draw_bar(double done, const char *text) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *filled = g_strnfill((gsize)(done * BAR_WIDTH), '#');
    g_autofree char *line = g_strdup_printf("[%-*s] %s", BAR_WIDTH, filled, text);
    guint columns = size.ws_col > 0 ? size.ws_col : DEFAULT_COLUMNS;
    /* Text in the last column could make the line wrap, and it could then not be erased. */
    g_autofree char *fitted = text_shorten(line, columns - 1);
    fprintf(stderr, "\r%s\033[K", fitted);
    display.has_bar = true;
}

static void advance(const Progress *progress) {
    bool redraws = is_terminal(stderr);
    double now = clock_seconds();
    if (g_strcmp0(display.context, progress->title) != 0) {
        g_free(display.context);
        display.context = g_strdup(progress->title);
        /* A bar is drawn at once, but a log gets its first line only after the usual wait. */
        display.last_update = redraws ? -INFINITY : now;
        say("Measuring %s", progress->title);
    }
    if (now - display.last_update < (redraws ? REDRAW_SECONDS : LOG_SECONDS))
        return;
    display.last_update = now;
    g_autofree char *text = describe_progress(progress);
    if (redraws)
        draw_bar(progress->done, text);
    else
        say("  %s", text);
}

const Observer TERMINAL = {.say = say,
                           .warn = warn,
                           .error = terminal_error,
                           .dump_receipts = dump_receipts,
                           .advance = advance};
