/* Turns series into the plots that chart.js draws: either their history, or their values along
 * one axis at one commit. */

/**
 * @typedef {object} PlotScope what all the plots of one page share
 * @property {Site} site
 * @property {string} benchmark
 * @property {Commit[]} commits the branch's commits within the zoomed range
 * @property {Commit | undefined} base if set, values are shown relative to theirs at this commit
 */

/**
 * @typedef {object} PlottedSeries
 * @property {Series} series
 * @property {string} label the name of its curve
 * @property {number} style picks the colour and shape of its curve
 * @property {Point[]} points those to draw
 * @property {number} scale its values are divided by this
 */

/**
 * Places a point of a series at `x`, and gives it its tooltip and its link.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {Point} point
 * @param {number} x
 * @returns {ChartPoint}
 */
function chartPointOf({ site }, { series, label, scale }, point, x) {
  const { position, value, low, high, state } = point;
  const tooltip = () => {
    const commit = site.commits[position];
    const interval =
      low < high ? ` (${formatValue(low, series.unit)} to ${formatValue(high, series.unit)})` : "";
    const valueText = Number.isNaN(value)
      ? `${state.status}: ${state.reason?.slice(0, 80)}`
      : formatValue(value, series.unit) + interval;
    return [
      label,
      valueText,
      Number.isNaN(value) ? "" : (METHODS.get(state.method) ?? ""),
      `${formatHash(commit.hash)} ${formatDay(commit.date)} ${commit.subject.slice(0, 50)}`,
    ].filter(Boolean);
  };
  return {
    x,
    y: value / scale,
    low: low / scale,
    high: high / scale,
    tooltip,
    onClickQuery: pointQuery(series, position, site),
  };
}

/**
 * Returns one marker if the point is a skip or a failure, and none otherwise.
 * @param {ChartPoint} chartPoint
 * @param {Point} point
 * @returns {Marker[]}
 */
function statusMarkers(chartPoint, { state }) {
  return state.status === "ok"
    ? []
    : [{ ...chartPoint, kind: isFailure(state.status) ? "failed" : "skipped" }];
}

/**
 * Returns the parts that both kinds of plot have in common.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @returns {Pick<Plot, "formatY" | "rows">}
 */
function plotBasics({ site, benchmark, base }, plottedList) {
  // Series are stored as 32-bit floats, so further digits would be noise.
  const rounded = (/** @type {number} */ number) => Number(number.toPrecision(7));
  const rows = () =>
    plottedList.flatMap(({ series, points }) =>
      points.map(({ position, value, low, high, state }) => ({
        ...site.contexts[series.context],
        benchmark,
        cell: series.cell,
        metric: series.metric,
        unit: series.unit,
        commit: site.commits[position].hash,
        date: formatDay(site.commits[position].date),
        value: rounded(value),
        low: rounded(low),
        high: rounded(high),
        status: state.status,
        reason: state.reason,
        method: Number.isNaN(value) ? "" : state.method,
      })),
    );
  return {
    rows,
    formatY: (value) =>
      base ? `${formatRatio(value)}×` : formatValue(value, plottedList[0].series.unit),
  };
}

/**
 * Returns the markers of tags, of failed builds, and of changes of provenance.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @param {Map<number, number>} xs maps the position of each commit shown to its x
 * @returns {Marker[]}
 */
function commitMarkers({ site, commits }, plottedList, xs) {
  const contexts = new Set(plottedList.map(({ series }) => series.context));
  /** @type {(kind: Marker["kind"], position: number, tooltipLines: string[]) => Marker[]} */
  const markerAt = (kind, position, tooltipLines) => {
    const x = xs.get(position);
    if (x === undefined || tooltipLines.length === 0) return [];
    const text = kind === "tag" ? tooltipLines.at(-1) : "";
    return [{ kind, x, y: 0, tooltip: () => tooltipLines, text }];
  };
  return [
    ...commits.flatMap(({ position, tags }) => markerAt("tag", position, tags)),
    ...commits.flatMap(({ position, hash, unbuilt }) =>
      markerAt(
        "unbuilt",
        position,
        unbuilt.map((where) => `${formatHash(hash)} did not build on ${where}`),
      ),
    ),
    ...site.changes.flatMap(({ position, context, sentences }) =>
      markerAt("change", position, contexts.has(context) ? sentences : []),
    ),
  ];
}

/**
 * Returns the curve of one series, with a gap wherever the benchmark's version or the way of sampling
 * changes.
 * @param {PlotScope} scope
 * @param {PlottedSeries} plotted
 * @param {Map<number, number>} xs maps the position of each commit shown to its x
 * @param {Marker[]} markers receives the curve's markers
 * @returns {Curve}
 */
function historyCurve(scope, plotted, xs, markers) {
  const steps = new Map(plotted.series.steps.map((step) => [step.position, step]));
  const { query } = currentUrl();
  const chosen =
    query.get("of") === seriesUrlKey(plotted.series, scope.site) &&
    findCommit(scope.site, query.get("point"))?.position;
  /** @type {string | undefined} */
  let basis;
  const chartPoints = plotted.points.flatMap((point, i) => {
    const chartPoint = chartPointOf(scope, plotted, point, xs.get(point.position) ?? 0);
    const step = steps.get(point.position);
    if (point.position === chosen) markers.push({ ...chartPoint, kind: "chosen" });
    markers.push(...statusMarkers(chartPoint, point));
    if (step)
      markers.push({
        ...chartPoint,
        kind: step.isRegression ? "worse" : "better",
        tooltip: () => [`${formatStepRatio(step)}, ${step.status}`, ...chartPoint.tooltip()],
      });
    const isNewVersion = i > 0 && plotted.points[i - 1].state.version !== point.state.version;
    const isNewBasis =
      !Number.isNaN(point.value) && (basis ?? point.state.basis) !== point.state.basis;
    if (!Number.isNaN(point.value)) basis = point.state.basis;
    if (!isNewVersion && !isNewBasis) return [chartPoint];
    markers.push({
      ...chartPoint,
      kind: "version",
      tooltip: () => [
        isNewVersion
          ? `version ${point.state.version ?? "none"}`
          : `${basis} samples from here on, which cannot be compared with those before`,
      ],
    });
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
  const { commits } = scope;
  const xs = new Map(
    commits.map(({ position, date }, index) => [position, isByDate ? date : index]),
  );
  const markers = commitMarkers(scope, plottedList, xs);
  const curves = plottedList.map((plotted) => historyCurve(scope, plotted, xs, markers));
  const all = [...xs.values()].sort((a, b) => a - b);
  const [first, last] = [all[0], all[all.length - 1]];
  const margin = (last - first) / 100 || 1;
  /** @type {(value: number | string) => string} */
  const callback = (value) =>
    isByDate ? formatDay(Number(value)) : formatHash(commits[Number(value)]?.hash ?? "");
  /** @type {Plot["zoom"]} */
  const zoom = (min, max) => {
    const inside = commits.filter(
      ({ position }) => (xs.get(position) ?? NaN) >= min && (xs.get(position) ?? NaN) <= max,
    );
    if (inside.length > 0) navigate({ from: inside[0].hash, to: inside[inside.length - 1].hash });
  };
  return {
    ...plotBasics(scope, plottedList),
    curves,
    markers,
    zoom,
    x: {
      type: "linear",
      min: first - margin,
      max: last + margin,
      ticks: { callback, precision: 0, includeBounds: false },
    },
  };
}

/**
 * Plots the series against one of their axes. Values that are all numbers are placed to scale,
 * which is logarithmic if they span a factor of more than 20. Other values are spaced evenly.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList each with one point; those with the same style form a curve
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
    const chartPoints = group.flatMap((plotted) =>
      plotted.points.map((point) => {
        const chartPoint = chartPointOf(
          scope,
          { ...plotted, label: plotted.series.cell },
          point,
          xs[values.indexOf(axisValue(plotted.series.params, axis) ?? "")],
        );
        markers.push(...statusMarkers(chartPoint, point));
        return chartPoint;
      }),
    );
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
