/* The work of `bstore explain`, and of --explain: it builds two revisions, and profiles the cells
 * that changed. It records nothing, and closes the project's store. */
#pragma once

#include "workflow/continuous.h"
#include "workflow/profiled_cells.h"

/* Explains the cells that the request's filter names or, if it names none, those that changed. A
 * cell that cannot be profiled is no error, unless all are such. */
ProfiledCells *explain_revisions(Project *project, const MeasureRequest *request,
                                 const SideArguments arguments[SIDE_COUNT], GError **error);

/* Explains the worst few of these Rows, of which there is at least one. All are of the same two
 * revisions. `folders` are those of prebuilt trees; each may be NULL. */
ProfiledCells *explain_rows(Project *project, const MeasureRequest *request, const GPtrArray *rows,
                            char *const folders[SIDE_COUNT], GError **error);
