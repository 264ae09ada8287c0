/* The commits that have results, in order, with their runs and branches. Runs of dirty trees stand
 * for no commit, and are on none. */
#pragma once

#include "project/project.h"

/* A run, with the place of its context. */
typedef struct {
    Run *run; /* without provenance or results */
    guint context;
} TimelineRun;

typedef struct {
    const Commit *commit;
    GArray *runs; /* TimelineRun, ranked as runs_rank() does; none of a build that failed */
    GPtrArray *failed_builds; /* Run */
    guint branch;
    guint generation; /* one more than that of its latest parent; 0 where ancestry is unknown */
    GPtrArray *tags;  /* of it, and of the unmeasured commits just before it */
    char *recorded_branch; /* that its checkout was on, or NULL */
} TimelineCommit;

/* The first is the main one. The history of another is the main one's up to its fork, then its own.
 */
typedef struct {
    char *name;
    int fork; /* a moment, or -1 */
} Branch;

/* Something other than the code changed in one context. */
typedef struct {
    guint commit_index, context;
    GStrv sentences;
} ProvenanceChange;

typedef struct {
    GPtrArray *commits;         /* TimelineCommit, parents first */
    GPtrArray *branches;        /* Branch */
    GPtrArray *contexts;        /* Context, in display order */
    GArray *runs;               /* TimelineRun: all runs that built, dirty ones too, oldest first */
    GArray *provenance_changes; /* ProvenanceChange, by moment */
    GHashTable *aliased_machines;      /* the names of machines that are known to be no host's */
    GPtrArray *all_commits, *all_runs; /* which the rest borrows from */
} Timeline;

/* The project's store is open. Its repository, if it has one, tells branches and tags. With
 * `redact`, changes name no path or command. */
Timeline *timeline_load(Project *project, bool redact, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

static inline TimelineCommit *timeline_commit(const Timeline *timeline, guint commit_index) {
    return timeline->commits->pdata[commit_index];
}

bool timeline_is_on_branch(const Timeline *timeline, guint commit_index, guint branch);

/* How many commits lie between two moments; -1 when that is not known. */
int timeline_gap(const Timeline *timeline, guint earlier, guint later);
