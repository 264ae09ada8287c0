#include "publish/badge.h"

#include "base/text.h"
#include "history/change_groups.h"

#include <string.h>

/* In pixels. The text is stretched to its width, so that any font fits. */
enum { CHARACTER_WIDTH = 6, PADDING = 7, HEIGHT = 20 };

static int width_of(const char *text) {
    return (int)strlen(text) * CHARACTER_WIDTH + 2 * PADDING;
}

static void append_half(GString *svg, int left, const char *text, const char *colour) {
    g_string_append_printf(svg,
                           "<rect x=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>"
                           "<text x=\"%d\" y=\"14\" textLength=\"%d\" fill=\"#fff\">%s</text>\n",
                           left, width_of(text), HEIGHT, colour, left + PADDING,
                           width_of(text) - 2 * PADDING, text);
}

static GString *draw(const char *message, const char *colour) {
    static const char LABEL[] = "benchmarks";
    int width = width_of(LABEL) + width_of(message);
    GString *svg = g_string_new(NULL);
    g_string_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" role=\"img\">\n"
        "<title>%s: %s</title>\n"
        "<clipPath id=\"round\"><rect width=\"%d\" height=\"%d\" rx=\"3\"/></clipPath>\n"
        "<g clip-path=\"url(#round)\" font-family=\"Verdana,sans-serif\" font-size=\"11\">\n",
        width, HEIGHT, LABEL, message, width, HEIGHT);
    append_half(svg, 0, LABEL, "#555");
    append_half(svg, width_of(LABEL), message, colour);
    return g_string_append(svg, "</g></svg>\n");
}

GString *badge_new(const SiteWriter *writer, const GPtrArray *groups, bool is_failing) {
    static const char RED[] = "#c5401b", GREEN[] = "#17803d", GREY[] = "#6b7280";
    guint standing = 0;
    EACH(const ChangeGroup, group, groups)
        standing +=
            group->is_regression && group->status == STEP_STANDING && group->branch == MAIN_BRANCH;
    if (standing > 0) {
        g_autofree char *message =
            g_strdup_printf("%u regression%s", standing, text_plural(standing));
        return draw(message, RED);
    }
    if (is_failing)
        return draw("failing", RED);
    bool is_empty = timeline_branch(writer->timeline, MAIN_BRANCH)->tip == NO_COMMIT;
    return is_empty ? draw("no results", GREY) : draw("no regressions", GREEN);
}
