/* Prints messages and progress on stderr, which leaves stdout to a command's results. Control
 * characters in a message are escaped. Only the main thread may use this module. */
#pragma once

#include "project/observer.h"

#include <stdio.h>

/* The observer that commands pass to their work, and also call themselves. It shows progress as a
 * bar if stderr is a terminal, and otherwise as an occasional line. */
extern const Observer TERMINAL;

/* Prints an error message, after "bstore: ". */
void terminal_error(const char *message);

/* Erases the progress bar, if one is showing. Call it before printing on stdout. */
void terminal_clear(void);

/* Whether to use colour on the stream: it is a terminal, TERM is not "dumb", and NO_COLOR is unset
 * or empty. */
bool terminal_has_colour(FILE *stream);
