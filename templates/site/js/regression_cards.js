/* The worst standing regressions on the Overview page, each with a small plot of its series. */

/** The size of a plot, in SVG units. */
const SMALL_PLOT = { width: 340, height: 84, margin: 5 };

/** It has up to this many points before the step. */
const POINTS_BEFORE_STEP = 150;

/**
 * Draws the points around a step that can be compared with its own, and its two levels.
 * @param {Point[]} all the series' points on the branch
 * @param {Step} step
 * @returns {SVGElement[]}
 */
function stepShapes(all, step) {
  const { width, height, margin } = SMALL_PLOT;
  const at = all.findIndex(({ position }) => position === step.position);
  const first = Math.max(at - POINTS_BEFORE_STEP, 0);
  const points = all.slice(first);
  const values = points.map((point) =>
    isUsable(point) && !explainUnlikeBase(point, all[at]) ? point.value : NaN,
  );
  // A few spikes would flatten the step, so they are left outside.
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  const outliers = Math.floor(sorted.length / 50);
  const ends = [
    sorted[outliers],
    sorted[sorted.length - 1 - outliers],
    step.before,
    step.after,
  ].filter(Number.isFinite);
  const [min, max] = [Math.min(...ends), Math.max(...ends)];
  const x = (/** @type {number} */ i) =>
    (margin + (i * (width - 2 * margin)) / Math.max(points.length - 1, 1)).toFixed(1);
  const y = (/** @type {number} */ value) =>
    (height - margin - ((value - min) / (max - min)) * (height - 2 * margin)).toFixed(1);
  /** @type {(start: number, end: number) => string} */
  const line = (start, end) =>
    values
      .slice(start, end)
      .map((value, i, own) =>
        Number.isFinite(value)
          ? `${Number.isFinite(own[i - 1]) ? "L" : "M"}${x(start + i)} ${y(value)}h0`
          : "",
      )
      .join("");
  const split = at - first;
  return [
    svg("path", { class: "level", d: `M0 ${y(step.before)}H${width}` }),
    svg("path", { class: "before", d: line(0, split) }),
    svg("path", { class: "after", d: line(Math.max(split - 1, 0), values.length) }),
  ];
}

/**
 * Returns the plot of a step, which is filled in once its series has been loaded.
 * @param {Site} site
 * @param {GroupStep} step
 * @returns {SVGElement}
 */
function stepPlot(site, step) {
  const plot = svg("svg", {
    class: "step-plot",
    viewBox: `0 0 ${SMALL_PLOT.width} ${SMALL_PLOT.height}`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  });
  const branch = chosenBranch(site);
  const fill = async () => {
    const { seriesList } = await loadBenchmark(site, step.benchmark);
    const series = seriesList.find(
      ({ cell, context, metric, unit }) =>
        cell === formatParams(step.params) &&
        context === step.context &&
        metric === step.metric &&
        unit === step.unit,
    );
    const points = series?.points().filter(({ position }) => isOnBranch(site, position, branch));
    if (points) plot.append(...stepShapes(points, step));
  };
  fill().catch(() => plot.append(svg("text", { x: 0, y: 20 }, "Its history did not load.")));
  return plot;
}

/**
 * Creates the card of a group's largest step.
 * @param {Site} site
 * @param {ChangeGroup} group
 * @param {(step: GroupStep) => SVGElement} plotOf
 * @returns {HTMLElement}
 */
function regressionCard(site, group, plotOf) {
  const step = largestStep(group);
  const { hash, date, subject } = site.commits[group.position];
  const levels = `${formatValue(step.before, step.unit)} → ${formatValue(step.after, step.unit)}`;
  const doubt = [describeStepInGroup(site, group, step), describeSilence(site, step)]
    .filter(Boolean)
    .join(", ");
  const all = html("a", { href: urlOfView("/regressions", { commit: hash }) }, "details");
  return html(
    "article",
    {},
    changeGroupHeading(site, group),
    html(
      "p",
      { class: "faint subject", title: subject },
      [formatDay(date), subject].filter(Boolean).join(" · "),
    ),
    html(
      "a",
      { href: cellUrl(site, step, true), "aria-label": `The history of ${step.benchmark}` },
      plotOf(step),
    ),
    html("p", { class: "name" }, cellLink(site, step, true)),
    site.contexts.length > 1 ? html("p", { class: "wide" }, contextLabel(site, step.context)) : "",
    html(
      "p",
      {},
      levels,
      doubt && html("span", { class: "faint" }, `, ${doubt}`),
      " · ",
      ...changeGroupLinks(site, group),
      " · ",
      all,
    ),
    group.changes.length > 0 ? remark(`It may not be the code: ${group.changes[0]}.`) : "",
  );
}
