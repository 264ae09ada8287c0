/* The form of the site's data files, and the compact encodings that they use.
 *
 * A data file is a script that passes JSON to the page, because a page that is opened from disk may
 * not fetch other files. templates/site/js/data.js loads them, and decodes what is encoded here. */
#pragma once

#include "base/json.h"
#include "publish/site_writer.h"

/* Returns the text of the data file that holds `data`. */
GString *data_file_script(const cJSON *data);

/* Writes a data file, and returns its name, such as "data/KIND-0123456789abcdef.js". The caller
 * frees that. Threads may call this at once. */
char *data_file_add(const SiteWriter *writer, const char *kind, const cJSON *data, GError **error);

/* Writes a data file under a name that the caller has chosen. */
bool data_file_write(const SiteWriter *writer, const char *name, const cJSON *data, GError **error);

/* Writes the site's only data file of this kind, and names it among the index's files. */
bool data_file_add_to_index(const SiteWriter *writer, const char *kind, const cJSON *data,
                            GError **error);

/* Most records are JSON arrays, which are smaller than objects. These append a value to one. */

/* Appends a copy of the text, with bytes that are not UTF-8 replaced, or null for NULL. */
void append_text(cJSON *array, const char *text);

/* Appends a number exactly. One that is not finite is written as null. */
void append_number(cJSON *array, double number);

/* Appends a number rounded to five significant digits, for what the command line never shows. */
void append_rounded(cJSON *array, double number);

/* Appends an empty array, and lends it. */
cJSON *append_array(cJSON *array);

/* Returns a JSON string that holds the bytes, compressed in zlib's format and then in base 64. */
cJSON *bytes_to_json(const void *bytes, gsize size);

/* Does that for an array of floats or doubles. They compress better once each is combined with the
 * one before by exclusive or, and their first bytes, second bytes and so on are put together. */
cJSON *numbers_to_json(const GArray *numbers);

/* A run-length encoding of a list of integers, as pairs of a first number and a count. With an
 * increment of 0 the pair 5, 3 means 5, 5, 5. With an increment of 1 it means 5, 6, 7. */
typedef struct {
    GArray *pairs; /* int */
    int increment;
} RunLengths;

/* Returns the encoding of an empty list. */
RunLengths run_lengths_new(int increment);
void run_lengths_clear(RunLengths *encoding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunLengths, run_lengths_clear)

/* Adds a number to the end of the list. */
void run_lengths_add(RunLengths *encoding, int number);

/* Returns the pairs as one flat JSON array. */
cJSON *run_lengths_to_json(const RunLengths *encoding);
