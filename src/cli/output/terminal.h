/* Messages and progress, on stderr. */
#pragma once

#include "project/observer.h"

#include <stdio.h>

extern const Observer TERMINAL;

void terminal_error(const char *message);

/* Takes the progress bar away, before anything else is printed. */
void terminal_clear(void);

/* Whether it is a terminal, and NO_COLOR is not set. */
bool terminal_has_colour(FILE *stream);
