/* Writes the files of every run, from which the page compares revisions and shows the details of a
 * point, and the list of the runs. templates/site/js/runs.js reads them, and gives their types. */
#pragma once

#include "publish/site_writer.h"

/* Writes the files that an earlier site has not left already, and then the index's file "runs".
 * `choices` is from sample_choices_make(). */
bool run_data_write(const SiteWriter *writer, const GArray *choices, GError **error);
