/* What the columns of a home-made table are, by their titles. */
#pragma once

#include "formats/csv_reader.h"

typedef enum {
    COLUMN_BENCHMARK,
    COLUMN_VALUE,
    COLUMN_METRIC,
    COLUMN_UNIT,
    COLUMN_BETTER,
    COLUMN_STATUS,
    COLUMN_REASON,
    COLUMN_PARAMS,
    COLUMN_COMMIT,
    COLUMN_MACHINE,
    COLUMN_DEVICE,
    COLUMN_ENVIRONMENT,
    COLUMN_DATE,
    /* A table may have several of these. */
    COLUMN_METRIC_VALUES,
    COLUMN_AXIS,
    COLUMN_IGNORED
} CsvColumnKind;

typedef struct {
    CsvColumnKind kind;
    char *name; /* of a measure or an axis */
    char *unit; /* NULL where the title gives none */
    bool is_higher_better;
} CsvColumn;

typedef struct {
    CsvReader reader;                    /* at the row after the header */
    GArray *columns;                     /* CsvColumn */
    int positions[COLUMN_METRIC_VALUES]; /* of each single column, or -1 */
    const char *repeated_title;          /* the title of one that is there twice */
} CsvHeader;

/* Looks past a title for the first row that names a benchmark's column and some values'. */
bool csv_header_find(const char *text, CsvHeader *header);
void csv_header_clear(CsvHeader *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvHeader, csv_header_clear)
