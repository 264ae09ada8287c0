/* The callbacks through which long work reports to the user.
 *
 * The code that builds, measures, imports and exports prints nothing itself. It calls the Observer
 * that its caller passed, and the command line passes TERMINAL from cli/output/terminal.h. A
 * failure that ends the work is not reported here, but returned as a GError. */
#pragma once

#include "base/common.h"

/* How far the measurement of one context has come. */
typedef struct {
    const char *title;   /* says what is being measured, and where */
    const char *cell;    /* the label of the cell that is measured next */
    guint pass;          /* the current pass over the cells, counted from 1 */
    guint pass_count;    /* the passes planned so far; a paired measurement may add more */
    double done;         /* the estimated fraction of the time that has passed, from 0 to 1 */
    double seconds_left; /* NaN until it can be estimated */
} Progress;

/* Callers do not check for NULL, so an observer must have every callback that the work may use.
 * Arguments are only lent for the length of a call. The callbacks get no pointer to data of their
 * own, so an observer keeps any state in static variables.
 *
 * A message has no newline at its end, but may have several lines. It may quote the user's text or
 * a program's output, which the observer must make safe to display. */
typedef struct {
    /* Reports something that the user may like to know, such as which commit is being built. */
    void (*say)(const char *format, ...) G_GNUC_PRINTF(1, 2);

    /* Reports something that casts doubt on the results, or that the user should act on. */
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);

    /* Reports that a part of the work, such as one file of an import, failed and is left out. */
    void (*error)(const char *message);

    /* Receives results that could be neither stored nor saved, as whole lines of JSON. This is
     * their last copy, so the observer must show all of it in a form that can be imported. */
    void (*dump_receipts)(const char *receipts);

    /* Reports progress before each round. Calls may come in quick succession, and the observer
     * decides how many of them to show. */
    void (*advance)(const Progress *progress);
} Observer;
