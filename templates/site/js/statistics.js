/* The statistics under a verdict, in step with student.c, spread.c and pairs.c in src/stats, which
 * give the reasons. tests/site holds the two to the same results. */

/**
 * @typedef {{variance: number, df: number, roundVariance: number, rounds: number, isLog: boolean}} RunVariance
 * @typedef {{summary: Summary, code: "same" | "other" | "under test"}} RunSummary
 * @typedef {{count: number, kept: number, isLog: boolean, base: number, medians: Moments, sums: Moments}} Pairs
 */

/** @type {RunVariance} */
const NO_RUN_VARIANCE = { variance: 0, df: 0, roundVariance: 0, rounds: 0, isLog: false };

/** @type {(a: number, b: number) => number} as in C, a NaN is passed over */
const fmax = (a, b) => (a > b || Number.isNaN(b) ? a : b);

/** @type {(a: number, b: number) => number} */
const fmin = (a, b) => (a < b || Number.isNaN(b) ? a : b);

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {number[]} values
 * @returns {number}
 */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {number[]} values
 * @returns {Moments}
 */
function momentsOf(values) {
  const mean = sum(values) / values.length;
  return { mean, variance: sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1) };
}

/**
 * Stirling's series (DLMF 5.11.1), once the recurrence has made the argument large.
 * @param {number} x
 * @returns {number}
 */
function logGamma(x) {
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  return (
    (x - 0.5) * Math.log(x) -
    x +
    Math.log(2 * Math.PI) / 2 +
    1 / (12 * x) -
    1 / (360 * x ** 3) +
    1 / (1260 * x ** 5) -
    1 / (1680 * x ** 7)
  );
}

/** @type {(a: number, b: number) => number} */
const logBeta = (a, b) => logGamma(a) + logGamma(b) - logGamma(a + b);

/** @type {(a: number, b: number, x: number, y: number) => number} where y is 1 - x */
const incompleteBeta = (a, b, x, y) => {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(b, a, y, x);
  let [fraction, c, d] = [1, 1, 0];
  for (let term = 1; term <= 500 && !(Math.abs(c * d - 1) < 1e-15); term++) {
    const m = Math.floor(term / 2);
    const numerator =
      term % 2
        ? (-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1))
        : (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m));
    d = 1 / (1 + numerator * d + 1e-300);
    c = 1 + numerator / c + 1e-300;
    fraction *= c * d;
  }
  return Math.exp(a * Math.log(x) + b * Math.log(y) - logBeta(a, b)) / (a * fraction);
};

/**
 * @param {number} alpha two-sided
 * @param {number} df
 * @returns {number}
 */
function studentCritical(alpha, df) {
  let [t, step] = [2, Infinity];
  for (let i = 0; i < 100 && Math.abs(step) >= 1e-12; i++) {
    const tail = incompleteBeta(df / 2, 0.5, df / (df + t * t), (t * t) / (df + t * t));
    const density =
      Math.exp((-(df + 1) / 2) * Math.log1p((t * t) / df) - logBeta(df / 2, 0.5)) / Math.sqrt(df);
    step = (Math.log(tail / alpha) * tail) / (2 * density * t);
    t *= Math.exp(fmin(step, 0.5));
  }
  return t;
}

/**
 * @param {RunSummary[]} runs
 * @returns {RunVariance} how much a series varies from run to run, its steps faintParagraph
 */
function estimateRunVariance(runs) {
  const [MIN_DIFFERENCES, STEP_SIZE, SPIKE_SIZE, MAX_TREND] = [4, 7, 4, 2];
  const isLog = runs.every(({ summary }) => Number.isFinite(summary.log.mean) && summary.value > 0);
  const values = runs.map(({ summary }) => (isLog ? Math.log(summary.value) : summary.value));
  const jump = (/** @type {number} */ at) => values[at] - values[at - 1];
  const sizes = runs
    .flatMap(({ code }, at) => (at > 0 && code !== "under test" ? Math.abs(jump(at)) : []))
    .sort((a, b) => a - b);
  const limit = sizes.length < MIN_DIFFERENCES ? -1 : STEP_SIZE * sizes[(sizes.length - 1) >> 1];
  for (let at = 1; limit >= 0 && at + 1 < values.length; at++) {
    const ends = [Math.abs(jump(at)), Math.abs(jump(at + 1))];
    if (
      runs[at].code === "other" &&
      runs[at + 1].code === "other" &&
      Math.max(...ends) > limit &&
      Math.abs(jump(at) + jump(at + 1)) < Math.min(...ends)
    )
      values[at] =
        (values[at - 1] + values[at + 1]) / 2 +
        Math.sign(jump(at)) * (limit / STEP_SIZE) * SPIKE_SIZE;
  }
  const limits = { same: isLog ? Math.LN2 : Infinity, other: limit, "under test": -1 };
  let [aboutMean, successive, df] = [0, 0, 0];
  for (let first = 0, end = 1; first < values.length; first = end++) {
    for (; end < values.length && Math.abs(jump(end)) <= limits[runs[end].code]; end++)
      successive += jump(end) ** 2 / 2;
    if (end - first > 1)
      aboutMean += momentsOf(values.slice(first, end)).variance * (end - first - 1);
    df += end - first - 1;
  }
  if (df === 0) return NO_RUN_VARIANCE;
  return {
    variance: Math.min(aboutMean, MAX_TREND * successive) / df,
    df,
    isLog,
    roundVariance: median(
      runs.map(({ summary }) => fmax((isLog ? summary.log : summary.linear).variance, 0)),
    ),
    rounds: median(runs.map(({ summary }) => summary.rounds)),
  };
}

/**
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
 * @param {RunVariance} runVariance
 * @param {number} rounds
 * @returns {number} the variance of a run of so many
 */
function expectedVariance(runVariance, rounds) {
  if (runVariance.df === 0) return 0;
  const explained = fmin(runVariance.roundVariance / runVariance.rounds, runVariance.variance);
  return runVariance.variance - explained + (explained * runVariance.rounds) / rounds;
}

/**
 * @param {Samples} old
 * @param {Samples} newer
 * @returns {Pairs}
 */
function pairsOf(old, newer) {
  const isLog = [old, newer].every(({ samples }) => samples.every((value) => value > 0));
  const count = Math.min(old.roundSizes.length, newer.roundSizes.length);
  const trimmed = Math.floor(count / 5);
  const kept = count - 2 * trimmed;
  const [medians, sums, starts] = [Array(count), Array(count), [0, 0]];
  for (let pair = 0; pair < count; pair++) {
    const size = Math.min(old.roundSizes[pair], newer.roundSizes[pair]);
    const [before, after] = [old, newer].map(({ samples }, side) =>
      samples.slice(starts[side], starts[side] + size),
    );
    medians[pair] = median(
      before.map((value, i) => (isLog ? Math.log(after[i] / value) : after[i] - value)),
    );
    sums[pair] = isLog ? Math.log(sum(after) / sum(before)) : (sum(after) - sum(before)) / size;
    starts[0] += old.roundSizes[pair];
    starts[1] += newer.roundSizes[pair];
  }
  /** @type {(changes: number[]) => Moments} */
  const trim = (changes) => {
    const middle = changes.sort((a, b) => a - b).slice(trimmed, trimmed + kept);
    const clamped = changes.map((change) =>
      Math.min(Math.max(change, middle[0]), middle[kept - 1]),
    );
    return {
      mean: sum(middle) / kept,
      variance: (momentsOf(clamped).variance * (count - 1)) / (kept - 1),
    };
  };
  return {
    count,
    kept,
    isLog,
    base: median(old.samples),
    medians: trim(medians),
    sums: trim(sums),
  };
}

/**
 * @param {number} count of pairs
 * @returns {number} the part of the error rate that a look at so many may spend
 */
function lookShare(count) {
  const [FIRST_LOOK, LOOK_SPREAD] = [8, 6];
  let before = 0;
  for (let look = FIRST_LOOK; look < count; look += look >> 1) before++;
  return LOOK_SPREAD / ((before + LOOK_SPREAD) * (before + LOOK_SPREAD + 1));
}
