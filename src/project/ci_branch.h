/* CI services check a commit out without its branch, and name that in variables. A clone of depth 1
 * has nothing else to tell a pull request from the main branch. */
#pragma once

/* If a job of GitHub Actions or GitLab CI was started for this commit, returns the name of its
 * branch, and otherwise NULL. A pull request is named by its number, such as "pull/12", since the
 * branch of a fork may well be called "main". */
char *ci_branch_of(const char *hash);
