/* The Atom feed of a site's regressions. */
#pragma once

#include "publish/site_writer.h"

/* The name of the feed within the site's folder. */
#define FEED_NAME "regressions.xml"

/* Returns the feed of the latest confirmed regressions among the groups of change_groups_gather().
 * The caller writes it and frees it. */
GString *feed_new(const SiteWriter *writer, const GPtrArray *groups);
