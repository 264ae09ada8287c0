/* Writes the groups of change points: as data files, which templates/site/js/change_groups.js
 * reads, and as a feed. Each function takes the groups as change_groups_gather() gives them. */
#pragma once

#include "base/json.h"
#include "history/change_points.h"
#include "publish/site_writer.h"

/* The name of the feed within the site's folder. */
#define FEED_NAME "regressions.xml"

/* Writes two of the index's files. "events" has all the groups. "standing" has only the regressions
 * that still need attention, and a limited number of their change points, so that the overview
 * loads quickly. */
bool regression_data_write(const SiteWriter *writer, const GPtrArray *groups, GError **error);

/* Returns an Atom feed of the latest confirmed regressions. The caller writes it and frees it. */
GString *regression_data_feed(const SiteWriter *writer, const GPtrArray *groups);

/* Appends a change point to a JSON array, as the PackedStep of templates/site/js/data.js. The files
 * of series and the overview use that form too. */
void regression_data_append_step(cJSON *array, const ChangePoint *change_point);
