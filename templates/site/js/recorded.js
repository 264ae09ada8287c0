/* Judges results that were recorded separately. This is the twin of src/stats/recorded.c, which gives
 * the reason for each constant. */

/**
 * @typedef {object} RecordedPair all that is known of two results; each list has the old and the new
 * @property {Summary[]} sides
 * @property {RunVariance[]} runVariances
 * @property {{change: number, oldRuns: number}} [history] the log ratio that earlier runs suggest
 * @property {boolean} isUndisturbed
 * @property {number} clockCorrection what to add to the log ratio
 * @property {number} [secondEstimate] the log ratio at the other level of crowding
 * @property {number} doubt a further standard deviation of the log ratio
 */

/** With this many degrees of freedom, earlier runs give a value's error better than its rounds. */
const AMPLE_DF = 5;

const EQUIVALENCE_ALPHA = 0.1;
const MEDIAN_VARIANCE = 1.4;
const TAILS = { factor: 3, maxDeviation: 0.02, maxShare: 0.4 };
const EXCESS_WIDTH_SHARE = 1 / 3;
const PRIOR = { roundDeviation: 0.01, roundDf: 4, runDeviation: 0.007, runShareOfRounds: 1 / 3 };
const MIN_SUPPORTING_SHARE = 0.25;
const DOUBT_DF = 30;
const FEW_ROUNDS = 4;

/** @type {(...parts: Uncertainty[]) => Uncertainty} */
const addUncertainties = (...parts) => ({
  error: Math.hypot(...parts.map(({ error }) => error)),
  half: Math.hypot(...parts.map(({ half }) => half)),
});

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
 * Puts a pair on the scale on which it is judged.
 * @param {RecordedPair} pair
 * @param {Rule} rule
 */
function scalePair(pair, rule) {
  const [old, newer] = pair.sides;
  const isLog = pair.sides.every(({ log, value }) => Number.isFinite(log.mean) && value > 0);
  const moments = pair.sides.map((side) => (isLog ? side.log : side.linear));
  const hasHistory = pair.runVariances.every(({ df }) => df >= AMPLE_DF);
  const history = hasHistory && isLog ? pair.history : undefined;
  const estimate = isLog
    ? Math.log(newer.value / old.value) + pair.clockCorrection
    : newer.value - old.value;
  const usesMedians = hasHistory || pair.isUndisturbed || pair.doubt > 0;
  const ownCentre = usesMedians ? estimate : moments[1].mean - moments[0].mean;
  return {
    pair,
    rule,
    hasHistory,
    history,
    change: { isLog, base: old.value, estimate, centre: history?.change ?? ownCentre },
    variances: moments.map(({ variance }) => variance),
    robustVariances: pair.sides.map((side) => robustVariance(side, isLog, rule.better)),
    rounds: [old.rounds, newer.rounds],
    runVariances: pair.runVariances.map((each) => runVarianceOnScale(each, isLog, old.value)),
  };
}

/** @typedef {ReturnType<typeof scalePair>} ScaledPair */

/**
 * Welch's interval. A side with only one round is assumed to have the other side's variance.
 * @param {ScaledPair} scaled
 * @param {number} alpha
 * @returns {Uncertainty}
 */
function uncertaintyOfPlainRounds({ variances, rounds }, alpha) {
  const known = [0, 1].filter((side) => !Number.isNaN(variances[side]));
  if (known.length === 0) return { error: 0, half: 0 };
  if (known.length === 1) {
    const [side] = known;
    return uncertaintyOf(variances[side] * (1 + 1 / rounds[side]), rounds[side] - 1, alpha);
  }
  const total = variances[0] / rounds[0] + variances[1] / rounds[1];
  const share = variances[0] / rounds[0] / total;
  const df = 1 / (share ** 2 / (rounds[0] - 1) + (1 - share) ** 2 / (rounds[1] - 1));
  return uncertaintyOf(total, df, alpha);
}

/**
 * Pools the variances between the undisturbed rounds of two sides with a prior one.
 * @param {number[]} variances
 * @param {number[]} rounds
 */
function poolVariances(variances, rounds) {
  const df = PRIOR.roundDf + rounds[0] + rounds[1] - 2;
  const squares =
    PRIOR.roundDf * PRIOR.roundDeviation ** 2 +
    sum(variances.map((variance, side) => (rounds[side] - 1) * variance));
  const variance = squares / df;
  return { variance, df, ofRatio: MEDIAN_VARIANCE * variance * (1 / rounds[0] + 1 / rounds[1]) };
}

/**
 * @param {ScaledPair} scaled
 * @param {number} alpha
 * @returns {Uncertainty}
 */
function uncertaintyOfUndisturbedRounds({ robustVariances, rounds }, alpha) {
  const { variance, df, ofRatio } = poolVariances(robustVariances, rounds);
  const ofOneRun = PRIOR.runDeviation ** 2 + PRIOR.runShareOfRounds ** 2 * variance;
  return uncertaintyOf(ofRatio + 2 * ofOneRun, df, alpha);
}

/**
 * With little history, the few earlier runs only add what rounds cannot show.
 * @param {ScaledPair} scaled
 * @param {number} alpha
 * @returns {Uncertainty}
 */
function uncertaintyFromRounds(scaled, alpha) {
  const isUndisturbed = scaled.pair.isUndisturbed && scaled.change.isLog;
  return addUncertainties(
    (isUndisturbed ? uncertaintyOfUndisturbedRounds : uncertaintyOfPlainRounds)(scaled, alpha),
    ...scaled.runVariances.map((each) =>
      uncertaintyOf(expectedVariance(each, Infinity), Math.max(each.df, AMPLE_DF - 1), alpha),
    ),
  );
}

/**
 * A side varies as much as earlier runs did, or as its own rounds say if that is more. The test for
 * a change also allows for rare jumps, and for an imported interval that is unusually wide.
 * @param {ScaledPair} scaled
 * @param {number} side
 * @param {boolean} isForChange
 * @returns {number}
 */
function varianceFromHistory(scaled, side, isForChange) {
  const { change, rounds, rule } = scaled;
  const runs = side === 0 ? (scaled.history?.oldRuns ?? 1) : 1;
  let variance = expectedVariance(scaled.runVariances[side], rounds[side]);
  if (runs === 1) variance = fmax(variance, scaled.robustVariances[side] / rounds[side]);
  if (isForChange) {
    const most =
      (change.isLog ? 1 : Math.abs(change.base)) *
      Math.min(TAILS.maxDeviation, TAILS.maxShare * rule.threshold);
    variance = fmax(variance, fmin(TAILS.factor ** 2 * variance, most ** 2));
  }
  if (runs > 1) return (variance * MEDIAN_VARIANCE) / runs;

  const summary = scaled.pair.sides[side];
  const usual = scaled.runVariances[side].intervalWidth;
  if (!isForChange || !summary.lacksSamples || !change.isLog || usual === 0) return variance;
  return variance + (EXCESS_WIDTH_SHARE * fmax(intervalWidth(summary) - usual, 0)) ** 2;
}

/**
 * @param {ScaledPair} scaled
 * @param {boolean} isForChange otherwise it is the test for equivalence
 * @param {number} alpha
 * @returns {Judgement}
 */
function runTest(scaled, isForChange, alpha) {
  const parts = scaled.hasHistory
    ? [0, 1].map((side) =>
        uncertaintyOf(
          varianceFromHistory(scaled, side, isForChange),
          scaled.runVariances[side].df,
          alpha,
        ),
      )
    : [uncertaintyFromRounds(scaled, alpha)];
  const doubt = scaled.change.isLog ? scaled.pair.doubt : 0;
  return judgeDifference(
    scaled.change,
    addUncertainties(...parts, uncertaintyOf(doubt ** 2, DOUBT_DF, alpha)),
    scaled.rule,
  );
}

/**
 * Returns whether each other way of looking at the change bears it out.
 * @param {ScaledPair} scaled
 * @returns {boolean}
 */
function isBorneOut({ change, rule, history, pair }) {
  const threshold = thresholdOnScale(change, rule);
  const sign = change.estimate < 0 ? -1 : 1;
  const { rounds, value, low } = pair.sides[sign > 0 ? 1 : 0];
  const possibleSlowing =
    pair.isUndisturbed && rounds <= FEW_ROUNDS && low > 0 ? Math.log(value / low) : 0;
  if (sign * change.estimate - possibleSlowing <= threshold) return false;
  if (history && sign * change.centre <= threshold) return false;
  if (sign * (pair.secondEstimate ?? NaN) <= MIN_SUPPORTING_SHARE * threshold) return false;
  return sign * (change.estimate - pair.clockCorrection) > MIN_SUPPORTING_SHARE * threshold;
}

/**
 * Judges a pair. The interval is that of the test which could decide the verdict.
 * @param {RecordedPair} pair
 * @param {Rule} rule
 * @param {number} discoveries how many of the rule's verdicts are changes, counting this one
 * @returns {Judgement}
 */
function judgeRecorded(pair, rule, discoveries) {
  const scaled = scalePair(pair, rule);
  const [old, newer] = pair.sides;
  /** @type {(judged: Judgement) => number} */
  const ratioOf = (judged) =>
    old.value === 0 ? judged.ratio : (newer.value / old.value) * Math.exp(pair.clockCorrection);

  if (
    scaled.variances.every(Number.isNaN) &&
    pair.runVariances.every(({ df }) => df === 0) &&
    pair.doubt === 0
  ) {
    const change = { ...scaled.change, centre: scaled.change.estimate };
    const single = judgeDifference(change, { error: 0, half: 0 }, rule);
    const note = "single values, judged by the threshold alone";
    return { ...single, ratio: ratioOf(single), low: NaN, high: NaN, error: NaN, note };
  }

  const equivalence = runTest(scaled, false, EQUIVALENCE_ALPHA);
  const share = Math.min(discoveries / Math.max(rule.comparisonCount, 1), 1);
  const judgement = equivalence.isPastThreshold
    ? runTest(scaled, true, ALPHA * share)
    : equivalence;
  const ratio = ratioOf(judgement);
  return {
    ...judgement,
    verdict: isChange(judgement) && !isBorneOut(scaled) ? "inconclusive" : judgement.verdict,
    ratio,
    low: Math.min(judgement.low, ratio),
    high: Math.max(judgement.high, ratio),
    error: equivalence.error,
  };
}

/**
 * Judges pairs that share a false discovery rate, by the Benjamini-Hochberg procedure.
 * @param {{pair: RecordedPair, rule: Rule}[]} tests
 * @param {number} knownChanges how many other verdicts, such as those of pairings, are changes
 * @returns {Judgement[]}
 */
function judgeTogether(tests, knownChanges) {
  let assumed = tests.length + knownChanges;
  /** @type {Judgement[]} */
  let judgements = [];
  for (;;) {
    judgements = tests.map(({ pair, rule }, i) =>
      judgements[i]?.isPastThreshold === false
        ? judgements[i]
        : judgeRecorded(pair, rule, Math.max(assumed, 1)),
    );
    const found = knownChanges + judgements.filter(isChange).length;
    if (found >= assumed) return judgements;
    assumed = found;
  }
}
