/* Turns a comparison or a gate into the JSON document that `--format json` prints, and from which
 * `--format csv` takes its rows. docs/output.md lists the fields. */
#pragma once

#include "base/json.h"
#include "compare/compare.h"
#include "compare/gate.h"

/* Returns a new document with the two sides, the counts, the warnings and the shown rows. */
cJSON *comparison_to_json(const Comparison *comparison);

/* Returns a new document like that of the gate's comparison, with the ruling under "gate" and an
 * "outcome" in each row. A gate that was skipped has no sides, and an empty list of rows. */
cJSON *gate_to_json(const Gate *gate);
