/* The comparison that `bstore publish --compare` made. Its data is that of `compare --format json`. */

/**
 * @typedef {{label: string, subject: string, commands: string[]}} Side
 * @typedef {Context & {benchmark: string, params: Record<string, string>, metric: string,
 *   unit: string, old: ?number, new: ?number, old_unit: ?string, old_status: ?string,
 *   new_status: ?string, old_qualification: ?string, new_qualification: ?string, ratio: ?number,
 *   low: ?number, high: ?number, pairs: ?number, threshold_pct: number, verdict: string,
 *   note: ?string}} Row
 * @typedef {{old: Side, new: Side, counts: Record<string, number>, warnings: string[],
 *   rows: Row[]}} Comparison
 */

/** @type {Record<string, string>} */
const VERDICT_TONES = {
  broken: "bad",
  regressed: "bad",
  inconclusive: "unsure",
  incomparable: "unsure",
  improved: "good",
  fixed: "good",
};
const RATIO_PLOT = { width: 150, height: 16, margin: 4, leastReach: 1.25, mostReach: 10 };

/**
 * @param {string} verdict
 * @param {string} text
 * @returns {HTMLElement}
 */
function toned(verdict, text) {
  return html("span", { class: VERDICT_TONES[verdict] ?? "faint" }, text);
}

/**
 * The ratio and its interval on a logarithmic scale, over the band that the threshold spans.
 * @param {Row} row
 * @param {number} reach the ratio at the right edge
 * @returns {Content}
 */
function ratioPlot({ ratio, low, high, threshold_pct, verdict }, reach) {
  if (ratio === null || ratio <= 0) return "";
  const { width, height, margin } = RATIO_PLOT;
  /** @type {(value: number) => number} */
  const x = (value) =>
    width / 2 +
    (Math.log(Math.min(Math.max(value, 1 / reach), reach)) / Math.log(reach)) *
      (width / 2 - margin);
  const half = Math.max(x(1 + threshold_pct / 100) - width / 2, 1);
  return svg(
    "svg",
    { class: `ratio ${VERDICT_TONES[verdict] ?? "faint"}`, width, height, "aria-hidden": "true" },
    svg("rect", { x: width / 2 - half, width: 2 * half, height }),
    svg("path", { d: `M${x(low ?? ratio)} ${height / 2}H${x(high ?? ratio)}` }),
    svg("circle", { cx: x(ratio), cy: height / 2, r: 3 }),
  );
}

/**
 * @param {Row} row
 * @param {"old" | "new"} side
 * @returns {Content}
 */
function sideReading(row, side) {
  const status = row[`${side}_status`];
  const state = { status: status ?? "", qualification: row[`${side}_qualification`] ?? "" };
  return status
    ? reading(row[side], (side === "old" ? row.old_unit : null) ?? row.unit, state)
    : "";
}

/**
 * @param {Row[]} rows
 * @param {number} reach
 * @returns {HTMLElement}
 */
function comparisonTable(rows, reach) {
  const cells = rows.map((row) => {
    const cell = paramsLabel(Object.entries(row.params));
    /** @type {(ratio: ?number) => string} */
    const format = (ratio) => formatRatio(ratio, row.threshold_pct < 5 ? 3 : 2);
    const href = benchmarkAddress({ name: row.benchmark, metric: row.metric });
    return [
      html(
        "div",
        {},
        html("a", { href }, `${row.benchmark} ${cell}`),
        html("small", {}, [row.pairs && `${row.pairs} pairs`, row.note].filter(Boolean).join("; ")),
      ),
      row.metric,
      sideReading(row, "old"),
      sideReading(row, "new"),
      format(row.ratio),
      row.low === null ? "" : `${format(row.low)} to ${format(row.high)}`,
      ratioPlot(row, reach),
      toned(row.verdict, row.verdict),
    ];
  });
  return table(
    [
      ["Cell", "text"],
      ["Metric"],
      ["Old", "number"],
      ["New", "number"],
      ["Ratio", "number"],
      ["Interval", "number"],
      ["Against the threshold"],
      ["Verdict"],
    ],
    cells,
  );
}

/**
 * @param {Side} side
 * @returns {HTMLElement}
 */
function describeSide({ label, subject, commands }) {
  const lines = commands.map((command) =>
    html("div", { class: "faint" }, html("code", {}, command)),
  );
  return html("div", {}, html("code", {}, label), ` ${subject}`, ...lines);
}

/**
 * @param {Index} index
 * @returns {Promise<Content[]>}
 */
async function compareView(index) {
  if (!index.has_comparison)
    throw new Error("This site has no comparison. Add one with bstore publish --compare OLD NEW.");
  /** @type {Comparison} */
  const comparison = await loadData("compare");
  const verdicts = Object.keys(comparison.counts); /* the most urgent first */
  const rows = [...comparison.rows].sort(
    (a, b) => verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict),
  );
  const widest = rows.reduce(
    (most, { low, high, ratio }) => Math.max(most, high ?? ratio ?? 1, 1 / (low || ratio || 1)),
    RATIO_PLOT.leastReach,
  );
  const counts = verdicts
    .filter((verdict) => comparison.counts[verdict] > 0)
    .flatMap((verdict, i) => [
      i > 0 ? ", " : "",
      toned(verdict, `${comparison.counts[verdict]} ${verdict}`),
    ]);
  return [
    html("h1", {}, "Comparison"),
    facts([
      ["Old", describeSide(comparison.old)],
      ["New", describeSide(comparison.new)],
      ["Verdicts", html("span", {}, ...counts)],
    ]),
    ...comparison.warnings.map((warning) => html("p", { class: "unsure" }, `Warning: ${warning}`)),
    ...[...groupBy(rows, contextLabel)].map(([label, own]) =>
      html(
        "section",
        {},
        html("h2", {}, label),
        comparisonTable(own, Math.min(widest, RATIO_PLOT.mostReach)),
      ),
    ),
  ];
}
