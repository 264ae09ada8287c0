/* Runs on their way out of a store, as they were added: to receipts, to another store, or to be
 * checked. */
#pragma once

#include "work/filter.h"
#include "work/project.h"

#include <stdio.h>

/* The ids of the runs of a revision or range, or with NULL of any, in the filter's contexts. */
GStrv transfer_choose(Project *project, const char *revision, const Filter *filter, GError **error);

/* A receipt for each of these runs, and for every note. */
bool transfer_export(Store *store, char *const *ids, FILE *stream, GError **error);

typedef struct {
    guint runs;
    guint64 results;
    GStrv problems;
} Verification;

/* Checks the database and every run's digest. An error is a problem too. */
Verification transfer_verify(Store *store);

/* Adds all of a store that verifies, and nothing of one that does not. */
bool transfer_merge(Store *store, const char *path, Intake *intake, GError **error);
