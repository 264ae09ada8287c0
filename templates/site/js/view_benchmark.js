/* The page of one benchmark: its controls, and a panel with a chart for each context. */

/** A panel draws no more curves than this. */
const MAX_CURVES = 12;

/**
 * Returns the values that the series have on each axis.
 * @param {Series[]} seriesList
 * @returns {Map<string, string[]>}
 */
function axesOf(seriesList) {
  const pairs = Map.groupBy(
    seriesList.flatMap(({ params }) => Object.entries(params)),
    ([axis]) => axis,
  );
  return new Map(
    [...pairs].map(([axis, values]) => [axis, [...new Set(values.map(([, value]) => value))]]),
  );
}

/**
 * Returns the axis values that are switched off, each as "axis=value". They are those in the
 * query's `hide`, or, if it names a `cell`, all except that cell's.
 * @param {Series[]} seriesList
 * @param {URLSearchParams} query
 * @returns {Set<string>}
 */
function hiddenValues(seriesList, query) {
  const only = seriesList.find(({ cell }) => cell === query.get("cell"));
  if (!only) return new Set(query.getAll("hide"));
  return new Set(
    [...axesOf(seriesList)].flatMap(([axis, values]) =>
      values
        .filter((value) => value !== axisValue(only.params, axis))
        .map((value) => `${axis}=${value}`),
    ),
  );
}

/**
 * Creates a row of buttons for each axis, which switch its values on and off.
 * @param {Map<string, string[]>} axes
 * @param {Set<string>} hidden from hiddenValues()
 * @returns {HTMLElement[]}
 */
function axisToggles(axes, hidden) {
  return [...axes].map(([axis, values], index) => {
    const pairs = values.map((value) => `${axis}=${value}`);
    const others = [...hidden].filter((pair) => !pairs.includes(pair));
    const toggles = pairs.map((pair, i) => {
      const hide = hidden.has(pair)
        ? [...hidden].filter((other) => other !== pair)
        : [...hidden, pair];
      return toggle(`value-${index}-${i}`, values[i] || '""', !hidden.has(pair), {
        cell: null,
        hide,
      });
    });
    const areAllShown = others.length === hidden.size;
    const all = button(areAllShown ? "none" : "all", () =>
      navigate({ cell: null, hide: areAllShown ? [...others, ...pairs] : others }),
    );
    populate(all, { id: `values-${index}`, class: "quiet" }, []);
    return html(
      "div",
      { class: "toolbar", role: "group", "aria-label": axis },
      html("span", { class: "faint" }, axis),
      ...toggles,
      values.length > 2 ? all : "",
    );
  });
}

/**
 * @typedef {object} PanelLayout
 * @property {?string} axis the axis to plot against, or null to plot the history
 * @property {boolean} isCombined whether all contexts share one panel
 * @property {Map<string, number>} styles the style of each label so far, so that a curve looks the
 *   same in every panel
 */

/**
 * Returns the value to which a series is shown relative: its last usable one up to the base commit,
 * or else its first. Returns 1 if there is no base, or no such value.
 * @param {Point[]} points
 * @param {Commit | undefined} base
 * @returns {number}
 */
function baseValue(points, base) {
  if (!base) return 1;
  const usable = points.filter(({ value }) => value !== 0 && !Number.isNaN(value));
  const point = usable.findLast(({ position }) => position <= base.position) ?? usable[0];
  return point?.value ?? 1;
}

/**
 * Groups the series into curves, and returns the series of the first MAX_CURVES curves with the
 * points to draw. In a plot against an axis, each series gives only its last point.
 * @param {PlotScope} scope
 * @param {Series[]} seriesList
 * @param {PanelLayout} layout
 * @returns {PlottedSeries[]}
 */
function choosePlottedSeries({ site, commits, base }, seriesList, { axis, isCombined, styles }) {
  const shown = new Set(commits.map(({ position }) => position));
  const curves = Map.groupBy(seriesList, (series) => {
    const params = Object.fromEntries(
      Object.entries(series.params).filter(([name]) => name !== axis),
    );
    return [formatParams(params), isCombined ? contextName(site, series.context) : ""]
      .filter(Boolean)
      .join(" · ");
  });
  return [...curves]
    .slice(0, MAX_CURVES)
    .flatMap(([label, ofCurve]) =>
      ofCurve.map((series) => {
        const all = series.points();
        const points = all.filter(({ position }) => shown.has(position));
        const scale = baseValue(all, base);
        if (!styles.has(label)) styles.set(label, styles.size);
        return {
          series,
          label,
          style: styles.get(label) ?? 0,
          points: axis === null ? points : points.slice(-1),
          scale,
        };
      }),
    )
    .filter(({ points }) => points.length > 0);
}

/**
 * Creates the table below a chart, with the latest value and the latest step of each series.
 * @param {PlotScope} scope
 * @param {PlottedSeries[]} plottedList
 * @param {boolean} isCombined whether the series are of several contexts
 * @returns {HTMLElement}
 */
function legendTable({ site, benchmark }, plottedList, isCombined) {
  const last = (/** @type {PlottedSeries} */ { points }) => points[points.length - 1];
  /** @param {PlottedSeries} plotted */
  const latest = (plotted) => {
    const { position, value, state } = last(plotted);
    return html(
      "a",
      { href: urlWith(pointQuery(plotted.series, position, site)) },
      valueOrStatus(value, plotted.series.unit, state),
    );
  };
  /** @param {PlottedSeries} plotted */
  const precision = (plotted) => {
    const { value, low, high } = last(plotted);
    if (!(low <= high && value)) return "";
    const halfWidthPct = Math.abs((high - low) / value) * 50;
    return `±${halfWidthPct.toFixed(1)}%`;
  };
  const branch = chosenBranch(site);
  return table(
    plottedList,
    [
      {
        title: "cell",
        classes: "name",
        cell: ({ style, series }) =>
          html(
            "span",
            {},
            swatch(style),
            [series.cell, isCombined ? contextName(site, series.context) : ""]
              .filter(Boolean)
              .join(" · ") || benchmark,
          ),
      },
      { title: "latest", classes: "number", cell: latest },
      {
        title: "precision",
        classes: "number wide",
        cell: precision,
        isHidden: !plottedList.some(precision),
      },
      {
        title: "check or reason",
        classes: "text wide",
        cell: (plotted) => last(plotted).state.reason ?? last(plotted).state.qualification,
      },
      {
        title: "latest step",
        isHidden: plottedList[0].series.role !== "primary",
        cell: ({ series }) =>
          latestStepLabel(
            site,
            series.steps.findLast(({ position }) => isOnBranch(site, position, branch)),
          ),
      },
    ],
    MAX_CURVES,
  );
}

/**
 * Creates a card with a chart and its legend for each context and unit, or only for each unit if
 * the query has `together`.
 * @param {PlotScope} scope
 * @param {Series[]} seriesList
 * @param {URLSearchParams} query
 * @returns {Content[]}
 */
function panelsOf(scope, seriesList, query) {
  const x = query.get("x") ?? "";
  const axis = x.startsWith(AXIS_PREFIX) ? x.slice(AXIS_PREFIX.length) : null;
  const layout = { axis, isCombined: query.has("together"), styles: new Map() };
  const usable = seriesList
    .filter(({ params }) => axis === null || axisValue(params, axis) !== undefined)
    .sort((a, b) => a.context - b.context);
  const groups = Map.groupBy(
    usable,
    ({ context, unit }) => `${layout.isCombined || context} ${unit}`,
  );
  const panels = [...groups.values()].flatMap((group) => {
    const plottedList = choosePlottedSeries(scope, group, layout);
    if (plottedList.length === 0) return [];
    const { device, machine, environment } = scope.site.contexts[group[0].context];
    const where = device === "unknown" ? machine : `${device} on ${machine}`;
    const title = layout.isCombined ? "All devices" : where;
    const plot =
      axis === null
        ? historyPlot(scope, plottedList, x === "date")
        : axisPlot(scope, plottedList, axis, axesOf(group).get(axis) ?? []);
    const isTruncated = plot.curves.length === MAX_CURVES && plottedList.length < group.length;
    return card(
      title,
      faintParagraph(
        [
          `${group[0].metric}, ${group[0].better} is better`,
          layout.isCombined ? "" : `environment ${environment}`,
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      ...figure(plot, `${scope.benchmark}, ${title}`),
      isTruncated
        ? html(
            "p",
            { class: "remark" },
            `These are ${plottedList.length} of ${group.length} cells. Switch some values off to see the others.`,
          )
        : "",
      legendTable(scope, plottedList, layout.isCombined),
    );
  });
  return panels.length > 0
    ? panels
    : [
        card(
          "No results",
          faintParagraph("The values, filters and commits chosen leave nothing to draw."),
        ),
      ];
}

/**
 * Creates the controls for the x axis, the range of commits, the base commit and the scale.
 * @param {Site} site
 * @param {Commit[]} commits the branch's commits since the benchmark was first measured
 * @param {Map<string, string[]>} axes
 * @param {URLSearchParams} query
 * @returns {Content[]}
 */
function viewMenus(site, commits, axes, query) {
  const hashOf = (/** @type {string} */ key) => findCommit(site, query.get(key))?.hash;
  /** @type {Choices} */
  const xs = [...axes]
    .filter(([, values]) => values.length > 1)
    .map(([axis]) => [AXIS_PREFIX + axis, axis]);
  /** @type {Choices} */
  const spans = [20, 100, 500]
    .filter((count) => count < commits.length)
    .map((count) => [commits[commits.length - count].hash, `last ${count}`]);
  const from = query.get("from");
  if (from && (query.has("to") || !spans.some(([hash]) => hash === from)))
    spans.unshift([from, "zoomed"]);
  const isAlongAxis = query.get("x")?.startsWith(AXIS_PREFIX);
  const choices = commitChoices(commits);
  return [
    menu("x axis", "x", [["", "commit"], ["date", "date"], ...xs], {
      resets: { from: null, to: null },
    }),
    isAlongAxis
      ? menu("at", "to", [["", "latest"], ...choices], { chosen: hashOf("to") })
      : menu("commits", "from", [["", "all"], ...spans], { resets: { to: null } }),
    menu("relative to", "base", [["", "nothing"], ...choices], { chosen: hashOf("base") }),
    flagToggle("log scale", "log"),
  ];
}

/**
 * In the query, `name` and `metric` choose what to plot. `x` is "date" or an axis, `from` and `to`
 * limit the commits, and `base` makes the values relative. Throws if there is no such benchmark.
 * @type {View}
 */
async function benchmarkView(site, query) {
  const [name, ...files] =
    site.benchmarks.find(([candidate]) => candidate === query.get("name")) ?? [];
  if (name === undefined)
    throw new Error(
      `There is no benchmark "${query.get("name") ?? ""}". The overview lists them all.`,
    );
  // Chart.js is loaded here, since no other page needs it.
  /** @type {[unknown, ...BenchmarkSeries[]]} */
  const [, ...seriesFiles] = await Promise.all([
    load(document.body.dataset.charts ?? ""),
    ...files.map(load),
  ]);
  const all = seriesFiles.flatMap(unpackSeries);
  const withValues = [...Map.groupBy(all, ({ metric }) => metric)].filter(([, ofMetric]) =>
    ofMetric.some(hasValues),
  );
  const metrics = withValues.map(([metric]) => metric);
  const metric =
    metrics.find((candidate) => candidate === query.get("metric")) ?? metrics[0] ?? "time";
  const seriesList = seriesOfMetric(all, metric);
  const branch = chosenBranch(site);
  const contexts = chosenContexts(site);
  const axes = axesOf(seriesList);
  const hidden = hiddenValues(seriesList, query);
  // A plot of one cell against an axis needs all the values of that axis.
  const x = query.get("x") ?? "";
  if (query.has("cell"))
    for (const pair of hidden) if (`${AXIS_PREFIX}${pair}`.startsWith(`${x}=`)) hidden.delete(pair);
  const shown = seriesList.filter(
    ({ params, context }) =>
      contexts[context] && !Object.entries(params).some((pair) => hidden.has(pair.join("="))),
  );

  const first = all.reduce((min, { firstPosition }) => Math.min(min, firstPosition), Infinity);
  const commits = site.commits.filter(
    ({ position }) => position >= first && isOnBranch(site, position, branch),
  );
  const [from, to, base] = ["from", "to", "base"].map((key) => findCommit(site, query.get(key)));
  const scope = {
    site,
    benchmark: name,
    base,
    commits: commits.filter(
      ({ position }) => position >= (from?.position ?? 0) && position <= (to?.position ?? Infinity),
    ),
  };
  const used = [...new Set(seriesList.map(({ context }) => site.contexts[context]))];
  const { boundary, cache, reference, version } = seriesFiles[0].benchmark;
  return [
    html("h1", {}, name),
    definitionList([
      ["Timed", boundary],
      ["Caches", cache],
      ["Checked against", reference],
      ["Version", version && formatHash(version)],
    ]),
    controlBar(
      menu(
        "metric",
        "metric",
        metrics.map((candidate) => [candidate, candidate]),
        { chosen: metric, resets: { point: null, of: null } },
      ),
      ...contextMenus(used),
      branchMenu(site),
      ...viewMenus(site, commits, axes, query),
      used.length > 1 ? flagToggle("one panel", "together") : "",
    ),
    ...axisToggles(axes, hidden),
    await pointCard(site, seriesFiles[0].benchmark, seriesList, query),
    ...panelsOf(scope, shown, query),
    faintParagraph("Click a point for its samples and provenance. Drag across a history to zoom."),
  ];
}
