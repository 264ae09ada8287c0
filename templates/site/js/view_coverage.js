/* The Coverage page: a table with a row for each cell and a column for each context, which shows
 * the status of the latest result. */

/**
 * Returns a cell's status for this page. It is not ok just because it was before a build that failed.
 * @param {Overview} overview
 * @param {LatestResult} latest
 * @returns {string}
 */
function coverageStatus({ failed_builds }, { status, context, position, isRetired }) {
  if (isRetired) return "retired";
  return failed_builds[context] > position ? "did not build" : status;
}

/**
 * Shows a result's status, and below it the reason or the value, and its age.
 * @param {Site} site
 * @param {Overview} overview
 * @param {LatestResult | undefined} latest undefined if the cell has not been run in this context
 * @returns {Content}
 */
function coverageEntry(site, overview, latest) {
  if (!latest) return html("span", { class: "faint" }, "not run");
  const status = coverageStatus(overview, latest);
  const when = formatCommit(site.commits[latest.position]);
  if (status === "retired")
    return html(
      "span",
      { class: "faint" },
      "retired",
      html("small", {}, `last measured at ${when}`),
    );
  if (status === "did not build")
    return html("span", {}, statusLabel(status), html("small", {}, `${latest.status} at ${when}`));
  const detail =
    latest.reason ??
    (latest.value === null ? "" : valueOrStatus(latest.value, latest.unit, latest));
  return html(
    "span",
    {},
    statusLabel(status),
    html("small", {}, latest.metric === "time" ? "" : `${latest.metric}: `, detail),
    ageLabel(site, latest, overview.newest[latest.context]),
  );
}

/**
 * Returns the column of one context.
 * @param {Site} site
 * @param {Overview} overview
 * @param {LatestResult[]} results of its cells
 * @returns {Column<LatestResult[]>}
 */
function coverageColumn(site, overview, results) {
  const [{ context }] = results;
  const statuses = Map.groupBy(results, (latest) => coverageStatus(overview, latest));
  const counts = [...statuses].map(([status, { length }]) => `${length} ${status}`).join(", ");
  const newest = `up to ${formatCommit(site.commits[overview.newest[context]])}`;
  return {
    title: html(
      "span",
      {},
      contextLabel(site, context),
      html("small", {}, counts),
      html("small", {}, newest),
    ),
    classes: "text",
    cell: (cell) =>
      coverageEntry(
        site,
        overview,
        cell.find((latest) => latest.context === context),
      ),
  };
}

/**
 * In the query, `problems` keeps only the cells that are skipped, broken or in doubt somewhere.
 * @type {View}
 */
async function coverageView(site, query) {
  const overview = await loadOverview(site);
  const latest = latestOfCells(overview.latest);
  const keyOf = memoize((/** @type {LatestResult} */ { benchmark, params }) =>
    JSON.stringify([benchmark, params]),
  );
  /** @type {(result: LatestResult) => boolean} */
  const hasProblem = (result) =>
    !result.isRetired && (coverageStatus(overview, result) !== "ok" || warningOf(result) !== "");
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const results = latest.filter(isIncluded);
    const all = [...Map.groupBy(results, keyOf).values()];
    const cells = isChosen(query, "problems") ? all.filter((cell) => cell.some(hasProblem)) : all;
    if (cells.length === 0)
      return [
        card(
          "No cells",
          faintParagraph(all.length > 0 ? "Every cell is ok." : "Nothing here matches."),
        ),
      ];
    const columns = [...Map.groupBy(results, ({ context }) => context)]
      .sort(([a], [b]) => overview.newest[b] - overview.newest[a] || a - b)
      .map(([, own]) => coverageColumn(site, overview, own));
    /** @type {Column<LatestResult[]>} */
    const names = {
      title: "cell",
      classes: "name",
      cell: ([{ benchmark, params }]) => cellLink(site, { benchmark, params }),
    };
    return [card(formatCount(cells.length, "cell"), table(cells, [names, ...columns]))];
  };
  return [
    html("h1", {}, "Coverage"),
    faintParagraph("What each cell gave on each device, the last time that it was run."),
    branchRemark(site),
    ...describeFailedBuilds(site, overview).map((sentence) =>
      html("p", { class: "bad" }, `✕ ${sentence}.`),
    ),
    ...searchableSection(
      site,
      draw,
      branchMenu(site),
      flagToggle("only skipped and broken", "problems"),
    ),
  ];
}
