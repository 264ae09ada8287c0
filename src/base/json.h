/* Reading, building and printing JSON. The trees are cJSON's, but the parser and the printer are
 * bstore's own.
 *
 * cJSON's parser refuses the comments and trailing commas that people write in configs, and the NaN
 * that other tools write in results. It does not say why it refuses, and does not keep the lines
 * that messages about a value must name. cJSON's printer loses bits of numbers. So use the
 * functions here, and never cJSON_Parse() or cJSON_Print().
 *
 * The parser uses two fields of a node in ways that cJSON does not:
 *
 * - `valueint` holds the line on which the value starts. Read numbers from `valuedouble` only.
 * - `valuestring` of a number holds its spelling, so that an axis value of 1.50 stays "1.50". It is
 *   NULL for NaN and Infinity. Test for a string with cJSON_IsString(), and not by this field. */
#pragma once

#include "base/arena.h"
#include "base/common.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Parses `length` bytes, which must be UTF-8, into a tree that the caller frees. It accepts
 * comments, trailing commas, NaN and Infinity. `origin` names the file or program that the text
 * came from, and an error about the syntax starts with "origin:line:". */
cJSON *json_parse(const char *text, gsize length, const char *origin, GError **error);

/* Like json_parse(), for a string that is already known to be UTF-8. `line` is the number of its
 * first line in its file. */
cJSON *json_parse_valid(const char *text, const char *origin, int line, GError **error);

/* Like json_parse_valid(), but other text may follow the document, and `*rest` is set to that. The
 * tree belongs to `arena`, which spares an allocation for each of its values. */
const cJSON *json_parse_start(Arena *arena, const char *text, const char *origin, int line,
                              const char **rest, GError **error);

/* Like json_parse_valid(), for a document whose whole tree would take too much memory. The elements
 * of an array under `key`, in the outermost object or one within it, are checked but not kept. Each
 * is a node of the type cJSON_Raw that borrows from the text. `key` may be NULL. */
cJSON *json_parse_deferring(const char *text, const char *origin, int line, const char *key,
                            GError **error);

/* Returns the tree of such an element. */
cJSON *json_parse_deferred(const cJSON *element);

/* Reads the file at `path` and parses it as json_parse() does. */
cJSON *json_read_file(const char *path, const char *origin, GError **error);

/* Loops over the elements of an array or the members of an object. Any other value has none, and
 * neither has NULL. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared.
#define EACH_JSON(item, container)                                                                 \
    for (const cJSON *item = json_first(container); item; item = item->next)
// NOLINTEND(bugprone-macro-parentheses)

/* Lends the first element or member, or gives NULL. The container may be NULL. */
const cJSON *json_first(const cJSON *container);

/* Returns the line on which a parsed value starts. It is meaningless for a value that was built,
 * unless json_set_lines() was called. */
int json_line(const cJSON *value);

/* Sets the line that messages will name for a value that was built, and for all that it
 * contains. */
void json_set_lines(cJSON *value, int line);

/* These look up a member by its exact key, and lend it or its value. They give NULL, NaN or false
 * where `object` is NULL or no object, or where the member is absent or of another type. */
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
double json_number(const cJSON *object, const char *key);
bool json_flag(const cJSON *object, const char *key);

/* These add a member to an object, copying the key and the value. They do not replace a member with
 * the same key.
 *
 * A NULL text or value, and a number that is not finite, become null. Bytes that are not UTF-8
 * become U+FFFD. `texts` ends with NULL, or is NULL for an empty array. */
void json_put_text(cJSON *object, const char *key, const char *text);
void json_put_texts(cJSON *object, const char *key, const char *const *texts);
void json_put_number(cJSON *object, const char *key, double number);
void json_put_flag(cJSON *object, const char *key, bool flag);
void json_put_copy(cJSON *object, const char *key, const cJSON *value);

/* Adds an empty object to an array, and lends it. */
cJSON *json_append_object(cJSON *array);

/* Returns a new object that holds only "schema_version", as each command's JSON output starts. */
cJSON *json_new_document(void);

/* These return strict JSON without a final newline, on one line or indented with tabs. The caller
 * frees it. Every number reads back as the same double, and NaN and infinities become null. */
char *json_print(const cJSON *value);
char *json_print_indented(const cJSON *value);
