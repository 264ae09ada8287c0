/* Private to libbstore: as much JSON as the worker protocol needs, one message a line. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)

typedef struct {
    FILE *requests, *replies;
    char *line; /* the last request */
    size_t capacity;
    bool needs_comma;
} Wire;

/* Takes over descriptors 3 and 4. */
Wire bstore_wire_open(void);
void bstore_wire_close(Wire *wire);

/* Reads the next request; false when bstore has no more. */
bool bstore_wire_receive(Wire *wire);

/* Where the value of a member of `object`, such as the request's line, starts; or NULL. */
const char *bstore_wire_find(const char *object, const char *key);

/* Whether `value` is this string. */
bool bstore_wire_equals(const char *value, const char *text);

/* A message is begun, filled and sent. Inside an array, keys are NULL. */
void bstore_wire_begin_message(Wire *wire, const char *type);
void bstore_wire_send(Wire *wire);

/* `bracket` is one of {}[]. */
void bstore_wire_enter(Wire *wire, const char *key, char bracket);
void bstore_wire_leave(Wire *wire, char bracket);

/* NULL text is left out, and a number that is not finite is null. */
void bstore_wire_put_text(Wire *wire, const char *key, const char *text);
void bstore_wire_put_number(Wire *wire, const char *key, double number);
void bstore_wire_put_flag(Wire *wire, const char *key, bool flag);

#pragma GCC visibility pop
