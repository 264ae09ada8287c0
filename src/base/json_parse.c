/* One pass in front of cJSON. It checks the punctuation, so that a mistake is named; blanks out
 * what cJSON would refuse; and notes where each value starts. */
#include "base/json.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define NUMBER_CHARACTERS "0123456789+-.eE"

typedef struct {
    int line;
    float nonfinite;    /* 0 for an ordinary value */
    const char *digits; /* where a number starts */
} Mark;

typedef struct {
    char *at;
    int line;
    GArray *marks; /* one for each value, in the order of the text */
    const char *origin;
    GError **error;
} Scanner;

static bool scan_value(Scanner *scanner, int depth);

static bool refuse(const Scanner *scanner, int line, const char *cause) {
    return error_set(scanner->error, "%s:%d: %s", scanner->origin, line, cause);
}

static bool expected(const Scanner *scanner, const char *what) {
    const char *at = scanner->at;
    if (!*at)
        return error_set(scanner->error, "%s:%d: the text ends where %s should follow",
                         scanner->origin, scanner->line, what);

    gunichar found = g_utf8_get_char(at);
    GUnicodeType type = g_unichar_type(found);
    const char *advice = "";
    if (found == '\'' || type == G_UNICODE_INITIAL_PUNCTUATION ||
        type == G_UNICODE_FINAL_PUNCTUATION)
        advice = "; use straight double quotes";
    else if (found == '#')
        advice = "; comments start with //";
    else if (g_unichar_isalpha(found))
        advice = "; text goes in double quotes";

    g_autofree char *shown = g_unichar_isgraph(found)
                                 ? g_strdup_printf("'%.*s'", (int)(g_utf8_next_char(at) - at), at)
                                 : g_strdup_printf("the invisible character U+%04X", found);
    return error_set(scanner->error, "%s:%d: expected %s but found %s%s", scanner->origin,
                     scanner->line, what, shown, advice);
}

static bool is_line_end(const char *at) {
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static void blank_until(Scanner *scanner, const char *end) {
    for (; scanner->at < end; scanner->at++) {
        scanner->line += is_line_end(scanner->at);
        *scanner->at = ' ';
    }
}

/* Passes white space, which includes the no-break spaces of text pasted from a web page. */
static bool skip_space(Scanner *scanner) {
    for (;;) {
        const char *at = scanner->at;
        if (g_unichar_isspace(g_utf8_get_char(at))) {
            blank_until(scanner, g_utf8_next_char(at));
        } else if (at[0] == '/' && at[1] == '/') {
            blank_until(scanner, at + strcspn(at, "\r\n"));
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return refuse(scanner, scanner->line, "this comment is never closed; add */");
            blank_until(scanner, end + 2);
        } else {
            return true;
        }
    }
}

static bool is_escape(const char *at) {
    if (*at == 'u')
        return g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]) &&
               g_ascii_isxdigit(at[4]);
    return *at && strchr("\"\\/bfnrt", *at);
}

static bool scan_string(Scanner *scanner) {
    char *at = scanner->at + 1;
    for (; *(at += strcspn(at, "\"\\\r\n")) == '\\'; at += 2) {
        if (!is_escape(at + 1))
            return refuse(scanner, scanner->line, "unknown escape; write a backslash as \\\\");
        if (strncmp(at, "\\u0000", 6) == 0)
            return refuse(scanner, scanner->line, "text cannot hold \\u0000; remove it");
    }
    if (*at != '"')
        return refuse(scanner, scanner->line, "this text has no closing quote on its line");
    scanner->at = at + 1;
    return true;
}

static bool take_word(Scanner *scanner, const char *word) {
    bool found = strncmp(scanner->at, word, strlen(word)) == 0;
    if (found)
        scanner->at += strlen(word);
    return found;
}

static bool scan_scalar(Scanner *scanner, Mark *mark) {
    char *start = scanner->at;
    if (take_word(scanner, "true") || take_word(scanner, "false") || take_word(scanner, "null"))
        return true;

    if (take_word(scanner, "NaN") || take_word(scanner, "Infinity") ||
        take_word(scanner, "-Infinity")) {
        mark->nonfinite = (float)g_ascii_strtod(start, NULL);
        memset(start, '0', (gsize)(scanner->at - start));
        return true;
    }
    if (!g_ascii_isdigit(start[*start == '-']))
        return expected(scanner, "a value");
    mark->digits = start;
    scanner->at += strspn(start, NUMBER_CHARACTERS);
    return true;
}

static bool scan_key(Scanner *scanner) {
    if (*scanner->at != '"')
        return expected(scanner, "a key");
    if (!scan_string(scanner) || !skip_space(scanner))
        return false;
    return take_word(scanner, ":") || expected(scanner, "':'");
}

static bool scan_members(Scanner *scanner, int depth) {
    bool is_object = *scanner->at++ == '{';
    const char *closer = is_object ? "}" : "]";
    if (depth >= LIMIT_JSON_DEPTH)
        return refuse(scanner, scanner->line,
                      "nested deeper than the limit of " G_STRINGIFY(LIMIT_JSON_DEPTH) " levels");

    for (char *comma = NULL; skip_space(scanner);) {
        if (take_word(scanner, closer)) {
            if (comma)
                *comma = ' ';
            return true;
        }
        if ((is_object && !scan_key(scanner)) || !scan_value(scanner, depth + 1))
            return false;
        int line = scanner->line;
        if (!skip_space(scanner))
            return false;
        comma = *scanner->at == ',' ? scanner->at++ : NULL;
        if (!comma && scanner->line > line && *scanner->at && strchr("\"{[", *scanner->at))
            return refuse(scanner, line, "a comma is missing at the end of this line");
        if (!comma && *scanner->at != *closer)
            return expected(scanner, is_object ? "',' or '}'" : "',' or ']'");
    }
    return false;
}

static bool scan_value(Scanner *scanner, int depth) {
    if (!skip_space(scanner))
        return false;
    Mark mark = {.line = scanner->line};
    char first = *scanner->at;
    if (first == '{' || first == '[') {
        g_array_append_val(scanner->marks, mark);
        return scan_members(scanner, depth);
    }
    bool scanned = first == '"' ? scan_string(scanner) : scan_scalar(scanner, &mark);
    g_array_append_val(scanner->marks, mark);
    return scanned;
}

/* The line goes in `valueint`, which saturates and so is of no use as a number. */
static const Mark *apply_marks(cJSON *value, const Mark *mark) {
    value->valueint = mark->line;
    if (mark->nonfinite != 0)
        value->valuedouble = mark->nonfinite;
    if (mark->digits)
        value->valuestring = g_strndup(mark->digits, strspn(mark->digits, NUMBER_CHARACTERS));
    mark++;
    for (cJSON *child = value->child; child; child = child->next)
        mark = apply_marks(child, mark);
    return mark;
}

int json_line(const cJSON *value) {
    return value->valueint;
}

void json_set_lines(cJSON *value, int line) {
    value->valueint = line;
    for (cJSON *child = value->child; child; child = child->next)
        json_set_lines(child, line);
}

static bool check_size(gsize length, const char *origin, GError **error) {
    return length <= LIMIT_JSON_BYTES ||
           error_set(error, "%s: larger than the limit of 256 MiB for one JSON document", origin);
}

cJSON *json_parse_at(const char *text, gsize length, const char *origin, int line, GError **error) {
    if (!check_size(length, origin, error))
        return NULL;
    const char *end = NULL;
    if (!g_utf8_validate_len(text, length, &end)) {
        error_set(error, "%s:%d: this is not UTF-8 text; save it as UTF-8", origin,
                  line - 1 + text_line_at(text, end));
        return NULL;
    }

    g_autofree char *copy = g_strndup(text, length);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    Scanner scanner = {copy, line, marks, origin, error};
    take_word(&scanner, "\xEF\xBB\xBF");
    if (!scan_value(&scanner, 0) || !skip_space(&scanner))
        return NULL;
    if (*scanner.at) {
        refuse(&scanner, scanner.line, "text follows the end of the document; check the brackets");
        return NULL;
    }

    cJSON *document = cJSON_ParseWithOpts(copy, &end, true);
    if (document)
        apply_marks(document, (const Mark *)marks->data);
    else
        refuse(&scanner, line - 1 + text_line_at(text, text + (end - copy)),
               "malformed number or \\u escape");
    return document;
}

cJSON *json_parse(const char *text, gsize length, const char *origin, GError **error) {
    return json_parse_at(text, length, origin, 1, error);
}

cJSON *json_read_file(const char *path, const char *origin, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        error_set_errno(error, "read", path);
        return NULL;
    }
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!check_size((gsize)status.st_size, origin, error) ||
        !g_file_get_contents(path, &text, &length, error))
        return NULL;
    return json_parse(text, length, origin, error);
}
