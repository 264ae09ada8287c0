/* What is to be measured, and how the command line's revisions come to name it. */
#pragma once

#include "project/observer.h"
#include "project/project.h"

typedef enum {
    TARGET_CHECKOUT, /* the user's, built where it is */
    TARGET_COPY,     /* the same as it stands, copied and built apart */
    TARGET_COMMIT,
    TARGET_PREBUILT
} TargetKind;

typedef struct {
    TargetKind kind;
    char *name; /* the hash of a commit; for the others, what to file the results under, or NULL */
    char *folder; /* of a prebuilt tree: absolute */
    bool is_past; /* it may be older than some of the config's programs */
} Target;

void target_clear(Target *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

/* Which commits of a range to take. */
typedef struct {
    guint steps; /* at most so many, evenly spread; 0 for all */
    bool first_parent;
    bool skip_existing;
} CommitSampling;

bool target_is_range(const char *revision);

/* The hashes of one revision, or of a range with parents first. */
GStrv target_commits(Project *project, const char *revision, const CommitSampling *sampling,
                     GError **error);

/* The two sides as they were typed, old and new. Any may be NULL. */
typedef struct {
    const char *revisions[2];
    char *folders[2];
} Sides;

/* By default the new side is the working tree, and the old is where that left the main branch.
 * An old side that cannot be found is an absence. */
bool target_pair(Project *project, const Sides *sides, const Observer *observer, Target *base,
                 Target *head, GError **error);
