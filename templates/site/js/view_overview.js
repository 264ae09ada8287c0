/* The Overview page. Its first screen says whether the project is getting slower, where, and since
 * when. The broken cells and all series follow. */

/** How many standing regressions are shown here. A link leads to the rest. */
const OVERVIEW_GROUPS = 3;

/**
 * Draws a series' history in miniature. Each character of `spark` is one point: a letter from "A"
 * for the lowest value upwards, "!" for a failure, or "-" for a gap.
 * @param {LatestResult} latest
 * @returns {SVGElement}
 */
function sparkline({ spark, trend }) {
  const [width, height] = [120, 30];
  const x = (/** @type {number} */ i) =>
    spark.length > 1 ? 3 + (i * (width - 6)) / (spark.length - 1) : width - 3;
  let line = "";
  let crosses = "";
  let followsGap = true;
  for (const [i, character] of [...spark].entries()) {
    const level = character.charCodeAt(0) - "A".charCodeAt(0);
    // "h0" makes a point that stands alone visible.
    if (level >= 0) line += `${followsGap ? "M" : "L"}${x(i).toFixed(1)} ${height - 3 - level}h0`;
    if (character === "!") crosses += `M${x(i) - 2} ${height - 7}l4 4m0-4l-4 4`;
    followsGap = level < 0;
  }
  const colourClass = { worse: "bad", better: "good" }[trend ?? ""] ?? "";
  return svg(
    "svg",
    { class: `spark ${colourClass}`, viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    svg("path", { d: line }),
    svg("path", { d: crosses, class: "bad" }),
  );
}

/**
 * Creates the table of cells whose latest result is a failure.
 * @param {Site} site
 * @param {LatestResult[]} broken
 * @returns {HTMLElement}
 */
function brokenCard(site, broken) {
  return card(
    "Broken cells",
    table(
      broken,
      [
        { title: "cell", classes: "name own-line", cell: (row) => cellLink(site, row) },
        contextColumn(site),
        { title: "status", cell: ({ status }) => statusLabel(status) },
        {
          title: "as of",
          classes: "wide",
          cell: ({ position }) => commitLink(site, site.commits[position].hash),
        },
        { title: "reason", classes: "text", cell: ({ reason }) => reason ?? "" },
      ],
      5,
    ),
  );
}

/**
 * Creates the table of the series that only their latest result shows to be worse.
 * @param {Site} site
 * @param {GroupStep[]} steps
 * @returns {HTMLElement}
 */
function unconfirmedCard(site, steps) {
  return card(
    "Worse in one result so far",
    table(
      steps.toSorted((a, b) => stepSize(b) - stepSize(a)),
      [
        { title: "cell", classes: "name own-line", cell: (step) => cellLink(site, step, true) },
        contextColumn(site),
        { title: "latest", classes: "number", cell: ({ after, unit }) => formatValue(after, unit) },
        { title: "step", cell: (step) => stepLabel(site, step) },
      ],
      3,
    ),
  );
}

/**
 * Creates the table of all series, with the latest value, the sparkline and a step of each.
 * @param {Site} site
 * @param {Overview} overview
 * @param {LatestResult[]} rows
 * @returns {HTMLElement}
 */
function latestCard(site, { newest }, rows) {
  if (rows.length === 0) return card("All benchmarks", faintParagraph("Nothing here matches."));
  const tip = Math.max(...newest);
  return card(
    "All benchmarks",
    table(rows, [
      { title: "cell", classes: "name own-line", cell: (row) => cellLink(site, row) },
      contextColumn(site),
      {
        title: "latest",
        classes: "number",
        cell: (row) =>
          html("span", {}, valueOrStatus(row.value, row.unit, row), ageLabel(site, row, tip)),
      },
      { title: "history", cell: sparkline },
      { title: "step", classes: "wide", cell: ({ step }) => stepLabel(site, step) },
    ]),
  );
}

/**
 * Creates one of the large linked counts at the top of the page.
 * @param {string} href
 * @param {number} count
 * @param {string} noun
 * @param {string} colourClass used only if the count is above zero
 * @returns {HTMLElement}
 */
function tile(href, count, noun, colourClass) {
  const [number, ...words] = formatCount(count, noun).split(" ");
  return html(
    "a",
    { href },
    html("strong", { class: count > 0 ? colourClass : "" }, number),
    " ",
    words.join(" "),
  );
}

/**
 * Tells how many commits of the branch have been measured, and which is the latest.
 * @param {Site} site
 * @returns {HTMLElement}
 */
function latestCommitLine(site) {
  const commits = commitsOfBranch(site, chosenBranch(site));
  const last = commits.at(-1);
  if (!last)
    return faintParagraph(
      "No commit of this branch has been measured. Runs with uncommitted changes are only under ",
      html("a", { href: urlOfView("/compare") }, "Compare"),
      ".",
    );
  return faintParagraph(
    `${formatCount(commits.length, "commit")} measured, up to `,
    commitLink(site, last.hash),
    " of ",
    html("span", { class: "day" }, `${formatDay(last.date)}.`),
  );
}

/**
 * Returns the groups with only their steps of one status that are included, the largest first.
 * @param {ChangeGroup[]} groups
 * @param {string} status
 * @param {(step: GroupStep) => boolean} isIncluded
 * @returns {ChangeGroup[]}
 */
function largestGroups(groups, status, isIncluded) {
  return filterChangeGroups(groups, (step) => step.status === status && isIncluded(step))
    .map((group) => ({ ...group, size: stepSize(largestStep(group)) }))
    .sort((a, b) => b.size - a.size);
}

/**
 * @param {Site} site
 * @param {ChangeGroup[]} standing the largest first
 * @param {(step: GroupStep) => SVGElement} plotOf
 * @returns {HTMLElement}
 */
function standingCard(site, standing, plotOf) {
  const href = urlOfView("/regressions", { q: currentUrl().query.get("q"), order: "size" });
  const cards = standing
    .slice(0, OVERVIEW_GROUPS)
    .map((group) => regressionCard(site, group, plotOf));
  const rest =
    standing.length > OVERVIEW_GROUPS
      ? html("a", { href }, `All ${standing.length} standing regressions`)
      : "";
  return card("Standing regressions", html("div", { class: "regression-cards" }, ...cards), rest);
}

/**
 * In the query, `from` and `to` zoom the chart of the index.
 * @type {View}
 */
async function overviewView(site, query) {
  const [overview, open, curves] = await Promise.all([
    loadOverview(site),
    loadChangeGroups(site, site.files.standing, chosenBranch(site)),
    loadSuiteIndex(site),
    loadCharts(),
  ]);
  const contexts = chosenContexts(site);
  const allBroken = latestOfCells(
    overview.latest.filter(({ status, isRetired }) => isFailure(status) && !isRetired),
  );
  const plotOf = memoize((/** @type {GroupStep} */ step) => stepPlot(site, step));
  const drawHeatMap = heatMapDrawer(site, overview);

  // The chart does not depend on the search, so it and its neighbours stay in place.
  const tiles = html("div", { class: "tiles" });
  const heatMap = html("div", {});
  const [cards, tables] = [html("div", { class: "found" }), html("div", { class: "found" })];
  const indexCard = suiteIndexCard(
    site,
    query,
    curves,
    largestGroups(open, "standing", ({ context }) => contexts[context]),
  );
  const heatCard = card(
    "Where, and since when",
    faintParagraph("Each benchmark's worst cell, relative to its first level."),
    heatMap,
  );
  /** @type {LatestResult[] | undefined} */
  let drawn;
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const rows = overview.latest.filter(isIncluded);
    const broken = allBroken.filter(isIncluded);
    const standing = largestGroups(open, "standing", isIncluded);
    const unconfirmed = largestGroups(open, "unconfirmed", isIncluded).flatMap(({ steps }) =>
      steps.filter(({ position, context, note }) => position === overview.newest[context] && !note),
    );
    const q = currentUrl().query.get("q");
    const href = urlOfView("/regressions", { q, order: "size" });
    tiles.replaceChildren(
      tile(href, standing.length, "standing regression", "bad"),
      tile(urlOfView("/coverage", { q, problems: "1" }), broken.length, "broken cell", "bad"),
      tile(urlOfView("/coverage", { q }), rows.length, "series", ""),
    );
    // Most letters that are typed leave the same rows.
    if (rows.length === drawn?.length && rows.every((row, i) => row === drawn?.[i])) return;
    drawn = rows;
    heatMap.replaceChildren(...drawHeatMap(new Set(rows.map(({ benchmark }) => benchmark))));
    cards.replaceChildren(standing.length > 0 ? standingCard(site, standing, plotOf) : "");
    tables.replaceChildren(
      unconfirmed.length > 0 ? unconfirmedCard(site, unconfirmed) : "",
      broken.length > 0 ? brokenCard(site, broken) : "",
      latestCard(site, overview, rows),
    );
  };
  const toolbar = searchBar(site, draw, branchMenu(site));
  return [
    html(
      "div",
      { class: "masthead" },
      html("div", {}, html("h1", {}, "Overview"), latestCommitLine(site)),
      tiles,
    ),
    ...describeFailedBuilds(site, overview).map((sentence) =>
      html("p", { class: "bad" }, `✕ ${sentence}.`),
    ),
    branchRemark(site),
    toolbar,
    html("div", { class: "side-by-side" }, indexCard, heatCard),
    cards,
    tables,
  ];
}
