/* Measurements that cannot be stored: they are saved as receipts wherever there is room, or else
 * printed. The observer is told the command that imports them. */
#pragma once

#include "project/observer.h"
#include "project/project.h"

/* Whether they are in a file. `name` is unique. */
bool rescue_receipts(const Project *project, const char *name, const char *receipts,
                     const Observer *observer);
bool rescue_run(const Project *project, const Run *run, const Observer *observer);
