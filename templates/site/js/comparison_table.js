/* The table of a comparison, in which each row also plots its ratio and interval, and its
 * downloads as CSV and PNG. */

/**
 * How each verdict is shown, from the most to the least in need of attention. Words such as "fixed"
 * imply a change over time, so a comparison across something has others.
 * @type {Map<string, {colourClass: string, symbol: string, across?: string}>}
 */
const VERDICTS = new Map([
  ["broken", { colourClass: "bad", symbol: "✕", across: "B fails" }],
  ["regressed", { colourClass: "bad", symbol: "▲", across: "B worse" }],
  ["inconclusive", { colourClass: "unsure", symbol: "?" }],
  ["incomparable", { colourClass: "faint", symbol: "≠" }],
  ["improved", { colourClass: "good", symbol: "▼", across: "B better" }],
  ["fixed", { colourClass: "good", symbol: "✓", across: "A fails" }],
  ["skipped", { colourClass: "faint", symbol: "○" }],
  ["removed", { colourClass: "faint", symbol: "−" }],
  ["added", { colourClass: "faint", symbol: "+", across: "A skipped" }],
  ["unchanged", { colourClass: "faint", symbol: "=", across: "alike" }],
]);

const SORT_COLUMNS = ["cell", "old", "new", "ratio", "verdict"];

/**
 * `sort` is one of SORT_COLUMNS, preceded by "-" for descending order.
 * @typedef {{isAcross: boolean, sort: string}} TableLayout
 */

/** The width of a row's plot, in SVG units. Its height is 20. */
const RATIO_WIDTH = 200;

/**
 * Returns a verdict with its symbol and colour.
 * @param {string} verdict
 * @param {boolean} isAcross
 * @param {number} [count] of the rows that have it
 * @returns {HTMLElement}
 */
function verdictLabel(verdict, isAcross, count) {
  const { colourClass = "", symbol, across } = VERDICTS.get(verdict) ?? {};
  const own = count && verdict === "removed" ? "not run" : verdict;
  return html(
    "span",
    { class: colourClass },
    [symbol, count, (isAcross && across) || own].filter(Boolean).join(" "),
  );
}

/**
 * Returns how many decimals the ratios of a row have. A small threshold needs more.
 * @param {Row} row
 * @returns {number}
 */
function decimalsOf({ threshold }) {
  return threshold < 0.05 ? 3 : 2;
}

/**
 * Chooses the scale of the plots, which is logarithmic from 1/maxRatio to maxRatio. It is at most
 * 10, and larger ratios are drawn at the edge.
 * @param {Row[]} rows
 * @returns {number}
 */
function chooseMaxRatio(rows) {
  const largest = rows.reduce(
    (max, { ratio }) => (ratio > 0 ? Math.max(max, ratio, 1 / ratio) : max),
    1,
  );
  return [1.25, 1.5, 2, 4].find((maxRatio) => maxRatio > largest * 1.05) ?? 10;
}

/**
 * Returns two SVG paths for a row: `band` covers the ratios within the threshold, and `bar` is the
 * interval with a diamond at the ratio.
 * @param {Row} row
 * @param {number} maxRatio
 * @returns {{band: string, bar: string}}
 */
function ratioPaths({ ratio, low, high, threshold }, maxRatio) {
  /** @param {number} value */
  const x = (value) => {
    const offset = Math.log(Math.max(value, 0)) / Math.log(maxRatio);
    const clamped = Math.max(-1, Math.min(1, offset));
    return RATIO_WIDTH / 2 + (RATIO_WIDTH / 2 - 5) * clamped;
  };
  const band = `M${x(1 / (1 + threshold))} 0H${x(1 + threshold)}v20H${x(1 / (1 + threshold))}z`;
  const interval = Number.isNaN(low) ? "" : `M${x(low)} 10H${x(high)}`;
  return { band, bar: Number.isNaN(ratio) ? "" : `${interval}M${x(ratio)} 7l3 3l-3 3l-3-3z` };
}

/**
 * Draws the plot of one row.
 * @param {Row} row
 * @param {number} maxRatio
 * @returns {SVGElement}
 */
function ratioBar(row, maxRatio) {
  const { band, bar } = ratioPaths(row, maxRatio);
  return svg(
    "svg",
    {
      class: `ratio ${VERDICTS.get(row.verdict)?.colourClass}`,
      viewBox: `0 0 ${RATIO_WIDTH} 20`,
      "aria-hidden": true,
    },
    svg("path", { d: band, class: "band" }),
    svg("path", { d: bar }),
  );
}

/**
 * Saves a PNG picture of the plots of the first hundred rows, at twice the screen's resolution.
 * @param {Site} site
 * @param {Row[]} rows
 * @param {string} title
 */
function downloadRatios(site, rows, title) {
  const shown = rows.slice(0, 100);
  const maxRatio = chooseMaxRatio(rows);
  const lineHeight = 22;
  const left = 620; // where the plots start; the names come before them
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
    ctx.fillStyle = ctx.strokeStyle = colour(VERDICTS.get(row.verdict)?.colourClass ?? "text");
    ctx.fill(new Path2D(bar));
    ctx.stroke(new Path2D(bar));
    ctx.fillText(`${formatRatio(row.ratio, decimalsOf(row))} ${row.verdict}`, RATIO_WIDTH + 10, 15);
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
 * Returns the rows in the order of a column. Ties put the worst first, then go by name.
 * @param {Row[]} rows
 * @param {string} sort the column's name, preceded by "-" for descending order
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
    ["old", by(({ values }) => values[0]?.summary.value)],
    ["new", by(({ values }) => values[1]?.summary.value)],
    ["ratio", by(({ ratio }) => ratio || 1)],
  ]);
  const order = orders.get(sort.replace("-", "")) ?? by(({ verdict }) => verdicts.indexOf(verdict));
  const largest = by((row) => (row.verdict === "improved" ? 1 : -1) * worseningOf(row));
  const direction = sort.startsWith("-") ? -1 : 1;
  return rows.toSorted((a, b) => direction * order(a, b) || largest(a, b) || byName(a, b));
}

/**
 * Returns the link to a row's differential flame graph, or "" if it can have none.
 * @param {Site} site
 * @param {Row} row
 * @returns {Content}
 */
function rowProfileLink(site, row) {
  const { old, newer } = row;
  if (!old || !newer || !isOk(old) || !isOk(newer) || old.run.diff || newer.run.diff) return "";
  const isExplained = newer.metric === "time" || isInstructionCount(newer);
  return isExplained && old.run.commit !== newer.run.commit
    ? profileLink(site, row, old.run.commit, newer.run.commit)
    : "";
}

/**
 * Creates the table, and its download buttons.
 * @param {Site} site
 * @param {Row[]} unsorted
 * @param {string} title names the downloaded files
 * @param {TableLayout} layout
 * @returns {Content[]}
 */
function ratioTable(site, unsorted, title, { sort, isAcross }) {
  const rows = sortRows(unsorted, sort);
  const maxRatio = chooseMaxRatio(unsorted);
  /** @type {(name: string, text?: string) => Pick<Column<Row>, "order" | "title">} */
  const sortable = (name, text = name) => {
    const order = { [name]: "ascending", [`-${name}`]: "descending" }[sort];
    const href = urlWith({ sort: sort === name ? `-${name}` : name });
    const arrow = { [name]: " ↑", [`-${name}`]: " ↓" }[sort] ?? "";
    return { order, title: html("a", { href, id: `sort-${name}` }, text, arrow) };
  };
  /** @type {(result: Result | undefined) => Content} */
  const value = (result) =>
    result ? valueOrStatus(result.summary.value, result.unit, result) : "";
  const csv = () =>
    rows.map(
      ({
        old,
        newer,
        values,
        benchmark,
        params,
        context,
        metric,
        ratio,
        low,
        high,
        verdict,
        note,
      }) => ({
        ...site.contexts[context],
        benchmark,
        cell: formatParams(params),
        metric,
        unit: (newer ?? old)?.unit,
        old: values[0]?.summary.value,
        new: values[1]?.summary.value,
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
      { ...sortable("cell"), classes: "name own-line", cell: (row) => cellLink(site, row) },
      {
        ...contextColumn(site),
        isHidden: rows.every(({ context }) => context === rows[0].context),
      },
      {
        ...sortable("old", isAcross ? "A" : "old"),
        classes: "number wide",
        cell: ({ values }) => value(values[0]),
      },
      {
        ...sortable("new", isAcross ? "B" : "new"),
        classes: "number wide",
        cell: ({ values }) => value(values[1]),
      },
      {
        ...sortable("ratio"),
        classes: "number",
        cell: (row) =>
          html(
            "span",
            {},
            formatRatio(row.ratio, decimalsOf(row)),
            html("small", {}, formatRatioInterval(row.low, row.high, decimalsOf(row))),
          ),
      },
      { title: scale, classes: "wide", cell: (row) => ratioBar(row, maxRatio) },
      {
        ...sortable("verdict"),
        classes: "text",
        cell: (row) =>
          html(
            "span",
            {},
            verdictLabel(row.verdict, isAcross),
            html("small", { class: "pairs" }, row.pairs > 0 ? formatCount(row.pairs, "pair") : ""),
            html("small", {}, row.note),
            html("small", {}, rowProfileLink(site, row)),
          ),
      },
    ]),
    controlBar(
      button("CSV", () => downloadCsv(title, csv())),
      button("PNG", () => downloadRatios(site, rows, title)),
    ),
  ];
}
