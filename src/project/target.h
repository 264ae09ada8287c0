/* A target is a version of the code that is to be built and measured. This module turns the
 * revisions, ranges and folders of the command line into targets. */
#pragma once

#include "project/observer.h"
#include "project/project.h"

typedef enum {
    TARGET_CHECKOUT, /* the user's checkout, built where it is */
    TARGET_COPY,     /* a copy of the checkout with its uncommitted changes, built in a worktree */
    TARGET_COMMIT,   /* a commit, built in a worktree */
    TARGET_PREBUILT  /* a folder that the user has built already */
} TargetKind;

typedef struct {
    TargetKind kind;
    /* For a commit, its hash. For the other kinds, the revision to record the results under in
     * place of the checkout's own, or NULL. */
    char *name;
    char *folder; /* the absolute path of a prebuilt tree */
    bool is_past; /* it may be older than some of the config's programs, and so lack them */
} Target;

void target_clear(Target *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

/* Returns a short name for people, such as "3f9c2ab" or "the working tree". */
char *target_label(const Target *target);

/* Which commits to measure, of those that the command line names. */
typedef struct {
    guint steps;        /* at most so many, evenly spaced; 0 for all */
    bool first_parent;  /* leave out the commits that merges brought in */
    GStrv tags;         /* patterns as in a shell, for the names of tags to add; or NULL */
    bool skip_existing; /* leave out those that have results; this is applied while measuring */
} CommitChoice;

/* Whether the text names a range of commits, such as "v1..v2", rather than one. */
bool target_is_range(const char *revision);

/* Returns the hash of one revision, or the hashes of a range with parents first. */
GStrv target_commits(Project *project, const char *revision, const CommitChoice *commit_choice,
                     GError **error);

/* Does that for any number of revisions and ranges, and for the chosen tags. Each commit comes
 * once, and after its ancestors. The number of steps applies to them all together. */
GStrv target_all_commits(Project *project, char *const *revisions,
                         const CommitChoice *commit_choice, GError **error);

/* One side of a pairing as the command line names it. Both members may be NULL. */
typedef struct {
    const char *revision;
    const char *folder; /* of a prebuilt tree */
} SideArguments;

/* Fills in the target of the new side, which is by default the working tree. */
bool target_for_new_side(Project *project, const SideArguments *arguments, Target *target,
                         GError **error);

/* Fills in the target of a command that takes one revision. For NULL it is the user's checkout. */
bool target_for_revision(Project *project, const char *revision, Target *target, GError **error);

/* Fills in the target of the old side. By default it is the commit where the new side left the main
 * branch, or the parent of a new side that is on the main branch.
 *
 * The error is ERROR_UNKNOWN_REVISION when the repository does not have that commit. A folder that
 * does not exist, or a repository that cannot be read, is an ordinary failure. */
bool target_for_old_side(Project *project, const SideArguments *arguments, const Target *new_side,
                         const Observer *observer, Target *target, GError **error);
