/* Draws a Plot with Chart.js: curves, the bands of their intervals, and markers. It knows
 * nothing of benchmarks; plots.js builds the plots. */

/**
 * @typedef {object} ChartPoint
 * @property {number} x
 * @property {number} y NaN leaves a gap in the curve
 * @property {number} [low] the lower end of its interval
 * @property {number} [high] the upper end
 * @property {() => string[]} tooltip returns the lines of its tooltip
 * @property {() => string} [href] returns the address that a click on it opens
 */

/**
 * `style` is a number that picks the curve's colour and shape. With a `look`, it is only points, or
 * only a line in the colour of text.
 * @typedef {{label: string, style: number, chartPoints: ChartPoint[], isFaint?: boolean, look?: "points" | "solid" | "dashed"}} Curve
 */

/**
 * A marker with a `style` belongs to that curve.
 * @typedef {ChartPoint & {kind: keyof typeof MARKER_STYLES, text?: string, style?: number}} Marker
 */

/**
 * @typedef {object} Plot
 * @property {Curve[]} curves
 * @property {Marker[]} markers
 * @property {import("chart.js").ScaleOptions<"linear" | "logarithmic">} x the x axis
 * @property {(value: number, ticks: number[]) => string} formatY labels one of the ticks
 * @property {boolean} isLog whether the y axis is logarithmic
 * @property {number[]} [yRange] what the y axis includes at least
 * @property {(min: number, max: number) => void} [zoom] is called with the range of x that the
 *   visitor has chosen; without it, there is no zooming
 * @property {() => Record<string, unknown>[]} rows returns the rows of its CSV file
 */

/** Curves differ in shape as well as colour. Each shape has its Chart.js name and a character. */
const SHAPES = /** @type {const} */ ([
  ["circle", "●"],
  ["rect", "■"],
  ["rectRot", "◆"],
  ["star", "✳"],
  ["cross", "+"],
]);
/** The style sheet defines this many colours for curves, from --curve-0 up. */
const COLOURS = 8;

/** The height in pixels of one lane below the curves. */
const LANE_HEIGHT = 13;

/**
 * How each kind of marker is drawn. Its `place` is at its own value, along the top, or in a lane
 * below the curves. Each curve has a lane of its own, so that no two cells' marks coincide. `key` is
 * its entry in the legend, if it has one.
 */
const MARKER_STYLES = {
  worse: { shape: "triangle", colour: "bad", key: "▲ worse", place: "value", radius: 7 },
  better: { shape: "triangle", colour: "good", key: "▼ better", place: "value", radius: 7 },
  past: {
    shape: "triangle",
    colour: "faint",
    key: "▲ worse, but not standing",
    place: "value",
    radius: 6,
  },
  incorrect: {
    shape: "crossRot",
    colour: "bad",
    key: "✕ incorrect timing",
    place: "value",
    radius: 5,
  },
  implausible: {
    shape: "crossRot",
    colour: "unsure",
    key: "✕ implausibly fast",
    place: "lane",
    radius: 4,
  },
  failed: { shape: "crossRot", colour: "bad", key: "✕ failed", place: "lane", radius: 4 },
  skipped: { shape: "circle", colour: "faint", key: "○ skipped", place: "lane", radius: 3 },
  unbuilt: { shape: "rect", colour: "bad", key: "□ did not build", place: "lane", radius: 5 },
  change: {
    shape: "rectRot",
    colour: "unsure",
    key: "◇ the machine or build changed",
    place: "top",
    radius: 5,
  },
  version: {
    shape: "line",
    colour: "text",
    key: "┆ new version, or another way of sampling",
    place: "top",
    radius: 4,
  },
  chosen: { shape: "circle", colour: "text", key: "", place: "value", radius: 6 },
  tag: { shape: "line", colour: "faint", key: "", place: "top", radius: 0 },
};

/**
 * Loads Chart.js, which only the views that draw a chart need.
 * @returns {Promise<unknown>}
 */
function loadCharts() {
  return load(document.body.dataset.charts ?? "");
}

/**
 * Returns the value of the CSS variable --NAME in the current theme.
 * @param {string} name
 * @returns {string}
 */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * Returns the symbol, in its colour, by which a table refers to a curve.
 * @param {number} style
 * @returns {HTMLElement}
 */
function swatch(style) {
  return html(
    "span",
    { class: `swatch curve-${style % COLOURS}`, "aria-hidden": true },
    shapeCharacter(style),
  );
}

/** @type {(style: number) => string} */
const shapeCharacter = (style) => SHAPES[style % SHAPES.length][1];

/**
 * Shades the intervals of a curve. A point that cannot be joined to the next one gets a narrow bar.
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
    const left = x.getPixelForValue(chartPoint.x);
    const next = curve.chartPoints[i + 1];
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
 * Draws a vertical line for each marker at the top of the chart. Tags are labelled from right to
 * left, and a label that would overlap the previous one is left out.
 * @param {import("chart.js").Chart} chart
 * @param {Marker[]} markers
 */
function drawVerticalLines({ ctx, chartArea: area, scales }, markers) {
  let labelsStart = area.right + 8;
  ctx.font = "11px system-ui, sans-serif";
  const atTop = markers.filter(({ kind }) => MARKER_STYLES[kind].place === "top");
  for (const marker of atTop.sort((a, b) => b.x - a.x)) {
    const x = scales.x.getPixelForValue(marker.x);
    if (x < area.left - 1 || x > area.right + 1) continue;
    ctx.strokeStyle = ctx.fillStyle = colour(MARKER_STYLES[marker.kind].colour);
    ctx.globalAlpha = marker.kind === "tag" ? 0.2 : 0.5;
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
 * Returns a Chart.js plug-in that draws what lies behind the curves. It also fills the background,
 * so that a downloaded picture is not transparent.
 * @param {Plot} plot
 * @returns {import("chart.js").Plugin<"line">}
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
 * Returns the styles that have a lane, from the top down. Markers of no curve share the last.
 * @param {Plot} plot
 * @returns {number[]}
 */
function lanesOf({ markers }) {
  const inLanes = markers.filter(({ kind }) => MARKER_STYLES[kind].place === "lane");
  return [...new Set(inLanes.map(({ style = Infinity }) => style))].sort((a, b) => a - b);
}

/**
 * Returns a Chart.js dataset for each kind of marker.
 * @param {Plot} plot
 * @returns {import("chart.js").ChartDataset<"line", ChartPoint[]>[]}
 */
function markerDatasets(plot) {
  const lanes = lanesOf(plot);
  const curveColours = Array.from({ length: COLOURS }, (_, i) => colour(`curve-${i}`));
  return [...Map.groupBy(plot.markers, ({ kind }) => kind)].map(([kind, markers]) => {
    const { shape, place, radius } = MARKER_STYLES[kind];
    const [own, card] = [colour(MARKER_STYLES[kind].colour), colour("card")];
    const isSolid = place === "value" && shape !== "crossRot";
    /** @type {(marker: Marker) => number} */
    const heightOf = ({ y, style = Infinity }) =>
      ({ top: kind === "tag" ? 1 : 0.96, lane: lanes.indexOf(style) + 0.5 })[place] ?? y;
    const data = markers
      .map((marker) => ({ ...marker, y: heightOf(marker) }))
      .sort((a, b) => a.x - b.x);
    /** @type {(marker: Marker) => string} */
    const outlineOf = ({ style }) =>
      style === undefined || plot.curves.length < 2 ? own : curveColours[style % COLOURS];
    return {
      data,
      yAxisID: place === "value" ? "y" : place,
      showLine: false,
      pointStyle: /** @type {import("chart.js").PointStyle} */ (shape),
      pointRotation: kind === "better" ? 180 : 0,
      pointRadius: radius,
      pointHoverRadius: radius + 2,
      pointBorderWidth: 1.5,
      pointBorderColor: isSolid ? card : data.map(outlineOf),
      backgroundColor: isSolid ? own : card,
    };
  });
}

/**
 * Returns a Chart.js dataset for each curve.
 * @param {Plot} plot
 * @returns {import("chart.js").ChartDataset<"line", ChartPoint[]>[]}
 */
function curveDatasets(plot) {
  return plot.curves.map(({ label, style, chartPoints, isFaint, look }) => {
    const drawColour = colour(`curve-${style % COLOURS}`) + (isFaint ? "50" : "");
    /** @type {(i: number) => boolean} */
    const isAlone = (i) =>
      !Number.isFinite(chartPoints[i - 1]?.y) && !Number.isFinite(chartPoints[i + 1]?.y);
    // Shapes are drawn about every 60 pixels, and on each point that no line leads to.
    const spacing = Math.ceil((chartPoints.length * 60) / innerWidth);
    const pointRadius = chartPoints.map((_, i) =>
      isAlone(i) || (!isFaint && (i + style) % spacing === 0) ? 2.5 : 0,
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
      ...(look === "points" && { showLine: false, pointRadius: 4 }),
      ...((look === "solid" || look === "dashed") && {
        borderColor: colour("text"),
        backgroundColor: colour("text"),
        borderDash: look === "dashed" ? [6, 4] : [],
        pointRadius: 0,
        pointStyle: "line",
      }),
    };
  });
}

/**
 * Widens a logarithmic axis a little at both ends. Chart.js would pad it by subtracting, which can
 * extend it downwards by whole decades.
 * @param {import("chart.js").Scale} scale
 */
function padLogScale(scale) {
  const factor = (scale.max / scale.min) ** 0.06;
  [scale.min, scale.max] = [scale.min / factor, scale.max * factor];
}

/**
 * Returns the Chart.js options of a plot.
 * @param {Plot} plot
 * @returns {import("chart.js").ChartOptions<"line">}
 */
function optionsOf(plot) {
  const grid = { color: colour("grid") };
  const color = colour("faint");
  const { isLog } = plot;
  const laneCount = lanesOf(plot).length;
  const ys = plot.curves
    .flatMap(({ chartPoints }) => chartPoints.map(({ y }) => y))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const beginAtZero = ys[0] >= 0 && ys[0] < ys[ys.length - 1] / 5;
  // Over a narrower range, labels of three digits could not tell the ticks apart.
  const middle = ys[ys.length >> 1];
  const yRange =
    plot.yRange ?? (middle ? [middle * 0.97, middle * 1.03].sort((a, b) => a - b) : []);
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
        suggestedMin: yRange[0],
        suggestedMax: yRange[1],
        stack: "y",
        stackWeight: 300,
        weight: 0,
        ticks: {
          display: ys.length > 0,
          color,
          maxTicksLimit: 7,
          callback(value, _, ticks) {
            const isInside = Number(value) >= this.min && Number(value) <= this.max;
            return isInside
              ? plot.formatY(
                  Number(value),
                  ticks.map((tick) => tick.value),
                )
              : null;
          },
        },
      },
      top: { type: "linear", axis: "y", display: false, min: 0, max: 1 },
      ...(laneCount > 0 && {
        lane: {
          type: "linear",
          axis: "y",
          position: "left",
          reverse: true,
          min: -0.4,
          max: laneCount,
          stack: "y",
          stackWeight: LANE_HEIGHT * (laneCount + 0.4),
          weight: -1,
          ticks: { display: false },
          grid: { display: false },
          border: { display: false },
        },
      }),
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
    },
    onClick(_, [hit], chart) {
      if (!hit || chart.canvas.dataset.isZooming) return;
      const { href } = /** @type {ChartPoint} */ (
        chart.data.datasets[hit.datasetIndex].data[hit.index]
      );
      if (href) location.hash = href();
    },
  };
}

/**
 * Saves a chart as a picture. A title and a legend are added just for that, since on the page they
 * are outside the canvas.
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
 * Creates a chart, with the legend of its markers and its download buttons. Chart.js must already
 * be loaded. The chart is destroyed when its view is forgotten.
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
    data: { datasets: [...markerDatasets(plot), ...curveDatasets(plot)] },
    options: optionsOf(plot),
    plugins: [backgroundPlugin(plot)],
  });
  if (plot.zoom) enableZoom(chart, frame, plot.zoom);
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
