/* What users of asv type out of habit: the spellings that bstore accepts, and advice for the rest.
 */
#pragma once

#include "cli/options/options.h"

/* Lends what to do in place of one of asv's commands or options. Any other word gives NULL.
 */
const char *asv_advice(const char *word);

/* Turns asv's ways of naming an interpreter, "--python same" and "-E existing:PATH", into a path or
 * a program's name in `options->python`. An environment to be made, as in "-E conda:3.12", goes
 * there too, in the form that project/python_choice.h describes. */
bool asv_resolve_python(Options *options, GError **error);
