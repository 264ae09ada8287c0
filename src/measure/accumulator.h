/* Puts a run's results together from its rounds, the same way live and from a journal. */
#pragma once

#include "model/record.h"

typedef struct Tally Tally;

Tally *tally_new(void);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

/* Takes the results of one round of one cell out of `round`. Samples join the cell's earlier ones;
 * a result without any replaces all that the cell had. */
void tally_add(Tally *tally, GPtrArray *round);

/* Lends the cell's results so far, which have no summaries yet. */
const GPtrArray *tally_results(Tally *tally, Cell *cell);

/* Summarises the results, and moves them to the run. */
void tally_close(Tally *tally, Run *run);
