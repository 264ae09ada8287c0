/* Formats values, ratios, dates and names for people to read. formatValue() is the twin of
 * units_format() in src/base/units.c. */

/**
 * The multiples of a unit, from the smallest to the largest.
 * @typedef {[name: string, factor: number][]} Scales
 */

/** @type {Record<"time" | "size" | "rate" | "count", Scales>} */
const SCALES = {
  time: [
    ["ps", 1e-12],
    ["ns", 1e-9],
    ["µs", 1e-6],
    ["ms", 1e-3],
    ["s", 1],
    ["min", 60],
    ["h", 3600],
  ],
  size: [
    ["B", 1],
    ["KiB", 2 ** 10],
    ["MiB", 2 ** 20],
    ["GiB", 2 ** 30],
    ["TiB", 2 ** 40],
  ],
  rate: [
    ["B", 1],
    ["kB", 1e3],
    ["MB", 1e6],
    ["GB", 1e9],
    ["TB", 1e12],
  ],
  count: [
    ["", 1],
    ["k ", 1e3],
    ["M ", 1e6],
    ["G ", 1e9],
    ["T ", 1e12],
  ],
};

/**
 * Returns the multiple in which to show a value. It moves to the next one where rounding would
 * reach it, except that seconds are kept up to two minutes, and minutes up to two hours.
 * @param {Scales} scales
 * @param {number} value
 * @returns {Scales[number]}
 */
function pickScale(scales, value) {
  const fitting = scales.find(([, factor], i) => {
    if (value === 0) return factor === 1;
    const toNext = (scales[i + 1]?.[1] ?? Infinity) / factor;
    const limit = toNext < 999 ? 2 * toNext : toNext - 0.5;
    return Math.abs(value) / factor < limit;
  });
  return fitting ?? scales[scales.length - 1];
}

/**
 * Corrects how JavaScript rounds a number that lies exactly between two texts. It takes the larger,
 * and C's printf() the even one.
 * @param {(digits: number) => string} format
 * @param {number} digits
 * @returns {string}
 */
function roundHalfToEven(format, digits) {
  const tie = /^(.*[02468])\.?50{29}(e.*)?$/.exec(format(digits + 30));
  return tie ? tie[1] + (tie[2] ?? "") : format(digits);
}

/**
 * Formats a number as printf() does with "%.*f".
 * @param {number} number
 * @param {number} decimals
 * @returns {string}
 */
function formatFixed(number, decimals) {
  return roundHalfToEven((digits) => number.toFixed(digits), decimals);
}

/**
 * Formats a number as printf() does with "%.3g".
 * @param {number} number
 * @returns {string}
 */
function formatThreeDigits(number) {
  const rounded = roundHalfToEven((digits) => number.toExponential(digits), 2);
  const [mantissa, exponent] = rounded.split("e").map(Number);
  if (exponent >= -4 && exponent < 3) return `${Number(rounded)}`;
  return `${mantissa}e${exponent < 0 ? "-" : "+"}${`${Math.abs(exponent)}`.padStart(2, "0")}`;
}

/**
 * @param {number} value
 * @param {number} factor of the multiple in which it is shown
 * @returns {string}
 */
function formatDigits(value, factor) {
  if (!Number.isFinite(value)) return `${value}`;
  const size = Math.abs(value / factor);
  if (factor === 1 && Number.isInteger(size) && size < 1e6) return formatFixed(value, 0);
  if (size < 0.1 || size >= 1e6) return formatThreeDigits(value / factor);
  const decimals = [99.95, 9.995, 0.9995].filter((limit) => size < limit).length;
  return formatFixed(value / factor, decimals);
}

/**
 * Formats a value with three significant digits and a suitable unit, such as "298 µs".
 * @param {number} value
 * @param {string} unit the unit in which it is stored, such as "seconds" or "bytes/s"
 * @returns {string}
 */
function formatValue(value, unit) {
  const [numerator] = unit.split("/");
  let scales = numerator === "seconds" ? SCALES.time : SCALES.count;
  if (numerator === "bytes") scales = unit.endsWith("/s") ? SCALES.rate : SCALES.size;
  const [name, factor] = pickScale(scales, value);
  const digits = formatDigits(value, factor);
  const multiple = unit === "Hz" ? name.trim() : name;
  // The name of a time or a size replaces the unit's numerator. "k" or "M" precedes the whole unit.
  const rest = scales === SCALES.count ? unit : unit.slice(numerator.length);
  return `${digits} ${multiple}${rest}`.trimEnd();
}

/**
 * Formats a ratio, such as "1.32". Returns "" if it is null or not finite.
 * @param {?number} ratio
 * @param {number} decimals
 * @returns {string}
 */
function formatRatio(ratio, decimals = 2) {
  if (ratio === null || !Number.isFinite(ratio)) return "";
  return Math.abs(ratio) >= 0.1 && Math.abs(ratio) < 100
    ? formatFixed(ratio, decimals)
    : formatThreeDigits(ratio);
}

/**
 * Labels a tick of an axis of ratios, with as many decimals as it takes to give each tick exactly.
 * @param {number} ratio
 * @param {number[]} ticks
 * @returns {string}
 */
function formatRatioTick(ratio, ticks) {
  const decimals = [2, 3].find((count) =>
    ticks.every((tick) => Math.abs(tick - Number(tick.toFixed(count))) < 1e-9),
  );
  return `${formatRatio(ratio, decimals ?? 3)}×`;
}

/**
 * Formats an interval, such as "1.28 to 1.36". Returns "" if there is no lower end.
 * @param {?number} low
 * @param {?number} high
 * @param {number} decimals
 * @returns {string}
 */
function formatRatioInterval(low, high, decimals = 2) {
  return formatRatio(low) && `${formatRatio(low, decimals)} to ${formatRatio(high, decimals)}`;
}

/**
 * Says how a factor by which something got worse compares with 1, as in "1.08× slower".
 * @param {number} factor
 * @param {[worse: string, better: string]} words
 * @returns {string}
 */
function formatWorsening(factor, [worse, better]) {
  return factor >= 1 ? `${formatRatio(factor)}× ${worse}` : `${formatRatio(1 / factor)}× ${better}`;
}

/**
 * Formats a time as its day in UTC, such as "2024-03-01".
 * @param {number} seconds since 1970
 * @returns {string}
 */
function formatDay(seconds) {
  return new Date(seconds * 1000).toISOString().slice(0, 10);
}

/**
 * Formats a count and its noun, such as "1,024 cells". A noun that ends in "s" is left as it is.
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function formatCount(count, noun) {
  const digits = `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");
  const ending = count === 1 || noun.endsWith("s") ? "" : "s";
  return `${digits} ${noun}${ending}`;
}

/**
 * Shortens a full hash to seven digits. Any other name of a revision is left as it is.
 * @param {string} hash
 * @returns {string}
 */
function formatHash(hash) {
  return hash.replace(/^([0-9a-f]{7})[0-9a-f]{33,}/, "$1");
}

/**
 * Formats a cell's parameters, such as "n=1024 precision=single".
 * @param {Params} params
 * @returns {string}
 */
function formatParams(params) {
  return Object.entries(params)
    .map((pair) => pair.join("="))
    .join(" ");
}
