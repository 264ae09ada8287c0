/* Values relative to those at a base commit. A series is divided only by its own value at exactly
 * that commit, and only where the two can be compared. All else is a gap, with a reason. */

/**
 * Says why a series' point at the base commit cannot be divided by, or returns "" if it can.
 * @param {Point | undefined} base
 * @returns {string}
 */
function explainUnusableBase(base) {
  if (!base) return "was not measured";
  const { status } = base.state;
  if (isImplausible(base.state)) return "was implausibly fast";
  if (status !== "ok") return { failed: "failed", timeout: "timed out" }[status] ?? `was ${status}`;
  return base.value === 0 || !Number.isFinite(base.value) ? `was ${base.value}` : "";
}

/**
 * Says why a point cannot be compared with a usable base, or returns "" if it can.
 * @param {Point} point
 * @param {Point} base
 * @returns {string}
 */
function explainUnlikeBase({ state }, base) {
  if (state.version !== base.state.version) return "of another version of the benchmark";
  return state.basis === base.state.basis ? "" : "sampled in another way";
}

/**
 * Returns what the numbers of a point are divided by: 1 without a base commit, and NaN where it has
 * no ratio.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {Point} point
 * @returns {number}
 */
function divisorOf(scope, { base }, point) {
  if (!scope.base) return 1;
  return !base || explainUnusableBase(base) || !isUsable(point) || explainUnlikeBase(point, base)
    ? NaN
    : base.value;
}

/**
 * Says why a series has no ratio at some of its points, or returns "" if it has one at each value.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @returns {string}
 */
function explainMissingRatios(scope, { base, points }) {
  if (!scope.base) return "";
  const hash = formatHash(scope.base.hash);
  if (!base || explainUnusableBase(base))
    return `there is no ratio, since at ${hash} it ${explainUnusableBase(base)}`;
  const unlike = Map.groupBy(points.filter(isUsable), (point) => explainUnlikeBase(point, base));
  unlike.delete("");
  return [...unlike]
    .map(
      ([why, { length }]) =>
        `there is no ratio for ${formatCount(length, "point")} ${why} than at ${hash}`,
    )
    .join("; ");
}
