/* The folder in which Criterion.rs keeps its results, which is usually target/criterion. */
#pragma once

#include "formats/import_builder.h"

/* Whether the folder holds results of Criterion.rs, and no others. */
bool criterion_is_folder(const char *folder);

/* Adds the latest results in and below the folder, except those that were written before `since`,
 * in microseconds since 1970. */
void criterion_read_folder(const char *folder, gint64 since, ImportBuilder *builder);
