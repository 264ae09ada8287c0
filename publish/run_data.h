/* Every run with its exact results, from which the pages compare revisions and make receipts. */
#pragma once

#include "publish/data_file.h"

/* Lists "runs" and "glossary". */
bool run_data_write(const SiteWriter *writer, GError **error);
