/* Chooses the old runs that a history can do without. docs/store.md gives the rule. */
#pragma once

#include "history/history.h"

/* Returns a new array that borrows the timeline's runs which may be pruned. They started before
 * `cutoff`, in seconds since 1970, and so were their commits made. Every regression that stands, or
 * is accepted, is still found without them. */
GPtrArray *thinning_choose(const History *history, Project *project, gint64 cutoff, GError **error);
