/* Estimates how much the value of a series varies from one run to the next, leaving out real
 * changes. This is the twin of src/stats/run_variance.c. */

/**
 * @typedef {object} RunVariance
 * @property {number} variance between runs
 * @property {number} df its degrees of freedom; 0 if nothing is known
 * @property {number} roundVariance between the rounds of a typical run
 * @property {number} rounds the number of rounds in a typical run
 * @property {number} intervalWidth of a typical run; see intervalWidth()
 * @property {boolean} isLog whether the variances are those of the values' logarithms
 */

/**
 * @typedef {object} RunSummary
 * @property {Summary} summary
 * @property {"same" | "other" | "under test"} code how the run's code relates to that of the run
 *   before it. With other code, a lasting jump may be real. With the code under test, any jump may.
 */

/** @type {RunVariance} */
const NO_RUN_VARIANCE = {
  variance: 0,
  df: 0,
  roundVariance: 0,
  rounds: 0,
  intervalWidth: 0,
  isLog: false,
};

/** With fewer differences between runs than this, their median cannot tell a step from noise. */
const MIN_DIFFERENCES = 4;

/** A jump of more than this many median differences is a step. */
const STEP_SIZE = 7;

/** Between undisturbed values, so is one of this many deviations of rounds, and of this least size. */
const UNDISTURBED_STEP_SIZE = 3;
const LEAST_UNDISTURBED_STEP = 0.04;

/** A spike is counted as noise of this many median differences. */
const SPIKE_SIZE = 4;

/**
 * Trends and small steps inflate the variance about the mean more than that of successive
 * differences. So the first is capped at this many times the second.
 */
const MAX_TREND = 2;

/**
 * Returns log(high / low), or 0 if the summary has no interval that is positive.
 * @type {(summary: Summary) => number}
 */
const intervalWidth = ({ low, high }) => (low > 0 && high > low ? Math.log(high / low) : 0);

/**
 * Returns the largest jump between two runs that is still noise, or -1 if there are too few runs.
 * @param {RunSummary[]} runs
 * @param {number[]} values one for each run
 * @returns {number}
 */
function stepLimit(runs, values) {
  const jumps = [];
  for (let i = 1; i < runs.length; i++)
    if (runs[i].code !== "under test") jumps.push(Math.abs(values[i] - values[i - 1]));
  if (jumps.length < MIN_DIFFERENCES) return -1;
  jumps.sort((a, b) => a - b);
  return STEP_SIZE * jumps[(jumps.length - 1) >> 1];
}

/**
 * Shrinks each spike in `values`, in place. A spike is a single revision that jumps by a step and
 * comes back. It may have met a busy machine, or have been a regression that was reverted.
 * @param {RunSummary[]} runs
 * @param {number[]} values one for each run
 * @param {number} limit from stepLimit()
 */
function flattenSpikes(runs, values, limit) {
  if (limit < 0) return;
  for (let i = 1; i + 1 < values.length; i++) {
    const out = values[i] - values[i - 1];
    const back = values[i + 1] - values[i];
    const isOnlyRun = runs[i].code === "other" && runs[i + 1].code === "other";
    const isStep = Math.max(Math.abs(out), Math.abs(back)) > limit;
    const comesBack = Math.abs(out + back) < Math.min(Math.abs(out), Math.abs(back));
    if (isOnlyRun && isStep && comesBack)
      values[i] =
        (values[i - 1] + values[i + 1]) / 2 + Math.sign(out) * (limit / STEP_SIZE) * SPIKE_SIZE;
  }
}

/**
 * Cuts the runs into segments at each jump that may be real, and pools the segments' variances.
 * @param {RunSummary[]} runs oldest first, with the runs of each revision together
 * @param {boolean} isUndisturbed whether their rounds show nearly all the noise that there is
 * @returns {RunVariance}
 */
function estimateRunVariance(runs, isUndisturbed) {
  const summaries = runs.map(({ summary }) => summary);
  const isLog = summaries.every(({ log, value }) => Number.isFinite(log.mean) && value > 0);
  const values = summaries.map(({ value }) => (isLog ? Math.log(value) : value));
  const roundVariance = median(
    summaries.map(({ log, linear }) => fmax((isLog ? log : linear).variance, 0)),
  );
  let limit = stepLimit(runs, values);
  if (isUndisturbed && isLog)
    limit = fmin(
      limit,
      fmax(UNDISTURBED_STEP_SIZE * Math.sqrt(roundVariance), LEAST_UNDISTURBED_STEP),
    );
  else flattenSpikes(runs, values, limit);

  // Runs of the same code that differ by more than a factor of 2 were not built alike.
  const largestNoise = { same: isLog ? Math.LN2 : Infinity, other: limit, "under test": -1 };
  const jumpAt = (/** @type {number} */ i) => values[i] - values[i - 1];
  let squaresAboutMean = 0;
  let successiveSquares = 0;
  let df = 0;
  let first = 0;
  while (first < values.length) {
    let end = first + 1;
    for (; end < values.length && Math.abs(jumpAt(end)) <= largestNoise[runs[end].code]; end++)
      successiveSquares += jumpAt(end) ** 2 / 2;
    const segmentDf = end - first - 1;
    if (segmentDf > 0) squaresAboutMean += momentsOf(values.slice(first, end)).variance * segmentDf;
    df += segmentDf;
    first = end;
  }
  if (df === 0) return NO_RUN_VARIANCE;
  return {
    variance: Math.min(squaresAboutMean, MAX_TREND * successiveSquares) / df,
    df,
    isLog,
    roundVariance,
    intervalWidth: median(summaries.map(intervalWidth)),
    rounds: median(summaries.map(({ rounds }) => rounds)),
  };
}

/**
 * Converts the variances to the logarithmic or the linear scale, for values near `value`.
 * @param {RunVariance} runVariance
 * @param {boolean} isLog
 * @param {number} value
 * @returns {RunVariance}
 */
function runVarianceOnScale(runVariance, isLog, value) {
  if (runVariance.df === 0 || runVariance.isLog === isLog) return runVariance;
  const factor = isLog ? 1 / (value * value) : value * value;
  return {
    ...runVariance,
    variance: runVariance.variance * factor,
    roundVariance: runVariance.roundVariance * factor,
    isLog,
  };
}

/**
 * Returns the variance to expect of the value of a run. More rounds reduce only the part of it that
 * the variance between rounds explains.
 * @param {RunVariance} runVariance
 * @param {number} rounds may be Infinity
 * @returns {number}
 */
function expectedVariance(runVariance, rounds) {
  if (runVariance.df === 0) return 0;
  const explained = fmin(runVariance.roundVariance / runVariance.rounds, runVariance.variance);
  return runVariance.variance - explained + (explained * runVariance.rounds) / rounds;
}
