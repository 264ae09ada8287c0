/* Decides from their values whether two results differ. This is the twin of src/stats/verdict.c,
 * and docs/statistics.md explains the method. */

/**
 * @typedef {object} Rule
 * @property {number} threshold the smallest change that matters, as a fraction
 * @property {number} comparisonCount how many verdicts share ALPHA (Bonferroni's correction)
 * @property {string} better "lower" or "higher"
 * @property {RunVariance[]} runVariances of the old side and the new; paired results need none
 */

/**
 * @typedef {object} Judgement
 * @property {string} verdict
 * @property {number} ratio new over old, or NaN
 * @property {number} low the lower end of the ratio's interval, or NaN
 * @property {number} high the upper end, or NaN
 * @property {string} note
 */

/**
 * @typedef {object} Difference a change, on the scale on which it is judged
 * @property {boolean} isLog whether it is a log ratio; otherwise it is new minus old
 * @property {number} base the old value
 * @property {number} estimate
 * @property {number} centre the middle of its interval
 */

/** The chance that any interval of a whole comparison misses its true ratio. */
const ALPHA = 0.05;

/** With this many degrees of freedom, earlier runs give a value's error better than its rounds. */
const AMPLE_DF = 5;

/** Sums that are this many standard errors away from no change overrule "unchanged". */
const SUM_STANDARD_ERRORS = 3;

/**
 * Returns a judgement that has no ratio.
 * @param {string} verdict
 * @param {string} note
 * @returns {Judgement}
 */
function judgementOf(verdict, note = "") {
  return { verdict, ratio: NaN, low: NaN, high: NaN, note };
}

/**
 * Returns half the width of the t interval of an estimate with this variance.
 * @type {(variance: number, df: number, alpha: number) => number}
 */
const halfWidth = (variance, df, alpha) =>
  variance === 0 ? 0 : studentCritical(alpha, df) * Math.sqrt(variance);

/**
 * Returns the rule's threshold as a log ratio or as a difference, whichever the change is.
 * @type {(change: Pick<Difference, "isLog" | "base">, rule: Rule) => number}
 */
const thresholdOnScale = ({ isLog, base }, { threshold }) =>
  isLog ? Math.log1p(threshold) : threshold * Math.abs(base);

/**
 * Compares a change and its interval with the threshold. The interval is widened if necessary to
 * contain the estimate, since the two are shown together.
 * @param {Difference} change
 * @param {number} half half the width of the interval
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgeDifference(change, half, rule) {
  const { isLog, base, estimate, centre } = change;
  const low = fmin(centre - half, estimate);
  const high = fmax(centre + half, estimate);
  const bound = thresholdOnScale(change, rule);
  const [rise, fall] =
    rule.better === "lower" ? ["regressed", "improved"] : ["improved", "regressed"];
  let verdict = low >= -bound && high <= bound ? "unchanged" : "inconclusive";
  if (low > 0 && estimate > bound) verdict = rise;
  if (high < 0 && estimate < -bound) verdict = fall;
  /** @type {(difference: number) => number} */
  const asRatio = (difference) => {
    if (isLog) return Math.exp(difference);
    if (base !== 0) return 1 + difference / base;
    return difference === 0 ? 1 : NaN;
  };
  const ends = [low, high].map(asRatio);
  const interval = ends.every(Number.isFinite)
    ? { low: Math.min(...ends), high: Math.max(...ends) }
    : {};
  return { ...judgementOf(verdict), ratio: asRatio(estimate), ...interval };
}

/**
 * Returns half the width of Welch's interval. A side with only one round has no variance, and is
 * assumed to have the other side's. If neither has one, it returns 0.
 * @param {number[]} variances between the rounds of the old side and of the new
 * @param {number[]} rounds
 * @param {number} alpha
 * @returns {number}
 */
function welchHalfWidth(variances, rounds, alpha) {
  const known = [0, 1].filter((side) => !Number.isNaN(variances[side]));
  if (known.length === 0) return 0;
  if (known.length === 1) {
    const [side] = known;
    return halfWidth(variances[side] * (1 + 1 / rounds[side]), rounds[side] - 1, alpha);
  }
  const total = variances[0] / rounds[0] + variances[1] / rounds[1];
  const share = variances[0] / rounds[0] / total;
  const df = 1 / (share ** 2 / (rounds[0] - 1) + (1 - share) ** 2 / (rounds[1] - 1));
  return halfWidth(total, df, alpha);
}

/**
 * Returns the part of the variance between rounds that can move their median. One round that is far
 * worse than the rest moves only their mean, and what it adds to the variance is subtracted.
 * @param {Summary} summary
 * @param {boolean} isLog
 * @param {string} better
 * @returns {number}
 */
function robustVariance({ value, rounds, log, linear }, isLog, better) {
  const { mean, variance } = isLog ? log : linear;
  const skew = mean - (isLog ? Math.log(value) : value);
  const skewToWorse = fmax(better === "lower" ? skew : -skew, 0);
  return fmax(variance - rounds * skewToWorse ** 2, 0);
}

/**
 * Judges two results that were recorded separately.
 *
 * With enough history, each side is as uncertain as earlier runs were, or as its own rounds show if
 * that is more. With less, the interval is Welch's, widened by the variation between runs that
 * rounds cannot show.
 * @param {Summary[]} sides the old and the new
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgeUnpaired(sides, rule) {
  const [old, newer] = sides;
  const alpha = ALPHA / Math.max(rule.comparisonCount, 1);
  const isLog = sides.every(({ log, value }) => Number.isFinite(log.mean) && value > 0);
  const moments = sides.map((side) => (isLog ? side.log : side.linear));
  const variances = moments.map(({ variance }) => variance);
  const runVariances = rule.runVariances.map((each) => runVarianceOnScale(each, isLog, old.value));
  const hasHistory = runVariances.every(({ df }) => df >= AMPLE_DF);
  const areSingleValues = variances.every(Number.isNaN) && runVariances.every(({ df }) => df === 0);

  const halvesOfRuns = sides.map((summary, side) => {
    const runVariance = runVariances[side];
    const ofOwnRounds = robustVariance(summary, isLog, rule.better) / summary.rounds;
    const variance = hasHistory
      ? fmax(expectedVariance(runVariance, summary.rounds), ofOwnRounds)
      : expectedVariance(runVariance, Infinity);
    // With very few degrees of freedom, a second run would undo the verdict that one run gave.
    return halfWidth(variance, Math.max(runVariance.df, AMPLE_DF - 1), alpha);
  });
  const halfOfRounds = hasHistory
    ? 0
    : welchHalfWidth(variances, [old.rounds, newer.rounds], alpha);
  const half = Math.hypot(halfOfRounds, ...halvesOfRuns);

  const estimate = isLog ? Math.log(newer.value / old.value) : newer.value - old.value;
  const centre = hasHistory || areSingleValues ? estimate : moments[1].mean - moments[0].mean;
  const judgement = judgeDifference({ isLog, base: old.value, estimate, centre }, half, rule);
  const ratio = old.value === 0 ? judgement.ratio : newer.value / old.value;
  if (areSingleValues) {
    const note = "single values, judged by the threshold alone";
    return { ...judgementOf(judgement.verdict, note), ratio };
  }
  return {
    ...judgement,
    ratio,
    low: Math.min(judgement.low, ratio),
    high: Math.max(judgement.high, ratio),
  };
}

/**
 * Judges a paired measurement by the change of its typical sample. If that is unchanged but the
 * sums of the samples clearly differ, as when a few calls became much slower, the sums decide.
 * @param {Pairs} pairs
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgePairs(pairs, rule) {
  const { isLog, base, kept, sums } = pairs;
  const alpha = (ALPHA / Math.max(rule.comparisonCount, 1)) * alphaShare(pairs.count);
  const [ofMedians, ofSums] = [pairs.medians, sums].map(({ mean, variance }) => {
    const judgement = judgeDifference(
      { isLog, base, estimate: mean, centre: mean },
      kept < 2 ? 0 : halfWidth(variance / kept, kept - 1, alpha),
      rule,
    );
    return kept < 2 ? { ...judgementOf("inconclusive"), ratio: judgement.ratio } : judgement;
  });
  const sumsDisagree =
    Math.abs(sums.mean) > thresholdOnScale(pairs, rule) &&
    Math.abs(sums.mean) > SUM_STANDARD_ERRORS * Math.sqrt(sums.variance / kept);
  const note = formatCount(pairs.count, "pair");
  if (ofMedians.verdict !== "unchanged" || !sumsDisagree) return { ...ofMedians, note };
  return {
    ...ofSums,
    note: `${note}; most samples are unchanged, and this is the ratio of their sums`,
  };
}
