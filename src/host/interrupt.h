/* Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that measurements can be saved. */
#pragma once

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_requested(void);

/* A descriptor that is readable once a stop was requested; -1 when signals are not caught. */
int interrupt_descriptor(void);

/* Dies of the signal that was caught, if any, so that a calling shell stops too. */
void interrupt_deliver(void);
