#include "stats/estimator.h"

#include "stats/descriptive.h"

static const Estimator MEDIAN = {.name = "median", .reduce_round = stats_median};

const Estimator *estimator_default(void) {
    return &MEDIAN;
}
