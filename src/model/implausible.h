/* A result is implausible if it is ok, but too fast to have done the work that its cell declares,
 * as when a launch was refused. Its `reason` then has one of the texts below. Such a result is
 * shown with that warning, is never an improvement, and is left out of the search for steps.
 *
 * The texts hold no numbers, so that the many results of a history can share one state. */
#pragma once

#include "model/record.h"

#define IMPLAUSIBLE_RATE "implausible: its rate is beyond what this device can do"
#define IMPLAUSIBLE_CALL "implausible: a call takes less time than any launch"
#define IMPLAUSIBLE_GROWTH "implausible: its time does not grow with the declared work"

/* Whether a result with this status and reason is implausible. */
static inline bool is_implausible(Status status, const char *reason) {
    return status == STATUS_OK && reason;
}

/* The result may be NULL. */
static inline bool result_is_implausible(const Result *result) {
    return result && is_implausible(result->status, result->reason);
}
