/* Takes out of some series what they have in common in each run. This is the twin of
 * src/stats/run_shift.c, which gives the reason for each constant. */

const SHIFT = {
  minSeries: 10,
  minRuns: 6,
  usualRuns: 5,
  maxDeviations: 2,
  maxMove: 4,
  maxLoading: 2,
  priorSquares: 0.001,
};

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Returns the median of the values that are not NaN, or NaN if there are fewer than `least`.
 * @param {number[]} values
 * @param {number} least
 * @returns {number}
 */
function medianOfKnown(values, least) {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.length >= least ? median(known) : NaN;
}

/**
 * Von Neumann's estimator of the standard deviation, from successive differences.
 * @param {number[]} shifts
 * @returns {number}
 */
function deviationOfShifts(shifts) {
  const moves = shifts.slice(1).map((shift, i) => Math.abs(shift - shifts[i]));
  const limit = SHIFT.maxMove * median(moves);
  return Math.sqrt(sum(moves.map((move) => Math.min(move, limit) ** 2)) / moves.length / 2);
}

/**
 * Returns the factor by which a series follows the shifts.
 * @param {number[]} values
 * @param {number[]} shifts
 * @returns {number}
 */
function loadingOf(values, shifts) {
  const known = [...values.keys()].filter((run) => !Number.isNaN(values[run] + shifts[run]));
  let products = SHIFT.priorSquares;
  let squares = SHIFT.priorSquares;
  for (let i = 1; i < known.length; i++) {
    const move = shifts[known[i]] - shifts[known[i - 1]];
    products += move * (values[known[i]] - values[known[i - 1]]);
    squares += move * move;
  }
  return clamp(products / squares, 0, SHIFT.maxLoading);
}

/**
 * Takes each run's shift out of the table, in place, and returns the standard deviation of the
 * earlier runs' shifts. With too few series or runs, it returns NaN and changes nothing.
 * @param {number[][]} table for each series, the logarithm of its value in each run, or NaN
 * @param {number} earlierCount the runs from this one on are of the code under test
 * @returns {number}
 */
function removeRunShifts(table, earlierCount) {
  if (table.length < SHIFT.minSeries || earlierCount < SHIFT.minRuns) return NaN;
  const levels = table.map((values) => medianOfKnown(values.slice(0, earlierCount), 1));
  const shifts = table[0].map((_, run) =>
    medianOfKnown(
      table.map((values, series) => values[run] - levels[series]),
      SHIFT.minSeries,
    ),
  );
  const earlier = shifts.slice(0, earlierCount).filter((shift) => !Number.isNaN(shift));
  if (earlier.length < SHIFT.minRuns) return NaN;

  const deviation = deviationOfShifts(earlier);
  const reach = SHIFT.maxDeviations * deviation;
  const usual = median(earlier.slice(-SHIFT.usualRuns));
  for (const values of table) {
    const loading = loadingOf(values.slice(0, earlierCount), shifts);
    for (const [run, shift] of shifts.entries()) {
      const limited = run < earlierCount ? shift : clamp(shift, usual - reach, usual + reach);
      values[run] -= loading * (Number.isNaN(shift) ? usual : limited);
    }
  }
  return deviation;
}
