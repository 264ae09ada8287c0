/* Reads the output of a tool that prints a JSON object on each line, among other lines. */
#pragma once

#include "formats/import_builder.h"

/* Returns an array of the objects. A line that starts as an object but is none fails the builder.
 */
cJSON *json_lines_read(const char *text, ImportBuilder *builder);
