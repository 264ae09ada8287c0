/* Turns the config's "python_environments" into its environments, for a command that measures. That
 * may need to ask the python3 on PATH, which is why reading the config does not do it. */
#pragma once

#include "config/config.h"

/* `chosen` is NULL, or narrows or replaces the config's choice as asv's options do: "3.12",
 * "conda:" or "conda:3.12". It does nothing if there is neither that nor such a section. */
bool python_choose_environments(Config *config, const char *chosen, GError **error);

/* Whether a value of --python is of that form, and not an interpreter. */
bool python_is_choice(const char *text);

/* Returns the requirements of the build system in the pyproject.toml beside the config, as this
 * interpreter reads them. The list is empty if there are none, or if they cannot be read. */
GStrv python_build_requires(const Config *config, const char *interpreter);
