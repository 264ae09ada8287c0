/* Fits levels to measured differences between them, by weighted least squares. With the logarithms
 * of the ratios of pairings as the differences, the levels are a history of the commits. */
#pragma once

#include "base/common.h"

/* A measurement of how far the level of one node is above that of another. */
typedef struct {
    guint from, to;
    double difference;
    double margin; /* half the width of its interval; above zero */
} Difference;

/* Nodes that a path of differences joins form a component. Only within one can levels be compared,
 * and its first node has the level 0. */
typedef struct {
    guint count;
    double *levels;
    guint *components; /* each is named by its first node */

    /* The differences in both directions, sorted by `from`. Those of node i start at starts[i]. */
    Difference *edges;
    guint *starts;
} LevelFit;

/* The nodes are numbered from 0 to `node_count` - 1. */
LevelFit *level_fit_new(const Difference *differences, guint count, guint node_count);
void level_fit_free(LevelFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LevelFit, level_fit_free)

/* Returns the margin of the difference between the levels of two nodes, or INFINITY if they are of
 * different components. It is that of the best single path, and so errs on the wide side. */
double level_fit_margin(const LevelFit *fit, guint from, guint to);

/* Returns the smallest margin of a node's own differences. */
double level_fit_own_margin(const LevelFit *fit, guint node);
