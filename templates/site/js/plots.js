/* Turns lines into plots: along the history, or along an axis at one commit. */

/**
 * @typedef {object} Scene what the plots of one view share
 * @property {Site} site
 * @property {string} benchmark
 * @property {Commit[]} commits of the branch, as far as the zoom shows them
 * @property {Commit | undefined} base to which values are relative
 *
 * @typedef {{line: Line, label: string, style: number, points: Point[], scale: number}} Trace
 */

/**
 * @param {Scene} scene
 * @param {Trace} trace
 * @param {Point} point
 * @param {number} x
 * @returns {Dot}
 */
function dotOf({ site }, { line, label, scale }, point, x) {
  const { moment, value, low, high, state } = point;
  const tip = () => {
    const commit = site.commits[moment];
    const interval =
      low < high ? ` (${formatValue(low, line.unit)} to ${formatValue(high, line.unit)})` : "";
    const said = Number.isNaN(value)
      ? `${state.status}: ${state.reason?.slice(0, 80)}`
      : formatValue(value, line.unit) + interval;
    return [
      label,
      said,
      `${formatHash(commit.hash)} ${formatDay(commit.date)} ${commit.subject.slice(0, 50)}`,
    ].filter(Boolean);
  };
  return {
    x,
    y: value / scale,
    low: low / scale,
    high: high / scale,
    tip,
    opens: pointSettings(line, moment, site),
  };
}

/**
 * @param {Dot} dot
 * @param {Point} point
 * @returns {Mark[]} one, for a skip or a failure
 */
function lapseMarks(dot, { state }) {
  return state.status === "ok"
    ? []
    : [{ ...dot, kind: isFailure(state.status) ? "failed" : "skipped" }];
}

/**
 * @param {Scene} scene
 * @param {Trace[]} traces
 * @returns {Pick<Plot, "formatY" | "rows">}
 */
function plotBasics({ site, benchmark, base }, traces) {
  const rough = (/** @type {number} */ number) => Number(number.toPrecision(7));
  const rows = () =>
    traces.flatMap(({ line, points }) =>
      points.map(({ moment, value, low, high, state }) => ({
        ...site.contexts[line.context],
        benchmark,
        cell: line.cell,
        metric: line.metric,
        unit: line.unit,
        commit: site.commits[moment].hash,
        date: formatDay(site.commits[moment].date),
        value: rough(value),
        low: rough(low),
        high: rough(high),
        status: state.status,
        reason: state.reason,
      })),
    );
  return {
    rows,
    formatY: (value) => (base ? `${formatRatio(value)}×` : formatValue(value, traces[0].line.unit)),
  };
}

/**
 * @param {Scene} scene
 * @param {Trace[]} traces
 * @param {Map<number, number>} xs by moment
 * @returns {Mark[]} tags, failed builds and changes of provenance
 */
function commitMarks({ site, commits }, traces, xs) {
  const contexts = new Set(traces.map(({ line }) => line.context));
  /** @type {(kind: Mark["kind"], moment: number, lines: string[]) => Mark[]} */
  const mark = (kind, moment, lines) =>
    lines.length > 0 && xs.has(moment)
      ? [
          {
            kind,
            x: xs.get(moment) ?? 0,
            y: 0,
            tip: () => lines,
            text: kind === "tag" ? lines.at(-1) : "",
          },
        ]
      : [];
  return [
    ...commits.flatMap(({ moment, tags }) => mark("tag", moment, tags)),
    ...commits.flatMap(({ moment, hash, unbuilt }) =>
      mark(
        "unbuilt",
        moment,
        unbuilt.map((where) => `${formatHash(hash)} did not build on ${where}`),
      ),
    ),
    ...site.changes.flatMap(({ moment, context, sentences }) =>
      mark("change", moment, contexts.has(context) ? sentences : []),
    ),
  ];
}

/**
 * A curve breaks where the benchmark's version changes.
 * @param {Scene} scene
 * @param {Trace} trace
 * @param {Map<number, number>} xs by moment
 * @param {Mark[]} marks to which it adds its own
 * @returns {Curve}
 */
function historyCurve(scene, trace, xs, marks) {
  const steps = new Map(trace.line.steps.map((step) => [step.moment, step]));
  const { query } = here();
  const chosen =
    query.get("of") === lineKey(trace.line, scene.site) &&
    findCommit(scene.site, query.get("point"))?.moment;
  const dots = trace.points.flatMap((point, i) => {
    const dot = dotOf(scene, trace, point, xs.get(point.moment) ?? 0);
    const step = steps.get(point.moment);
    if (point.moment === chosen) marks.push({ ...dot, kind: "chosen" });
    marks.push(...lapseMarks(dot, point));
    if (step)
      marks.push({
        ...dot,
        kind: step.isRegression ? "worse" : "better",
        tip: () => [`${stepSize(step)}, ${step.fate}`, ...dot.tip()],
      });
    if (i === 0 || trace.points[i - 1].state.version === point.state.version) return [dot];
    marks.push({
      ...dot,
      kind: "version",
      tip: () => [`version ${point.state.version ?? "none"}`],
    });
    return [{ x: dot.x, y: NaN, tip: dot.tip }, dot];
  });
  return { ...trace, dots: dots.sort((a, b) => a.x - b.x) };
}

/**
 * @param {Scene} scene
 * @param {Trace[]} traces
 * @param {boolean} isByDate
 * @returns {Plot}
 */
function historyPlot(scene, traces, isByDate) {
  const { commits } = scene;
  const xs = new Map(commits.map(({ moment, date }, place) => [moment, isByDate ? date : place]));
  const marks = commitMarks(scene, traces, xs);
  const curves = traces.map((trace) => historyCurve(scene, trace, xs, marks));
  const all = [...xs.values()].sort((a, b) => a - b);
  const [first, last] = [all[0], all[all.length - 1]];
  const margin = (last - first) / 100 || 1;
  /** @type {(value: number | string) => string} */
  const callback = (value) =>
    isByDate ? formatDay(Number(value)) : formatHash(commits[Number(value)]?.hash ?? "");
  /** @type {Plot["zoom"]} */
  const zoom = (least, most) => {
    const inside = commits.filter(
      ({ moment }) => (xs.get(moment) ?? NaN) >= least && (xs.get(moment) ?? NaN) <= most,
    );
    if (inside.length > 0) go({ from: inside[0].hash, to: inside[inside.length - 1].hash });
  };
  return {
    ...plotBasics(scene, traces),
    curves,
    marks,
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
 * @param {Scene} scene
 * @param {Trace[]} traces each with one point; those of one style make a curve
 * @param {string} axis
 * @param {string[]} values
 * @returns {Plot}
 */
function axisPlot(scene, traces, axis, values) {
  const numbers = values.map((value) => (value.trim() ? Number(value) : NaN));
  const isNumeric = numbers.every(Number.isFinite);
  const xs = isNumeric ? numbers : [...values.keys()];
  const isLog = isNumeric && Math.min(...xs) > 0 && Math.max(...xs) > 20 * Math.min(...xs);
  /** @type {Mark[]} */
  const marks = [];
  const curves = [...Map.groupBy(traces, ({ style }) => style).values()].map((group) => {
    const dots = group.flatMap((trace) =>
      trace.points.map((point) => {
        const dot = dotOf(
          scene,
          { ...trace, label: trace.line.cell },
          point,
          xs[values.indexOf(valueOn(trace.line.params, axis) ?? "")],
        );
        marks.push(...lapseMarks(dot, point));
        return dot;
      }),
    );
    return { ...group[0], dots: dots.sort((a, b) => a.x - b.x) };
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
  return { ...plotBasics(scene, traces), curves, marks, x };
}
