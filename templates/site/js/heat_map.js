/* The heat map of benchmarks by commits on the Overview page. publish/heat_map.c computes it. */

/**
 * One benchmark in one context. `tiles` has a character for each column: "." where it has a value,
 * "!" where it failed, and "-" where it was not measured. `levels` has pairs of a column and the factor
 * by which it is worse than at first from there on.
 * @typedef {[context: number, tiles: string, levels: number[]]} PackedHeatRow
 */

/**
 * `level` is NaN where nothing was measured.
 * @typedef {{level: number, hasFailed: boolean}} Tile
 * @typedef {{benchmark: string, tiles: Tile[]}} HeatRow
 */

/** A tile gets a deeper colour beyond each of these factors. */
const HEAT_BOUNDS = [1.02, 1.1, 1.25, 1.5, 2];

const HEAT_ROWS_AT_FIRST = 12;

/**
 * Joins a benchmark's rows of several contexts. The worst level counts, or the best if none is worse.
 * @param {PackedHeatRow[]} packedRows
 * @param {number} columnCount
 * @returns {Tile[]}
 */
function joinHeatRows(packedRows, columnCount) {
  const tiles = Array.from({ length: columnCount }, () => ({ level: NaN, hasFailed: false }));
  for (const [, characters, levels] of packedRows) {
    let [level, next] = [1, 0];
    for (const [column, tile] of tiles.entries()) {
      if (levels[next] === column) [level, next] = [levels[next + 1], next + 2];
      if (characters[column] === "-") continue;
      const worst = fmax(tile.level, level);
      tile.level = worst > HEAT_BOUNDS[0] ? worst : fmin(tile.level, level);
      tile.hasFailed ||= characters[column] === "!";
    }
  }
  return tiles;
}

/**
 * Returns the rows of the chosen contexts. First come those that are worse at the latest commits, the
 * worst on top, then those that fail, those that are better, and the rest. Those that are no longer
 * measured come last.
 * @param {Site} site
 * @param {Overview} overview
 * @returns {HeatRow[]}
 */
function heatRowsOf(site, { benchmarks, columns, latest }) {
  const contexts = chosenContexts(site);
  const current = new Set(
    latest.flatMap(({ benchmark, context, isRetired }) =>
      contexts[context] && !isRetired ? benchmark : [],
    ),
  );
  /** @type {(row: HeatRow) => number} */
  const urgency = ({ benchmark, tiles }) => {
    const last = tiles.findLast(({ level }) => level > 0);
    if (!last || !current.has(benchmark)) return -1;
    if (last.level > HEAT_BOUNDS[0]) return 2 + Math.log(last.level);
    return last.hasFailed ? 2 : 1 - Math.min(last.level, 1);
  };
  return [...Map.groupBy(benchmarks, ([name]) => name)]
    .flatMap(([benchmark, parts]) => {
      const own = parts.flatMap(([, , rows]) => rows).filter(([context]) => contexts[context]);
      return own.length > 0 ? { benchmark, tiles: joinHeatRows(own, columns.length) } : [];
    })
    .map((row) => ({ ...row, urgency: urgency(row) }))
    .sort((a, b) => b.urgency - a.urgency);
}

/**
 * Formats the factor of a level. One that rests on a step from, to or through zero has none.
 * @param {number} level
 * @returns {string}
 */
function formatHeatFactor(level) {
  const factor = Math.max(level, 1 / level);
  return factor < 1e20 ? `${formatRatio(factor)}×` : "";
}

/**
 * Returns the CSS class of a level's colour.
 * @param {number} level
 * @returns {string}
 */
function heatClass(level) {
  const depth = HEAT_BOUNDS.filter((bound) => Math.max(level, 1 / level) > bound).length;
  return depth === 0 ? "heat-same" : `${level > 1 ? "heat-worse" : "heat-better"} depth-${depth}`;
}

/**
 * Draws the tiles of a row. Neighbours that are alike become one rectangle.
 * @param {Site} site
 * @param {Overview["columns"]} columns
 * @param {Tile[]} tiles
 * @returns {SVGElement}
 */
function heatStrip(site, columns, tiles) {
  const shapes = [];
  for (let start = 0, end = 0; start < tiles.length; start = end) {
    const { level, hasFailed } = tiles[start];
    while (
      end < tiles.length &&
      Object.is(tiles[end].level, level) &&
      tiles[end].hasFailed === hasFailed
    )
      end++;
    if (Number.isNaN(level)) continue;
    const [first, last] = [columns[start][0], columns[end - 1][1]].map((position) =>
      formatCommit(site.commits[position]),
    );
    const change =
      heatClass(level) === "heat-same"
        ? "as at first"
        : `${formatHeatFactor(level)} ${level > 1 ? "worse" : "better"} than at first`.trim();
    const title = svg(
      "title",
      {},
      `${hasFailed ? "A cell failed; otherwise " : ""}${change}\nfrom ${first}\nto ${last}`,
    );
    const place = { x: start, width: end - start };
    shapes.push(svg("rect", { ...place, height: 1, class: heatClass(level) }, title));
    if (hasFailed)
      shapes.push(svg("rect", { ...place, y: 0.75, height: 0.25, class: "heat-failed" }));
  }
  return svg(
    "svg",
    { viewBox: `0 0 ${tiles.length} 1`, preserveAspectRatio: "none", "aria-hidden": true },
    ...shapes,
  );
}

/**
 * Creates one row, which is a link to the benchmark's history.
 * @param {Site} site
 * @param {Overview["columns"]} columns
 * @param {HeatRow} row
 * @returns {HTMLElement}
 */
function heatRowLink(site, columns, { benchmark, tiles }) {
  // The module in front of a long name says the least.
  const shortName =
    benchmark.length > 28 ? benchmark.replace(/^[\w.]*\.(?=\w+\.\w+$)/, "") : benchmark;
  const level = tiles.findLast((tile) => tile.level > 0)?.level ?? 1;
  const change =
    heatClass(level) === "heat-same" ? "" : `${level > 1 ? "▲" : "▼"} ${formatHeatFactor(level)}`;
  return html(
    "a",
    { class: "heat-row", href: urlOfView("/benchmark", { name: benchmark }) },
    html("span", { class: "heat-name", title: benchmark }, html("bdi", {}, shortName)),
    heatStrip(site, columns, tiles),
    html("span", { class: level > 1 ? "bad" : "good" }, change),
  );
}

/**
 * Creates the dates below the rows, and the key to the colours.
 * @param {Site} site
 * @param {Overview["columns"]} columns
 * @returns {HTMLElement[]}
 */
function heatLegend(site, columns) {
  const ends = [columns[0][0], columns[columns.length >> 1][0], columns[columns.length - 1][1]];
  const dates = [...new Set(ends)].map((position) =>
    html("span", {}, formatDay(site.commits[position].date)),
  );
  /** @type {(classes: string[], text: string) => HTMLElement} */
  const key = (classes, text) =>
    html(
      "span",
      {},
      svg(
        "svg",
        { viewBox: `0 0 ${classes.length} 1`, "aria-hidden": true },
        ...classes.map((name, x) => svg("rect", { x, width: 1, height: 1, class: name })),
      ),
      text,
    );
  const depths = HEAT_BOUNDS.map((_, i) => `depth-${i + 1}`);
  return [
    html(
      "div",
      { class: "heat-row faint" },
      html("span", {}),
      html("span", { class: "heat-dates" }, ...dates),
    ),
    html(
      "p",
      { class: "keys heat-keys faint" },
      key(
        depths.map((depth) => `heat-worse ${depth}`),
        "worse",
      ),
      key(
        depths.map((depth) => `heat-better ${depth}`),
        "better",
      ),
      key(["heat-same"], "as at first"),
      key(["heat-failed"], "failed"),
    ),
  ];
}

/**
 * Returns a function that creates the heat map of some of the benchmarks. A row is drawn only once.
 * @param {Site} site
 * @param {Overview} overview
 * @returns {(benchmarks: Set<string>) => Content[]}
 */
function heatMapDrawer(site, overview) {
  const all = heatRowsOf(site, overview);
  const show = memoize((/** @type {HeatRow} */ row) => heatRowLink(site, overview.columns, row));
  const legend = all.length > 0 ? heatLegend(site, overview.columns) : [];
  return (benchmarks) => {
    const rows = all.filter(({ benchmark }) => benchmarks.has(benchmark));
    if (rows.length === 0) return [faintParagraph("Nothing here matches.")];
    const list = growingList(rows, show, { first: HEAT_ROWS_AT_FIRST, step: 50 });
    list.firstElementChild?.after(...legend);
    return [list];
  };
}
