#include "cli/output/terminal.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, DEFAULT_COLUMNS = 80 };

/* How often progress is told: redrawn on a terminal, and as a line of its own in a log. */
static const double REDRAW_SECONDS = 0.1, LOG_SECONDS = 10;

static struct {
    bool has_bar;
    char *context;
    double last_update;
} display;

static bool is_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool terminal_has_colour(FILE *stream) {
    const char *refusal = g_getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && *refusal);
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

/* JSON has its own escapes for what could drive the terminal. */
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
    g_string_printf(text, "round %u of %u", progress->round, progress->rounds);
    if (!isnan(left))
        g_string_append_printf(text, ", about %.0f %s left", left < 120 ? left : left / 60,
                               left < 120 ? "s" : "min");
    g_autofree char *cell = text_printable(progress->cell);
    g_string_append_printf(text, ": %s", cell);
    return g_string_free(text, FALSE);
}

static void draw_bar(double done, const char *text) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *filled = g_strnfill((gsize)(done * BAR_WIDTH), '#');
    g_autofree char *line = g_strdup_printf("[%-*s] %s", BAR_WIDTH, filled, text);
    g_autofree char *fitted =
        text_shorten(line, (size.ws_col ? size.ws_col : DEFAULT_COLUMNS) - 1U);
    fprintf(stderr, "\r%s\033[K", fitted);
    display.has_bar = true;
}

static void advance(const Progress *progress) {
    bool redraws = is_terminal(stderr);
    double now = clock_seconds();
    if (g_strcmp0(display.context, progress->context) != 0) {
        g_free(display.context);
        display.context = g_strdup(progress->context);
        display.last_update = redraws ? -INFINITY : now;
        say("Measuring %s", progress->context);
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
