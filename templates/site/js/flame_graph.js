/* Draws the flame graph of a profile, or the differential one of two, with search and zoom. Callers
 * are above what they call. The site and the page of `bstore explain` share it. */

/** A frame is left out if it is narrower than this share of the graph. */
const NARROWEST_FRAME = 0.002;

/** The table leaves out a function that changed by less than this share of a call. */
const SMALLEST_LISTED_CHANGE = 0.0001;

/** How many functions the table below a graph lists at first. */
const LISTED_FUNCTIONS = 8;

/**
 * @typedef {object} FlameData
 * @property {Profile} [before] absent from a graph that is not differential
 * @property {Profile} after
 * @property {string[]} [touched] the functions whose source differs
 */

/**
 * Formats a cost without the word for its unit, unless that is a time.
 * @param {number} cost
 * @param {string} unit
 * @returns {string}
 */
function formatCost(cost, unit) {
  if (unit === "seconds" && cost !== 0) return formatValue(cost, unit);
  return cost.toLocaleString("en", { maximumFractionDigits: Math.abs(cost) < 100 ? 2 : 0 });
}

/**
 * @param {number} change
 * @param {string} unit
 * @returns {string}
 */
function formatCostChange(change, unit) {
  return `${change > 0 ? "+" : ""}${formatCost(change, unit)}`;
}

/**
 * Describes a pair of costs, such as "120 → 150 (+30)" or "150 (12.0%)".
 * @param {number[]} costs
 * @param {Frame} root
 * @param {FlameData} data
 * @returns {string}
 */
function describeCosts([old, newer], root, { before, after: { unit } }) {
  if (!before) return `${formatCost(newer, unit)} (${((100 * newer) / root.total[1]).toFixed(1)}%)`;
  const change = formatCostChange(newer - old, unit);
  return `${formatCost(old, unit)} → ${formatCost(newer, unit)} (${change})`;
}

/**
 * Returns a function that colours a frame. In a differential graph the colour shows the change in
 * the frame's own cost, and otherwise that cost itself.
 * @param {Frame} root
 * @param {boolean} isDifferential
 * @returns {(frame: Frame) => string}
 */
function frameColourer(root, isDifferential) {
  const changeOf = (/** @type {Frame} */ { own }) => own[1] - own[0];
  const largest = listFrames(root).reduce(
    (max, frame) => Math.max(max, Math.abs(changeOf(frame))),
    root.width / 100,
  );
  return (frame) => {
    const change = changeOf(frame);
    const differential = change > 0 ? "--flame-grew" : "--flame-fell";
    const strength = Math.round(100 * Math.sqrt(Math.abs(change) / largest));
    const hue = isDifferential ? differential : "--flame-cost";
    return `color-mix(in srgb, var(${hue}) ${strength}%, var(--line))`;
  };
}

/**
 * Places the frames that are visible when the graph is zoomed to one. Its callers span the graph.
 * @param {Frame} zoomed
 * @returns {{frame: Frame, depth: number, left: number, width: number}[]} in shares of the graph
 */
function layOutFrames(zoomed) {
  const callers = [];
  for (let frame = zoomed.caller; frame; frame = frame.caller) callers.unshift(frame);
  const boxes = [{ frame: zoomed, depth: callers.length, left: 0, width: 1 }];
  for (const { frame, depth, left } of boxes) {
    let next = left;
    for (const callee of [...frame.callees.values()].sort((a, b) => b.width - a.width)) {
      const width = callee.width / zoomed.width;
      if (width >= NARROWEST_FRAME)
        boxes.push({ frame: callee, depth: depth + 1, left: next, width });
      next += width;
    }
  }
  return [...callers.map((frame, depth) => ({ frame, depth, left: 0, width: 1 })), ...boxes];
}

/**
 * Lists the functions by their own costs. A click on a name searches for it.
 * @param {Frame} root
 * @param {FlameData} data
 * @param {(name: string) => void} search
 * @returns {Content}
 */
function functionTable(root, { before, after: { unit }, touched = [] }, search) {
  const changed = sumByFunction(root).filter(
    ({ own }) => Math.abs(own[1] - own[0]) > SMALLEST_LISTED_CHANGE * root.width,
  );
  if (changed.length === 0) return faintParagraph("No function changed.");
  return table(
    changed,
    [
      {
        title: "function",
        classes: "text",
        cell: ({ name }) =>
          populate(
            button(`${name}${touched.includes(name) ? " *" : ""}`, () => search(name)),
            { class: "quiet" },
            [],
          ),
      },
      {
        title: "before",
        classes: "number wide",
        isHidden: !before,
        cell: ({ own }) => formatCost(own[0], unit),
      },
      {
        title: before ? "after" : "own cost",
        classes: "number",
        cell: ({ own }) => formatCost(own[1], unit),
      },
      {
        title: "change",
        classes: "number",
        isHidden: !before,
        cell: ({ own: [old, newer] }) =>
          html(
            "span",
            { class: newer > old ? "bad" : "good" },
            formatCostChange(newer - old, unit),
          ),
      },
    ],
    LISTED_FUNCTIONS,
  );
}

/**
 * Says what the graph shows.
 * @param {Frame} root
 * @param {FlameData} data
 * @returns {HTMLElement}
 */
function flameLegend(root, data) {
  const { before, after, touched = [] } = data;
  const what = after.unit === "seconds" ? "Time" : "Instructions";
  const whole = before
    ? describeCosts(root.total, root, data)
    : formatCost(root.total[1], after.unit);
  const sentences = [
    `${what} for one call, by ${after.tool}: ${whole}.`,
    before
      ? "A function is red if its own cost grew, and blue if that fell."
      : "The stronger a function's colour, the larger its own cost.",
    touched.length > 0 ? "A star marks those that the diff touches." : "",
    before && after.unit === "seconds" ? "Times are sampled, so a small change may be noise." : "",
  ];
  return faintParagraph(sentences.filter(Boolean).join(" "));
}

/**
 * Creates the graph, with its controls and a table of its functions.
 * @param {FlameData} data
 * @returns {HTMLElement}
 */
function flameGraph(data) {
  const root = flameTree(data.before, data.after);
  const colourOf = frameColourer(root, Boolean(data.before));
  const frames = html("div", { class: "frames" });
  const readout = html("p", { class: "readout", "aria-live": "polite" });
  const label = "Search functions";
  const search = html("input", { type: "search", placeholder: label, "aria-label": label });
  const reset = button("Zoom out", () => draw(root));
  let zoomed = root;

  const matches = (/** @type {string} */ name) =>
    name.toLowerCase().includes(search.value.toLowerCase());
  const showSummary = () => {
    readout.textContent = search.value
      ? `Within what matches: ${describeCosts(costWithin(root, matches), root, data)}`
      : "Click a function to zoom to it.";
  };
  /** @type {(box: ReturnType<typeof layOutFrames>[number]) => HTMLElement} */
  const drawFrame = ({ frame, depth, left, width }) => {
    const name = `${frame.name}${data.touched?.includes(frame.name) ? " *" : ""}`;
    const [total, own] = [frame.total, frame.own].map((costs) => describeCosts(costs, root, data));
    const element = button(name, () => draw(frame)?.focus({ preventScroll: true }));
    element.title = `${name}: ${total} in all, and ${own} by itself`;
    element.className = search.value && (frame !== root && matches(frame.name) ? "match" : "other");
    element.style.cssText = `--depth: ${depth}; left: ${100 * left}%; width: ${100 * width}%`;
    element.style.background = colourOf(frame);
    element.onmouseenter = element.onfocus = () => (readout.textContent = element.title);
    return element;
  };
  /** @type {(frame: Frame) => HTMLElement | undefined} lends the frame's own element */
  const draw = (frame) => {
    zoomed = frame;
    const boxes = layOutFrames(frame);
    const elements = boxes.map(drawFrame);
    frames.style.setProperty("--depth", `${boxes[boxes.length - 1].depth + 1}`);
    frames.replaceChildren(...elements);
    reset.disabled = frame === root;
    showSummary();
    return elements[boxes.findIndex((box) => box.frame === frame)];
  };
  search.oninput = () => draw(zoomed);
  frames.onmouseleave = showSummary;
  draw(root);

  const functions = functionTable(root, data, (name) => {
    search.value = name;
    draw(root);
  });
  const controls = html("div", { class: "toolbar" }, search, reset);
  return html(
    "div",
    { class: "flame" },
    flameLegend(root, data),
    controls,
    frames,
    readout,
    functions,
  );
}
