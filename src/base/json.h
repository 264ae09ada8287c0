/* JSON on top of cJSON: reading as people write it, with line numbers, and exact writing. */
#pragma once

#include "base/common.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Accepts comments, trailing commas, NaN and Infinity. Errors start with "origin:line:".
 * A finite number keeps its spelling in `valuestring`. */
cJSON *json_parse(const char *text, gsize length, const char *origin, GError **error);
/* The same for text that is known to be UTF-8, and starts on this line of its file. */
cJSON *json_parse_valid(const char *text, const char *origin, int line, GError **error);
cJSON *json_read_file(const char *path, const char *origin, GError **error);

/* Loops over the elements of an array or the members of an object; anything else has none. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared.
#define EACH_JSON(item, container)                                                                 \
    for (const cJSON *item = json_first(container); item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)
const cJSON *json_first(const cJSON *container);

/* The line on which a parsed value starts. */
int json_line(const cJSON *value);

/* For a value that was made, and all in it: the line that messages about it are to name. */
void json_set_lines(cJSON *value, int line);

/* Members, by exact name. One that is absent or of another type gives NULL, NaN or false. */
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);
bool json_flag(const cJSON *object, const char *key);

/* NULL text is written as null; bytes that are not UTF-8 are replaced. */
void json_put_text(cJSON *object, const char *key, const char *text);
void json_put_texts(cJSON *object, const char *key, const char *const *texts);
void json_put_number(cJSON *object, const char *key, double number);
void json_put_flag(cJSON *object, const char *key, bool flag);
void json_put_copy(cJSON *object, const char *key, const cJSON *value);

/* Adds an empty object to an array, and lends it. */
cJSON *json_append_object(cJSON *array);

/* An object that holds "schema_version". */
cJSON *json_new_document(void);

/* Strict JSON: doubles round-trip, and NaN and infinities become null. */
char *json_print(const cJSON *value);
char *json_print_indented(const cJSON *value);
