/* The x axis of every history: the commits that have runs, in order, with their runs and branches.
 *
 * Throughout history/ and publish/, a "commit index" is an index into a timeline's `commits`. A
 * `context` or `branch` that is a number is likewise an index into its `contexts` or `branches`.
 *
 * A run of a dirty tree does not show how its commit performs, so it belongs to no commit here. */
#pragma once

#include "model/commit.h"
#include "model/record.h"
#include "model/run_facts.h"
#include "project/project.h"

/* The index of the main branch, and a commit index that means "none". */
enum { MAIN_BRANCH = 0, NO_COMMIT = -1 };

/* A run whose build succeeded. */
typedef struct {
    const Run *run; /* without its provenance or results */
    guint context;
    /* The rest is only for the runs of a TimelineCommit. */
    ControlReadings readings;
    const cJSON *circumstances; /* provenance_compared_parts(); equal ones are one object */
    SuiteExtent extent;         /* that of an interrupted or auxiliary run is EXTENT_PART */
    /* Its level of crowding is not that of the context's other runs, so the values that were picked
     * by it do not belong in their history. */
    bool has_other_floor, has_other_shared_level;
} TimelineRun;

/* A commit that has at least one run, if only one whose build failed. */
typedef struct {
    const Commit *commit;
    GArray *runs; /* TimelineRun, in the order of runs_sort_by_precedence(): the last counts most */
    GPtrArray *failed_builds; /* Run: the failures that no later attempt has replaced */
    char *recorded_branch;    /* the branch that the checkout was on when measured, or NULL */

    /* branches_assign() fills in the rest. */
    guint branch;
    int fork;       /* the index of its latest ancestor on the main branch, which may be itself */
    bool is_merged; /* a measured commit of the main branch descends from it */
    bool is_abandoned; /* no ref leads to it any more, and the main branch has moved on */
    guint generation;  /* the number of commits in its longest line of ancestry; 0 if unknown */
    int ancestor; /* the index of the nearest measured commit along first parents, or NO_COMMIT */
    int previous; /* the index of the commit before it in its branch's history, or NO_COMMIT */
    GPtrArray *tags;        /* the names of its tags */
    GPtrArray *passed_tags; /* those of the unmeasured commits between `previous` and it */
} TimelineCommit;

/* A branch's history is that of the main branch up to the fork, followed by its own commits. */
typedef struct {
    char *name;
    int fork; /* the index of the last commit that it shares with the main branch, or NO_COMMIT */
    int first, tip; /* those of the first and the last of its own commits, or NO_COMMIT */
} Branch;

/* Something other than the code, such as the compiler, differs from the context's previous run
 * in the same branch's history. */
typedef struct {
    guint commit_index, context;
    GStrv sentences; /* as provenance_differences() gives them; at least one */
} ProvenanceChange;

typedef struct {
    GPtrArray *commits;         /* TimelineCommit, with parents before their children */
    GPtrArray *branches;        /* Branch, the main one first; branches_assign() fills it */
    GPtrArray *contexts;        /* Context: those of `runs`, in display order */
    GArray *runs;               /* TimelineRun, oldest first, including those of dirty trees */
    GArray *provenance_changes; /* ProvenanceChange, in the order of their commits */

    /* These own the commits, runs, contexts and names that the fields above point to. */
    GHashTable *all_circumstances; /* their JSON as text -> cJSON */
    GPtrArray *all_commits;        /* Commit, unmeasured ones included, with parents first */
    GPtrArray *all_runs;           /* Run, failed builds included, oldest first */
} Timeline;

/* Loads all of a timeline but its branches and tags. history_load() calls this and then
 * branches_assign(). `left_out` is a set of the ids of runs to do without, or NULL. */
Timeline *timeline_load(Project *project, GHashTable *left_out, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Fills in `provenance_changes`, once the commits have their branches. */
void timeline_find_provenance_changes(Timeline *timeline);

/* These lend one element of a timeline. The index must be valid. */
static inline TimelineCommit *timeline_commit(const Timeline *timeline, guint commit_index) {
    return timeline->commits->pdata[commit_index];
}

static inline const char *timeline_hash(const Timeline *timeline, guint commit_index) {
    return timeline_commit(timeline, commit_index)->commit->hash;
}

static inline const Branch *timeline_branch(const Timeline *timeline, guint branch) {
    return timeline->branches->pdata[branch];
}

static inline const Context *timeline_context(const Timeline *timeline, guint context) {
    return timeline->contexts->pdata[context];
}

static inline const TimelineRun *timeline_run(const Timeline *timeline, guint run_index) {
    return &g_array_index(timeline->runs, TimelineRun, run_index);
}

/* Whether a commit is in the history of a branch: either one of the branch's own, or one of the
 * main branch up to the fork. */
bool timeline_is_on_branch(const Timeline *timeline, guint commit_index, guint branch);

/* Returns how many commits, measured or not, lie between two commits of the timeline. That is 0 if
 * the earlier one is a parent of the later, and -1 if the number is not known. */
int timeline_gap(const Timeline *timeline, guint earlier_index, guint later_index);
