/* Writes the names that the files of all runs refer to by id: the Dictionary of
 * templates/site/js/runs.js. */
#pragma once

#include "publish/site_writer.h"

/* Writes the index's file "glossary". */
bool dictionary_data_write(const SiteWriter *writer, GError **error);
