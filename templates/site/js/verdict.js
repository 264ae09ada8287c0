/* Verdicts from values, in step with src/stats/verdict.c. */

/**
 * @typedef {{threshold: number, comparisonCount: number, better: string, runVariances: RunVariance[]}} Rule
 * @typedef {{verdict: string, ratio: number, low: number, high: number, note: string}} Judgement
 * @typedef {{isLog: boolean, base: number, estimate: number, centre: number}} Difference
 */

const ALPHA = 0.05;
const AMPLE_DF = 5;

/**
 * @param {string} verdict
 * @param {string} note
 * @returns {Judgement}
 */
function judgementOf(verdict, note = "") {
  return { verdict, ratio: NaN, low: NaN, high: NaN, note };
}

/** @type {(variance: number, df: number, alpha: number) => number} */
const halfWidth = (variance, df, alpha) =>
  variance === 0 ? 0 : studentCritical(alpha, df) * Math.sqrt(variance);

/** @type {(change: Pick<Difference, "isLog" | "base">, rule: Rule) => number} */
const thresholdOnScale = ({ isLog, base }, { threshold }) =>
  isLog ? Math.log1p(threshold) : threshold * Math.abs(base);

/**
 * @param {Difference} change
 * @param {number} half of its interval
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgeDifference(change, half, rule) {
  const { isLog, base, estimate, centre } = change;
  const [low, high, bound] = [
    fmin(centre - half, estimate),
    fmax(centre + half, estimate),
    thresholdOnScale(change, rule),
  ];
  const [rise, fall] =
    rule.better === "lower" ? ["regressed", "improved"] : ["improved", "regressed"];
  let verdict = low >= -bound && high <= bound ? "unchanged" : "inconclusive";
  if (low > 0 && estimate > bound) verdict = rise;
  if (high < 0 && estimate < -bound) verdict = fall;
  /** @type {(difference: number) => number} */
  const asRatio = (difference) => {
    if (isLog) return Math.exp(difference);
    return base !== 0 ? 1 + difference / base : difference === 0 ? 1 : NaN;
  };
  const ends = [low, high].map(asRatio);
  const interval = ends.every(Number.isFinite)
    ? { low: Math.min(...ends), high: Math.max(...ends) }
    : {};
  return { ...judgementOf(verdict), ratio: asRatio(estimate), ...interval };
}

/**
 * Welch's. A side with one round borrows the other's variance.
 * @param {number[]} variances
 * @param {number[]} rounds
 * @param {number} alpha
 * @returns {number}
 */
function welchHalfWidth(variances, rounds, alpha) {
  const known = [0, 1].filter((side) => !Number.isNaN(variances[side]));
  if (known.length === 0) return 0;
  if (known.length === 1)
    return halfWidth(variances[known[0]] * (1 + 1 / rounds[known[0]]), rounds[known[0]] - 1, alpha);
  const total = variances[0] / rounds[0] + variances[1] / rounds[1];
  const share = variances[0] / rounds[0] / total;
  return halfWidth(
    total,
    1 / (share ** 2 / (rounds[0] - 1) + (1 - share) ** 2 / (rounds[1] - 1)),
    alpha,
  );
}

/**
 * @param {Summary[]} sides old and new, which were recorded apart
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgeUnpaired(sides, rule) {
  const [old, newer] = sides;
  const alpha = ALPHA / Math.max(rule.comparisonCount, 1);
  const isLog = sides.every(({ log, value }) => Number.isFinite(log.mean) && value > 0);
  const moments = sides.map((side) => (isLog ? side.log : side.linear));
  const runVariances = rule.runVariances.map((runVariance) =>
    runVarianceOnScale(runVariance, isLog, old.value),
  );
  const hasHistory = runVariances.every(({ df }) => df >= AMPLE_DF);
  const isSingle =
    moments.every(({ variance }) => Number.isNaN(variance)) &&
    runVariances.every(({ df }) => df === 0);
  const estimate = isLog ? Math.log(newer.value / old.value) : newer.value - old.value;
  const halves = sides.map(({ value, rounds }, side) => {
    const skew = moments[side].mean - (isLog ? Math.log(value) : value);
    const robustVariance = fmax(
      moments[side].variance - rounds * fmax(rule.better === "lower" ? skew : -skew, 0) ** 2,
      0,
    );
    const variance = hasHistory
      ? fmax(expectedVariance(runVariances[side], rounds), robustVariance / rounds)
      : expectedVariance(runVariances[side], Infinity);
    return halfWidth(variance, Math.max(runVariances[side].df, AMPLE_DF - 1), alpha);
  });
  const ofRounds = hasHistory
    ? 0
    : welchHalfWidth(
        moments.map(({ variance }) => variance),
        sides.map(({ rounds }) => rounds),
        alpha,
      );
  const centre = hasHistory || isSingle ? estimate : moments[1].mean - moments[0].mean;
  const judgement = judgeDifference(
    { isLog, base: old.value, estimate, centre },
    Math.hypot(ofRounds, ...halves),
    rule,
  );
  const ratio = old.value === 0 ? judgement.ratio : newer.value / old.value;
  if (isSingle)
    return {
      ...judgementOf(judgement.verdict, "single values, judged by the threshold alone"),
      ratio,
    };
  return {
    ...judgement,
    ratio,
    low: Math.min(judgement.low, ratio),
    high: Math.max(judgement.high, ratio),
  };
}

/**
 * @param {Pairs} pairs
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgePairs(pairs, rule) {
  const { isLog, base, kept, sums } = pairs;
  const alpha = (ALPHA / Math.max(rule.comparisonCount, 1)) * lookShare(pairs.count);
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
    Math.abs(sums.mean) > 3 * Math.sqrt(sums.variance / kept);
  const note = formatCount(pairs.count, "pair");
  return ofMedians.verdict === "unchanged" && sumsDisagree
    ? {
        ...ofSums,
        note: `${note}; most samples are unchanged, and this is the ratio of their sums`,
      }
    : { ...ofMedians, note };
}
