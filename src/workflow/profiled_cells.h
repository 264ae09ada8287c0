/* What `explain` and `profile` find: the functions of some cells, in two revisions or in one. */
#pragma once

#include "model/run_facts.h"
#include "stats/profile_diff.h"
#include "stats/verdict.h"

/* With one revision, that is the new side, and the old one costs nothing. */
typedef struct {
    Context context;
    Cell *cell;
    ProfileDiff *diff; /* NULL if the cell could not be profiled */
    char *failure;     /* then says why */

    /* Of one call, as measured without any profiler. Each is NaN where it is not known. */
    double seconds[SIDE_COUNT], device_seconds[SIDE_COUNT];
    Judgement time; /* of the change in those seconds; its ratio is NaN where there is none */
} ProfiledCell;

typedef struct {
    char *revisions[SIDE_COUNT]; /* their labels; the old one is NULL if there is only one */
    GPtrArray *cells;            /* ProfiledCell */
    GPtrArray *remarks;          /* texts on how the cells were chosen */
} ProfiledCells;

ProfiledCells *profiled_cells_new(void);
void profiled_cells_free(ProfiledCells *profiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfiledCells, profiled_cells_free)

/* Adds a cell of which nothing is known yet, and lends it. */
ProfiledCell *profiled_cells_add(ProfiledCells *profiled, const Context *context, Cell *cell);

/* Records why the cell that was added last has no profile. If the cause is that it measures no
 * time, it is removed. */
void profiled_cells_fail_last(ProfiledCells *profiled, const GError *cause);

/* Fails with the first cell's reason unless some cell has a profile. */
bool profiled_cells_require_one(const ProfiledCells *profiled, GError **error);

/* These are for a cell that has a profile. They lend the name of its tool as the makers spell it,
 * and return sentences on what the profile cannot show or what it suggests. */
const char *profiled_cell_tool(const ProfiledCell *cell);
GStrv profiled_cell_hints(const ProfiledCell *cell);
