/* Works out what the earlier runs in the store say about the rows of a comparison: how much each
 * series varies, the level of its old side, and how far whole runs shift. */
#pragma once

#include "compare/row.h"
#include "store/store.h"

/* Completes `recorded` in each of the rows, which have been through rows_choose_values(). The rows
 * of one context learn from each other, so pass all that have a primary metric. With `is_across`,
 * the two sides of a row are different series. It fails only when the store cannot be read. */
bool rows_estimate_noise(Store *store, const GPtrArray *rows, bool is_across, GError **error);
