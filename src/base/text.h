/* Helpers for strings: lists of names, text for messages and tables, and text files.
 *
 * A list of names ends with NULL. The caller frees every `char *` that is returned. */
#pragma once

#include "base/common.h"

#include <string.h>

/* The bytes with which some editors start a UTF-8 file. */
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Returns the index of `name` in `names`, or -1. Either may be NULL. */
int text_index(const char *const *names, const char *name);

/* Returns advice on a word that is not among `names`: `did you mean "x"?` where one of them is a
 * likely correction, and otherwise "choose from" with a list of them. */
char *text_suggest(const char *const *names, const char *word);

/* Joins the arguments into a line, quoted so that a shell would split it back into them. */
char *text_command_line(const char *const *argv);

/* Returns the text as one line of UTF-8 that is safe to print on a terminal. Control characters,
 * those that set the direction of writing too, become escapes such as \n. */
char *text_printable(const char *text);

/* Returns how many columns the text, which must be UTF-8, fills on a terminal. */
guint text_width(const char *text);

/* Returns the text as UTF-8 of at most `width` columns. Where it was cut, it ends in "...". */
char *text_shorten(const char *text, guint width);

/* Returns the last line that is not blank, shortened to fit a table, or "" where there is none. */
char *text_last_line(const char *text);

/* Returns the content of a file or pipe. It is an error for that to be over `limit` bytes, or
 * anything but UTF-8 without NULs. Messages about the content call the file `origin`. */
char *text_read_file(const char *path, const char *origin, gsize limit, GError **error);

/* Checks that the bytes are UTF-8 without NULs. The error names `origin` and the line. */
bool text_check_utf8(const char *text, gsize length, const char *origin, GError **error);

/* Splits the text at each LF, CRLF or CR. */
GStrv text_lines(const char *text);

/* Returns the number, counted from 1, of the line that holds `position`, which points into
 * `text`. */
int text_line_at(const char *text, const char *position);

/* Appends `value` with as few digits as are needed for it to read back as the same double. */
void text_append_number(GString *text, double value);

/* Returns a regular expression that matches this text and no other. */
char *text_exact_pattern(const char *text);

/* Adds the pointer `text` to the array without copying it, unless it is NULL or the array has an
 * equal text. */
void text_add_once(GPtrArray *texts, const char *text);

/* Takes an array of allocated texts, and returns them as a GStrv in bytewise order. */
GStrv text_sort(GPtrArray *texts);

/* Returns the ending of a regular noun: "" for a count of one, and otherwise "s". */
const char *text_plural(guint64 count);

/* Frees `*target` and stores `text`, which it takes, there. */
void text_replace(char **target, char *text);

/* Does what g_string_append_len() does, for code that appends millions of short pieces. Before
 * version 2.76, GLib's own is much slower. */
static inline void text_append(GString *text, const void *bytes, gsize count) {
    if (text->len + count >= text->allocated_len) {
        g_string_append_len(text, bytes, (gssize)count);
        return;
    }
    memcpy(text->str + text->len, bytes, count);
    text->len += count;
    text->str[text->len] = '\0';
}
