/* Lists and reads the benchmarks of another harness's program, such as one of Google Benchmark or
 * nvbench. Such a program cannot declare a matrix, so each of its cells is declared by itself. */
#pragma once

#include "kinds/benchmark_list.h"

/* Turns the list that a program printed into declarations, which it adds to the JSON array `cells`
 * with harness_add_cell(). The error says what is wrong with "its list". */
typedef bool HarnessParse(const ListRequest *request, const char *text, cJSON *cells,
                          GError **error);

/* Runs the program with `list_option`, and adds the cells that `parse` finds in its output. */
bool harness_list(const ListRequest *request, const char *list_option, HarnessParse *parse,
                  BenchmarkList *list, GError **error);

/* Lends the back ends that the entry names, or else only the CPU's. */
const char *const *harness_backends(const BenchmarkEntry *entry);

/* Declares one cell. `arguments` are those that make the program run that cell alone. */
void harness_add_cell(cJSON *cells, const char *name, const cJSON *params,
                      const char *const *backends, const char *const *arguments);

/* Adds the cells that harness_add_cell() has collected to the list. */
bool harness_declare_cells(const ListRequest *request, const cJSON *cells, BenchmarkList *list,
                           GError **error);

/* Returns what the program prints with these options. `more` may be NULL. */
char *harness_output(const ListRequest *request, const char *option, const char *more,
                     GError **error);

/* Returns a command whose standard output goes to a file, since only the end of a process's output
 * is kept. */
GStrv harness_redirect(const char *const *command, const char *path);

/* Adds the samples or the status of an imported result to a round of its cell. */
void harness_add_result(Round *round, const Result *result);
