/* The badge of a site: a small picture of the main branch's state, for a README. */
#pragma once

#include "publish/site_writer.h"

/* The name of the badge within the site's folder. */
#define BADGE_NAME "badge.svg"

/* Returns the SVG, which the caller writes and frees. `groups` are from change_groups_gather(), and
 * `is_failing` says whether a cell or the latest build of the main branch is broken. */
GString *badge_new(const SiteWriter *writer, const GPtrArray *groups, bool is_failing);
