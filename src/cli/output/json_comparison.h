/* A comparison as JSON, for `--format json` and the site. docs/output.md lists the fields. */
#pragma once

#include "compare/gate.h"

cJSON *comparison_to_json(const Comparison *comparison);

/* The same with the gate's ruling, and each row's part in it. */
cJSON *gate_to_json(const Gate *gate);
