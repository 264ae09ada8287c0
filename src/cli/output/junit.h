/* A gate as JUnit XML: a suite for each context, and a test case for each cell. */
#pragma once

#include "compare/gate.h"

char *junit_of(const Gate *gate);
