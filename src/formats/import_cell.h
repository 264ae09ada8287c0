/* What import_builder.c and import_values.c share. Importers need only import_builder.h. */
#pragma once

#include "model/benchmark.h"

struct ImportCell {
    struct ImportBuilder *builder;
    int line;   /* where the file last named it */
    Cell *cell; /* the only cell of its benchmark, until the builder is closed */
    GPtrArray *results;
    guint mentions;      /* how often the file named it */
    GHashTable *entries; /* a metric's name -> how many distinct entries had it; or NULL */
    bool has_ended;
};
