#include "stats/levels.h"

#include <math.h>

/* The search ends when no node would move by more than this to suit its neighbours. */
static const double TOLERANCE = 1e-9;
enum { MAX_ITERATIONS_PER_NODE = 4 };

// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is a declaration.
#define EACH_EDGE(edge, fit, node)                                                                 \
    for (const Difference *edge = (fit)->edges + (fit)->starts[node];                              \
         edge < (fit)->edges + (fit)->starts[(node) + 1]; edge++)
// NOLINTEND(bugprone-macro-parentheses)

static double weight_of(const Difference *edge) {
    return 1 / (edge->margin * edge->margin);
}

static void list_edges(LevelFit *fit, const Difference *differences, guint count) {
    for (const Difference *given = differences; given < differences + count; given++) {
        fit->starts[given->from + 1]++;
        fit->starts[given->to + 1]++;
    }
    for (guint node = 0; node < fit->count; node++)
        fit->starts[node + 1] += fit->starts[node];

    g_autofree guint *next = g_memdup2(fit->starts, fit->count * sizeof(guint));
    for (const Difference *given = differences; given < differences + count; given++) {
        fit->edges[next[given->from]++] = *given;
        fit->edges[next[given->to]++] = (Difference){.from = given->to,
                                                     .to = given->from,
                                                     .difference = -given->difference,
                                                     .margin = given->margin};
    }
}

/* Finds the components breadth first, and gives each node the level that its path says. Without
 * cycles, that is the fit already. */
static void follow_paths(LevelFit *fit) {
    g_autofree guint *queue = g_new(guint, fit->count);
    g_autofree bool *is_reached = g_new0(bool, fit->count);
    for (guint first = 0; first < fit->count; first++) {
        if (is_reached[first])
            continue;
        guint queued = 0;
        queue[queued++] = first;
        is_reached[first] = true;
        for (guint i = 0; i < queued; i++) {
            fit->components[queue[i]] = first;
            EACH_EDGE(edge, fit, queue[i]) {
                if (is_reached[edge->to])
                    continue;
                is_reached[edge->to] = true;
                fit->levels[edge->to] = fit->levels[edge->from] + edge->difference;
                queue[queued++] = edge->to;
            }
        }
    }
}

/* Sets each node's residual in the normal equations, and its move, which is the residual over the
 * weight of its edges. A component's first node stays where it is. Returns the largest move. */
static double find_moves(const LevelFit *fit, double *residuals, double *moves) {
    double largest = 0;
    for (guint node = 0; node < fit->count; node++) {
        double weight = 0;
        residuals[node] = 0;
        EACH_EDGE(edge, fit, node) {
            weight += weight_of(edge);
            residuals[node] +=
                weight_of(edge) * (fit->levels[edge->to] - edge->difference - fit->levels[node]);
        }
        moves[node] = fit->components[node] == node ? 0 : residuals[node] / weight;
        largest = fmax(largest, fabs(moves[node]));
    }
    return largest;
}

/* How fast the sum of squares curves when the levels move in a direction. */
static double curvature_along(const LevelFit *fit, const double *direction) {
    double sum = 0;
    for (const Difference *edge = fit->edges; edge < fit->edges + fit->starts[fit->count]; edge++)
        sum += weight_of(edge) * pow(direction[edge->to] - direction[edge->from], 2);
    return sum / 2;
}

/* The method of conjugate gradients, with Jacobi's preconditioner. */
static void minimise_squares(LevelFit *fit) {
    g_autofree double *residuals = g_new(double, fit->count), *moves = g_new(double, fit->count);
    g_autofree double *direction = g_new0(double, fit->count);
    double previous_product = INFINITY;
    for (guint i = 0; i < MAX_ITERATIONS_PER_NODE * fit->count; i++) {
        if (find_moves(fit, residuals, moves) < TOLERANCE)
            return;
        double product = 0;
        for (guint node = 0; node < fit->count; node++)
            product += residuals[node] * moves[node];
        for (guint node = 0; node < fit->count; node++)
            direction[node] = moves[node] + product / previous_product * direction[node];
        double length = product / curvature_along(fit, direction);
        for (guint node = 0; node < fit->count; node++)
            fit->levels[node] += length * direction[node];
        previous_product = product;
    }
}

LevelFit *level_fit_new(const Difference *differences, guint count, guint node_count) {
    LevelFit *fit = g_new(LevelFit, 1);
    *fit = (LevelFit){.count = node_count,
                      .levels = g_new0(double, node_count),
                      .components = g_new(guint, node_count),
                      .edges = g_new(Difference, (gsize)2 * count),
                      .starts = g_new0(guint, node_count + 1)};
    list_edges(fit, differences, count);
    follow_paths(fit);
    minimise_squares(fit);
    return fit;
}

void level_fit_free(LevelFit *fit) {
    g_free(fit->levels);
    g_free(fit->components);
    g_free(fit->edges);
    g_free(fit->starts);
    g_free(fit);
}

/* Dijkstra's algorithm. Along a path, the squares of the margins add up. */
double level_fit_margin(const LevelFit *fit, guint from, guint to) {
    if (fit->components[from] != fit->components[to])
        return INFINITY;
    g_autofree double *squares = g_new(double, fit->count);
    g_autofree guint *frontier = g_new(guint, fit->count);
    for (guint node = 0; node < fit->count; node++)
        squares[node] = node == from ? 0 : INFINITY;

    guint size = 0;
    for (guint nearest = from; nearest != to;) {
        EACH_EDGE(edge, fit, nearest) {
            if (isinf(squares[edge->to]))
                frontier[size++] = edge->to;
            squares[edge->to] = fmin(squares[edge->to], squares[nearest] + 1 / weight_of(edge));
        }
        g_assert(size > 0);
        guint best = 0;
        for (guint i = 1; i < size; i++)
            if (squares[frontier[i]] < squares[frontier[best]])
                best = i;
        nearest = frontier[best];
        frontier[best] = frontier[--size];
    }
    return sqrt(squares[to]);
}

double level_fit_own_margin(const LevelFit *fit, guint node) {
    double margin = INFINITY;
    EACH_EDGE(edge, fit, node)
    margin = fmin(margin, edge->margin);
    return margin;
}
