/* Undoes what a terminal or a CI service adds to the lines that a harness prints. */
#pragma once

/* Returns the text without colour codes, and without the time stamps that start each line of a CI
 * job's log. Returns NULL if it has neither. */
char *log_text_clean(const char *text);
