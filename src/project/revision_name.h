/* Finds the recorded commit or label that a user means by a name. */
#pragma once

#include "project/project.h"

/* Before a name, this asks for the recorded label, whatever git makes of the name. */
#define LABEL_PREFIX "label:"

/* Returns the hash or the label under which the results of `name` are, or would be. That is what
 * git resolves it to, or else a recorded label or the start of a recorded hash. Where git's commit
 * has no runs, a label of the same name stands in only for a name that cannot move: a tag, or the
 * start of the hash.
 *
 * Fails with ERROR_UNKNOWN_REVISION if the name means nothing. The store must be open. */
char *revision_name_resolve(Project *project, const char *name, GError **error);

/* Whether runs are recorded under a label of exactly this name. */
bool revision_name_is_label(Project *project, const char *name);
