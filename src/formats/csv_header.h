/* Finds the header of a table, and works out from its titles what each column holds.
 * docs/importing.md lists the titles. */
#pragma once

#include "formats/csv_reader.h"
#include "formats/import_builder.h"

/* What a column holds. */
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
    /* A table has at most one column of each kind above, and may have several of those below. */
    COLUMN_METRIC_VALUES, /* the values of a metric that the title names, as "time (ms)" does */
    COLUMN_AXIS,
    COLUMN_IGNORED
} CsvColumnKind;

/* One column, as its title describes it. */
typedef struct {
    CsvColumnKind kind;
    char *name; /* the title without its unit; it names the metric or the axis */
    char *unit; /* NULL where the title gives none */
    Direction direction;
} CsvColumn;

/* The columns of a table. */
typedef struct {
    CsvReader reader;                    /* at the row after the header */
    GArray *columns;                     /* CsvColumn */
    int positions[COLUMN_METRIC_VALUES]; /* the index of the column of each single kind, or -1 */
    const char *repeated_title;          /* of a second column of such a kind, or NULL */
    GStrv titles;                        /* as the file has them */
} CsvHeader;

/* Searches the first rows for one that has a column of benchmarks and a column of values, trying
 * commas, semicolons and tabs as the delimiter. Returns whether it found one. The caller clears the
 * header in either case. */
bool csv_header_find(const char *text, CsvHeader *header);

/* Frees the columns of a header that was passed to csv_header_find(). */
void csv_header_clear(CsvHeader *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvHeader, csv_header_clear)
