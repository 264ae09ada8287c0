/* The revision that a run's results are filed under. */
#pragma once

#include "work/observer.h"
#include "work/project.h"

typedef struct {
    char *commit;
    char *diff; /* when the tree is dirty */
    char *branch;
    Source source;
} Subject;

/* The checkout as it stands, or the commit that `asserted` names. Its ancestry goes in the store.
 */
bool subject_settle(Subject *subject, Project *project, const char *asserted,
                    const Observer *observer, GError **error);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)
