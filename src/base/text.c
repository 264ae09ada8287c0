#include "base/text.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define ELLIPSIS "..."

enum { LINE_CHARACTERS = 200, LISTED_NAMES = 32 };

int text_index(const char *const *names, const char *name) {
    for (int i = 0; names && name && names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

static bool is_same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* The Damerau-Levenshtein distance in its restricted form, ignoring case: how many letters must be
 * added, dropped, changed or swapped with their neighbour. costs[i * width + j] is the distance
 * from the first i letters of `from` to the first j of `to`. */
static gsize edit_distance(const char *from, const char *to) {
    gsize rows = strlen(from) + 1, width = strlen(to) + 1;
    g_autofree gsize *costs = g_new0(gsize, rows * width);
    for (gsize i = 0; i < rows; i++) {
        for (gsize j = 0; j < width; j++) {
            gsize at = i * width + j;
            if (i == 0 || j == 0) {
                costs[at] = MAX(i, j);
                continue;
            }
            gsize changed =
                costs[at - width - 1] + (is_same_letter(from[i - 1], to[j - 1]) ? 0 : 1);
            gsize added_or_dropped = MIN(costs[at - width], costs[at - 1]) + 1;
            costs[at] = MIN(changed, added_or_dropped);
            bool is_swap = i > 1 && j > 1 && is_same_letter(from[i - 1], to[j - 2]) &&
                           is_same_letter(from[i - 2], to[j - 1]);
            if (is_swap)
                costs[at] = MIN(costs[at], costs[at - 2 * width - 2] + 1);
        }
    }
    return costs[rows * width - 1];
}

char *text_suggest(const char *const *names, const char *word) {
    if (!names[0])
        return g_strdup("there are none");

    const char *nearest = NULL;
    gsize least = MAX(2, strlen(word) / 3) + 1;
    for (gsize i = 0; names[i] && strlen(word) <= LINE_CHARACTERS; i++) {
        bool is_abbreviation = strlen(word) > 2 && g_str_has_prefix(names[i], word);
        gsize distance = is_abbreviation ? 2 : edit_distance(word, names[i]);
        if (distance < least && distance < strlen(names[i])) {
            least = distance;
            nearest = names[i];
        }
    }
    if (nearest)
        return g_strdup_printf("did you mean \"%s\"?", nearest);

    GString *list = g_string_new("choose from ");
    for (gsize i = 0; names[i] && i <= LISTED_NAMES; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", i < LISTED_NAMES ? names[i] : "...");
    return g_string_free(list, FALSE);
}

static bool needs_quotes(const char *argument) {
    for (const char *at = argument; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("_-+=./:,@%", *at))
            return true;
    return !*argument;
}

char *text_command_line(const char *const *argv) {
    GString *line = g_string_new(NULL);
    for (gsize i = 0; argv[i]; i++) {
        g_autofree char *word = needs_quotes(argv[i]) ? g_shell_quote(argv[i]) : g_strdup(argv[i]);
        g_string_append_printf(line, "%s%s", i ? " " : "", word);
    }
    return g_string_free(line, FALSE);
}

/* These make a terminal or a browser reorder the text that follows, such as the rest of a row. */
static bool is_bidirectional_control(gunichar character) {
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0x061c ||
           character == 0x200e || character == 0x200f;
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\n' || character == '\t')
            g_string_append(shown, character == '\n' ? "\\n" : "\\t");
        else if (g_unichar_iscntrl(character))
            g_string_append_printf(shown, "\\x%02x", character);
        else if (is_bidirectional_control(character))
            g_string_append_printf(shown, "\\u%04x", character);
        else
            g_string_append_unichar(shown, character);
    }
    return g_string_free(shown, FALSE);
}

static guint width_of(gunichar character) {
    if (character < 0x80)
        return 1;
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

guint text_width(const char *text) {
    guint width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        width += width_of(g_utf8_get_char(at));
    return width;
}

char *text_shorten(const char *text, guint width) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    guint used = 0;
    const char *cut = valid;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (used + strlen(ELLIPSIS) <= width)
            cut = at;
        used += MAX(width_of(g_utf8_get_char(at)), 1);
        if (used > width)
            return g_strdup_printf("%.*s" ELLIPSIS, (int)(cut - valid), valid);
    }
    return g_steal_pointer(&valid);
}

char *text_last_line(const char *text) {
    g_autofree char *trimmed = g_strchomp(g_utf8_make_valid(text, -1));
    char *newline = strrchr(trimmed, '\n');
    return text_shorten(g_strchug(newline ? newline + 1 : trimmed), LINE_CHARACTERS);
}

void text_append_number(GString *text, double value) {
    static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    bool is_whole = fabs(value) < 1e15 && value == trunc(value);
    if (is_whole) {
        snprintf(digits, sizeof digits, "%lld", (long long)value);
    } else {
        for (gsize i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
            g_ascii_formatd(digits, sizeof digits, FORMATS[i], value);
            if (g_ascii_strtod(digits, NULL) == value)
                break;
        }
    }
    g_string_append(text, digits);
}

const char *text_plural(guint64 count) {
    return count == 1 ? "" : "s";
}

void text_replace(char **target, char *text) {
    g_free(*target);
    *target = text;
}

int text_line_at(const char *text, const char *position) {
    int line = 1;
    for (; text < position; text++)
        line += *text == '\n';
    return line;
}

bool text_check_utf8(const char *text, gsize length, const char *origin, GError **error) {
    const char *end = NULL;
    if (g_utf8_validate_len(text, length, &end))
        return true;
    return error_set(error, "%s:%d: this is not UTF-8 text; save it as UTF-8", origin,
                     text_line_at(text, end));
}

/* Reads to the end of the file, or until `*length`, which starts at 0, is over `limit`.
 * g_file_get_contents() has no limit, and would follow an endless pipe for ever. */
static char *read_up_to(FILE *file, gsize expected, gsize limit, gsize *length) {
    char *text = NULL;
    for (gsize capacity = expected + 1; *length <= limit;
         capacity = MIN(2 * capacity + BUFSIZ, limit + 1)) {
        text = g_realloc(text, capacity + 1);
        *length += fread(text + *length, 1, capacity - *length, file);
        text[*length] = '\0';
        if (*length < capacity)
            break;
    }
    return text;
}

char *text_read_file(const char *path, const char *origin, gsize limit, GError **error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set_errno(error, "read", path);
        return NULL;
    }
    struct stat status = {0};
    fstat(fileno(file), &status);
    gsize size = (gsize)status.st_size, length = 0;
    g_autofree char *text = size <= limit ? read_up_to(file, size, limit, &length) : NULL;
    bool is_read = false;
    if (ferror(file))
        error_set_errno(error, "read", path);
    else if (!text || length > limit)
        error_set(error, "%s: larger than the limit of %zu MiB for one file; split it", origin,
                  limit >> 20);
    else if (g_str_has_prefix(text, "SQLite format"))
        error_set(error, "%s is a database; --store names a store, and `bstore merge` adds one",
                  origin);
    else
        is_read = text_check_utf8(text, length, origin, error);
    fclose(file);
    return is_read ? g_steal_pointer(&text) : NULL;
}

/* Without G_REGEX_RAW, each match would check all of the rest for UTF-8 again. */
GStrv text_lines(const char *text) {
    return g_regex_split_simple("\r\n|\n|\r", text, G_REGEX_RAW, 0);
}

static int order_texts(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *text_exact_pattern(const char *text) {
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    return g_strconcat("^", escaped, "$", NULL);
}

void text_add_once(GPtrArray *texts, const char *text) {
    if (text && !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, (void *)text);
}

GStrv text_sort(GPtrArray *texts) {
    g_ptr_array_sort(texts, order_texts);
    g_ptr_array_add(texts, NULL);
    return (GStrv)g_ptr_array_free(texts, FALSE);
}
