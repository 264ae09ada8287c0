/* Finds a JSON document among the other lines that a program has printed. */
#pragma once

#include "base/json.h"

/* Whether the text starts as a JSON document does, with nothing else before it. */
bool json_starts_text(const char *text);

/* Lends the first line that starts as a JSON document does, or gives NULL. */
const char *json_find_in_log(const char *text);

/* Parses the document into a tree that `arena` owns, and sets whether there are other lines before
 * or after it. It is an error for those to hold more JSON, which would be lost. */
const cJSON *json_read_in_log(Arena *arena, const char *text, const char *origin,
                              bool *has_other_lines, GError **error);
