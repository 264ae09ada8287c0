/* What users of asv type out of habit: the spellings that bstore accepts, and advice for the rest.
 */
#pragma once

#include "cli/options/options.h"

/* Lends what to do in place of one of asv's commands, options or ranges. Any other word gives NULL.
 */
const char *asv_advice(const char *word);

/* Turns asv's ways of naming an interpreter, "--python same" and "-E existing:PATH", into a path or
 * a program's name in `options->python`. It refuses those that ask for an environment to be made.
 */
bool asv_resolve_python(Options *options, GError **error);
