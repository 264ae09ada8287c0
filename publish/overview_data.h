/* The rows of the site's overview, which sums up each series in a line: its latest result, a
 * sparkline and its most telling change point. templates/site/js/latest_results.js reads them. */
#pragma once

#include "base/json.h"
#include "publish/branch_series.h"
#include "publish/site_writer.h"

/* Returns a JSON array with a row for each of a benchmark's BranchSeries that has a current result.
 * It sets `*has_failure` if one of those is a failure, and is not retired. The caller frees the
 * array. Threads may call this at once. */
cJSON *overview_rows(const SiteWriter *writer, const GPtrArray *branch_series, bool *has_failure);

/* Returns the last of a branch's own commits that was tried on a context's machine and in its
 * environment, if that did not build. Otherwise returns NO_COMMIT. */
int overview_failed_build(const Timeline *timeline, guint branch, guint context);
