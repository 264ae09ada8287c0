/* The recorded revisions, as `show` lists them. */
#pragma once

#include "cli/options/options.h"

void print_revisions(const GPtrArray *revisions, Format format);
