#include "host/changed_lines.h"

#include "host/git_tool.h"
#include "host/tool.h"

/* One side of a hunk. With a count of 0, the other side's lines come after the line `start`. */
typedef struct {
    guint64 start, count;
} Lines;

struct ChangedLines {
    GArray *sides[2]; /* Lines */
};

static Lines read_lines(const GMatchInfo *hunk, int side) {
    g_autofree char *start = g_match_info_fetch(hunk, 1 + 2 * side);
    g_autofree char *count = g_match_info_fetch(hunk, 2 + 2 * side);
    return (Lines){.start = g_ascii_strtoull(start, NULL, 10),
                   .count = count && *count ? g_ascii_strtoull(count, NULL, 10) : 1};
}

static const char *or_empty_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : "/dev/null";
}

ChangedLines *changed_lines_new(const char *old_path, const char *new_path) {
    ChangedLines *changed = g_new(ChangedLines, 1);
    for (int side = 0; side < 2; side++)
        changed->sides[side] = g_array_new(FALSE, FALSE, sizeof(Lines));

    /* git's exit status only says whether the files differ. */
    g_auto(ToolResult) diff = {0};
    if (!tool_run("/",
                  ARGUMENTS("git", "diff", "--no-index", "--no-color", "--no-ext-diff",
                            "--no-textconv", "--text", "--unified=0", "--inter-hunk-context=0",
                            "--", or_empty_file(old_path), or_empty_file(new_path)),
                  NULL, &diff, NULL))
        return changed;
    g_autoptr(GRegex) header = g_regex_new("^@@ -(\\d+),?(\\d*) \\+(\\d+),?(\\d*) @@",
                                           G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) hunk = NULL;
    for (g_regex_match(header, diff.output, 0, &hunk); g_match_info_matches(hunk);
         g_match_info_next(hunk, NULL)) {
        for (int side = 0; side < 2; side++) {
            const Lines lines = read_lines(hunk, side);
            g_array_append_val(changed->sides[side], lines);
        }
    }
    return changed;
}

void changed_lines_free(ChangedLines *changed) {
    g_array_unref(changed->sides[0]);
    g_array_unref(changed->sides[1]);
    g_free(changed);
}

bool changed_lines_overlap(const ChangedLines *changed, int side, guint first, guint last) {
    for (guint i = 0; i < changed->sides[side]->len; i++) {
        const Lines *lines = &g_array_index(changed->sides[side], Lines, i);
        if (lines->count == 0 ? first <= lines->start && lines->start < last
                              : lines->start <= last && first < lines->start + lines->count)
            return true;
    }
    return false;
}
