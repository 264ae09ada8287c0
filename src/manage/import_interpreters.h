/* Keeps imported results of different interpreters, such as Python 3.11 and 3.13, out of one
 * series.
 *
 * The default environment of a machine and device belongs to the interpreter of the latest run that
 * was imported into it. Results of any other go to an environment that is named after theirs. */
#pragma once

#include "manage/import_context.h"

typedef struct ImportInterpreters ImportInterpreters;

/* It borrows the project. */
ImportInterpreters *import_interpreters_new(Project *project, const ImportOverrides *overrides);
void import_interpreters_free(ImportInterpreters *interpreters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportInterpreters, import_interpreters_free)

/* Refiles those of a file's resolved runs that need it, with a remark. Files must come in order. It
 * opens the store if a run names an interpreter, and fails only if the store does. */
bool import_interpreters_separate(ImportInterpreters *interpreters, ImportBuilder *contents,
                                  GError **error);
