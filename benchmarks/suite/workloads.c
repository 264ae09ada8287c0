/* Five workloads with the sizes and mathematics of dpBench's. Each reference is written apart from
 * its kernel, in double precision and where possible in another form. */
#include "suite.h"

#include <math.h>

enum { PRESETS = 4, RADII = 20 };
static const char *const PRESET_NAMES[PRESETS] = {"S", "M16Gb", "M", "L"};

typedef struct {
    const char *name;
    bstore_function *run;
    int64_t sizes[PRESETS];
    const char *work_unit;
    /* For size n: reals held, those of the largest buffer, work and operations; each as a n + b
     * n^2. A call reads or writes each real once. A square root counts as one operation, and
     * workloads of other functions declare none, since those take as many as the library happens to
     * need. */
    double held[2], largest[2], work[2], flops[2];
} Workload;

/* The `data` that inputs and references are passed. */
typedef struct {
    const bstore_state *state;
    int64_t n;
    unsigned stream;
    double weight; /* gpairs: the sum of a set's raw weights */
} Problem;

static int64_t size_of(const bstore_state *state) {
    int preset = 0;
    while (!bstore_is(state, "preset", PRESET_NAMES[preset]))
        preset++;
    return ((const Workload *)bstore_data(state))->sizes[preset];
}

static double held(const Problem *problem, Input *input, unsigned stream, int64_t i) {
    return rounded(problem->state, input(i, &(Problem){.stream = stream}));
}

static double unit_input(int64_t i, const void *problem) {
    return periodic_uniform(((const Problem *)problem)->stream, i);
}

static bstore_buffer *upload(bstore_state *state, Input *input, unsigned stream, int64_t count) {
    return upload_periodic_reals(state, count, input, &(Problem){.stream = stream});
}

/* ---- black_scholes ---- */

static double price_input(int64_t i, const void *problem) {
    return 10 + 40 * unit_input(i, problem);
}

static double years_input(int64_t i, const void *problem) {
    return 1 + unit_input(i, problem);
}

/* The textbook form, in which `side` is 1 for a call and -1 for a put. */
static double option_value(const Problem *problem, int64_t i, double side) {
    const double rate = 0.1, volatility = 0.2;
    double price = held(problem, price_input, 0, i), strike = held(problem, price_input, 1, i);
    double years = held(problem, years_input, 2, i), spread = volatility * sqrt(years);
    double d1 = (log(price / strike) + rate * years) / spread + spread / 2, d2 = d1 - spread;
    return side / 2 *
           (price * erfc(-side * d1 / M_SQRT2) -
            strike * exp(-rate * years) * erfc(-side * d2 / M_SQRT2));
}

static double call_reference(int64_t i, const void *problem) {
    return option_value(problem, i, 1);
}

static double put_reference(int64_t i, const void *problem) {
    return option_value(problem, i, -1);
}

static void black_scholes(bstore_state *state) {
    int64_t n = size_of(state);
    bstore_buffer *price = upload(state, price_input, 0, n),
                  *strike = upload(state, price_input, 1, n);
    bstore_buffer *years = upload(state, years_input, 2, n);
    bstore_buffer *call = alloc_reals(state, n), *put = alloc_reals(state, n);
    bstore_kernel *kernel = find_kernel(state, "black_scholes");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, n, n, price, strike, years, call, put);
    check_reals(state, call, n, call_reference, &(Problem){.state = state});
    check_reals(state, put, n, put_reference, &(Problem){.state = state});
}

/* ---- l2_norm and pairwise_distance ---- */

static double length_reference(int64_t i, const void *problem) {
    double length = 0;
    for (int axis = 0; axis < 3; axis++)
        length = hypot(length, held(problem, unit_input, 0, 3 * i + axis));
    return length;
}

static void l2_norm(bstore_state *state) {
    int64_t n = size_of(state);
    bstore_buffer *points = upload(state, unit_input, 0, 3 * n), *lengths = alloc_reals(state, n);
    bstore_kernel *kernel = find_kernel(state, "l2_norm");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, n, n, points, lengths);
    check_reals(state, lengths, n, length_reference, &(Problem){.state = state});
}

static double distance_reference(int64_t i, const void *data) {
    const Problem *problem = data;
    double distance = 0;
    for (int axis = 0; axis < 3; axis++)
        distance = hypot(distance, held(problem, unit_input, 0, 3 * (i / problem->n) + axis) -
                                       held(problem, unit_input, 1, 3 * (i % problem->n) + axis));
    return distance;
}

static void pairwise_distance(bstore_state *state) {
    int64_t n = size_of(state);
    bstore_buffer *from = upload(state, unit_input, 0, 3 * n),
                  *to = upload(state, unit_input, 1, 3 * n);
    bstore_buffer *distances = alloc_reals(state, n * n);
    bstore_kernel *kernel = find_kernel(state, "pairwise_distance");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, n * n, n, from, to, distances);
    check_reals(state, distances, n * n, distance_reference, &(Problem){.state = state, .n = n});
}

/* ---- rambo ---- */

static double product_input(int64_t i, const void *problem) {
    return unit_input(2 * i, problem) * unit_input(2 * i + 1, problem);
}

static double momentum_reference(int64_t i, const void *problem) {
    double c = 2 * held(problem, unit_input, 0, i / 4) - 1, s = sqrt(1 - c * c);
    double f = 2 * M_PI * held(problem, unit_input, 1, i / 4);
    double q = -log(held(problem, product_input, 2, i / 4));
    return (double[]){q, q * s * sin(f), q * s * cos(f), q * c}[i % 4];
}

static void rambo(bstore_state *state) {
    int64_t particles = 4 * size_of(state);
    bstore_buffer *polar = upload(state, unit_input, 0, particles);
    bstore_buffer *azimuth = upload(state, unit_input, 1, particles);
    bstore_buffer *product = upload(state, product_input, 2, particles);
    bstore_buffer *momenta = alloc_reals(state, 4 * particles);
    bstore_kernel *kernel = find_kernel(state, "rambo");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, particles, particles, polar, azimuth, product, momenta);
    check_reals(state, momenta, 4 * particles, momentum_reference, &(Problem){.state = state});
}

/* ---- gpairs ---- */

static double point_input(int64_t i, const void *data) {
    const Problem *set = data;
    return i % 4 < 3 ? normal(set->stream, i) : uniform(set->stream + 1, i / 4) / set->weight;
}

static Problem point_set(const bstore_state *state, unsigned stream) {
    Problem set = {.state = state, .n = size_of(state), .stream = stream};
    for (int64_t i = 0; i < set.n; i++)
        set.weight += uniform(stream + 1, i);
    return set;
}

static double radius(int64_t k) {
    return 0.1 * pow(50 / 0.1, (double)k / (RADII - 1));
}

static double squared_radius_input(int64_t k, const void *data) {
    (void)data;
    return radius(k) * radius(k);
}

static double pairs_reference(int64_t k, const void *data) {
    const Problem *sets = data;
    const bstore_state *state = sets->state;
    double sum = 0;
    for (int64_t pair = 0; pair < sets->n * sets->n; pair++) {
        int64_t i = 4 * (pair / sets->n), j = 4 * (pair % sets->n);
        double distance = 0;
        for (int axis = 0; axis < 3; axis++)
            distance = hypot(distance, rounded(state, point_input(i + axis, &sets[0])) -
                                           rounded(state, point_input(j + axis, &sets[1])));
        if (distance <= radius(k))
            sum += point_input(i + 3, &sets[0]) * point_input(j + 3, &sets[1]);
    }
    return sum;
}

static void gpairs(bstore_state *state) {
    int64_t n = size_of(state);
    const Problem sets[] = {point_set(state, 0), point_set(state, 2)};
    bstore_buffer *first = upload_reals(state, 4 * n, point_input, &sets[0]);
    bstore_buffer *second = upload_reals(state, 4 * n, point_input, &sets[1]);
    bstore_buffer *radii = upload_reals(state, RADII, squared_radius_input, NULL);
    bstore_buffer *partial = alloc_reals(state, RADII * n), *totals = alloc_reals(state, RADII);
    bstore_kernel *count = find_kernel(state, "gpairs"),
                  *total = find_kernel(state, "gpairs_total");
    while (bstore_keep_running(state)) {
        bstore_launch(state, count, n, n, first, second, radii, partial);
        bstore_launch(state, total, RADII, n, partial, totals);
    }
    check_reals(state, totals, RADII, pairs_reference, sets);
}

/* ---- Declarations ---- */

static const Workload WORKLOADS[] = {
    {.name = "black_scholes",
     .run = black_scholes,
     .sizes = {1 << 19, 1 << 26, 1 << 27, 1 << 28},
     .work_unit = "options",
     .held = {5},
     .largest = {1},
     .work = {1}},
    {.name = "l2_norm",
     .run = l2_norm,
     .sizes = {1 << 15, 1 << 27, 1 << 28, 1 << 29},
     .work_unit = "points",
     .held = {4},
     .largest = {3},
     .work = {1},
     .flops = {6}},
    {.name = "pairwise_distance",
     .run = pairwise_distance,
     .sizes = {1024, 21846, 32768, 44032},
     .work_unit = "pairs",
     .held = {6, 1},
     .largest = {0, 1},
     .work = {0, 1},
     .flops = {0, 9}},
    {.name = "rambo",
     .run = rambo,
     .sizes = {1 << 15, 1 << 24, 1 << 23, 1 << 24},
     .work_unit = "events",
     .held = {28},
     .largest = {16},
     .work = {1}},
    {.name = "gpairs",
     .run = gpairs,
     .sizes = {128, 4096, 8192, 524288},
     .work_unit = "pairs",
     .held = {8 + RADII},
     .largest = {RADII},
     .work = {0, 1},
     .flops = {0, 8 + RADII}},
};

static double amount(const double terms[2], double n) {
    return terms[0] * n + terms[1] * n * n;
}

static void describe(bstore_state *state) {
    const Workload *workload = bstore_data(state);
    double n = (double)size_of(state);
    describe_reals(state, amount(workload->held, n), amount(workload->largest, n));
    bstore_cell_work(state, amount(workload->work, n));
    describe_rates(state, amount(workload->held, n), amount(workload->flops, n));
    if (bstore_is(state, "preset", "S"))
        bstore_cell_smoke(state);
}

int main(int argc, char **argv) {
    for (size_t i = 0; i < sizeof WORKLOADS / sizeof *WORKLOADS; i++) {
        bstore_benchmark *benchmark = bstore_add(WORKLOADS[i].name, WORKLOADS[i].run);
        bstore_set_data(benchmark, &WORKLOADS[i]);
        for (int preset = 0; preset < PRESETS; preset++)
            bstore_size_axis(benchmark, "preset", PRESET_NAMES[preset]);
        suite_declare(benchmark);
        bstore_cells(benchmark, describe);
        bstore_work_unit(benchmark, WORKLOADS[i].work_unit);
        bstore_reference(benchmark, "the host, in double precision");
    }
    return bstore_main(argc, argv);
}
