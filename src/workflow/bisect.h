/* `bstore find`: bisects a range for the commit at which a cell got worse. */
#pragma once

#include "workflow/continuous.h"

typedef struct {
    Comparison *confirmation; /* of the last good commit and the first bad one, paired */
    const Row *row;           /* of the proof: the series that was followed */
    GStrv untested;           /* the commits between those two, which could not be measured */
    guint commits;            /* in the range */
    guint measured, reused;   /* comparisons */
} BisectResult;

/* It is an error when the ends of the range do not differ, or no one step accounts for it. */
BisectResult *bisect_regression(Project *project, const MeasureRequest *request, const char *range,
                                GError **error);
void bisect_result_free(BisectResult *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BisectResult, bisect_result_free)
