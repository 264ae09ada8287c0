/* One writing of a site: what its parts share, and the form of their data files.
 * templates/site/js/data.js gives the type of each file. */
#pragma once

#include "history/regressions.h"
#include "publish/output_dir.h"

typedef struct {
    OutputDir *output_dir;
    Store *store;
    Regressions *regressions;
    const Timeline *timeline; /* the regressions' */
    bool redacts;
    cJSON *files; /* the index's: the name of each kind's file */
} SiteWriter;

/* Takes the data. Data files are scripts, because a page opened from disk may not fetch. */
GString *data_file_script(cJSON *data);

/* Takes the data, and returns the name of its file. */
char *data_file_add(const SiteWriter *writer, const char *kind, cJSON *data, GError **error);

/* The same for the one file of its kind, which the index names. */
bool data_file_list(const SiteWriter *writer, const char *kind, cJSON *data, GError **error);

/* These append to an array. NULL text is null, and a rough number has five digits. */
void put_text(cJSON *array, const char *text);
void put_number(cJSON *array, double number);
void put_rounded(cJSON *array, double number);
cJSON *put_array(cJSON *array);

/* A string that holds the bytes in base 64. */
cJSON *bytes_to_json(const void *bytes, gsize size);

/* Adds a number to an array of stretches, each a first number and a count. Within a stretch the
 * numbers grow by `step`. */
void rle_add(GArray *rle, int number, int step);
cJSON *rle_to_json(const GArray *rle);
