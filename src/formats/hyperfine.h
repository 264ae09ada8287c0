/* hyperfine's results, which its JSON and its CSV both hold. */
#pragma once

#include "formats/import_builder.h"

/* Adds the elements of the array "results" of hyperfine's JSON. */
void hyperfine_read_results(ImportBuilder *builder, const cJSON *results);
