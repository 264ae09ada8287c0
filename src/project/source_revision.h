/* The revision that a run's results are filed under. */
#pragma once

#include "project/target.h"

typedef struct {
    char *commit;
    char *diff; /* when the tree is dirty */
    char *branch;
    Source source;
} Subject;

/* The commit's ancestry goes in the store, which is open. */
bool subject_settle(Subject *subject, Project *project, const Target *target,
                    const Observer *observer, GError **error);
void subject_clear(Subject *subject);

/* repository_diff(), to which the project's store is no change. */
bool subject_diff(const Project *project, Repository *repository, char **diff, GError **error);
