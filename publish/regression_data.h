/* The events of a history, for the pages and for feed readers. */
#pragma once

#include "publish/data_file.h"

#define FEED_NAME "regressions.xml"

/* Lists "events", and "standing" with the few that the overview shows. */
bool regression_data_write(const SiteWriter *writer, GError **error);

/* The latest regressions, in Atom's form. */
GString *regression_data_feed(const SiteWriter *writer, const char *project);
