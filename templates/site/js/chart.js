/* Draws curves with their intervals and marks, through Chart.js. */

/**
 * @typedef {object} Dot
 * @property {number} x
 * @property {number} y NaN breaks its curve
 * @property {number} [low]
 * @property {number} [high]
 * @property {() => string[]} tip
 * @property {Settings} [opens]
 *
 * @typedef {{label: string, style: number, dots: Dot[]}} Curve
 * @typedef {Dot & {kind: keyof typeof MARKS, text?: string}} Mark
 *
 * @typedef {object} Plot
 * @property {Curve[]} curves
 * @property {Mark[]} marks
 * @property {import("chart.js").ScaleOptions<"linear" | "logarithmic">} x
 * @property {(value: number) => string} formatY
 * @property {(least: number, most: number) => void} [zoom]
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
const MARKS = {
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
function drawBand({ ctx, scales: { x, y } }, curve) {
  ctx.fillStyle = `${colour(`curve-${curve.style % COLOURS}`)}30`;
  ctx.beginPath();
  for (const [i, dot] of curve.dots.entries()) {
    const [low, high] = [dot.low ?? NaN, dot.high ?? NaN].map((end) => y.getPixelForValue(end));
    const [left, next] = [x.getPixelForValue(dot.x), curve.dots[i + 1]];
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
 * @param {Mark[]} marks
 */
function drawRules({ ctx, chartArea: area, scales }, marks) {
  let free = area.right + 8;
  ctx.font = "11px system-ui, sans-serif";
  for (const mark of marks
    .filter(({ kind }) => MARKS[kind].height > 0.5)
    .sort((a, b) => b.x - a.x)) {
    const x = scales.x.getPixelForValue(mark.x);
    if (x < area.left - 1 || x > area.right + 1) continue;
    ctx.strokeStyle = ctx.fillStyle = colour(MARKS[mark.kind].colour);
    ctx.globalAlpha = mark.kind === "tag" ? 0.25 : 0.6;
    ctx.setLineDash(mark.kind === "tag" ? [] : [3, 4]);
    ctx.stroke(new Path2D(`M${x} ${area.top}V${area.bottom}`));
    ctx.globalAlpha = 1;
    const width = ctx.measureText(mark.text ?? "").width;
    const left = Math.min(x - width / 2, area.right - width);
    if (!mark.text || left + width + 8 > free) continue;
    ctx.fillText(mark.text, left, area.top - 6);
    free = left;
  }
}

/**
 * @param {Plot} plot
 * @returns {import("chart.js").Plugin<"line">} which draws all that lies under the curves
 */
function backdrop(plot) {
  return {
    id: "backdrop",
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = colour("card");
      ctx.fillRect(0, 0, width, height);
    },
    beforeDatasetsDraw(chart) {
      const { ctx, chartArea: area } = chart;
      ctx.save();
      drawRules(chart, plot.marks);
      ctx.clip(new Path2D(`M${area.left} ${area.top}H${area.right}V${area.bottom}H${area.left}z`));
      for (const curve of plot.curves) drawBand(chart, curve);
      ctx.restore();
    },
  };
}

/**
 * @param {Plot} plot
 * @returns {import("chart.js").ChartDataset<"line", Dot[]>[]}
 */
function datasetsOf(plot) {
  const marks = [...Map.groupBy(plot.marks, ({ kind }) => kind)].map(([kind, dots]) => {
    const { shape, height, radius } = MARKS[kind];
    const [isOnCurve, tone] = [Number.isNaN(height), colour(MARKS[kind].colour)];
    return {
      data: dots.map((dot) => (isOnCurve ? dot : { ...dot, y: height })).sort((a, b) => a.x - b.x),
      yAxisID: isOnCurve ? "y" : "marks",
      showLine: false,
      pointStyle: /** @type {import("chart.js").PointStyle} */ (shape),
      pointRotation: kind === "better" ? 180 : 0,
      pointRadius: radius,
      pointHoverRadius: radius + 2,
      pointBorderWidth: 1.5,
      borderColor: isOnCurve ? colour("card") : tone,
      backgroundColor: isOnCurve ? tone : colour("card"),
    };
  });
  const curves = plot.curves.map(({ label, style, dots }) => {
    const tone = colour(`curve-${style % COLOURS}`);
    /** @type {(i: number) => boolean} */
    const isAlone = (i) => !Number.isFinite(dots[i - 1]?.y) && !Number.isFinite(dots[i + 1]?.y);
    const spacing = Math.ceil((dots.length * 25) / innerWidth);
    const pointRadius = dots.map((_, i) => (isAlone(i) || (i + style) % spacing === 0 ? 2.5 : 0));
    return {
      label,
      data: dots,
      borderColor: tone,
      backgroundColor: tone,
      borderWidth: 1.5,
      pointRadius,
      pointHoverRadius: 5,
      pointStyle: SHAPES[style % SHAPES.length][0],
    };
  });
  return [...marks, ...curves];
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
  const isLog = here().query.has("log");
  const ys = plot.curves
    .flatMap(({ dots }) => dots.map(({ y }) => y))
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
        filter: (_, place) => place === 0,
        callbacks: { title: () => "", label: ({ raw }) => /** @type {Dot} */ (raw).tip() },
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
      const opens =
        hit && /** @type {Dot} */ (chart.data.datasets[hit.datasetIndex].data[hit.index]).opens;
      if (opens) go(opens);
    },
  };
}

/**
 * The picture gets a title and a legend, which the page has outside of it.
 * @param {import("chart.js").Chart<"line", Dot[]>} chart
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
    plugins: [backdrop(plot)],
  });
  const kinds = new Set(plot.marks.map(({ kind }) => MARKS[kind]));
  const keys = Object.values(MARKS)
    .filter((mark) => mark.key && kinds.has(mark))
    .map((mark) => html("span", { class: mark.colour }, mark.key));
  return [
    frame,
    controlBar(
      html("span", { class: "keys" }, ...keys),
      button("CSV", () => downloadCsv(title, plot.rows())),
      button("PNG", () => downloadPng(chart, title)),
    ),
  ];
}
