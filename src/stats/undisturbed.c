#include "stats/undisturbed.h"

#include "stats/descriptive.h"

#include <math.h>

/* A sibling that is waiting for memory may slow a benchmark and yet leave a reading at the floor.
 * It seldom leaves several there, so this many samples on each side must have such readings too. */
static const guint NEIGHBOURS[LEVEL_COUNT] = {[LEVEL_FLOOR] = 2, [LEVEL_SHARED] = 1};

/* Which samples to pick. */
typedef struct {
    double level;
    guint neighbours;
} Criterion;

/* A sample was preempted if it lost over this share of its time. */
static const double MAX_LOST_SHARE = 0.02;

/* A round needs so many undisturbed samples, which together last so many seconds. */
enum { ENOUGH_SAMPLES = 4 };
static const double ENOUGH_SECONDS = 0.001;

/* A sample that is this many times as long as is typical has paid an occasional cost. */
static const double OCCASIONAL_FACTOR = 3;

/* Interrupts put the mean of undisturbed samples a few per cent above their lower quartile, and
 * make it much less steady. An excess up to the first of these is ignored, and from the second it
 * counts in full. */
static const double IGNORED_EXCESS = 0.05, COUNTED_EXCESS = 0.1;

/* A stall of the machine looks like an occasional cost, but seldom comes in most rounds. The costs
 * count if most rounds have this share of them. */
static const double MIN_OCCASIONAL_SHARE = 0.01;

/* In units of the chain, the rounds of computing agree to within this deviation. Those of a cell
 * that waits for memory do not, since each process gets other pages. */
static const double MAX_COMPUTING_DEVIATION = 0.025;

/* Where the clock rate varied, the rounds of a cell that ignores it agree better in seconds. They
 * must do so by this factor, and then by this margin. */
static const double STEADIER_FACTOR = 2, STEADIER_MARGIN = 0.005;

/* A sample's own time plays no part. */
static bool is_sample_undisturbed(const ShortSample *samples, guint count, guint index,
                                  Criterion criterion) {
    for (guint i = index - MIN(index, criterion.neighbours);
         i <= index + criterion.neighbours && i < count; i++)
        if (!short_sample_is_at(&samples[i], criterion.level))
            return false;
    return samples[index].seconds > 0 &&
           samples[index].lost <= MAX_LOST_SHARE * samples[index].seconds;
}

/* The samples of a round that are undisturbed, or those that are not. */
typedef struct {
    const ShortSample **samples;
    double *cycles; /* each one's time on the processor, in units of the chain loop */
    guint count;
    double typical;  /* the median of those */
    double quartile; /* their lower quartile */
} SampleGroup;

static SampleGroup sample_group_of(const ShortSample *samples, guint count, Criterion criterion,
                                   bool is_undisturbed) {
    SampleGroup group = {.samples = g_new(const ShortSample *, count),
                         .cycles = g_new(double, count)};
    for (const ShortSample *sample = samples; sample < samples + count; sample++) {
        if (is_sample_undisturbed(samples, count, (guint)(sample - samples), criterion) !=
            is_undisturbed)
            continue;
        double lost = is_undisturbed ? 0 : fmax(sample->lost, 0);
        group.samples[group.count] = sample;
        group.cycles[group.count++] = (sample->seconds - lost) / sample->chain;
    }
    g_autofree double *sorted = g_memdup2(group.cycles, group.count * sizeof(double));
    group.typical = group.count > 0 ? stats_median(sorted, group.count) : NAN;
    group.quartile = group.count > 0 ? stats_select(sorted, group.count, group.count / 4) : NAN;
    return group;
}

static void sample_group_clear(SampleGroup *group) {
    g_free(group->samples);
    g_free(group->cycles);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampleGroup, sample_group_clear)

static bool is_occasional(const SampleGroup *group, guint index) {
    return group->typical > 0 && group->cycles[index] > OCCASIONAL_FACTOR * group->typical;
}

/* Returns what the group's occasional costs add up to, in typical samples. */
static double sum_occasional_costs(const SampleGroup *group) {
    double sum = 0;
    for (guint i = 0; i < group->count; i++)
        if (is_occasional(group, i))
            sum += group->cycles[i] / group->typical - 1;
    return sum;
}

static double mean_of_usual_samples(const SampleGroup *group) {
    double sum = 0, count = 0;
    for (guint i = 0; i < group->count; i++) {
        if (!is_occasional(group, i)) {
            sum += group->cycles[i];
            count++;
        }
    }
    return sum / count;
}

UndisturbedRound undisturbed_reduce(const ShortSample *samples, guint count,
                                    const CrowdingLevels *levels, LevelKind kind) {
    const Criterion criterion = {.level = crowding_level(levels, kind),
                                 .neighbours = NEIGHBOURS[kind]};
    g_auto(SampleGroup) undisturbed = sample_group_of(samples, count, criterion, true);
    double seconds = 0, chains = 0, crowdings = 0;
    for (guint i = 0; i < undisturbed.count; i++) {
        seconds += undisturbed.samples[i]->seconds;
        chains += undisturbed.samples[i]->chain;
        crowdings += undisturbed.samples[i]->crowding[1];
    }
    UndisturbedRound round = {.level = criterion.level,
                              .count = undisturbed.count,
                              .is_enough =
                                  undisturbed.count >= ENOUGH_SAMPLES && seconds >= ENOUGH_SECONDS};
    if (!round.is_enough)
        return round;

    /* An occasional cost, such as a flush, is counted in all samples. The undisturbed ones are too
     * few to say how often it comes, and a long sample is more likely to be preempted. */
    g_auto(SampleGroup) disturbed = sample_group_of(samples, count, criterion, false);
    double occasional = sum_occasional_costs(&undisturbed) + sum_occasional_costs(&disturbed);

    round.chain = chains / undisturbed.count;
    round.crowding = crowdings / undisturbed.count;
    round.seconds = undisturbed.quartile * round.chain;
    round.occasional = occasional / count;
    round.excess = log(mean_of_usual_samples(&undisturbed) / undisturbed.quartile);
    return round;
}

void undisturbed_add_rare_costs(UndisturbedRound *rounds, guint count) {
    if (count == 0)
        return;
    g_autofree double *excesses = g_new(double, count), *shares = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        excesses[i] = rounds[i].excess;
        shares[i] = rounds[i].occasional;
    }
    guint lower_middle = (count - 1) / 2;
    double weight = (stats_select(excesses, count, lower_middle) - IGNORED_EXCESS) /
                    (COUNTED_EXCESS - IGNORED_EXCESS);
    bool has_occasional = stats_select(shares, count, lower_middle) > MIN_OCCASIONAL_SHARE;
    for (guint i = 0; i < count; i++)
        rounds[i].seconds *= exp(CLAMP(weight, 0, 1) * rounds[i].excess) *
                             (1 + (has_occasional ? rounds[i].occasional : 0));
}

bool undisturbed_follows_clock(const UndisturbedRound *rounds, guint count) {
    g_autofree double *seconds = g_new(double, count), *cycles = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        seconds[i] = log(rounds[i].seconds);
        cycles[i] = log(undisturbed_at_clock(&rounds[i], 1));
    }
    double deviation = stats_robust_deviation(cycles, count);
    return deviation <= MAX_COMPUTING_DEVIATION &&
           deviation <= STEADIER_FACTOR * stats_robust_deviation(seconds, count) + STEADIER_MARGIN;
}

double undisturbed_at_clock(const UndisturbedRound *round, double chain) {
    return round->seconds * chain / round->chain;
}
