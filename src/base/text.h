/* Small things done to strings for messages and tables. Lists of names end with NULL. */
#pragma once

#include "base/common.h"

/* The bytes with which some editors start a UTF-8 file. */
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The position of `name` in `names`, or -1. */
int text_index(const char *const *names, const char *name);

/* `did you mean "x"?` when one of `names` is a likely correction, else the list of them. */
char *text_suggest(const char *const *names, const char *word);

/* The arguments as a line that a shell would split back into them. */
char *text_command_line(const char *const *argv);

/* One line that cannot drive a terminal: control characters become escapes such as \n. */
char *text_printable(const char *text);

/* The columns that UTF-8 text fills on a terminal. */
guint text_width(const char *text);

/* At most `width` columns, ending in "..." when it was cut. */
char *text_shorten(const char *text, guint width);

/* The last line that is not blank, shortened to fit a table; "" when there is none. */
char *text_last_line(const char *text);

/* A file or pipe of at most `limit` bytes, which are UTF-8 without NULs. Errors name `origin`. */
char *text_read_file(const char *path, const char *origin, gsize limit, GError **error);

/* Refuses bytes, with the line, unless they are UTF-8 without NULs. */
bool text_check_utf8(const char *text, gsize length, const char *origin, GError **error);

/* The number, from 1, of the line that holds `position`. */
int text_line_at(const char *text, const char *position);

/* The shortest decimal that reads back as `value`. */
void text_append_number(GString *text, double value);

/* A regular expression that matches this text alone. */
char *text_exact_pattern(const char *text);

/* Lends `text` to the array, unless that has its like. NULL is left out. */
void text_add_once(GPtrArray *texts, const char *text);

/* Takes an array of texts, and gives them in bytewise order. */
GStrv text_sort(GPtrArray *texts);

/* The ending of a regular noun: "" for one, "s" otherwise. */
const char *text_plural(guint64 count);

/* Frees `*target` and stores `text`, which it takes, there. */
void text_replace(char **target, char *text);
