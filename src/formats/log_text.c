#include "formats/log_text.h"

#include "base/common.h"

#include <string.h>

#define COLOUR "\033(\\[[0-9;]*[mK]|\\(B)"
#define STAMP "^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z "

char *log_text_clean(const char *text) {
    g_autofree char *start = g_strndup(text, strlen("2026-01-01T00:00:00.000000000Z "));
    bool has_stamps = g_ascii_isdigit(*text) && g_regex_match_simple(STAMP, start, G_REGEX_RAW, 0);
    if (!has_stamps && !strchr(text, '\033'))
        return NULL;
    g_autoptr(GRegex) added = g_regex_new(has_stamps ? STAMP "|" COLOUR : COLOUR,
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(added, text, -1, 0, "", 0, NULL);
}
