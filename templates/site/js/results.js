/* Decides which results are current when a revision has been run more than once. This is the twin
 * of src/model/results.c. */

/**
 * Returns a key that is the same for all results of one cell, context and metric.
 * @param {Result} result
 * @returns {string}
 */
function seriesKey({ cellKey, metric }) {
  return cellKey + metric;
}

/**
 * Orders runs for currentResults(): by their precedence, and within that with paired runs first.
 * @param {Run[]} runs oldest first
 * @returns {Run[]}
 */
function rankRuns(runs) {
  return runs.toSorted(
    (a, b) => a.precedence - b.precedence || Number(b.isPaired) - Number(a.isPaired),
  );
}

/**
 * Returns the last result of each series, with primary metrics first. A cell takes its status from
 * its last run, so a failure hides earlier values, and values hide an earlier failure.
 * @param {Result[]} results of one revision, in the order of rankRuns()
 * @returns {Result[]}
 */
function currentResults(results) {
  /** @type {Map<string, Result>} */
  const lastOfCell = new Map();
  /** @type {Map<string, Result>} */
  const current = new Map();
  for (const result of results.toReversed()) {
    const last = lastOfCell.get(result.cellKey) ?? result;
    lastOfCell.set(result.cellKey, last);
    const isSuperseded =
      last.run !== result.run && (last.status !== "ok" || result.status !== "ok");
    if (!isSuperseded && !current.has(seriesKey(result))) current.set(seriesKey(result), result);
  }
  const roles = ["primary", "derived", "diagnostic"];
  const byRole = (/** @type {Result} */ a, /** @type {Result} */ b) =>
    roles.indexOf(a.role) - roles.indexOf(b.role);
  const timeFirst = (/** @type {Result} */ a, /** @type {Result} */ b) =>
    Number(b.metric === "time") - Number(a.metric === "time");
  const byName = (/** @type {Result} */ a, /** @type {Result} */ b) =>
    Number(a.metric > b.metric) - Number(a.metric < b.metric);
  return [...current.values()]
    .reverse()
    .sort((a, b) => byRole(a, b) || timeFirst(a, b) || byName(a, b));
}
