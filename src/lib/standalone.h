/* What a benchmark program does when a person starts it, for example under a debugger or a
 * profiler: it checks and times cells in this one process and prints a table. */
#pragma once

#pragma GCC visibility push(hidden)

/* Runs or lists the cells that the arguments select. Returns the exit status: 0 on success, 2 for
 * an unknown option, and 3 if a cell failed. Ends the program if no cell is selected. */
int bstore_standalone_main(int argc, char **argv);

#pragma GCC visibility pop
