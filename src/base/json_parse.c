/* The JSON parser, a recursive descent that builds cJSON's nodes. json.h declares its functions,
 * and says why bstore has a parser of its own and what it keeps in `valueint` and `valuestring`. */
#include "base/error.h"
#include "base/json.h"
#include "base/json_node.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* The state of the parser. Each scan function advances it past what it has read, or sets the error
 * and returns NULL. */
typedef struct {
    const char *at;
    int line;
    const char *origin;
    GError **error;
    Arena *arena;             /* which owns the tree, or NULL if cJSON_Delete() is to free it */
    const char *deferred_key; /* see json_parse_deferring(); or NULL */
    bool defers_next;         /* the container that comes next is the value of that key */
} Scanner;

static cJSON *scan_value(Scanner *scanner, int depth);

/* Frees a tree that is not wanted, unless an arena owns it. Returns NULL, as fail() does. */
static cJSON *discard(const Scanner *scanner, cJSON *tree) {
    if (!scanner->arena)
        cJSON_Delete(tree);
    return NULL;
}

/* Sets the error. Returns NULL, which suits any scan function. */
static void *fail(const Scanner *scanner, int line, const char *cause) {
    error_set(scanner->error, "%s:%d: %s", scanner->origin, line, cause);
    return NULL;
}

/* Reports the character that stands where `what` should, with advice on the usual mistakes. */
static void *fail_expecting(const Scanner *scanner, const char *what) {
    const char *at = scanner->at;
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
    g_autofree char *cause =
        found ? g_strdup_printf("expected %s but found %s%s", what, shown, advice)
              : g_strdup_printf("the text ends where %s should follow", what);
    return fail(scanner, scanner->line, cause);
}

static void advance_to(Scanner *scanner, const char *end) {
    for (const char *at = scanner->at; at < end; at++)
        if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n'))
            scanner->line++;
    scanner->at = end;
}

/* Skips white space and comments. White space includes the no-break spaces of text that was pasted
 * from a web page. */
static bool skip_any_space(Scanner *scanner) {
    for (;;) {
        const char *at = scanner->at;
        if (g_ascii_isspace(*at) || (*at & 0x80 && g_unichar_isspace(g_utf8_get_char(at)))) {
            advance_to(scanner, g_utf8_next_char(at));
        } else if (at[0] == '/' && at[1] == '/') {
            advance_to(scanner, at + strcspn(at, "\r\n"));
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return fail(scanner, scanner->line, "this comment is never closed; add */");
            advance_to(scanner, end + 2);
        } else {
            return true;
        }
    }
}

/* Between most tokens there is one blank or none, which this sees without a call. */
static inline bool skip_space(Scanner *scanner) {
    if (*scanner->at == ' ')
        scanner->at++;
    guchar next = (guchar)*scanner->at;
    return (next > ' ' && next < 0x80 && next != '/') || skip_any_space(scanner);
}

static bool accept_character(Scanner *scanner, char character) {
    bool found = *scanner->at == character;
    if (found)
        scanner->at++;
    return found;
}

static bool accept_word(Scanner *scanner, const char *word) {
    bool found = strncmp(scanner->at, word, strlen(word)) == 0;
    if (found)
        scanner->at += strlen(word);
    return found;
}

static bool is_valid_escape(const char *backslash) {
    char kind = backslash[1];
    if (kind == 'u')
        return strspn(backslash + 2, "0123456789abcdefABCDEF") >= 4;
    return kind && strchr("\"\\/bfnrt", kind);
}

/* Returns the string's text. cJSON decodes those that have escapes. */
static char *scan_string(Scanner *scanner) {
    static const char SPECIAL[] = "\"\\\r\n";
    const char *start = scanner->at, *at = start + 1;
    bool has_escapes = false;
    at += strcspn(at, SPECIAL);
    while (*at == '\\') {
        if (!is_valid_escape(at))
            return fail(scanner, scanner->line, "unknown escape; write a backslash as \\\\");
        if (strncmp(at, "\\u0000", 6) == 0)
            return fail(scanner, scanner->line, "text cannot hold \\u0000; remove it");
        has_escapes = true;
        at += 2 + strcspn(at + 2, SPECIAL);
    }
    if (*at != '"')
        return fail(scanner, scanner->line, "this text has no closing quote on its line");
    scanner->at = at + 1;
    if (!has_escapes)
        return json_copy_text(scanner->arena, start + 1, (gsize)(at - start - 1));
    g_autoptr(cJSON) text = cJSON_ParseWithLength(start, (gsize)(scanner->at - start));
    if (!text)
        return fail(scanner, scanner->line, "malformed \\u escape");
    return json_copy_text(scanner->arena, text->valuestring, strlen(text->valuestring));
}

static const char *after_minus(const char *text) {
    return *text == '-' ? text + 1 : text;
}

static bool starts_exponent(const char *at) {
    if (*at != 'e' && *at != 'E')
        return false;
    bool has_sign = at[1] == '-' || at[1] == '+';
    return g_ascii_isdigit(has_sign ? at[2] : at[1]);
}

/* Converts the number at `start`, and sets `*end` to what follows it.
 *
 * Most numbers in result files are short, and take Clinger's fast path: where the digits and the
 * power of ten are both exact as doubles, one multiplication or division is correctly rounded. That
 * equals what strtod() gives, which is ten times slower. */
static double convert_number(const char *start, const char **end) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *at = after_minus(start), *point = NULL;
    double digits = 0;
    for (; g_ascii_isdigit(*at) || (*at == '.' && !point); at++) {
        if (*at == '.')
            point = at;
        else
            digits = digits * 10 + (*at - '0');
    }
    double power = point ? (double)(point + 1 - at) : 0;
    if (starts_exponent(at))
        power += (double)strtol(at + 1, (char **)&at, 10);
    *end = at;
    if (digits >= 0x1p53 || fabs(power) > 22)
        return g_ascii_strtod(start, NULL);
    double scale = POWERS[(int)fabs(power)];
    double magnitude = power < 0 ? digits / scale : digits * scale;
    return *start == '-' ? -magnitude : magnitude;
}

/* To save an allocation, the number's spelling is put right behind its node. The flag
 * cJSON_IsReference keeps cJSON_Delete() from freeing `valuestring` separately. */
static cJSON *scan_number(Scanner *scanner) {
    const char *start = scanner->at;
    double number = convert_number(start, &scanner->at);
    gsize length = (gsize)(scanner->at - start);
    cJSON *value = json_new_node(scanner->arena, cJSON_Number | cJSON_IsReference, length + 1);
    value->valuedouble = number;
    value->valuestring = memcpy(value + 1, start, length);
    value->valuestring[length] = '\0';
    return value;
}

static cJSON *scan_scalar(Scanner *scanner) {
    const char *start = scanner->at;
    if (g_ascii_isdigit(*after_minus(start)))
        return scan_number(scanner);
    if (*start == '"') {
        char *text = scan_string(scanner);
        if (!text)
            return NULL;
        cJSON *value = json_new_node(scanner->arena, cJSON_String, 0);
        value->valuestring = text;
        return value;
    }
    if (accept_word(scanner, "null"))
        return json_new_node(scanner->arena, cJSON_NULL, 0);
    if (accept_word(scanner, "true") || accept_word(scanner, "false"))
        return json_new_node(scanner->arena, *start == 't' ? cJSON_True : cJSON_False, 0);
    char *end = NULL;
    double number = g_ascii_strtod(start, &end); /* NaN or an infinity, in any spelling */
    if (isfinite(number) || g_ascii_isalnum(*end))
        return fail_expecting(scanner, "a value");
    scanner->at = end;
    cJSON *value = json_new_node(scanner->arena, cJSON_Number, 0);
    value->valuedouble = number;
    return value;
}

/* Scans the colon that follows a key, and the value after it. */
static cJSON *scan_value_of_key(Scanner *scanner, int depth) {
    if (!skip_space(scanner))
        return NULL;
    if (!accept_character(scanner, ':'))
        return fail_expecting(scanner, "':'");
    return scan_value(scanner, depth);
}

static cJSON *scan_member(Scanner *scanner, int depth) {
    if (*scanner->at != '"')
        return fail_expecting(scanner, "a key");
    char *key = scan_string(scanner);
    if (!key)
        return NULL;
    scanner->defers_next =
        scanner->deferred_key && depth <= 2 && g_str_equal(key, scanner->deferred_key);
    cJSON *value = scan_value_of_key(scanner, depth);
    scanner->defers_next = false;
    if (value)
        value->string = key;
    else if (!scanner->arena)
        cJSON_free(key);
    return value;
}

/* Checks an element, and returns a node that only points to its text. */
static cJSON *scan_deferred(Scanner *scanner, int depth) {
    char *start = (char *)scanner->at;
    cJSON *element = scan_value(scanner, depth);
    if (!element)
        return NULL;
    cJSON *deferred = json_new_node(scanner->arena, cJSON_Raw | cJSON_IsReference, 0);
    deferred->valuestring = start;
    deferred->valueint = json_line(element);
    discard(scanner, element);
    return deferred;
}

/* Fills an object or an array, whose opening bracket has been read. */
static bool scan_items(Scanner *scanner, cJSON *container, int depth) {
    bool is_object = container->type == cJSON_Object, defers = scanner->defers_next;
    scanner->defers_next = false;
    char closer = is_object ? '}' : ']';
    while (skip_space(scanner)) {
        if (accept_character(scanner, closer))
            return true;
        cJSON *item = is_object ? scan_member(scanner, depth + 1)
                      : defers  ? scan_deferred(scanner, depth + 1)
                                : scan_value(scanner, depth + 1);
        if (!item)
            return false;
        cJSON_AddItemToArray(container, item); /* also right for a member, which has its key */
        int line = scanner->line;
        if (!skip_space(scanner))
            return false;
        if (accept_character(scanner, ',') || *scanner->at == closer)
            continue;
        if (scanner->line > line && *scanner->at && strchr("\"{[", *scanner->at))
            return fail(scanner, line, "a comma is missing at the end of this line");
        return fail_expecting(scanner, is_object ? "',' or '}'" : "',' or ']'");
    }
    return false;
}

static cJSON *scan_container(Scanner *scanner, int depth) {
    if (depth >= LIMIT_JSON_DEPTH)
        return fail(scanner, scanner->line,
                    "nested deeper than the limit of " G_STRINGIFY(LIMIT_JSON_DEPTH) " levels");
    cJSON *container =
        json_new_node(scanner->arena, *scanner->at++ == '{' ? cJSON_Object : cJSON_Array, 0);
    return scan_items(scanner, container, depth) ? container : discard(scanner, container);
}

static cJSON *scan_value(Scanner *scanner, int depth) {
    if (!skip_space(scanner))
        return NULL;
    int line = scanner->line;
    cJSON *value = *scanner->at == '{' || *scanner->at == '[' ? scan_container(scanner, depth)
                                                              : scan_scalar(scanner);
    if (value)
        value->valueint = line;
    return value;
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
    if (length > LIMIT_JSON_BYTES)
        return error_set(error, "%s: larger than the limit of 256 MiB for one JSON document",
                         origin);
    return true;
}

static cJSON *scan_document(Scanner scanner, const char **rest) {
    if (!check_size(strlen(scanner.at), scanner.origin, scanner.error))
        return NULL;
    accept_word(&scanner, BYTE_ORDER_MARK);
    cJSON *document = scan_value(&scanner, 0);
    if (!document || !skip_space(&scanner))
        return discard(&scanner, document);
    if (rest) {
        *rest = scanner.at;
    } else if (*scanner.at) {
        fail(&scanner, scanner.line, "text follows the end of the document; check the brackets");
        return discard(&scanner, document);
    }
    return document;
}

const cJSON *json_parse_start(Arena *arena, const char *text, const char *origin, int line,
                              const char **rest, GError **error) {
    return scan_document(
        (Scanner){.at = text, .line = line, .origin = origin, .error = error, .arena = arena},
        rest);
}

cJSON *json_parse_deferring(const char *text, const char *origin, int line, const char *key,
                            GError **error) {
    return scan_document(
        (Scanner){.at = text, .line = line, .origin = origin, .error = error, .deferred_key = key},
        NULL);
}

cJSON *json_parse_deferred(const cJSON *element) {
    return scan_value(
        &(Scanner){.at = element->valuestring, .line = json_line(element), .origin = ""}, 0);
}

cJSON *json_parse_valid(const char *text, const char *origin, int line, GError **error) {
    return json_parse_deferring(text, origin, line, NULL, error);
}

cJSON *json_parse(const char *text, gsize length, const char *origin, GError **error) {
    if (!check_size(length, origin, error) || !text_check_utf8(text, length, origin, error))
        return NULL;
    g_autofree char *terminated = g_strndup(text, length);
    return json_parse_valid(terminated, origin, 1, error);
}

cJSON *json_read_file(const char *path, const char *origin, GError **error) {
    g_autofree char *text = text_read_file(path, origin, LIMIT_JSON_BYTES, error);
    return text ? json_parse_valid(text, origin, 1, error) : NULL;
}
