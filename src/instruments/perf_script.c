#include "instruments/perf_script.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

/* A sample is a line such as " 81.250000000: ", then a line such as "\t 1a2b parse (/bin/x)" for
 * each frame from the innermost, and then a blank line. */

static bool read_time(const char *line, gint64 *nanoseconds) {
    char *end = NULL;
    guint64 seconds = g_ascii_strtoull(line, &end, 10);
    if (*end != '.' || seconds > G_MAXUINT32)
        return false;
    guint64 fraction = g_ascii_strtoull(end + 1, &end, 10);
    *nanoseconds = (gint64)(seconds * 1000000000 + fraction % 1000000000);
    return *end == ':';
}

static int order_time_and_region(const void *time, const void *region) {
    gint64 at = *(const gint64 *)time;
    return (at > ((const Region *)region)->end) - (at < ((const Region *)region)->start);
}

static bool is_wanted(const GArray *regions, gint64 time) {
    return !regions || (regions->len > 0 && bsearch(&time, regions->data, regions->len,
                                                    sizeof(Region), order_time_and_region));
}

/* A name may have brackets itself, and an object is a path or is in square brackets. */
static bool read_frame(char *line, CallFrame *frame) {
    char *name = NULL;
    frame->address = g_ascii_strtoull(line, &name, 16);
    char *object = strstr(name, " (/");
    if (!object)
        object = g_strrstr(name, " (");
    if (!object || !g_str_has_suffix(object, ")"))
        return false;
    *object = '\0';
    object += strlen(" (");
    object[strlen(object) - 1] = '\0';
    frame->object = g_str_equal(object, "[unknown]") ? NULL : object;
    frame->name = g_str_equal(g_strstrip(name), "[unknown]") ? NULL : name;
    return true;
}

/* `lines` are those of the frames. Where unwinding fails, the outer ones have neither name nor
 * object. */
static bool add_sample(CallTree *tree, char **lines, guint count) {
    int caller = NO_CALLER;
    for (guint i = count; i-- > 0;) {
        CallFrame frame = {.caller = caller, .count = i == 0};
        if (!read_frame(lines[i], &frame))
            return false;
        if (frame.object || frame.name || i == 0)
            caller = call_tree_add(tree, frame);
    }
    return true;
}

bool perf_script_read(const char *text, const GArray *regions, CallTree *tree, GError **error) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!**line)
            continue;
        guint count = 0;
        while (line[1 + count] && line[1 + count][0] == '\t')
            count++;
        gint64 time = 0;
        if (!read_time(*line, &time) ||
            (is_wanted(regions, time) && !add_sample(tree, line + 1, count)))
            return error_set(error,
                             "line %d of `perf script` starts no sample that bstore can read",
                             (int)(line - lines) + 1);
        line += count;
    }
    return true;
}

gint64 perf_script_last_time(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    gint64 last = 0, time = 0;
    for (char **line = lines; *line; line++)
        if (**line != '\t' && read_time(*line, &time))
            last = MAX(last, time);
    return last;
}
