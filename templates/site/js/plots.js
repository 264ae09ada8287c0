/* Turns series into the plots that chart.js draws: either their history, or their values along
 * one axis at one commit. */

/**
 * @typedef {object} PlotScope what all the plots of one page share
 * @property {Site} site
 * @property {string} benchmark
 * @property {number} branch
 * @property {Commit[]} commits the branch's commits within the zoomed range
 * @property {Commit | undefined} base if set, values are shown relative to theirs at this commit
 * @property {boolean} isLog
 * @property {{series: Series, commit: Commit} | undefined} chosen the point whose details are open
 */

/**
 * @typedef {object} PlottedSeries
 * @property {Series} series
 * @property {string} label the name of its curve
 * @property {number} style picks the colour and shape of its curve
 * @property {Point[]} points those to draw, which may be none
 * @property {Point | undefined} base its point at the base commit
 */

/**
 * Returns the lines that say what a point is.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {Point} point
 * @returns {string[]}
 */
function describePoint(scope, plotted, point) {
  const { value, low, high, state } = point;
  const format = (/** @type {number} */ number) => formatValue(number, plotted.series.unit);
  const commit = scope.site.commits[point.position];
  const ratio = value / divisorOf(scope, plotted, point);
  const lines = isUsable(point)
    ? [
        format(value) + (low < high ? ` (${format(low)} to ${format(high)})` : ""),
        scope.base ? `${formatRatio(ratio)}× its value at ${formatHash(scope.base.hash)}` : "",
        METHODS.get(state.method) ?? "",
      ]
    : [
        [isImplausible(state) ? "" : state.status, state.reason?.slice(0, 80)]
          .filter(Boolean)
          .join(": "),
        Number.isNaN(value) ? "" : `${format(value)} (${warningOf(state)})`,
      ];
  return [plotted.label, ...lines, formatCommit(commit), commit.subject.slice(0, 60)].filter(
    Boolean,
  );
}

/**
 * Places a point of a series at `x`, and gives it its tooltip and its link. One that is not usable
 * leaves a gap.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {Point} point
 * @param {number} x
 * @returns {ChartPoint}
 */
function chartPointOf(scope, plotted, point, x) {
  const divisor = isUsable(point) ? divisorOf(scope, plotted, point) : NaN;
  return {
    x,
    y: point.value / divisor,
    low: point.low / divisor,
    high: point.high / divisor,
    tooltip: () => describePoint(scope, plotted, point),
    href: () => urlWith(pointQuery(plotted.series, point.position, scope.site)),
  };
}

/**
 * Returns one marker if the point is not ok or is implausible, and none otherwise.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {ChartPoint} chartPoint
 * @param {Point} point
 * @returns {Marker[]}
 */
function statusMarkers({ base }, { style }, chartPoint, { value, state }) {
  if (isImplausible(state)) return [{ ...chartPoint, kind: "implausible", style }];
  if (state.status === "ok") return [];
  if (Number.isFinite(value) && !base)
    return [{ ...chartPoint, y: value, kind: "incorrect", style }];
  return [{ ...chartPoint, kind: isFailure(state.status) ? "failed" : "skipped", style }];
}

/**
 * Returns the parts that both kinds of plot have in common.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @returns {Pick<Plot, "formatY" | "rows" | "isLog">}
 */
function plotBasics(scope, plottedList) {
  const { site, benchmark, base, isLog } = scope;
  // The site keeps a value to seven digits, and most other numbers to four.
  const rounded = (/** @type {number} */ number) => Number(number.toPrecision(7));
  const rows = () =>
    plottedList.flatMap((plotted) =>
      plotted.points.map((point) => {
        const { position, value, low, high, state } = point;
        const { context, cell, metric, unit } = plotted.series;
        return {
          ...site.contexts[context],
          benchmark,
          cell,
          metric,
          unit,
          commit: site.commits[position].hash,
          date: formatDay(site.commits[position].date),
          value: rounded(value),
          low: rounded(low),
          high: rounded(high),
          status: state.status,
          reason: state.reason,
          method: Number.isNaN(value) ? "" : state.method,
          ...(base && {
            base: base.hash,
            ratio: rounded(value / divisorOf(scope, plotted, point)),
          }),
        };
      }),
    );
  return {
    rows,
    isLog,
    formatY: base ? formatRatioTick : (value) => formatValue(value, plottedList[0].series.unit),
  };
}

/**
 * @param {Site} site
 * @param {Step} step
 * @param {ChartPoint} chartPoint the first at its new level
 * @returns {Marker}
 */
function stepMarker(site, step, chartPoint) {
  const worse = step.status === "standing" ? "worse" : "past";
  const line = `${formatStepRatio(step)} ${formatStepPlace(site, step)}, ${step.status}`;
  return {
    ...chartPoint,
    kind: step.isRegression ? worse : "better",
    tooltip: () => [line, ...chartPoint.tooltip()],
  };
}

/**
 * Says why a value cannot be compared with the one before it, or returns "" if it can.
 * @param {Point} earlier
 * @param {Point} point
 * @returns {string}
 */
function explainBreak(earlier, { state }) {
  if (earlier.state.version !== state.version) return `version ${state.version ?? "none"}`;
  return earlier.state.basis === state.basis
    ? ""
    : `${state.basis} samples from here on, which cannot be compared with those before`;
}

/**
 * Returns the curve of one series, with a gap wherever the benchmark's version or the way of sampling
 * changes.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {CommitAxis["xs"]} xs
 * @param {Marker[]} markers receives the curve's markers
 * @returns {Curve}
 */
function historyCurve(scope, plotted, xs, markers) {
  const steps = new Map(plotted.series.steps.map((step) => [step.position, step]));
  const chosen = scope.chosen?.series === plotted.series && scope.chosen.commit.position;
  /** @type {Point | undefined} */
  let lastUsable;
  const chartPoints = plotted.points.flatMap((point) => {
    const chartPoint = chartPointOf(scope, plotted, point, xs.get(point.position) ?? 0);
    const step = steps.get(point.position);
    if (point.position === chosen) markers.push({ ...chartPoint, kind: "chosen" });
    markers.push(...statusMarkers(scope, plotted, chartPoint, point));
    if (step) markers.push(stepMarker(scope.site, step, chartPoint));
    if (!isUsable(point)) return [chartPoint];
    const why = lastUsable ? explainBreak(lastUsable, point) : "";
    lastUsable = point;
    if (!why) return [chartPoint];
    markers.push({ ...chartPoint, kind: "version", tooltip: () => [why] });
    return [{ x: chartPoint.x, y: NaN, tooltip: chartPoint.tooltip }, chartPoint];
  });
  return { ...plotted, chartPoints: chartPoints.sort((a, b) => a.x - b.x) };
}

/**
 * Plots the series against their commits, which are spaced either evenly or by date.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @param {boolean} isByDate
 * @returns {Plot}
 */
function historyPlot(scope, plottedList, isByDate) {
  const { xs, x, zoom } = commitAxis(scope.commits, isByDate);
  const markers = commitMarkers(
    scope.site,
    scope.commits,
    xs,
    plottedList.map(({ series }) => series.context),
  );
  const curves = plottedList.map((plotted) => historyCurve(scope, plotted, xs, markers));
  return { ...plotBasics(scope, plottedList), curves, markers, x, zoom };
}

/**
 * Plots the series against one of their axes. Values that are all numbers are placed to scale,
 * which is logarithmic if they span a factor of more than 20. Other values are spaced evenly.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList each with one point or none; those with the same style form a curve
 * @param {string} axis
 * @param {string[]} values the values of the axis
 * @returns {Plot}
 */
function axisPlot(scope, plottedList, axis, values) {
  const numbers = values.map((value) => (value.trim() ? Number(value) : NaN));
  const isNumeric = numbers.every(Number.isFinite);
  const xs = isNumeric ? numbers : [...values.keys()];
  const isLog = isNumeric && Math.min(...xs) > 0 && Math.max(...xs) > 20 * Math.min(...xs);
  /** @type {Marker[]} */
  const markers = [];
  const curves = [...Map.groupBy(plottedList, ({ style }) => style).values()].map((group) => {
    const chartPoints = group.map((plotted) => {
      const x = xs[values.indexOf(axisValue(plotted.series.params, axis) ?? "")];
      const [point] = plotted.points;
      if (!point) return { x, y: NaN, tooltip: () => [] };
      const label = `${axis}=${axisValue(plotted.series.params, axis)} ${plotted.label}`.trim();
      const chartPoint = chartPointOf(scope, { ...plotted, label }, point, x);
      markers.push(...statusMarkers(scope, plotted, chartPoint, point));
      return chartPoint;
    });
    return { ...group[0], chartPoints: chartPoints.sort((a, b) => a.x - b.x) };
  });
  /** @type {Plot["x"]} */
  const x = {
    type: isLog ? "logarithmic" : "linear",
    min: Math.min(...xs),
    max: Math.max(...xs),
    offset: false,
    title: { display: true, text: axis, color: colour("faint") },
    afterBuildTicks: (scale) =>
      (scale.ticks = xs.toSorted((a, b) => a - b).map((value) => ({ value }))),
    ticks: { callback: (value) => values[xs.indexOf(Number(value))] },
  };
  return { ...plotBasics(scope, plottedList), curves, markers, x };
}
