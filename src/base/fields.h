/* Reads a JSON object into a struct, guided by a table with a row for each key.
 *
 * Every function here returns false after setting the reader's error. The target may then be partly
 * filled, and its owner frees it as usual. */
#pragma once

#include "base/json.h"

#include <stddef.h>

/* Where some JSON came from, how strictly to read it, and where errors go. */
typedef struct {
    const char *origin; /* the file or program that it came from; messages start with this */
    GError **error;

    /* Whether a person may have written it. Messages then name the line, and an unknown key is an
     * error. Otherwise it is taken for an addition of a later version, and ignored. */
    bool is_strict;

    /* Whether every key must be there, if only as null, and no value may stand in for one of
     * another type, such as a number for a string. */
    bool is_exact;
} Reader;

/* Checks one value and stores it in `target`, whose type depends on the function. */
typedef bool FieldRead(const Reader *reader, const cJSON *value, void *target);

/* One row of a table. Rows are read in their order, and a table ends with a row of zeros. A key
 * that is absent or null leaves its target as it is. */
typedef struct {
    const char *key;
    FieldRead *read;
    size_t offset; /* of the target in the struct; left out where `read` takes the whole struct */
    bool required; /* it is an error for the key to be absent or null */
    bool is_later; /* format 1 does not have the key, so even an exact reader allows its absence */
} Field;

/* A table, and the struct that its offsets point into. */
typedef struct {
    const Field *fields;
    void *base;
} FieldSet;

/* Reads `object` into the struct at `base`. */
bool fields_read(const Reader *reader, const cJSON *object, const Field *fields, void *base);

/* Reads one object into several structs, each by its own table. `sets` ends with one of zeros. */
bool fields_read_sets(const Reader *reader, const cJSON *object, const FieldSet *sets);

/* Sets an error about `value`, with its origin in front. Returns false. */
bool reader_fail(const Reader *reader, const cJSON *value, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Sets the error `"key" must be <expectation>`, with the key of `value`. Returns false. */
bool reader_expect(const Reader *reader, const cJSON *value, const char *expectation);

/* Sets the error `unknown <kind> "word"`, with a suggestion from `names`. Returns false. */
bool reader_unknown(const Reader *reader, const cJSON *value, const char *kind, const char *word,
                    const char *const *names);

/* Checks that `value` is an object, and that no key is empty, too long or given twice. */
bool reader_check_object(const Reader *reader, const cJSON *value);

/* Checks that each of `words`, which were read from `value`, is among `names`. Both lists end with
 * NULL. `kind` says what a word is, for the message. */
bool reader_choices(const Reader *reader, const cJSON *value, const char *kind, char *const *words,
                    const char *const *names);

/* Stores the index of the string `value` among `names` in the enum at `target`. The FieldRead of an
 * enum is a call of this. */
bool read_enum(const Reader *reader, const cJSON *value, const char *const *names, void *target);

/* The usual readers, each with the type of its target. A text or list of texts belongs to the
 * target, and any earlier one is freed. */
FieldRead read_text;    /* char *: a string; a number or boolean is taken as its spelling */
FieldRead read_name;    /* char *: a text that is neither empty nor over LIMIT_NAME_BYTES */
FieldRead read_texts;   /* GStrv: an array of texts, or a single one */
FieldRead read_flag;    /* bool */
FieldRead read_number;  /* double: finite */
FieldRead read_amount;  /* double: not negative */
FieldRead read_bytes;   /* double: a number, or text such as "1.5 GiB" */
FieldRead read_seconds; /* double: a positive number, or text such as "500 ms" */
FieldRead read_list;    /* const cJSON *: lends an array */
FieldRead read_json;    /* const cJSON *: lends the value itself */
