/* A store seen as a history, which is where `bstore regressions` and `bstore publish` start.
 *
 * The modules of this folder build on each other, in this order:
 *
 *   timeline       puts the measured commits in order, each with its runs
 *   branches       decides which branch each of those commits is on
 *   pairings       reduces the stored pairings to ratios
 *   scan_plan      divides the series into batches that fit in memory
 *   points         keeps apart the ways in which one series was measured, and fits its pairings
 *   series         reads the series along the timeline, one batch at a time
 *   common_shifts  estimates how slow the machine was at each commit
 *   retirement     says whether a series is still being measured
 *   search_starts  says from which commit on the config wants steps to be sought
 *   history        loads the timeline, with all else that stays in memory throughout
 *   step_search    finds the steps among the points that were measured in one way
 *   change_points  joins those, and says what has become of each
 *   change_groups  groups the change points of many series by commit
 *   regressions    does all of that for `bstore regressions`
 *   acceptance     makes the note of `regressions --accept`
 *   thinning       chooses the old runs that `bstore prune` may delete */
#pragma once

#include "history/pairings.h"
#include "history/retirement.h"
#include "history/timeline.h"
#include "project/project.h"
#include "store/scan.h"

/* Everything in a store except the results, which series_for_each() reads in batches. It does not
 * change once it is loaded, so threads may share it. */
typedef struct {
    Timeline *timeline;
    Dictionary *dictionary; /* which covers every run of the timeline */
    Pairings *pairings;
    Retirement *retirement;
    GPtrArray *shifts;     /* from common_shifts_load() */
    GArray *search_starts; /* from search_starts_find() */
    GPtrArray *notes;      /* Note, oldest first */
} History;

/* Loads the history of a project whose store is open. Its repository, if it has one, supplies
 * branches and tags. */
History *history_load(Project *project, GError **error);

/* Loads it as it would be without some runs. `left_out` is the set of their ids. */
History *history_load_without(Project *project, GHashTable *left_out, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
