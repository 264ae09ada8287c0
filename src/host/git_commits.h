/* Reads the commits of a repository, for host/git.c.
 *
 * Asking git for one commit takes about 15 times as long as its share of a listing. So the first
 * few are asked for singly, and once many have been wanted, the newest commits are all listed. */
#pragma once

#include "model/commit.h"

typedef struct GitCommits GitCommits;

/* Returns a reader of the repository that holds `folder`. */
GitCommits *git_commits_new(const char *folder);
void git_commits_free(GitCommits *commits);

/* Lends the commit with this full hash, or gives NULL if the clone lacks it. It has its true
 * parents, even at the edge of a shallow clone and in spite of `git replace`. */
const Commit *git_commits_find(GitCommits *commits, const char *hash);
