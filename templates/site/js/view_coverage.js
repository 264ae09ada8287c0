/* The Coverage page: a table with a row for each cell and a column for each context, which shows
 * the status of the latest result. */

/**
 * Shows a result's status, and below it the reason or the value.
 * @param {LatestResult | undefined} latest undefined if the cell has not been run in this context
 * @returns {Content}
 */
function coverageEntry(latest) {
  if (!latest) return html("span", { class: "faint" }, "not run");
  const detail =
    latest.reason ??
    (latest.value === null ? "" : valueOrStatus(latest.value, latest.unit, latest));
  return html("span", {}, statusLabel(latest.status), html("small", {}, detail));
}

/**
 * In the query, `problems` keeps only the cells that are skipped, broken or unqualified somewhere.
 * @type {View}
 */
async function coverageView(site, query) {
  const latest = (await loadLatest(site)).filter(({ isStale }) => !isStale);
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const rows = latest.filter(isIncluded);
    const contexts = [...new Set(rows.map(({ context }) => context))].sort((a, b) => a - b);
    const all = [
      ...Map.groupBy(rows, ({ benchmark, params }) => JSON.stringify([benchmark, params])).values(),
    ];
    const cells = all.filter(
      (cell) =>
        !query.has("problems") ||
        cell.some(({ status, qualification }) => status !== "ok" || qualification),
    );
    if (cells.length === 0)
      return [
        card(
          "No cells",
          faintParagraph(all.length > 0 ? "Every cell is ok." : "Nothing here matches."),
        ),
      ];
    /** @type {(cell: LatestResult[], context: number) => LatestResult | undefined} */
    const resultIn = (cell, context) => cell.find((row) => row.context === context);
    const columns = contexts.map((context) => {
      const statuses = Map.groupBy(
        all.flatMap((cell) => resultIn(cell, context) ?? []),
        ({ status }) => status,
      );
      const counts = [...statuses].map(([status, { length }]) => `${length} ${status}`).join(", ");
      const title = html("span", {}, contextName(site, context), html("small", {}, counts));
      return {
        title,
        classes: "text",
        cell: (/** @type {LatestResult[]} */ cell) => coverageEntry(resultIn(cell, context)),
      };
    });
    return [
      card(
        formatCount(cells.length, "cell"),
        table(cells, [
          {
            title: "cell",
            classes: "name",
            cell: ([{ benchmark, params }]) => cellLink(site, { benchmark, params }),
          },
          ...columns,
        ]),
      ),
    ];
  };
  return [
    html("h1", {}, "Coverage"),
    faintParagraph("What each cell gave on each device, the last time that it was run."),
    ...searchableSection(
      site,
      draw,
      branchMenu(site),
      flagToggle("only skipped and broken", "problems"),
    ),
  ];
}
