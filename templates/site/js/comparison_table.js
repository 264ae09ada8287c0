/* The rows of a comparison, as a table that holds a plot of their ratios. */

/** From the most to the least in need of attention, with a tone and a mark. */
const VERDICTS = new Map([
  ["broken", ["bad", "✕"]],
  ["regressed", ["bad", "▲"]],
  ["inconclusive", ["unsure", "?"]],
  ["incomparable", ["faint", "≠"]],
  ["improved", ["good", "▼"]],
  ["fixed", ["good", "✓"]],
  ["skipped", ["faint", "○"]],
  ["removed", ["faint", "−"]],
  ["added", ["faint", "+"]],
  ["unchanged", ["faint", "="]],
]);

const RATIO_WIDTH = 200;

/**
 * @param {string} verdict
 * @param {string} text
 * @returns {HTMLElement}
 */
function verdictLabel(verdict, text = verdict) {
  const [colourClass, symbol] = VERDICTS.get(verdict) ?? [];
  return html("span", { class: colourClass }, `${symbol} ${text}`);
}

/**
 * @param {Row[]} rows
 * @returns {number} the ratio at the end of a logarithmic scale that shows them
 */
function chooseMaxRatio(rows) {
  const largest = rows.reduce(
    (max, { ratio }) => (ratio > 0 ? Math.max(max, ratio, 1 / ratio) : max),
    1,
  );
  return [1.25, 1.5, 2, 4].find((maxRatio) => maxRatio > largest * 1.05) ?? 10;
}

/**
 * @param {Row} row
 * @param {number} maxRatio
 * @returns {{band: string, bar: string}} paths of its threshold and of its ratio with the interval, about y = 10
 */
function ratioPaths({ ratio, low, high, threshold }, maxRatio) {
  const x = (/** @type {number} */ value) =>
    RATIO_WIDTH / 2 +
    (RATIO_WIDTH / 2 - 5) *
      Math.max(-1, Math.min(1, Math.log(Math.max(value, 0)) / Math.log(maxRatio)));
  const band = `M${x(1 / (1 + threshold))} 0H${x(1 + threshold)}v20H${x(1 / (1 + threshold))}z`;
  const interval = Number.isNaN(low) ? "" : `M${x(low)} 10H${x(high)}`;
  return { band, bar: Number.isNaN(ratio) ? "" : `${interval}M${x(ratio)} 7l3 3l-3 3l-3-3z` };
}

/**
 * @param {Row} row
 * @param {number} maxRatio
 * @returns {SVGElement}
 */
function ratioBar(row, maxRatio) {
  const { band, bar } = ratioPaths(row, maxRatio);
  return svg(
    "svg",
    {
      class: `ratio ${VERDICTS.get(row.verdict)?.[0]}`,
      viewBox: `0 0 ${RATIO_WIDTH} 20`,
      "aria-hidden": true,
    },
    svg("path", { d: band, class: "band" }),
    svg("path", { d: bar }),
  );
}

/**
 * @param {Site} site
 * @param {Row[]} rows of which the first hundred are drawn
 * @param {string} title
 */
function downloadRatios(site, rows, title) {
  const [shown, maxRatio, lineHeight, left] = [rows.slice(0, 100), chooseMaxRatio(rows), 22, 620];
  const canvas = html("canvas", {
    width: 2 * (left + RATIO_WIDTH + 220),
    height: 2 * lineHeight * (shown.length + 2),
  });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.fillStyle = colour("card");
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  ctx.scale(2, 2);
  ctx.font = "13px system-ui, sans-serif";
  ctx.fillStyle = colour("text");
  ctx.fillText(`${title}: ratios from 1/${maxRatio} to ${maxRatio}`, 10, lineHeight);
  ctx.translate(left, lineHeight / 2);
  for (const row of shown) {
    const { band, bar } = ratioPaths(row, maxRatio);
    ctx.translate(0, lineHeight);
    ctx.fillStyle = colour("line");
    ctx.fill(new Path2D(band));
    ctx.fillStyle = ctx.strokeStyle = colour(VERDICTS.get(row.verdict)?.[0] ?? "text");
    ctx.fill(new Path2D(bar));
    ctx.stroke(new Path2D(bar));
    ctx.fillText(`${formatRatio(row.ratio)} ${row.verdict}`, RATIO_WIDTH + 10, 15);
    ctx.fillStyle = colour("text");
    ctx.fillText(
      `${row.benchmark} ${formatParams(row.params)}, ${row.metric}, ${contextName(site, row.context)}`,
      10 - left,
      15,
      left - 20,
    );
  }
  canvas.toBlob((blob) => blob && download(`${title}.png`, blob));
}

/**
 * @param {Row[]} rows
 * @param {string} sort a column, after a minus for the reverse order
 * @returns {Row[]}
 */
function sortRows(rows, sort) {
  const verdicts = [...VERDICTS.keys()];
  const collator = new Intl.Collator("en", { numeric: true });
  /** @type {(pick: (row: Row) => number | undefined) => (a: Row, b: Row) => number} */
  const by = (pick) => (a, b) => (pick(a) || 0) - (pick(b) || 0);
  /** @type {(a: Row, b: Row) => number} */
  const byName = (a, b) =>
    collator.compare(a.benchmark, b.benchmark) ||
    collator.compare(formatParams(a.params), formatParams(b.params));
  const orders = new Map([
    ["cell", byName],
    ["old", by(({ old }) => old?.summary.value)],
    ["new", by(({ newer }) => newer?.summary.value)],
    ["ratio", by(({ ratio }) => ratio || 1)],
  ]);
  const order = orders.get(sort.replace("-", "")) ?? by(({ verdict }) => verdicts.indexOf(verdict));
  const largest = by(({ ratio }) => -Math.abs(Math.log(ratio)));
  return rows.toSorted(
    (a, b) => (sort.startsWith("-") ? -1 : 1) * order(a, b) || largest(a, b) || byName(a, b),
  );
}

/**
 * @param {Site} site
 * @param {Row[]} unsorted
 * @param {string} title
 * @returns {Content[]}
 */
function ratioTable(site, unsorted, title) {
  const sort = currentUrl().query.get("sort") ?? "verdict";
  const [rows, maxRatio] = [sortRows(unsorted, sort), chooseMaxRatio(unsorted)];
  /** @param {string} name */
  const sortable = (name) => {
    const order = { [name]: "ascending", [`-${name}`]: "descending" }[sort];
    const href = urlWith({ sort: sort === name ? `-${name}` : name });
    return {
      order,
      title: html(
        "a",
        { href, id: `sort-${name}` },
        name,
        order ? (order === "ascending" ? " ↑" : " ↓") : "",
      ),
    };
  };
  /** @type {(result: Result | undefined) => Content} */
  const value = (result) =>
    result ? valueOrStatus(result.summary.value, result.unit, result) : "";
  const csv = () =>
    rows.map(
      ({ old, newer, benchmark, params, context, metric, ratio, low, high, verdict, note }) => ({
        ...site.contexts[context],
        benchmark,
        cell: formatParams(params),
        metric,
        unit: (newer ?? old)?.unit,
        old: old?.summary.value,
        new: newer?.summary.value,
        ratio,
        low,
        high,
        verdict,
        note,
      }),
    );
  const scale = html(
    "span",
    { class: "scale" },
    ...[`1/${maxRatio}`, "1", `${maxRatio}`].map((text) => html("span", {}, text)),
  );
  return [
    table(rows, [
      { ...sortable("cell"), classes: "name", cell: (row) => cellLink(site, row) },
      {
        ...contextColumn(site),
        isHidden: rows.every(({ context }) => context === rows[0].context),
      },
      { ...sortable("old"), classes: "number wide", cell: ({ old }) => value(old) },
      { ...sortable("new"), classes: "number wide", cell: ({ newer }) => value(newer) },
      {
        ...sortable("ratio"),
        classes: "number",
        cell: ({ ratio, low, high }) =>
          html("span", {}, formatRatio(ratio), html("small", {}, formatRatioInterval(low, high))),
      },
      { title: scale, classes: "wide", cell: (row) => ratioBar(row, maxRatio) },
      {
        ...sortable("verdict"),
        classes: "text",
        cell: ({ verdict, note }) =>
          html("span", {}, verdictLabel(verdict), html("small", {}, note)),
      },
    ]),
    controlBar(
      button("CSV", () => downloadCsv(title, csv())),
      button("PNG", () => downloadRatios(site, rows, title)),
    ),
  ];
}
