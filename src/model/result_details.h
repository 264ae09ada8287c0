/* Typed access to a result's details, the JSON object of all else that is known about it.
 * docs/output.md lists the fields. Setters copy their text, and getters lend theirs. */
#pragma once

#include "model/record.h"

/* An unlisted result is a failure that stands for all the benchmarks of a program that could not
 * list them. */
void result_set_unlisted(Result *result);
bool result_is_unlisted(const Result *result);

/* The boundary says what is timed. The getter gives the cell's own statement, or else its
 * benchmark's, or else NULL. */
void result_set_boundary(Result *result, const char *boundary);
const char *result_boundary(const Result *result);

/* The reasons for which the device slowed itself down; they end with NULL. The getter returns a new
 * text such as "throttled: power cap", or NULL when the device was not throttled. */
void result_set_throttling(Result *result, const char *const *reasons);
char *result_throttling(const Result *result);

/* Whether the cell ran on the host's processor, although it is recorded under another device. */
void result_set_on_host(Result *result);
bool result_is_on_host(const Result *result);

/* The pairing note says why the two processes of each pair ran one after the other. It is NULL
 * where they were alive at the same time. */
void result_set_pairing_note(Result *result, const char *note);
const char *result_pairing_note(const Result *result);

/* A remark for the reader, or NULL. A new note goes in front of those that the result has. */
void result_add_note(Result *result, const char *note);
const char *result_note(const Result *result);

/* What a process that failed had printed, or NULL. */
void result_set_output(Result *result, const char *output);
const char *result_output(const Result *result);
