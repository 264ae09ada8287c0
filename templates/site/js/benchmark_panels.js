/* The panels of a benchmark's page: a chart for each context, and a table below it. */

/**
 * @typedef {object} PanelLayout
 * @property {?string} axis the axis to plot against, or null to plot the history
 * @property {Commit | undefined} at the commit of a plot against an axis, if one was chosen
 * @property {boolean} isByDate
 * @property {boolean} isCombined whether all contexts share one panel
 */

/**
 * Returns a series' parameters, without the axis that it is plotted against.
 * @param {Series} series
 * @param {?string} axis
 * @returns {string}
 */
function curveName({ params }, axis) {
  return formatParams(Object.fromEntries(Object.entries(params).filter(([name]) => name !== axis)));
}

/**
 * Returns the series with the points to draw.
 * @param {PlotScope} scope
 * @param {Series[]} seriesList
 * @param {PanelLayout} layout
 * @param {Set<number>} shown the positions of the commits to draw
 * @param {Map<string, number>} styles of each label so far, so that a curve looks the same in every panel
 * @returns {PlottedSeries[]}
 */
function plottedSeriesOf({ site, base }, seriesList, { axis, isCombined }, shown, styles) {
  return seriesList.map((series) => {
    const label = [
      curveName(series, axis),
      isCombined ? shortContextNames(site)[series.context] : "",
    ]
      .filter(Boolean)
      .join(" · ");
    if (!styles.has(label)) styles.set(label, styles.size);
    const all = series.points();
    return {
      series,
      label,
      style: styles.get(label) ?? 0,
      points: all.filter(({ position }) => shown.has(position)),
      base: all.find(({ position }) => position === base?.position),
    };
  });
}

/**
 * Returns the newest of the scope's commits at which any of the series has a point.
 * @param {PlotScope} scope
 * @param {Series[]} seriesList
 * @returns {Commit | undefined}
 */
function newestMeasured({ commits }, seriesList) {
  const measured = new Set(
    seriesList.flatMap((series) => series.points().map(({ position }) => position)),
  );
  return commits.findLast(({ position }) => measured.has(position));
}

/**
 * Says why a series has nothing to draw, and where it was last measured before that.
 * @param {PlotScope} scope
 * @param {Series} series
 * @param {number} end the position of the last commit that is drawn
 * @returns {Content}
 */
function absenceLabel({ site, branch }, series, end) {
  const last = series
    .points()
    .findLast(({ position }) => position <= end && isOnBranch(site, position, branch));
  const when = last
    ? html("small", {}, `last measured at ${formatCommit(site.commits[last.position])}`)
    : "";
  return html("span", { class: "faint" }, "not measured here", when);
}

/**
 * Creates the table below a chart, with the last value that is drawn of each series, and its step.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @param {PanelLayout} layout
 * @param {number} newest the position of the panel's latest point
 * @returns {HTMLElement}
 */
function legendTable(scope, plottedList, { axis, isCombined }, newest) {
  const { site, benchmark, branch } = scope;
  const end = scope.commits[scope.commits.length - 1].position;
  const isCut = end !== commitsOfBranch(site, branch).at(-1)?.position;
  /** @type {(show: (point: Point, plotted: PlottedSeries) => Content) => (plotted: PlottedSeries) => Content} */
  const ofLast = (show) => (plotted) => {
    const last = plotted.points.at(-1);
    return last ? show(last, plotted) : "";
  };
  const value = ofLast(({ position, value, state }, { series }) => {
    const isRetired =
      series.retired.includes(branch) &&
      series.points().findLast((point) => isOnBranch(site, point.position, branch))?.position ===
        position;
    return html(
      "span",
      {},
      html(
        "a",
        { href: urlWith(pointQuery(series, position, site)) },
        valueOrStatus(value, series.unit, state),
      ),
      ageLabel(site, { position, isRetired }, newest),
    );
  });
  const ratio = ofLast((point, plotted) =>
    formatRatio(point.value / divisorOf(scope, plotted, point)).replace(/.$/, "$&×"),
  );
  const precision = ofLast(({ value, low, high }) =>
    low <= high && value ? `±${(Math.abs((high - low) / value) * 50).toFixed(1)}%` : "",
  );
  const reason = ofLast(
    ({ state }) =>
      state.reason ?? (state.qualification === "unvalidated" ? "" : state.qualification),
  );
  /** @param {PlottedSeries} plotted */
  const name = ({ style, series }) =>
    html(
      "span",
      {},
      swatch(style),
      ...wrappable(
        [series.cell, isCombined ? shortContextNames(site)[series.context] : ""]
          .filter(Boolean)
          .join(" · ") || benchmark,
      ),
    );
  return table(
    plottedList,
    [
      { title: "cell", classes: "name own-line", cell: name },
      {
        title: axis !== null ? "value" : isCut ? "last shown" : "latest",
        classes: "number",
        cell: (plotted) => value(plotted) || absenceLabel(scope, plotted.series, newest),
      },
      { title: "relative", classes: "number", cell: ratio, isHidden: !scope.base },
      {
        title: "precision",
        classes: "number wide",
        cell: precision,
        isHidden: !plottedList.some(precision),
      },
      {
        title: "check or reason",
        classes: "text wide",
        cell: reason,
        isHidden: !plottedList.some(reason),
      },
      {
        title: "step",
        isHidden: plottedList[0].series.role !== "primary",
        cell: ({ series }) =>
          stepLabel(
            site,
            mostTellingStep(
              site,
              {
                steps: series.steps.filter(
                  ({ position }) => position <= (axis === null ? end : newest),
                ),
              },
              branch,
            ),
          ),
      },
    ],
    MAX_CURVES,
  );
}

/**
 * Returns a remark for each reason that some of the series lack ratios.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @returns {HTMLElement[]}
 */
function missingRatioRemarks(scope, plottedList) {
  const reasons = Map.groupBy(plottedList, (plotted) => explainMissingRatios(scope, plotted));
  reasons.delete("");
  return [...reasons].map(([reason, group]) => {
    const names = group.map(
      ({ series, label }) =>
        (label.includes(series.cell) ? label : `${series.cell} ${label}`) || scope.benchmark,
    );
    return remark(
      `${group.length > 3 ? formatCount(group.length, "cell") : names.join(", ")}: ${reason}.`,
    );
  });
}

/**
 * @param {PlotScope} scope
 * @param {Series[]} seriesList of one unit, and of one context unless the layout combines them
 * @param {PanelLayout} layout
 * @param {Commit | undefined} newest the panel's latest commit, or the one of a plot against an axis
 * @param {Map<string, number>} styles as for plottedSeriesOf()
 * @returns {HTMLElement}
 */
function panelOf(scope, seriesList, layout, newest, styles) {
  const { axis, isCombined, isByDate } = layout;
  const [{ context, metric, unit, better }] = seriesList;
  const { device, machine, environment } = scope.site.contexts[context];
  const title = isCombined
    ? "All devices"
    : device === "unknown"
      ? machine
      : `${device} on ${machine}`;
  if (!newest)
    return card(
      title,
      faintParagraph(`Nothing was measured at these commits in the environment ${environment}.`),
    );

  const shown = new Set((axis === null ? scope.commits : [newest]).map(({ position }) => position));
  const plottedList = plottedSeriesOf(scope, seriesList, layout, shown, styles);
  const plot =
    axis === null
      ? historyPlot(scope, plottedList, isByDate)
      : axisPlot(scope, plottedList, axis, axesOf(seriesList).get(axis) ?? []);
  const about = [
    `${metric} in ${unit || "no unit"}, ${better} is better`,
    axis === null ? "" : `at ${formatCommit(newest)}`,
    scope.base ? `relative to ${formatCommit(scope.base)}` : "",
    isCombined ? "" : `environment ${environment}`,
  ];
  return card(
    title,
    faintParagraph(about.filter(Boolean).join(" · ")),
    ...missingRatioRemarks(scope, plottedList),
    scope.isLog && plot.curves.some(({ chartPoints }) => chartPoints.some(({ y }) => y <= 0))
      ? remark("A logarithmic scale cannot show the values that are zero or negative.")
      : "",
    ...figure(plot, `${scope.benchmark}, ${title}`),
    legendTable(scope, plottedList, layout, newest.position),
  );
}

/**
 * Creates the pager, and a card for each context and unit, or only for each unit if the layout
 * combines the contexts. Those that were measured last come first.
 * @param {PlotScope} scope
 * @param {Series[]} seriesList
 * @param {PanelLayout} layout
 * @param {URLSearchParams} query
 * @returns {Content[]}
 */
function panelsOf(scope, seriesList, layout, query) {
  const { site, branch } = scope;
  const usable = seriesList.filter(
    (series) =>
      (layout.axis === null || axisValue(series.params, layout.axis) !== undefined) &&
      series.points().some(({ position }) => isOnBranch(site, position, branch)),
  );
  if (usable.length === 0 || scope.commits.length === 0)
    return [
      card(
        "No results",
        faintParagraph("The values, filters and commits chosen leave nothing to draw."),
      ),
    ];

  const groups = [...Map.groupBy(usable, (series) => curveName(series, layout.axis)).values()];
  const pages = pagesOfCurves(
    scope,
    groups,
    layout.isCombined ? new Set(usable.map(({ context }) => context)).size : 1,
  );
  const page = chosenPage(scope, query, pages);
  /** @type {(series: Series) => string} */
  const panelKey = ({ context, unit }) => `${layout.isCombined || context} ${unit}`;
  const ofAllPages = Map.groupBy(usable, panelKey);
  const styles = new Map();
  const panels = [...Map.groupBy(pages[page].flat(), panelKey)]
    .map(([key, own]) => ({
      own,
      newest: layout.at ?? newestMeasured(scope, ofAllPages.get(key) ?? []),
    }))
    .sort(
      (a, b) =>
        (b.newest?.position ?? -1) - (a.newest?.position ?? -1) ||
        a.own[0].context - b.own[0].context,
    );
  return [
    pager(pages, page, layout.axis === null ? "cell" : "curve"),
    ...panels.map(({ own, newest }) => panelOf(scope, own, layout, newest, styles)),
  ];
}
