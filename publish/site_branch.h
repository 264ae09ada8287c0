/* `bstore publish --to-branch`: commits a site to a branch, such as gh-pages.
 *
 * It uses an index of its own, so the checkout, its index and HEAD stay as they are. Files of the
 * branch that bstore did not write, such as CNAME, stay too. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *name; /* of the branch */
    bool pushes;      /* whether to build on origin's branch, and push the commit there */
} SiteBranch;

/* Fails if the site could not be committed to the branch, as when that is checked out. */
bool site_branch_check(Project *project, const SiteBranch *branch, GError **error);

/* Commits the site in `folder`. Sets `*is_new` to false, and makes no commit, if the branch has
 * that site already. Returns the hash of the branch's tip, which the caller frees. */
char *site_branch_commit(Project *project, const char *folder, const SiteBranch *branch,
                         bool *is_new, GError **error);
