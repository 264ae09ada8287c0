/* Lets the visitor choose a range of a chart's x axis: by dragging across it with a mouse or a
 * finger, or by spreading two fingers. A vertical swipe still scrolls the page. */

/** A shorter drag, in pixels, is a click. */
const LEAST_DRAG = 12;

/** @typedef {{start: number, now: number}} Stroke where one pointer went down and is, in pixels */

/**
 * Returns the pixels at the two ends of the range that some strokes choose, or undefined if they
 * choose none. Two fingers choose what would fill the chart if it followed them.
 * @param {Stroke[]} strokes
 * @param {{left: number, right: number}} area
 * @returns {number[] | undefined}
 */
function rangeOfStrokes([first, second], area) {
  if (!second)
    return Math.abs(first.now - first.start) < LEAST_DRAG
      ? undefined
      : [first.start, first.now].sort((a, b) => a - b);
  const spread = (second.now - first.now) / (second.start - first.start);
  if (!(spread > 1.1 && spread < Infinity)) return undefined;
  return [area.left, area.right].map((edge) => first.start + (edge - first.now) / spread);
}

/**
 * @param {Pick<import("chart.js").Chart, "canvas" | "chartArea" | "scales">} chart
 * @param {HTMLElement} frame that holds its canvas
 * @param {NonNullable<Plot["zoom"]>} zoom
 */
function enableZoom(chart, frame, zoom) {
  const { canvas } = chart;
  const band = frame.appendChild(html("div", { class: "selection", hidden: true }));
  /** @type {Map<number, Stroke>} */
  const strokes = new Map();
  const end = () => {
    strokes.clear();
    band.hidden = true;
  };
  canvas.onpointerdown = ({ pointerId, offsetX, button }) => {
    if (button !== 0) return;
    delete canvas.dataset.isZooming;
    strokes.set(pointerId, { start: offsetX, now: offsetX });
    canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = ({ pointerId, offsetX }) => {
    const stroke = strokes.get(pointerId);
    if (!stroke) return;
    stroke.now = offsetX;
    const range = rangeOfStrokes([...strokes.values()], chart.chartArea);
    band.hidden = !range;
    if (!range) return;
    canvas.dataset.isZooming = "true";
    Object.assign(band.style, { left: `${range[0]}px`, width: `${range[1] - range[0]}px` });
  };
  canvas.onpointerup = () => {
    const range = strokes.size > 0 && rangeOfStrokes([...strokes.values()], chart.chartArea);
    end();
    if (!range) return;
    const [min, max] = range.map((pixel) => chart.scales.x.getValueForPixel(pixel) ?? NaN);
    zoom(min, max);
  };
  canvas.onpointercancel = end;
}
