/* The connection between a worker and bstore: it reads requests and writes replies, each of which
 * is one line of JSON. It handles only as much of JSON as the worker protocol needs. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)

typedef struct {
    FILE *requests, *replies;
    char *line;       /* the latest request */
    size_t capacity;  /* of `line`, for getline() */
    bool needs_comma; /* the object or array being written already has a member */
} Wire;

/* Opens the connection on descriptors 3 and 4, and hides it from programs that this one starts.
 * Ends the program if they are not open. The caller releases it with bstore_wire_close(). */
Wire bstore_wire_open(void);
void bstore_wire_close(Wire *wire);

/* ---- Reading. A request is not parsed: a value is a pointer to where it starts in the line. ----
 */

/* Reads the next request into `wire->line`, which invalidates pointers into the previous one.
 * Returns false if bstore has closed the connection. */
bool bstore_wire_receive(Wire *wire);

/* Returns the value of the member `key` of `object`, which may be the whole line. Returns NULL if
 * there is no such member, or if `object` is NULL or not an object. */
const char *bstore_wire_find(const char *object, const char *key);

/* Returns whether `value`, which may be NULL, is a JSON string that decodes to `text`. */
bool bstore_wire_equals(const char *value, const char *text);

/* ---- Writing. Inside an array, pass NULL as the key. ---- */

/* Starts a reply of this type. Add its members, then call bstore_wire_send(). */
void bstore_wire_begin_message(Wire *wire, const char *type);

/* Ends the reply and flushes it. Write errors are ignored. */
void bstore_wire_send(Wire *wire);

/* Start and end a nested object or array. */
void bstore_wire_begin_object(Wire *wire, const char *key);
void bstore_wire_end_object(Wire *wire);
void bstore_wire_begin_array(Wire *wire, const char *key);
void bstore_wire_end_array(Wire *wire);

/* Write one member. NULL text writes nothing, and a number that is not finite is written as null.
 */
void bstore_wire_put_text(Wire *wire, const char *key, const char *text);
void bstore_wire_put_number(Wire *wire, const char *key, double number);
void bstore_wire_put_flag(Wire *wire, const char *key, bool flag);

#pragma GCC visibility pop
