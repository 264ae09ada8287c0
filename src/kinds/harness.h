/* Lists the benchmarks of another harness's program, such as one of Google Benchmark or nvbench.
 * Such a program cannot declare a matrix, so each of its cells is declared by itself. */
#pragma once

#include "kinds/benchmark_list.h"

/* Turns the list that a program printed into declarations, which it adds to the JSON array `cells`
 * with harness_add_cell(). The error says what is wrong with "its list". */
typedef bool HarnessParse(const BenchmarkEntry *entry, const char *text, cJSON *cells,
                          GError **error);

/* Runs the program with `list_option`, and adds the cells that `parse` finds in its output. */
bool harness_list(const ListRequest *request, const char *list_option, HarnessParse *parse,
                  BenchmarkList *list, GError **error);

/* Declares one cell. `arguments` are those that make the program run that cell alone. */
void harness_add_cell(cJSON *cells, const char *name, const cJSON *params,
                      const char *const *backends, const char *const *arguments);
