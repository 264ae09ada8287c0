/* Formats a gate as JUnit XML, which CI services display as test results. */
#pragma once

#include "compare/gate.h"

/* Returns a new XML document with a test suite for each context and a test case for each cell. A
 * gate that is skipped or empty gets one more test case, which gives the reason. */
char *gate_to_junit(const Gate *gate);
