/* Tells which packages a revision's build and installation have added to a prefix, or changed in
 * it. Neither may pass on to the next revision that uses the prefix. */
#pragma once

#include "suite/python_prefix.h"

/* Notes the packages that a new prefix has, as those that it is to keep. A later call does nothing.
 */
bool python_packages_remember(const PythonPrefix *prefix, GError **error);

/* Returns the names of the distributions that it has gained since. */
GStrv python_packages_added(const PythonPrefix *prefix);

/* Returns "name-version" for one of those that it was to keep and no longer has, or NULL. The
 * distribution `project` does not count, and neither do the tools that install packages. */
char *python_packages_find_lost(const PythonPrefix *prefix, const char *project);

/* Whether it has a distribution of this name now. */
bool python_packages_have(const PythonPrefix *prefix, const char *distribution);

/* Returns the name of a distribution in the one spelling that is equal for all its spellings. */
char *python_canonical_name(const char *name);

/* Returns that for the distribution of a wheel, or of a folder of metadata, by the file's name. */
char *python_distribution_of(const char *file);
