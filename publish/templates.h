/* The site's pages, scripts and styles, which are embedded in the program. */
#pragma once

#include "base/common.h"

#define TEMPLATES "templates/site/"

/* Returns the text of all templates whose paths have this start and this ending. */
GString *templates_join(const char *start, const char *ending);
