/* Sums up the ratios of a comparison. This is the twin of src/stats/suite_change.c, and of
 * comparison_suite_change() in src/compare/compare.c. */

/** The half-width of the geometric mean's 95% interval, in standard errors. */
const SUITE_INTERVAL_ERRORS = 2.1;

/** A shift takes so many cells, of which this share must have moved the same way. */
const MIN_SHIFT_CELLS = 6;
const MIN_ALIKE_SHARE = 0.85;

/**
 * Splits a row's error into its own and what other rows may share. The error of a recorded row may
 * be shared in full, unless its history has told the shift of whole runs apart from the rest.
 * @param {Row} row
 * @returns {{own: number, shared: number}}
 */
function splitError({ error, shiftDeviation, pairs }) {
  if (!Number.isNaN(shiftDeviation)) return { own: error, shared: Math.SQRT2 * shiftDeviation };
  return pairs > 0 ? { own: error, shared: 0 } : { own: 0, shared: error };
}

/**
 * Returns the geometric mean of the ratios of time, and whether they moved together. Returns
 * undefined if there are fewer than two.
 * @param {Row[]} rows
 */
function suiteChangeOf(rows) {
  const times = rows.filter(
    ({ ratio, newer }) => ratio > 0 && newer?.metric === "time" && isGating(newer),
  );
  const count = times.length;
  if (count < 2) return undefined;
  const changes = times.map(({ ratio }) => Math.log(ratio));
  const errors = times.map(splitError);
  const variance =
    sum(errors.map(({ own }) => own ** 2)) + sum(errors.map(({ shared }) => shared)) ** 2;
  const mean = sum(changes) / count;
  const half = (SUITE_INTERVAL_ERRORS * Math.sqrt(variance)) / count;
  const typical = median(changes);
  const alike = changes.filter((change) => change * typical > 0).length;
  const threshold = median(times.map((row) => Math.log1p(row.threshold)));
  return {
    count,
    ratio: Math.exp(mean),
    low: Math.exp(mean - half),
    high: Math.exp(mean + half),
    typical: Math.exp(typical),
    alike,
    isShift:
      count >= MIN_SHIFT_CELLS &&
      alike >= MIN_ALIKE_SHARE * count &&
      Math.abs(typical) > threshold / 2,
  };
}
