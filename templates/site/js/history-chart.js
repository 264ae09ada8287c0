/* Draws series along the commits, each as a line within the band of its interval. */

/* Okabe and Ito's colours, which most colour-blind people tell apart. */
const SERIES_COLOURS = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#8c8c8c",
];
const CHART = { logBeyondRatio: 20, mostMarkedPoints: 60 };

/**
 * @typedef {{x: number, y: number, low: number, high: number, state: Stretch}} ChartPoint
 * @typedef {import("chart.js").ChartDataset<"line", ChartPoint[]>} Dataset
 */

/**
 * @param {number} position of the series in its chart
 * @returns {string}
 */
function seriesColour(position) {
  return SERIES_COLOURS[position % SERIES_COLOURS.length];
}

/**
 * @param {Series} series
 * @returns {ChartPoint[]} with NaN where there is no value, which leaves a gap
 */
function chartPoints(series) {
  let stretch = 0;
  return series.commits.map((x, i) => {
    if (series.states[stretch + 1]?.from === i) stretch++;
    const y = series.values[i] ?? NaN;
    return {
      x,
      y,
      low: series.lows[i] ?? y,
      high: series.highs[i] ?? y,
      state: series.states[stretch],
    };
  });
}

/**
 * @param {Series} series
 * @param {number} position
 * @returns {Dataset[]} the line, then the two edges of its band
 */
function seriesDatasets(series, position) {
  const points = chartPoints(series);
  const colour = seriesColour(position);
  /** @type {(i: number) => boolean} */
  const isUnqualified = (i) => points[i]?.state.qualification === "unqualified";
  /** @type {(i: number) => boolean} */
  const isAlone = (i) => !Number.isFinite(points[i - 1]?.y) && !Number.isFinite(points[i + 1]?.y);
  const radius = points.length <= CHART.mostMarkedPoints ? 3 : 0;
  const edge = { pointRadius: 0, pointHoverRadius: 0, pointHitRadius: 0, borderWidth: 0 };
  return [
    {
      label: paramsLabel(series.params),
      data: points,
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: 2,
      borderDash: Math.floor(position / SERIES_COLOURS.length) % 2 ? [6, 3] : [],
      pointHitRadius: 10,
      pointStyle: ({ dataIndex }) => (isUnqualified(dataIndex) ? "crossRot" : "circle"),
      pointRadius: ({ dataIndex }) =>
        isUnqualified(dataIndex) ? 7 : isAlone(dataIndex) ? 3 : radius,
      segment: {
        /* Results of different versions do not continue each other. */
        borderColor: ({ p0DataIndex, p1DataIndex }) =>
          points[p0DataIndex].state.version === points[p1DataIndex].state.version
            ? colour
            : "transparent",
      },
    },
    { ...edge, data: points.map((point) => ({ ...point, y: point.low })) },
    {
      ...edge,
      data: points.map((point) => ({ ...point, y: point.high })),
      fill: "-1",
      backgroundColor: `${colour}33`,
    },
  ];
}

/**
 * @param {Series[]} series
 * @returns {boolean}
 */
function needsLogScale(series) {
  const values = series.flatMap(({ values }) => values).filter((value) => value !== null);
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  return least > 0 && values.some((value) => value > least * CHART.logBeyondRatio);
}

/**
 * @param {import("chart.js").TooltipItem<"line">} item
 * @param {string} unit
 * @returns {string}
 */
function describePoint(item, unit) {
  const { y, low, high, state } = /** @type {ChartPoint} */ (item.raw);
  const interval = low < high ? ` (${formatValue(low, unit)} to ${formatValue(high, unit)})` : "";
  return `${item.dataset.label} ${formatValue(y, unit)}${interval}, ${state.qualification}`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Series[]} series
 * @param {string} unit
 * @param {Commit[]} commits
 */
function drawHistory(canvas, series, unit, commits) {
  const style = getComputedStyle(document.documentElement);
  Chart.defaults.color = style.getPropertyValue("--faint");
  Chart.defaults.borderColor = style.getPropertyValue("--line");
  const last = commits.length - 1;
  const margin = Math.max(last / 50, 0.25);
  const stride = Math.ceil(commits.length / 10);
  const ticks = [...commits.keys()]
    .filter((i) => (last - i) % stride === 0)
    .map((value) => ({ value }));
  new Chart(canvas, {
    type: "line",
    data: { datasets: series.flatMap(seriesDatasets) },
    options: {
      animation: false,
      parsing: false,
      normalized: true,
      maintainAspectRatio: false,
      scales: {
        x: {
          type: "linear",
          min: -margin,
          max: last + margin,
          afterBuildTicks: (axis) => (axis.ticks = ticks),
          ticks: { callback: (x) => commits[Number(x)].name, maxRotation: 0 },
        },
        y: {
          type: needsLogScale(series) ? "logarithmic" : "linear",
          beginAtZero: !needsLogScale(series),
          ticks: { callback: (y) => formatValue(Number(y), unit), maxTicksLimit: 8 },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          filter: (item) => item.dataset.label !== undefined,
          callbacks: {
            title: ([item]) => {
              const commit = item && commits[/** @type {ChartPoint} */ (item.raw).x];
              return commit ? `${commit.name} ${commit.subject} (${formatDay(commit)})` : "";
            },
            label: (item) => describePoint(item, unit),
          },
        },
      },
    },
  });
}
