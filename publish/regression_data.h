/* Writes the groups of change points as data files, which templates/site/js/change_groups.js reads.
 */
#pragma once

#include "base/json.h"
#include "history/change_points.h"
#include "publish/site_writer.h"

/* Writes two of the index's files from the groups of change_groups_gather(). "events" has them all.
 * "standing" has only the regressions that need attention, so that the overview loads quickly. */
bool regression_data_write(const SiteWriter *writer, const GPtrArray *groups, GError **error);

/* Appends a change point to a JSON array, as the PackedStep of templates/site/js/data.js. The files
 * of series and the overview use that form too. */
void regression_data_append_step(cJSON *array, const ChangePoint *change_point);
