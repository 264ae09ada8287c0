/* What a result's row refers to by its two ids. This header is private to store/.
 *
 * Run after run has the same few of these, so caching them spares most reads two joins. */
#pragma once

#include "model/record.h"
#include "store/sql.h"

/* A series key together with a state. */
typedef struct {
    gint64 ids; /* both, as the key in the cache */
    Cell *cell;
    Metric metric;
    Status status;
    char *reason; /* may be NULL */
    Qualification qualification;
    bool smoke;
} ResultHeader;

void result_header_free(ResultHeader *header);

/* Lends a header until the call in progress ends. Returns NULL, and fails that call, if the store
 * is too damaged to give it. */
const ResultHeader *sql_result_header(Store *store, gint64 series_key_id, gint64 state_id,
                                      NameView view);
