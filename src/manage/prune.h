/* `bstore prune`: plans what to delete from a store and from the artifacts of its runs, and does
 * it. */
#pragma once

#include "project/project.h"

/* What pruning would delete. */
typedef struct {
    GPtrArray *removed; /* Run: those that `rm` hides whole */
    GPtrArray *thinned; /* Run, borrowed: old ones that the history can do without */
    gint64 removed_bytes, thinned_bytes; /* about how much of the store they take */
    GPtrArray *artifacts; /* the paths of the folders of those runs, and of all other old ones */
    gint64 artifact_bytes;
    gint64 cutoff;
} PrunePlan;

/* Plans to delete the removed runs, the `thinned` ones, and the artifacts of the runs that started
 * before `cutoff`, in seconds since 1970. The plan holds a reference to the array. */
PrunePlan *prune_plan_make(Project *project, GPtrArray *thinned, gint64 cutoff, GError **error);
void prune_plan_free(PrunePlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PrunePlan, prune_plan_free)

bool prune_plan_is_empty(const PrunePlan *plan);

/* Carries out a plan. If it is killed, the store is as it was or as planned, and the next plan has
 * the artifacts that are left. */
bool prune_apply(Project *project, const PrunePlan *plan, GError **error);
