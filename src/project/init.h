/* Writes the files of `bstore init`, from templates that are embedded in the program.
 *
 * The functions create folders as needed, and return a new list of the paths that they wrote. If
 * any of the files exists already, they fail before writing the first. */
#pragma once

#include "base/common.h"

/* Lends the name of the harness that the project in `folder` seems to use, or gives NULL. */
const char *init_find_harness(const char *folder);

/* Writes a config for that harness into `folder`, or else the starter project. With `is_suite` it
 * writes the bundled suite of benchmarks instead. It also creates the .bstore folder there. */
GStrv init_write_project(const char *folder, bool is_suite, GError **error);

/* Writes a bstore.json beside asv's config, which says the same. `asv_path` is absolute. */
GStrv init_translate_asv(const char *asv_path, GError **error);

/* Writes the workflows of "github" or "gitlab". `folder` is the top of a repository. They install
 * bstore from the git repository at `url`, which is empty if the user is to fill it in. */
GStrv init_write_workflows(const char *service, const char *url, const char *folder,
                           GError **error);
