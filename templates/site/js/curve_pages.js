/* Divides a benchmark's curves into pages, where there are too many for one chart. The cells that
 * need attention come first. The pages do not depend on the zoom, and a cell's curves on all devices
 * are on one page. */

/** A chart has no more curves than this, unless a single cell has more. */
const MAX_CURVES = 12;

/**
 * Returns a number that is higher for a series that needs attention more: one that fails, then one
 * with a regression by its size, then any that is still measured.
 * @param {PlotScope} scope
 * @param {Series} series
 * @returns {number}
 */
function troubleOf({ site, branch }, series) {
  const last = series.points().findLast(({ position }) => isOnBranch(site, position, branch));
  if (!last) return -2;
  if (series.retired.includes(branch)) return -1;
  if (isFailure(last.state.status)) return 3;
  const step = mostTellingStep(site, series, branch);
  const rank = step?.isRegression && { standing: 2, unconfirmed: 1 }[step.status];
  return step && rank ? rank + 1 - 1 / (1 + Math.min(stepSize(step), 100)) : 0;
}

/**
 * Returns the series of each page.
 * @param {PlotScope} scope
 * @param {Series[][]} groups the series of each cell, or of each line of cells along an axis
 * @param {number} curvesEach how many curves a group may have in one chart
 * @returns {Series[][][]} for each page, its groups
 */
function pagesOfCurves(scope, groups, curvesEach) {
  const size = Math.max(Math.floor(MAX_CURVES / curvesEach), 1);
  if (groups.length <= size) return [groups];
  const trouble = new Map(
    groups.map((group) => [group, Math.max(...group.map((series) => troubleOf(scope, series)))]),
  );
  const sorted = groups.toSorted((a, b) => (trouble.get(b) ?? 0) - (trouble.get(a) ?? 0));
  return Array.from({ length: Math.ceil(sorted.length / size) }, (_, page) =>
    sorted.slice(page * size, (page + 1) * size),
  );
}

/**
 * Returns the index of the page that the query names, or else of the one that has the open point.
 * @param {PlotScope} scope
 * @param {URLSearchParams} query
 * @param {Series[][][]} pages
 * @returns {number}
 */
function chosenPage({ chosen }, query, pages) {
  const named = chosenValue(
    query,
    "page",
    pages.map((_, i) => `${i + 1}`),
  );
  if (named) return Number(named) - 1;
  return Math.max(
    pages.findIndex((groups) => groups.flat().some((series) => series === chosen?.series)),
    0,
  );
}

/**
 * Says which curves are shown, with the controls that lead to the others. Returns "" for one page.
 * @param {Series[][][]} pages
 * @param {number} page
 * @param {string} noun for one group
 * @returns {Content}
 */
function pager(pages, page, noun) {
  if (pages.length < 2) return "";
  const resets = { point: null, of: null };
  const first = page * pages[0].length + 1;
  /** @type {(id: string, other: number) => Content} */
  const turn = (id, other) =>
    populate(
      button(id, () => navigate({ ...resets, page: `${other + 1}` })),
      { id, ...(pages[other] === undefined && { disabled: true }) },
      [],
    );
  return html(
    "div",
    { class: "toolbar pager" },
    html(
      "span",
      { class: "remark" },
      `These are ${first} to ${first + pages[page].length - 1} of ${formatCount(pages.flat().length, noun)}. Those that fail or have regressed come first.`,
    ),
    turn("Previous", page - 1),
    menu(
      "page",
      "page",
      pages.map((_, i) => [`${i + 1}`, `${i + 1}`]),
      { chosen: `${page + 1}`, resets },
    ),
    turn("Next", page + 1),
  );
}
