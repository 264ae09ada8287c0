/* A host cell runs on the CPU whichever device is being measured, and is recorded under each. One
 * measurement of it therefore serves all the devices of a build. */
#pragma once

#include "suite/plan.h"

/* The results of the host cells that have been measured so far. It borrows them. */
typedef struct HostCells HostCells;
HostCells *host_cells_new(void);
void host_cells_free(HostCells *host_cells);

/* Forgets them all, as is due when another build is to be measured. */
void host_cells_clear(HostCells *host_cells);

/* Remembers those of a finished run that are ok, and are not known yet. */
void host_cells_add(HostCells *host_cells, const Run *run);

/* Returns the cell's rounds, each as an array of new results whose note says where they were
 * measured. Returns NULL if the cell has yet to be measured. */
GPtrArray *host_cells_copy_rounds(const HostCells *host_cells, const PlannedCell *planned);
