/* Writes the files of `bstore init`, from templates that are embedded in the program.
 *
 * The functions create folders as needed, and return a new list of the paths that they wrote. If
 * any of the files exists already, they fail before writing the first. */
#pragma once

#include "base/common.h"

/* Writes the starter project into `folder`, or with `is_suite` the bundled suite of benchmarks. It
 * also creates the .bstore folder there. */
GStrv init_write_project(const char *folder, bool is_suite, GError **error);

/* Writes a bstore.json beside asv's config, which says the same. `asv_path` is absolute. */
GStrv init_translate_asv(const char *asv_path, GError **error);

/* Writes the workflows of a CI service. `folder` is the top of a repository. Fails for any service
 * but "github". */
GStrv init_write_workflows(const char *service, const char *folder, GError **error);
