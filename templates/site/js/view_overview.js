/* The Overview page. It starts with what needs attention, which is standing regressions and
 * broken cells, and then lists every series. */

/** How many change groups are shown here. A link leads to the rest. */
const OVERVIEW_GROUPS = 4;

/**
 * Draws a series' history in miniature. Each character of `spark` is one point: a letter from "A"
 * for the lowest value upwards, "!" for a failure, or "-" for a gap.
 * @param {LatestResult} latest
 * @returns {SVGElement}
 */
function sparkline({ spark, step }) {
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
  const colourClass = step?.status === "standing" ? stepColourClass(step) : "";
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
        { title: "cell", classes: "name", cell: (row) => cellLink(site, row) },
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
 * Creates the table of all series, with the latest value, sparkline and latest step of each.
 * @param {Site} site
 * @param {LatestResult[]} rows
 * @returns {HTMLElement}
 */
function latestCard(site, rows) {
  if (rows.length === 0) return card("All benchmarks", faintParagraph("Nothing here matches."));
  /** @param {LatestResult} row */
  const latest = (row) =>
    html(
      "span",
      {},
      valueOrStatus(row.value, row.unit, row),
      row.isStale ? html("small", {}, `as of ${formatHash(site.commits[row.position].hash)}`) : "",
    );
  return card(
    "All benchmarks",
    table(rows, [
      { title: "cell", classes: "name", cell: (row) => cellLink(site, row) },
      contextColumn(site),
      { title: "latest", classes: "number", cell: latest },
      { title: "history", cell: sparkline },
      { title: "latest step", classes: "wide", cell: ({ step }) => latestStepLabel(site, step) },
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
 * Tells how many commits of the branch have been measured, which is the latest, and where that one
 * did not build.
 * @param {Site} site
 * @returns {HTMLElement}
 */
function latestCommitLine(site) {
  const branch = chosenBranch(site);
  const commits = site.commits.filter(({ position }) => isOnBranch(site, position, branch));
  const last = commits.at(-1);
  if (!last) return faintParagraph("No commit of this branch has been measured.");
  const unbuilt = last.unbuilt.map((where) =>
    html("span", { class: "bad" }, ` ✕ It did not build on ${where}.`),
  );
  return faintParagraph(
    `${formatCount(commits.length, "commit")} measured, up to `,
    commitLink(site, last.hash),
    ` of ${formatDay(last.date)}.`,
    ...unbuilt,
  );
}

/** @type {View} */
async function overviewView(site) {
  const [latest, standingGroups] = await Promise.all([
    loadLatest(site),
    loadChangeGroups(site, site.files.standing),
  ]);
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const rows = latest.filter(isIncluded);
    const groups = filterChangeGroups(
      standingGroups,
      (step) => isIncluded(step) && isUnresolved(step),
    );
    const broken = rows.filter(
      ({ status, isStale, metric }) => isFailure(status) && !isStale && metric === "time",
    );
    const href = urlOfView("/regressions", { q: currentUrl().query.get("q") });
    const tiles = html(
      "div",
      { class: "tiles" },
      tile(
        href,
        groups.filter(({ steps }) => steps[0].status === "standing").length,
        "standing regression",
        "bad",
      ),
      tile(urlOfView("/coverage", { problems: "1" }), broken.length, "broken cell", "bad"),
      tile(urlOfView("/coverage"), rows.length, "series", ""),
    );
    const rest =
      groups.length > OVERVIEW_GROUPS
        ? html("a", { href }, `All ${groups.length} commits with regressions`)
        : "";
    const articles = groups
      .slice(0, OVERVIEW_GROUPS)
      .map((group) => changeGroupArticle(site, group, 3));
    return [
      tiles,
      groups.length > 0 ? card("Standing regressions", ...articles, rest) : "",
      broken.length > 0 ? brokenCard(site, broken) : "",
      latestCard(site, rows),
    ];
  };
  return [
    html("h1", {}, "Overview"),
    latestCommitLine(site),
    ...searchableSection(site, draw, branchMenu(site)),
  ];
}
