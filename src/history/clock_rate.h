/* Takes the processor's clock rate out of a history of values that the controls picked. That rate
 * varies by several per cent from run to run, and is most of the noise that such values have. */
#pragma once

#include "history/points.h"

/* `chains` has a double for each Point: the reading of the chain loop in its run. Returns a copy of
 * the points. If they are steadier so, each is scaled to the clock rate of the last one. */
GArray *points_at_one_clock_rate(const GArray *points, const GArray *chains);
