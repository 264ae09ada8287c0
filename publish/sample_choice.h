/* Chooses the runs whose raw samples and receipts the site keeps. Those of every run would make a
 * year's site ten times as large. docs/site.md gives the rule. */
#pragma once

#include "publish/site_writer.h"

/* What is kept of one run, beyond its summaries. */
typedef struct {
    bool has_receipt;
    bool has_samples;
    GHashTable *cells; /* the set of the Cells whose samples are kept, or NULL for all */
} SampleChoice;

/* Returns a SampleChoice for each of the timeline's runs. `groups` are from change_groups_gather(),
 * and must outlive the choices. With `keeps_all`, nothing is left out for the sake of size. */
GArray *sample_choices_make(const SiteWriter *writer, const GPtrArray *groups, bool keeps_all,
                            GError **error);
