/* Measures one build in one context: checks, then rounds that go round the suite. */
#pragma once

#include "measure/invocation.h"

/* Adds a run to the invocation. The caller holds the device's lock. */
bool schedule_single(Invocation *invocation, const RunSpec *spec, GError **error);
