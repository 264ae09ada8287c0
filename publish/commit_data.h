/* Writes the site's list of measured commits, which every view needs. loadSite() in
 * templates/site/js/data.js reads it. */
#pragma once

#include "publish/site_writer.h"

/* Writes the timeline's commits and provenance changes, as the index's file "commits". */
bool commit_data_write(const SiteWriter *writer, GError **error);

/* Adds to an object what may be published of some sentences from provenance_differences(), which
 * are followed by NULL. */
void commit_data_put_differences(cJSON *object, const char *key, const char *const *sentences,
                                 const Redaction *redaction);
