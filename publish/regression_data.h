/* The events of a history, for the pages and for feed readers. */
#pragma once

#include "publish/data_file.h"

#define FEED_NAME "regressions.xml"

/* Lists "events", and "standing" with the few that the overview shows. */
bool news_write(const Edition *edition, GError **error);

/* The latest regressions, in Atom's form. */
GString *news_feed(const Edition *edition, const char *project);
