/* `bstore find`: bisects a range for the commit at which a cell got worse. */
#pragma once

#include "workflow/continuous.h"

typedef struct {
    Comparison *proof;      /* of the last good commit and the first bad one, paired */
    const Row *row;         /* of the proof: the series that was followed */
    GStrv untested;         /* the commits between those two, which could not be measured */
    guint commits;          /* in the range */
    guint measured, reused; /* comparisons */
} Finding;

/* It is an error when the ends of the range do not differ, or no one step accounts for it. */
Finding *find_regression(Project *project, const Request *request, const char *range,
                         GError **error);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)
