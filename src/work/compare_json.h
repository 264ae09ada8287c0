/* A comparison as JSON, for `--format json` and the site. docs/output.md lists the fields. */
#pragma once

#include "work/compare.h"

cJSON *comparison_to_json(const Comparison *comparison);
