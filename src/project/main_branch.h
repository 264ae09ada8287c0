/* Which branch is the project's main one. Gates and histories both decide it here.
 *
 * It is the config's "main_branch", or else the default branch of the remote "origin". Where
 * neither is declared, it is the first of the usual names that exists. */
#pragma once

#include "project/project.h"

/* "main", "master" and "trunk", followed by NULL. */
extern const char *const USUAL_MAIN_BRANCHES[];

/* Returns the name that the config or the origin declares, or NULL. */
char *main_branch_declared(Project *project);

/* Returns the hashes of the main branch's tips, the local one and the origin's, as far as the
 * repository has them. The array may be empty, and is followed by NULL. */
GPtrArray *main_branch_tips(Project *project);

/* Likewise returns the tips of any branch: the local one first, and then origin's. */
GPtrArray *branch_tips(Repository *repository, const char *branch);
