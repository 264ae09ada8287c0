/* What users of asv type: its spellings that bstore takes, and advice for the rest. */
#pragma once

#include "cli/options/options.h"

/* What to do in place of one of asv's commands, options or ranges; NULL for any other word. */
const char *asv_advice(const char *word);

/* Takes asv's ways of naming an interpreter, --python and -E existing:PATH, into `options->python`.
 */
bool asv_settle_python(Options *options, GError **error);
