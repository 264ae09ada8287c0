/* Reads a JSON object into a struct, by a table of its keys. Errors name the line and the cause. */
#pragma once

#include "base/json.h"

#include <stddef.h>

typedef struct {
    const char *origin; /* the file or program that the JSON came from */
    bool handwritten;   /* unknown keys are mistakes, not additions of a later version */
    GError **error;
    bool
        is_exact; /* every key is there, if only as null, and no value stands in for another type */
} Reader;

typedef bool FieldRead(const Reader *reader, const cJSON *value, void *target);

/* Fields are read in the order of their table, which ends with an empty row. */
typedef struct {
    const char *key;
    FieldRead *read;
    size_t offset;
    bool required;
} Field;

/* A table, and the struct that its offsets point into. */
typedef struct {
    const Field *fields;
    void *base;
} FieldSet;

bool fields_read(const Reader *reader, const cJSON *object, const Field *fields, void *base);

/* For an object that fills several structs. `sets` ends with an empty one. */
bool fields_read_sets(const Reader *reader, const cJSON *object, const FieldSet *sets);

/* Sets an error about `value`, and returns false. */
bool reader_refuse(const Reader *reader, const cJSON *value, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Refuses `value` with `"key" must be <expectation>`. */
bool reader_expect(const Reader *reader, const cJSON *value, const char *expectation);

/* Refuses `word`, which is not among `names`, with `unknown <kind> "word"` and a suggestion. */
bool reader_unknown(const Reader *reader, const cJSON *value, const char *kind, const char *word,
                    const char *const *names);

/* Checks that `value` is an object whose keys are names, each given once. */
bool reader_map(const Reader *reader, const cJSON *value);

/* Checks that each of `words`, read from `value`, is among `names`. */
bool reader_choices(const Reader *reader, const cJSON *value, const char *kind, char *const *words,
                    const char *const *names);

/* For a FieldRead of an enum: `target` gets the place of `value` among `names`. */
bool read_enum(const Reader *reader, const cJSON *value, const char *const *names, void *target);

FieldRead read_text;    /* char *: a string; a number or boolean is taken as its spelling */
FieldRead read_name;    /* char *: the same, not empty and within the limit for names */
FieldRead read_texts;   /* GStrv: an array of texts, or a single one */
FieldRead read_flag;    /* bool */
FieldRead read_number;  /* double: finite */
FieldRead read_amount;  /* double: not negative */
FieldRead read_bytes;   /* double: a number, or text such as "1.5 GiB" */
FieldRead read_seconds; /* double: a positive number, or text such as "500 ms" */
FieldRead read_list;    /* const cJSON *: lends an array */
FieldRead read_json;    /* const cJSON *: lends the value itself */
