/* Errors. A function that can fail takes a `GError **` as its last parameter, and returns false or
 * NULL after setting it. The message says what went wrong, where, and what to do about it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each code has one meaning. A failure gets a code of its own only when some caller must tell it
 * from the others. */
typedef enum {
    ERROR_FAILED,            /* any failure that is not listed below */
    ERROR_UNKNOWN_REVISION,  /* neither git nor the store has the commit that was asked for */
    ERROR_NO_RESULTS,        /* the revision is known, but has no results */
    ERROR_NO_COMMON_CELLS,   /* two revisions have results, but for no cell in common */
    ERROR_NO_BASELINE_ENTRY, /* a baseline file is missing, or has no entry for the run */
    ERROR_NO_PROGRAM,        /* the config names a benchmark program that is not there */
    ERROR_METADATA_FILE,     /* a file to import is one that often lies beside result files */
    ERROR_NO_REPOSITORY,     /* a folder is in no git repository, not even an unusable one */
    ERROR_NO_ANSWER,         /* a service did not answer, and may do so later */
    ERROR_NO_ENVIRONMENT,    /* a Python environment cannot be made, for any commit */
    ERROR_CUT_SHORT,         /* a tool was stopped, and may have left its work half done */
    ERROR_NO_SAMPLES,        /* a profiler saw nothing of the timed loop */
} ErrorCode;

/* Sets an error with the code ERROR_FAILED. Returns false, so that a function can end with
 * `return error_set(...)`. Like the setters below, it does nothing when `error` is NULL. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets an error with a particular code. Returns false. */
bool error_set_code(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Reports a failed system call as "cannot <action> <path>: <errno's text>". Returns false. */
bool error_set_errno(GError **error, const char *action, const char *path);

/* Passes on the error `*cause` with its code, and sets `*cause` to NULL. Returns false. */
bool error_propagate(GError **error, GError **cause);

/* Whether the error, which may be NULL, has this code. */
bool error_has_code(const GError *error, ErrorCode code);
