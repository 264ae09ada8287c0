/* Writes a data file for each stored profile, which templates/site/js/view_profile.js loads. */
#pragma once

#include "publish/site_writer.h"

/* Also lists in the index the commits that have any. A redacted site gets none, since a profile has
 * the names of functions and files. */
bool profile_data_write(const SiteWriter *writer, GError **error);
