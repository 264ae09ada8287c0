#include "measure/cell_pair.h"

#include "host/interrupt.h"
#include "lib/same_cpu.h"

/* Samples are short, so that a sample and its counterpart meet the same machine and most fall
 * between two timer interrupts; and many, so that their median passes over those that were
 * disturbed. */
enum { DEFAULT_REPEAT = 21 };
static const double SAMPLE_SECONDS = 0.00025;

/* The rest is left for the runtime's own needs. */
static const double USABLE_MEMORY = 0.9;

const Job *bout_job(const Bout *bout) {
    return bout->jobs[1] ? bout->jobs[1] : bout->jobs[0];
}

static bool is_open(const Job *job) {
    return job && !job->has_ended;
}

bool bout_is_paired(const Bout *bout) {
    return is_open(bout->jobs[0]) && is_open(bout->jobs[1]);
}

bool bout_is_open(const Bout *bout) {
    return is_open(bout->jobs[0]) || is_open(bout->jobs[1]);
}

void bout_end(Bout *bout) {
    bout->jobs[0]->has_ended = bout->jobs[1]->has_ended = true;
}

static void prepare(Bout *bout) {
    const Protocol *protocol = bout->lanes[0]->protocol;
    double memory = 0;
    for (int side = 0; side < 2; side++) {
        Job *job = bout->jobs[side];
        job->pace.samples = protocol->repeat ? protocol->repeat : DEFAULT_REPEAT;
        job->pace.sample_seconds = SAMPLE_SECONDS;
        job->pace.seconds = protocol->budget / (2 * pairs_next_look(0));
        memory += job->task->demands->memory;
    }
    const Device *device = bout->lanes[0]->recording->station.device;
    if (driver_for(bout_job(bout)->task)->measure_together &&
        memory > USABLE_MEMORY * device->memory_bytes)
        bout->apart = "two would not fit the device's memory";
}

static bool have_values(const Round rounds[2]) {
    return rounds[0].status == STATUS_OK && rounds[1].status == STATUS_OK;
}

static void take_rounds(const Bout *bout, Round rounds[2]) {
    int first = g_random_boolean(), second = !first;
    g_auto(Turn) one = lane_turn(bout->lanes[first], bout->jobs[first]);
    g_auto(Turn) other = lane_turn(bout->lanes[second], bout->jobs[second]);
    g_autofree char *cpu = g_strdup_printf("%d", sched_getcpu());
    place_set(&one.place, SAME_CPU_VARIABLE, cpu);
    place_set(&other.place, SAME_CPU_VARIABLE, cpu);
    const Corner corners[2] = {{&one, &bout->jobs[first]->pace, &rounds[first]},
                               {&other, &bout->jobs[second]->pace, &rounds[second]}};
    const Driver *driver = driver_for(one.task);
    if (driver == driver_for(other.task) && driver->measure_together && !bout->apart) {
        driver->measure_together(corners);
        return;
    }
    for (const Corner *corner = corners; corner < corners + 2 && have_values(rounds); corner++)
        driver_for(corner->turn->task)->measure(corner->turn, corner->pace, corner->round);
    if (have_values(rounds))
        corners_level(corners);
}

static void start_rounds(const Bout *bout, Round rounds[2]) {
    for (int side = 0; side < 2; side++)
        rounds[side] = round_new(bout->jobs[side]->task->cell);
}

static void clear_rounds(Round rounds[2]) {
    round_clear(&rounds[0]);
    round_clear(&rounds[1]);
}

/* Memory that was not declared, a port, or a card in exclusive mode may serve only one process. */
static void retry_apart(Bout *bout, Round rounds[2]) {
    if (have_values(rounds) || bout->pairs > 0 || bout->apart || interrupt_requested() ||
        !driver_for(bout_job(bout)->task)->measure_together)
        return;
    bout->apart = "one failed while the other was alive";
    clear_rounds(rounds);
    start_rounds(bout, rounds);
    take_rounds(bout, rounds);
}

static void tell_apart(const Bout *bout, Round rounds[2]) {
    g_autofree char *note = g_strconcat("processes took turns, since ", bout->apart, NULL);
    for (int side = 0; side < 2; side++)
        EACH(Result, result, rounds[side].results)
            json_put_text(result->details, "pairing", note);
    g_autofree char *label = cell_label(rounds[1].cell);
    if (bout->pairs == 0)
        bout->lanes[0]->recording->invocation->request.observer->say("%s: %s.", label, note);
}

static bool take_pair(Bout *bout) {
    if (bout->pairs == 0)
        prepare(bout);
    double started = clock_seconds();
    Round rounds[2];
    start_rounds(bout, rounds);
    take_rounds(bout, rounds);
    retry_apart(bout, rounds);
    double seconds = clock_seconds() - started;

    bool is_whole = have_values(rounds), goes_on = true;
    if (is_whole && bout->apart)
        tell_apart(bout, rounds);
    for (int side = 0; side < 2; side++)
        if (is_whole || rounds[side].status != STATUS_OK)
            goes_on &= lane_record(bout->lanes[side], bout->jobs[side], &rounds[side], seconds / 2);
    clear_rounds(rounds);
    bout->pairs += is_whole;
    bout->seconds += seconds;
    return goes_on;
}

bool bout_advance(Bout *bout) {
    for (int side = 0; side < 2; side++) {
        Job *job = bout->jobs[side];
        if (job && !job->is_admitted && !lane_admit(bout->lanes[side], job))
            return false;
    }
    if (bout_is_paired(bout))
        return take_pair(bout);
    int side = is_open(bout->jobs[1]);
    return !bout_is_open(bout) || lane_advance(bout->lanes[side], bout->jobs[side]);
}

/* Those that may gate: old, new, old, new... */
static GPtrArray *match_metrics(const Bout *bout) {
    GPtrArray *matched = g_ptr_array_new();
    if (bout->pairs == 0)
        return matched;
    const GPtrArray *sides[2];
    for (int side = 0; side < 2; side++)
        sides[side] =
            tally_results(bout->lanes[side]->recording->tally, bout->jobs[side]->task->cell);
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

guint bout_count_gating(const Bout *bout) {
    g_autoptr(GPtrArray) matched = match_metrics(bout);
    return matched->len / 2;
}

bool bout_is_settled(const Bout *bout, const Rule *rule) {
    g_autoptr(GPtrArray) matched = match_metrics(bout);
    for (guint i = 0; i < matched->len; i += 2) {
        const Result *old = matched->pdata[i], *new = matched->pdata[i + 1];
        const Pairs pairs = pairs_of_results(old, new);
        if (g_strcmp0(old->cell->benchmark->version, new->cell->benchmark->version) == 0 &&
            verdict_judge_pairs(&pairs, rule).verdict == VERDICT_INCONCLUSIVE)
            return false;
    }
    return true;
}
