/* nvbench's axis values. Importing its files and running its programs must give the same cells. */
#pragma once

/* Returns bstore's spelling of an axis value that nvbench wrote with this type, such as "float64".
 * The caller frees it. Either argument may be NULL, and a NULL value gives NULL. */
char *nvbench_axis_value(const char *type, const char *value);
