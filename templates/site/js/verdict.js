/* Turns an estimate with its interval into a verdict, and judges pairings. This is the twin of src/stats/verdict.c,
 * and docs/statistics.md explains the method. */

/**
 * @typedef {object} Rule
 * @property {number} threshold the smallest change that matters, as a fraction
 * @property {number} comparisonCount how many verdicts share ALPHA
 * @property {string} better "lower" or "higher"
 */

/**
 * @typedef {object} Judgement
 * @property {string} verdict
 * @property {number} ratio new over old, or NaN
 * @property {number} low the lower end of the ratio's interval, or NaN
 * @property {number} high the upper end, or NaN
 * @property {number} error the standard error of the ratio's logarithm, or NaN
 * @property {boolean} isPastThreshold whether the estimate is, however uncertain
 * @property {string} note
 */

/**
 * @typedef {object} Difference a change, on the scale on which it is judged
 * @property {boolean} isLog whether it is a log ratio; otherwise it is new minus old
 * @property {number} base the old value
 * @property {number} estimate
 * @property {number} centre the middle of its interval
 */

/** The chance that a comparison of identical code calls any cell changed. */
const ALPHA = 0.05;

/** Sums that are this many standard errors away from no change overrule "unchanged". */
const SUM_STANDARD_ERRORS = 3;

/**
 * Returns a judgement that has no ratio.
 * @param {string} verdict
 * @param {string} note
 * @returns {Judgement}
 */
function judgementOf(verdict, note = "") {
  return { verdict, ratio: NaN, low: NaN, high: NaN, error: NaN, isPastThreshold: false, note };
}

/** @typedef {{error: number, half: number}} Uncertainty a standard error, and half an interval */

/**
 * Returns the uncertainty of an estimate with this variance, for a t interval.
 * @type {(variance: number, df: number, alpha: number) => Uncertainty}
 */
const uncertaintyOf = (variance, df, alpha) => ({
  error: Math.sqrt(variance),
  half: variance === 0 ? 0 : studentCritical(alpha, df) * Math.sqrt(variance),
});

/** @type {(judgement: Judgement) => boolean} */
const isChange = ({ verdict }) => verdict === "regressed" || verdict === "improved";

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
 * @param {Uncertainty} uncertainty
 * @param {Rule} rule
 * @returns {Judgement}
 */
function judgeDifference(change, { error, half }, rule) {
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
  return {
    ...judgementOf(verdict),
    ratio: asRatio(estimate),
    ...interval,
    error: isLog ? error : NaN,
    isPastThreshold: Math.abs(estimate) > bound,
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
      uncertaintyOf(kept < 2 ? 0 : variance / kept, kept - 1, alpha),
      rule,
    );
    return kept < 2 ? { ...judgementOf("inconclusive"), ratio: judgement.ratio } : judgement;
  });
  const sumsDisagree =
    Math.abs(sums.mean) > thresholdOnScale(pairs, rule) &&
    Math.abs(sums.mean) > SUM_STANDARD_ERRORS * Math.sqrt(sums.variance / kept);
  if (ofMedians.verdict !== "unchanged" || !sumsDisagree) return ofMedians;
  return { ...ofSums, note: "most samples are unchanged, and this is the ratio of their sums" };
}
