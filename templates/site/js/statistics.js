/* Basic statistics and Student's t distribution. This is the twin of parts of
 * src/stats/summary.c and src/stats/student.c.
 *
 * A "twin" repeats C code so that the browser can compare any two revisions. It must give the
 * same results, which the tests in tests/site check, and it must not use the DOM. */

/** @typedef {{mean: number, variance: number}} Moments */

/**
 * Like C's fmax(): if one argument is NaN, it returns the other.
 * @type {(a: number, b: number) => number}
 */
const fmax = (a, b) => (a > b || Number.isNaN(b) ? a : b);

/**
 * Like C's fmin(): if one argument is NaN, it returns the other.
 * @type {(a: number, b: number) => number}
 */
const fmin = (a, b) => (a < b || Number.isNaN(b) ? a : b);

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Returns the median, and leaves the array as it is.
 * @param {number[]} values
 * @returns {number}
 */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Returns the sample mean and variance. The variance of a single value is NaN.
 * @param {number[]} values
 * @returns {Moments}
 */
function momentsOf(values) {
  const mean = sum(values) / values.length;
  return { mean, variance: sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1) };
}

/**
 * Returns the logarithm of the gamma function, by Stirling's series (DLMF 5.11.1). A small argument
 * is first raised by the recurrence, since the series is accurate only for large ones.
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

/**
 * Returns the regularised incomplete beta function, from its continued fraction (DLMF 8.17.22) by
 * Lentz's method.
 * @param {number} a
 * @param {number} b
 * @param {number} x
 * @param {number} y equals 1 - x, and is passed separately to keep its precision
 * @returns {number}
 */
function incompleteBeta(a, b, x, y) {
  const MAX_TERMS = 500;
  const TINY = 1e-300; // prevents a division by zero
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(b, a, y, x);
  let fraction = 1;
  let c = 1;
  let d = 0;
  for (let term = 1; term <= MAX_TERMS; term++) {
    const m = Math.floor(term / 2);
    const numerator =
      term % 2
        ? (-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1))
        : (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m));
    d = 1 / (1 + numerator * d + TINY);
    c = 1 + numerator / c + TINY;
    fraction *= c * d;
    if (Math.abs(c * d - 1) < 1e-15) break;
  }
  return Math.exp(a * Math.log(x) + b * Math.log(y) - logBeta(a, b)) / (a * fraction);
}

/**
 * Returns the t that |T| exceeds with probability `alpha`. It uses Newton's method on
 * log(probability) against log(t), where the tail is nearly straight.
 * @param {number} alpha
 * @param {number} df the degrees of freedom, which need not be whole
 * @returns {number}
 */
function studentCritical(alpha, df) {
  let t = 2;
  let step = Infinity;
  for (let i = 0; i < 100 && Math.abs(step) >= 1e-12; i++) {
    const tail = incompleteBeta(df / 2, 0.5, df / (df + t * t), (t * t) / (df + t * t));
    const density =
      Math.exp((-(df + 1) / 2) * Math.log1p((t * t) / df) - logBeta(df / 2, 0.5)) / Math.sqrt(df);
    step = (Math.log(tail / alpha) * tail) / (2 * density * t);
    t *= Math.exp(fmin(step, 0.5));
  }
  return t;
}
