/* Prints the state of Slurm's tasks, and what was collected from them. */
#pragma once

#include "cli/options/options.h"
#include "slurm/spool.h"

/* JSON and CSV list every task. Text lists those in which something failed, and then the counts. */
void print_tasks(const Spool *spool, const ImportCounts *imported, const Options *options);
