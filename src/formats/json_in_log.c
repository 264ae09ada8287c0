#include "formats/json_in_log.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

static const char *after_blanks(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* A log's lines may start with "[INFO]" or "[1/3]", so a bracket alone is not enough. */
static bool opens_container(const char *at) {
    if (*at != '{' && *at != '[')
        return false;
    const char *next = after_blanks(at + 1);
    return *next && strchr(*at == '{' ? "\"}" : "{[]", *next);
}

bool json_starts_text(const char *text) {
    const char *start = after_blanks(text);
    return *start == '{' || opens_container(start) || g_str_has_prefix(start, "//") ||
           g_str_has_prefix(start, "/*");
}

const char *json_find_in_log(const char *text) {
    if (json_starts_text(text))
        return text;
    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
        if (opens_container(end + 1))
            return end + 1;
    return NULL;
}

const cJSON *json_read_in_log(Arena *arena, const char *text, const char *origin,
                              bool *has_other_lines, GError **error) {
    const char *start = json_find_in_log(text), *rest = NULL;
    if (!start)
        start = text;
    const cJSON *json =
        json_parse_start(arena, start, origin, text_line_at(text, start), &rest, error);
    if (!json)
        return NULL;
    if (*rest && (strchr("]},\"", *rest) || json_find_in_log(rest))) {
        error_set(error,
                  "%s:%d: text follows the end of the document; check the brackets, and keep each "
                  "document in a file of its own",
                  origin, text_line_at(text, rest));
        return NULL;
    }
    *has_other_lines = start != text || *rest;
    return json;
}
