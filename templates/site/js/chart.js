/* Draws curves with their intervals and marks, through Chart.js. */

/**
 * @typedef {object} ChartPoint
 * @property {number} x
 * @property {number} y NaN breaks its curve
 * @property {number} [low]
 * @property {number} [high]
 * @property {() => string[]} tooltip
 * @property {QueryChanges} [onClickQuery]
 *
 * @typedef {{label: string, style: number, chartPoints: ChartPoint[]}} Curve
 * @typedef {ChartPoint & {kind: keyof typeof MARKER_STYLES, text?: string}} Marker
 *
 * @typedef {object} Plot
 * @property {Curve[]} curves
 * @property {Marker[]} markers
 * @property {import("chart.js").ScaleOptions<"linear" | "logarithmic">} x
 * @property {(value: number) => string} formatY
 * @property {(min: number, max: number) => void} [zoom]
 * @property {() => Record<string, unknown>[]} rows of its CSV file
 */

/** Each curve has a shape beside its colour. */
const SHAPES = /** @type {const} */ ([
  ["circle", "●"],
  ["rect", "■"],
  ["rectRot", "◆"],
  ["star", "✳"],
  ["cross", "+"],
]);
const COLOURS = 8;

/** Marks with a `height` stand at that part of the chart's height, and others on their curve. */
const MARKER_STYLES = {
  worse: { shape: "triangle", colour: "bad", key: "▲ worse", height: NaN, radius: 7 },
  better: { shape: "triangle", colour: "good", key: "▼ better", height: NaN, radius: 7 },
  failed: { shape: "crossRot", colour: "bad", key: "✕ failed", height: 0.02, radius: 4 },
  skipped: { shape: "circle", colour: "faint", key: "○ skipped", height: 0.05, radius: 3 },
  unbuilt: { shape: "rect", colour: "bad", key: "□ did not build", height: 0.02, radius: 5 },
  change: {
    shape: "rectRot",
    colour: "unsure",
    key: "◇ the machine or build changed",
    height: 0.97,
    radius: 5,
  },
  version: {
    shape: "line",
    colour: "text",
    key: "┆ new version of the benchmark",
    height: 0.97,
    radius: 4,
  },
  chosen: { shape: "circle", colour: "text", key: "", height: NaN, radius: 6 },
  tag: { shape: "line", colour: "faint", key: "", height: 1, radius: 2 },
};

/**
 * @param {string} name
 * @returns {string} its value in the present theme
 */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {number} style
 * @returns {HTMLElement}
 */
function swatch(style) {
  return html(
    "span",
    { class: `swatch curve-${style % COLOURS}`, "aria-hidden": true },
    SHAPES[style % SHAPES.length][1],
  );
}

/**
 * @param {import("chart.js").Chart} chart
 * @param {Curve} curve
 */
function drawIntervalBand({ ctx, scales: { x, y } }, curve) {
  ctx.fillStyle = `${colour(`curve-${curve.style % COLOURS}`)}30`;
  ctx.beginPath();
  for (const [i, chartPoint] of curve.chartPoints.entries()) {
    const [low, high] = [chartPoint.low ?? NaN, chartPoint.high ?? NaN].map((end) =>
      y.getPixelForValue(end),
    );
    const [left, next] = [x.getPixelForValue(chartPoint.x), curve.chartPoints[i + 1]];
    if (!Number.isFinite(low + high)) continue;
    if (!Number.isFinite(next?.low)) {
      ctx.rect(left - 2, high, 4, low - high);
      continue;
    }
    ctx.moveTo(left, high);
    ctx.lineTo(x.getPixelForValue(next.x), y.getPixelForValue(next.high ?? NaN));
    ctx.lineTo(x.getPixelForValue(next.x), y.getPixelForValue(next.low ?? NaN));
    ctx.lineTo(left, low);
  }
  ctx.fill();
}

/**
 * Tags are named, newest first, where there is room.
 * @param {import("chart.js").Chart} chart
 * @param {Marker[]} markers
 */
function drawVerticalLines({ ctx, chartArea: area, scales }, markers) {
  let labelsStart = area.right + 8;
  ctx.font = "11px system-ui, sans-serif";
  for (const marker of markers
    .filter(({ kind }) => MARKER_STYLES[kind].height > 0.5)
    .sort((a, b) => b.x - a.x)) {
    const x = scales.x.getPixelForValue(marker.x);
    if (x < area.left - 1 || x > area.right + 1) continue;
    ctx.strokeStyle = ctx.fillStyle = colour(MARKER_STYLES[marker.kind].colour);
    ctx.globalAlpha = marker.kind === "tag" ? 0.25 : 0.6;
    ctx.setLineDash(marker.kind === "tag" ? [] : [3, 4]);
    ctx.stroke(new Path2D(`M${x} ${area.top}V${area.bottom}`));
    ctx.globalAlpha = 1;
    const width = ctx.measureText(marker.text ?? "").width;
    const left = Math.min(x - width / 2, area.right - width);
    if (!marker.text || left + width + 8 > labelsStart) continue;
    ctx.fillText(marker.text, left, area.top - 6);
    labelsStart = left;
  }
}

/**
 * @param {Plot} plot
 * @returns {import("chart.js").Plugin<"line">} which draws all that lies under the curves
 */
function backgroundPlugin(plot) {
  return {
    id: "backdrop",
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = colour("card");
      ctx.fillRect(0, 0, width, height);
    },
    beforeDatasetsDraw(chart) {
      const { ctx, chartArea: area } = chart;
      ctx.save();
      drawVerticalLines(chart, plot.markers);
      ctx.clip(new Path2D(`M${area.left} ${area.top}H${area.right}V${area.bottom}H${area.left}z`));
      for (const curve of plot.curves) drawIntervalBand(chart, curve);
      ctx.restore();
    },
  };
}

/**
 * @param {Plot} plot
 * @returns {import("chart.js").ChartDataset<"line", ChartPoint[]>[]}
 */
function datasetsOf(plot) {
  const markers = [...Map.groupBy(plot.markers, ({ kind }) => kind)].map(([kind, chartPoints]) => {
    const { shape, height, radius } = MARKER_STYLES[kind];
    const [isOnCurve, drawColour] = [Number.isNaN(height), colour(MARKER_STYLES[kind].colour)];
    return {
      data: chartPoints
        .map((chartPoint) => (isOnCurve ? chartPoint : { ...chartPoint, y: height }))
        .sort((a, b) => a.x - b.x),
      yAxisID: isOnCurve ? "y" : "marks",
      showLine: false,
      pointStyle: /** @type {import("chart.js").PointStyle} */ (shape),
      pointRotation: kind === "better" ? 180 : 0,
      pointRadius: radius,
      pointHoverRadius: radius + 2,
      pointBorderWidth: 1.5,
      borderColor: isOnCurve ? colour("card") : drawColour,
      backgroundColor: isOnCurve ? drawColour : colour("card"),
    };
  });
  const curves = plot.curves.map(({ label, style, chartPoints }) => {
    const drawColour = colour(`curve-${style % COLOURS}`);
    /** @type {(i: number) => boolean} */
    const isAlone = (i) =>
      !Number.isFinite(chartPoints[i - 1]?.y) && !Number.isFinite(chartPoints[i + 1]?.y);
    const spacing = Math.ceil((chartPoints.length * 25) / innerWidth);
    const pointRadius = chartPoints.map((_, i) =>
      isAlone(i) || (i + style) % spacing === 0 ? 2.5 : 0,
    );
    return {
      label,
      data: chartPoints,
      borderColor: drawColour,
      backgroundColor: drawColour,
      borderWidth: 1.5,
      pointRadius,
      pointHoverRadius: 5,
      pointStyle: SHAPES[style % SHAPES.length][0],
    };
  });
  return [...markers, ...curves];
}

/**
 * Chart.js pads by a difference, which takes a logarithmic axis down by whole decades.
 * @param {import("chart.js").Scale} scale
 */
function padLogScale(scale) {
  const factor = (scale.max / scale.min) ** 0.06;
  [scale.min, scale.max] = [scale.min / factor, scale.max * factor];
}

/**
 * @param {Plot} plot
 * @returns {import("chart.js").ChartOptions<"line">}
 */
function optionsOf(plot) {
  const [grid, color] = [{ color: colour("grid") }, colour("faint")];
  const isLog = currentUrl().query.has("log");
  const ys = plot.curves
    .flatMap(({ chartPoints }) => chartPoints.map(({ y }) => y))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const beginAtZero = ys[0] >= 0 && ys[0] < ys[ys.length - 1] / 5;
  return {
    animation: false,
    parsing: false,
    maintainAspectRatio: false,
    layout: { padding: { top: 18, right: 8 } },
    interaction: { mode: "nearest", intersect: false, axis: "xy" },
    scales: {
      x: {
        ...plot.x,
        grid,
        ticks: { color, maxRotation: 0, autoSkipPadding: 24, ...plot.x.ticks },
      },
      y: {
        type: isLog ? "logarithmic" : "linear",
        grid,
        grace: isLog ? 0 : "8%",
        bounds: isLog ? "data" : "ticks",
        afterDataLimits: isLog ? padLogScale : undefined,
        beginAtZero: beginAtZero && !isLog,
        ticks: { color, maxTicksLimit: 7, callback: (value) => plot.formatY(Number(value)) },
      },
      marks: { type: "linear", axis: "y", display: false, min: 0, max: 1 },
    },
    plugins: {
      legend: {
        display: false,
        position: "bottom",
        labels: { color, usePointStyle: true, filter: ({ text }) => Boolean(text) },
      },
      tooltip: {
        displayColors: false,
        filter: (_, index) => index === 0,
        callbacks: {
          title: () => "",
          label: ({ raw }) => /** @type {ChartPoint} */ (raw).tooltip(),
        },
      },
      zoom: {
        zoom: {
          mode: "x",
          drag: { enabled: Boolean(plot.zoom), threshold: 8 },
          onZoomComplete: ({ chart }) => plot.zoom?.(chart.scales.x.min, chart.scales.x.max),
        },
      },
    },
    onClick(_, [hit], chart) {
      const onClickQuery =
        hit &&
        /** @type {ChartPoint} */ (chart.data.datasets[hit.datasetIndex].data[hit.index])
          .onClickQuery;
      if (onClickQuery) navigate(onClickQuery);
    },
  };
}

/**
 * The picture gets a title and a legend, which the page has outside of it.
 * @param {import("chart.js").Chart<"line", ChartPoint[]>} chart
 * @param {string} title
 */
function downloadPng(chart, title) {
  /** @param {boolean} display */
  const caption = (display) => {
    const plugins = chart.config.options?.plugins ?? {};
    plugins.title = { display, text: title, color: colour("text"), padding: { bottom: 24 } };
    plugins.legend = { ...plugins.legend, display };
    chart.update();
  };
  caption(true);
  chart.canvas.toBlob((blob) => blob && download(`${title}.png`, blob));
  caption(false);
}

/**
 * @param {Plot} plot
 * @param {string} title
 * @returns {Content[]}
 */
function figure(plot, title) {
  const canvas = html("canvas", {
    role: "img",
    "aria-label": `${title}. The table below has its latest values.`,
  });
  const frame = html("div", { class: "chart" }, canvas);
  const chart = new Chart(canvas, {
    type: "line",
    data: { datasets: datasetsOf(plot) },
    options: optionsOf(plot),
    plugins: [backgroundPlugin(plot)],
  });
  const kinds = new Set(plot.markers.map(({ kind }) => MARKER_STYLES[kind]));
  const keys = Object.values(MARKER_STYLES)
    .filter((marker) => marker.key && kinds.has(marker))
    .map((marker) => html("span", { class: marker.colour }, marker.key));
  return [
    frame,
    controlBar(
      html("span", { class: "keys" }, ...keys),
      button("CSV", () => downloadCsv(title, plot.rows())),
      button("PNG", () => downloadPng(chart, title)),
    ),
  ];
}
