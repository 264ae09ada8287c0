/* One benchmark: the history of a metric, with a panel for each machine, device and environment. */

/**
 * @param {Series} series
 * @param {Commit[]} commits
 * @returns {Content[][]} a row for each stretch of commits that was not ok
 */
function troubleRows(series, commits) {
  return series.states.flatMap((state, i) => {
    if (state.status === "ok") return [];
    const end = series.states[i + 1]?.from ?? series.commits.length;
    const ends = new Set([state.from, end - 1].map((point) => commits[series.commits[point]].name));
    const range = html("code", {}, [...ends].join(" to "));
    return [[paramsLabel(series.params), range, reading(null, "", state), state.reason ?? ""]];
  });
}

/**
 * @param {Series} series
 * @param {number} position
 * @param {{name: string, metric: string, unit: string, commits: Commit[]}} panel
 * @returns {Content[]}
 */
function legendRow(series, position, { name, metric, unit, commits }) {
  const last = series.commits.length - 1;
  const [low, high] = [series.lows[last], series.highs[last]];
  const state = series.states[series.states.length - 1];
  const cell = paramsLabel(series.params);
  const swatch = html("span", { class: "swatch" });
  swatch.style.background = seriesColour(position);
  return [
    html("a", { href: benchmarkAddress({ name, metric, cell }) }, swatch, cell || name),
    reading(series.values[last], unit, state),
    low === null || high === null ? "" : `${formatValue(low, unit)} to ${formatValue(high, unit)}`,
    html("code", { class: "faint" }, commits[series.commits[last]].name),
    series.values[last] === null ? "" : state.qualification,
  ];
}

/**
 * @param {Index} index
 * @param {string} name of the benchmark
 * @param {ChartEntry[]} charts of one metric, unit and context
 * @param {?string} cell the only one to show
 * @returns {Promise<Content>}
 */
async function historyPanel(index, name, charts, cell) {
  const { metric, unit, better, context } = charts[0];
  const { commits } = index;
  /** @type {Series[][]} */
  const parts = await Promise.all(charts.map((chart) => loadData(chart.data)));
  const series = parts.flat().filter(({ params }) => !cell || paramsLabel(params) === cell);
  if (series.length === 0) return "";

  const panel = html("section", {}, html("h2", {}, contextLabel(index.contexts[context])));
  if (series.some(({ values }) => values.some((value) => value !== null))) {
    const about = `Median ${metric} by commit, with its 95% interval; ${better} is better.`;
    const canvas = html("canvas", { role: "img", "aria-label": about });
    const scale = needsLogScale(series) ? " The scale is logarithmic." : "";
    panel.append(
      html("p", { class: "faint" }, about, scale),
      html("div", { class: "chart" }, canvas),
    );
    drawHistory(canvas, series, unit, commits);
  }
  const legend = series.map((one, i) => legendRow(one, i, { name, metric, unit, commits }));
  panel.append(
    table(
      [["Cell", "text"], ["Latest", "number"], ["95% interval", "number"], ["Commit"], ["Check"]],
      legend,
    ),
  );
  const troubles = series.flatMap((one) => troubleRows(one, commits));
  if (troubles.length > 0) {
    panel.append(html("h3", {}, "Skips and failures"));
    panel.append(table([["Cell", "text"], ["Commits"], ["Status"], ["Reason", "text"]], troubles));
  }
  return panel;
}

/**
 * @param {Index} index
 * @param {URLSearchParams} query
 * @returns {Promise<Content[]>}
 */
async function benchmarkView(index, query) {
  const benchmark = index.benchmarks.find(({ name }) => name === query.get("name"));
  if (!benchmark) throw new Error(`There is no benchmark "${query.get("name")}" here.`);
  const { name, about } = benchmark;
  const metrics = groupBy(benchmark.charts, ({ metric }) => metric);
  const metric = query.get("metric") ?? benchmark.charts[0].metric;
  const cell = query.get("cell");

  await loadScript("vendor/chart.umd.min.js");
  const groups = groupBy(metrics.get(metric) ?? [], ({ context, unit }) => `${context} ${unit}`);
  const panels = await Promise.all(
    [...groups.values()].map((charts) => historyPanel(index, name, charts, cell)),
  );
  const everyCell = html("a", { href: benchmarkAddress({ name, metric }) }, "show all cells");
  return [
    html("h1", {}, name),
    facts([
      ["Cell", cell && html("span", {}, `${cell} (`, everyCell, ")")],
      ["Timed", about.boundary],
      ["Cache", about.cache],
      ["Reference", about.reference],
      ["Version", about.version],
    ]),
    tabs(
      [...metrics.keys()].map((each) => [
        each,
        benchmarkAddress(cell ? { name, metric: each, cell } : { name, metric: each }),
        each === metric,
      ]),
    ),
    ...(panels.some(Boolean)
      ? panels
      : [html("p", {}, `There are no results for ${metric} here.`)]),
  ];
}
