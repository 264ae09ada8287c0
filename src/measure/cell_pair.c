#include "measure/cell_pair.h"

#include "base/clock.h"
#include "host/interrupt.h"
#include "lib/same_cpu.h"

/* Samples are short, so that a sample and its counterpart meet the same machine and most fall
 * between two timer interrupts; and many, so that their median passes over those that were
 * disturbed. */
enum { DEFAULT_REPEAT = 21 };
static const double SAMPLE_SECONDS = 0.00025;

/* The rest is left for the runtime's own needs. */
static const double USABLE_MEMORY = 0.9;

const CellRun *cell_pair_named_side(const CellPair *cell_pair) {
    return cell_pair->cell_runs[1] ? cell_pair->cell_runs[1] : cell_pair->cell_runs[0];
}

static bool is_open(const CellRun *cell_run) {
    return cell_run && !cell_run->has_ended;
}

bool cell_pair_is_paired(const CellPair *cell_pair) {
    return is_open(cell_pair->cell_runs[0]) && is_open(cell_pair->cell_runs[1]);
}

bool cell_pair_is_open(const CellPair *cell_pair) {
    return is_open(cell_pair->cell_runs[0]) || is_open(cell_pair->cell_runs[1]);
}

void cell_pair_end(CellPair *cell_pair) {
    cell_pair->cell_runs[0]->has_ended = cell_pair->cell_runs[1]->has_ended = true;
}

static void prepare(CellPair *cell_pair) {
    const MeasureSettings *settings = cell_pair->suite_runs[0]->settings;
    double memory = 0;
    for (int side = 0; side < 2; side++) {
        CellRun *cell_run = cell_pair->cell_runs[side];
        cell_run->sampling.samples = settings->repeat ? settings->repeat : DEFAULT_REPEAT;
        cell_run->sampling.sample_seconds = SAMPLE_SECONDS;
        cell_run->sampling.seconds = settings->budget / (2 * pairs_next_look(0));
        memory += cell_run->planned->requirements->memory;
    }
    const Device *device = cell_pair->suite_runs[0]->writer->device_env.device;
    if (executor_for(cell_pair_named_side(cell_pair)->planned)->measure_together &&
        memory > USABLE_MEMORY * device->memory_bytes)
        cell_pair->sequential_reason = "two would not fit the device's memory";
}

static bool have_values(const Round rounds[2]) {
    return rounds[0].status == STATUS_OK && rounds[1].status == STATUS_OK;
}

static void take_rounds(const CellPair *cell_pair, Round rounds[2]) {
    int first = g_random_boolean(), second = !first;
    g_auto(RoundContext) one =
        cell_run_round_context(cell_pair->suite_runs[first], cell_pair->cell_runs[first]);
    g_auto(RoundContext) other =
        cell_run_round_context(cell_pair->suite_runs[second], cell_pair->cell_runs[second]);
    g_autofree char *cpu = g_strdup_printf("%d", sched_getcpu());
    exec_env_set(&one.env, SAME_CPU_VARIABLE, cpu);
    exec_env_set(&other.env, SAME_CPU_VARIABLE, cpu);
    const PairSide pair_sides[2] = {{.context = &one,
                                     .sampling = &cell_pair->cell_runs[first]->sampling,
                                     .round = &rounds[first]},
                                    {.context = &other,
                                     .sampling = &cell_pair->cell_runs[second]->sampling,
                                     .round = &rounds[second]}};
    const Executor *executor = executor_for(one.planned);
    if (executor == executor_for(other.planned) && executor->measure_together &&
        !cell_pair->sequential_reason) {
        executor->measure_together(pair_sides);
        return;
    }
    for (const PairSide *pair_side = pair_sides; pair_side < pair_sides + 2 && have_values(rounds);
         pair_side++)
        executor_for(pair_side->context->planned)
            ->measure(pair_side->context, pair_side->sampling, pair_side->round);
    if (have_values(rounds))
        equalise_iterations(pair_sides);
}

static void start_rounds(const CellPair *cell_pair, Round rounds[2]) {
    for (int side = 0; side < 2; side++)
        rounds[side] = round_new(cell_pair->cell_runs[side]->planned->cell);
}

static void clear_rounds(Round rounds[2]) {
    round_clear(&rounds[0]);
    round_clear(&rounds[1]);
}

/* Memory that was not declared, a port, or a card in exclusive mode may serve only one process. */
static void retry_sequentially(CellPair *cell_pair, Round rounds[2]) {
    if (have_values(rounds) || cell_pair->pairs > 0 || cell_pair->sequential_reason ||
        interrupt_requested() ||
        !executor_for(cell_pair_named_side(cell_pair)->planned)->measure_together)
        return;
    cell_pair->sequential_reason = "one failed while the other was alive";
    clear_rounds(rounds);
    start_rounds(cell_pair, rounds);
    take_rounds(cell_pair, rounds);
}

static void note_sequential(const CellPair *cell_pair, Round rounds[2]) {
    g_autofree char *note =
        g_strconcat("processes took turns, since ", cell_pair->sequential_reason, NULL);
    for (int side = 0; side < 2; side++)
        EACH(Result, result, rounds[side].results)
            json_put_text(result->details, "pairing", note);
    g_autofree char *label = cell_label(rounds[1].cell);
    if (cell_pair->pairs == 0)
        cell_pair->suite_runs[0]->writer->invocation->request.observer->say("%s: %s.", label, note);
}

static bool take_pair(CellPair *cell_pair) {
    if (cell_pair->pairs == 0)
        prepare(cell_pair);
    double started = clock_seconds();
    Round rounds[2];
    start_rounds(cell_pair, rounds);
    take_rounds(cell_pair, rounds);
    retry_sequentially(cell_pair, rounds);
    double seconds = clock_seconds() - started;

    bool is_whole = have_values(rounds), goes_on = true;
    if (is_whole && cell_pair->sequential_reason)
        note_sequential(cell_pair, rounds);
    for (int side = 0; side < 2; side++)
        if (is_whole || rounds[side].status != STATUS_OK)
            goes_on &=
                cell_run_record_round(cell_pair->suite_runs[side], cell_pair->cell_runs[side],
                                      &rounds[side], seconds / 2);
    clear_rounds(rounds);
    cell_pair->pairs += is_whole;
    cell_pair->seconds += seconds;
    return goes_on;
}

bool cell_pair_advance(CellPair *cell_pair) {
    for (int side = 0; side < 2; side++) {
        CellRun *cell_run = cell_pair->cell_runs[side];
        if (cell_run && !cell_run->is_prechecked &&
            !cell_run_precheck(cell_pair->suite_runs[side], cell_run))
            return false;
    }
    if (cell_pair_is_paired(cell_pair))
        return take_pair(cell_pair);
    int side = is_open(cell_pair->cell_runs[1]);
    return !cell_pair_is_open(cell_pair) ||
           cell_run_next_round(cell_pair->suite_runs[side], cell_pair->cell_runs[side]);
}

/* Those that may gate: old, new, old, new... */
static GPtrArray *match_metrics(const CellPair *cell_pair) {
    GPtrArray *matched = g_ptr_array_new();
    if (cell_pair->pairs == 0)
        return matched;
    const GPtrArray *sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] = accumulator_results(cell_pair->suite_runs[side]->writer->accumulator,
                                          cell_pair->cell_runs[side]->planned->cell);
    EACH(Result, new, sides[1]) {
        EACH(Result, old, sides[0]) {
            if (g_str_equal(old->metric.name, new->metric.name) && result_is_gating(new) &&
                old->status == STATUS_OK && new->status == STATUS_OK) {
                g_ptr_array_add(matched, old);
                g_ptr_array_add(matched, new);
            }
        }
    }
    return matched;
}

guint cell_pair_count_gating(const CellPair *cell_pair) {
    g_autoptr(GPtrArray) matched = match_metrics(cell_pair);
    return matched->len / 2;
}

bool cell_pair_has_verdict(const CellPair *cell_pair, const VerdictRule *rule) {
    g_autoptr(GPtrArray) matched = match_metrics(cell_pair);
    for (guint i = 0; i < matched->len; i += 2) {
        const Result *old = matched->pdata[i], *new = matched->pdata[i + 1];
        const Pairs pairs = pairs_of_results(old, new);
        if (g_strcmp0(old->cell->benchmark->version, new->cell->benchmark->version) == 0 &&
            verdict_judge_pairs(&pairs, rule).verdict == VERDICT_INCONCLUSIVE)
            return false;
    }
    return true;
}
