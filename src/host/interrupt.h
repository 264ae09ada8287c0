/* Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that measurements can be saved. */
#pragma once

#include <stdbool.h>

/* Installs the signal handlers. Call it once, before measuring starts. */
void interrupt_catch(void);

/* Whether one of the signals has arrived since then. */
bool interrupt_requested(void);

/* Returns a descriptor for poll(), which becomes readable once a stop is requested. Returns -1
 * before interrupt_catch(). */
int interrupt_descriptor(void);

/* If a signal was caught, ends the program by that signal, so that a calling shell stops too.
 * Otherwise it returns. */
void interrupt_deliver(void);
