/* Values as people say them, in step with src/base/units.c. */

/** @typedef {[name: string, factor: number][]} Scales ascending */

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
 * @param {Scales} scales
 * @param {number} value
 * @returns {Scales[number]}
 */
function pickScale(scales, value) {
  const fitting = scales.find(([, factor], i) => {
    if (value === 0) return factor === 1;
    const step = (scales[i + 1]?.[1] ?? Infinity) / factor;
    return Math.abs(value) / factor < (step < 999 ? 2 * step : step - 0.5);
  });
  return fitting ?? scales[scales.length - 1];
}

/**
 * @param {number} value
 * @param {string} unit as stored
 * @returns {string} such as "298 µs"
 */
function formatValue(value, unit) {
  const [top] = unit.split("/");
  let scales = top === "seconds" ? SCALES.time : SCALES.count;
  if (top === "bytes") scales = unit.endsWith("/s") ? SCALES.rate : SCALES.size;
  const [name, factor] = pickScale(scales, value);
  const scaled = value / factor;
  const isWhole = factor === 1 && Number.isInteger(scaled);
  const digits = isWhole || Math.abs(scaled) >= 999.5 ? scaled.toFixed(0) : scaled.toPrecision(3);
  return `${digits} ${unit === "Hz" ? name.trim() : name}${scales === SCALES.count ? unit : unit.slice(top.length)}`.trimEnd();
}

/**
 * @param {?number} ratio
 * @returns {string} "" where there is none
 */
function formatRatio(ratio) {
  if (ratio === null || !Number.isFinite(ratio)) return "";
  return Math.abs(ratio) >= 0.1 && Math.abs(ratio) < 100 ? ratio.toFixed(2) : ratio.toPrecision(3);
}

/**
 * @param {?number} low
 * @param {?number} high
 * @returns {string}
 */
function formatRatioInterval(low, high) {
  return formatRatio(low) && `${formatRatio(low)} to ${formatRatio(high)}`;
}

/**
 * @param {number} seconds since 1970
 * @returns {string} the day, in UTC
 */
function formatDay(seconds) {
  return new Date(seconds * 1000).toISOString().slice(0, 10);
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function formatCount(count, noun) {
  return `${`${count}`.replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 || noun.endsWith("s") ? "" : "s"}`;
}

/**
 * @param {string} hash or a label, which stays whole
 * @returns {string}
 */
function formatHash(hash) {
  return hash.replace(/^([0-9a-f]{7})[0-9a-f]{33,}/, "$1");
}

/**
 * @param {Params} params
 * @returns {string} such as "n=1024 precision=single"
 */
function formatParams(params) {
  return Object.entries(params)
    .map((pair) => pair.join("="))
    .join(" ");
}
