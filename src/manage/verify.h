/* The work of `bstore verify` on a store: its own checks, and those that take the repository. */
#pragma once

#include "project/project.h"
#include "store/verify.h"

/* Does what store_verify() does with the open store. It also compares the parents and the date of
 * each commit with git's, where the project has a repository with that commit. */
Verification project_verify(Project *project);

/* Does what store_rebuild() does, with the commits that git has. The store must be open for
 * writing. */
bool project_rebuild(Project *project, GError **error);
