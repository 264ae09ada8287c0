/* Keeps measurements from being lost when the store cannot take them.
 *
 * They are saved as receipts in the project's .bstore folder, or else in the temporary folder. If
 * neither can be written, they go to the observer's `dump_receipts` callback. In each case the
 * observer gets a warning with the command that imports them. */
#pragma once

#include "model/record.h"
#include "project/observer.h"
#include "project/project.h"

/* Rescues `receipts`, which is lines of JSON. `name` becomes a part of the file's name, and must be
 * unique, as a run's id is. Returns whether they were saved in a file. */
bool rescue_receipts(const Project *project, const char *name, const char *receipts,
                     const Observer *observer);

/* Rescues one run. The project's store must be open. Returns whether it was saved in a file. */
bool rescue_run(const Project *project, const Run *run, const Observer *observer);
