/* The page of one benchmark: what it is, its controls, and the panels of benchmark_panels.js. */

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
  const cell = chosenValue(
    query,
    "cell",
    seriesList.map((series) => series.cell),
  );
  const only = seriesList.find((series) => series.cell === cell);
  if (!only) {
    const known = [...axesOf(seriesList)].flatMap(([axis, values]) =>
      values.map((value) => `${axis}=${value}`),
    );
    for (const pair of query.getAll("hide"))
      if (!known.includes(pair))
        addNotice(query, `No cell has ${pair}, so hiding it changes nothing.`);
    return new Set(query.getAll("hide"));
  }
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
        page: null,
        hide,
      });
    });
    const areAllShown = others.length === hidden.size;
    const all = button(areAllShown ? "none" : "all", () =>
      navigate({ cell: null, page: null, hide: areAllShown ? [...others, ...pairs] : others }),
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
 * Creates the controls for the x axis, the range of commits, the base commit and the scale.
 * @param {Site} site
 * @param {Commit[]} commits the branch's commits since the benchmark was first measured
 * @param {Map<string, string[]>} axes
 * @param {URLSearchParams} query
 * @returns {Content[]}
 */
function viewMenus(site, commits, axes, query) {
  const hashOf = (/** @type {string} */ key) => resolveName(site, query.get(key) ?? "");
  /** @type {Choices} */
  const xs = [...axes]
    .filter(([, values]) => values.length > 1)
    .map(([axis]) => [AXIS_PREFIX + axis, axis]);
  /** @type {Choices} */
  const spans = [20, 100, 500]
    .filter((count) => count < commits.length)
    .map((count) => [commits[commits.length - count].hash, `last ${count}`]);
  const from = query.get("from") ?? "";
  const isZoomed = query.has("to") || (from && !spans.some(([hash]) => hash === from));
  const first = from || commits[0]?.hash;
  if (isZoomed) spans.unshift([first, "zoomed"]);
  const isAlongAxis = query.get("x")?.startsWith(AXIS_PREFIX);
  const choices = commitChoices(commits);
  return [
    menu("x axis", "x", [["", "commit"], ["date", "date"], ...xs], {
      resets: { from: null, to: null, page: null },
    }),
    isAlongAxis
      ? menu("at", "to", [["", "latest"], ...choices], { chosen: hashOf("to") })
      : menu("commits", "from", [["", "all"], ...spans], {
          chosen: isZoomed ? first : from,
          resets: { to: null },
        }),
    menu("relative to", "base", [["", "nothing"], ...choices], { chosen: hashOf("base") }),
    flagToggle("log scale", "log"),
  ];
}

/**
 * Returns the command that measures just this benchmark.
 * @param {string} name
 * @returns {string}
 */
function commandToMeasure(name) {
  const pattern = `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
  return `bstore run --bench '${pattern.replaceAll("'", "'\\''")}'`;
}

/**
 * Loads the command line that one cell of a benchmark last ran, if the benchmark is a command and
 * the site has that.
 * @param {Site} site
 * @param {string} benchmark
 * @param {Series[]} seriesList of all metrics
 * @returns {Promise<string | undefined>}
 */
async function loadOwnCommand(site, benchmark, seriesList) {
  // Only a command has this metric, and other benchmarks are spared the loading of a run.
  if (!seriesList.some(({ metric }) => metric === "cpu_time")) return undefined;
  const latest = seriesList
    .filter(({ metric }) => metric === "time")
    .flatMap((series) =>
      series
        .points()
        .filter(isUsable)
        .slice(-1)
        .map((point) => ({ series, point })),
    )
    .sort((a, b) => b.point.position - a.point.position)[0];
  const run = latest && (await runOfPoint(site, latest.series, latest.point));
  return run && (await loadSamples(site, run, { ...latest.series, benchmark }))?.details?.command;
}

/**
 * Creates the title of the page, and what the benchmark declares of itself.
 * @param {Declaration} declaration
 * @param {string | undefined} command
 * @returns {Content[]}
 */
function benchmarkHeading(
  { name, pretty_name, source, boundary, cache, reference, version },
  command,
) {
  const more = html(
    "details",
    { class: "about" },
    html("summary", {}, source ? "Source and command" : "Command"),
    source ? html("pre", { tabindex: 0 }, source) : "",
    definitionList([
      ["Measure it", html("code", {}, commandToMeasure(name))],
      ["Version", version && formatHash(version)],
    ]),
  );
  return [
    html("h1", {}, ...wrappable(pretty_name || name)),
    pretty_name ? faintParagraph(html("code", {}, ...wrappable(name))) : "",
    definitionList([
      ["Runs", command && html("code", {}, command)],
      ["Timed", boundary],
      ["Caches", cache],
      ["Checked against", reference],
    ]),
    more,
  ];
}

/**
 * Returns the series whose details the query opens, with the commit.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {Series[]} seriesList
 * @returns {PlotScope["chosen"]}
 */
function chosenPoint(site, query, seriesList) {
  const commit = chosenCommit(site, query, "point");
  if (!commit) return undefined;
  const series = seriesList.find((candidate) => seriesUrlKey(candidate, site) === query.get("of"));
  if (series?.points().some(({ position }) => position === commit.position))
    return { series, commit };
  addNotice(query, `"${query.get("of") ?? ""}" has no result at ${formatHash(commit.hash)}.`);
  return undefined;
}

/**
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {Map<string, string[]>} axes
 * @returns {PanelLayout}
 */
function chosenLayout(site, query, axes) {
  const x = chosenValue(query, "x", [
    "commit",
    "date",
    ...[...axes.keys()].map((axis) => AXIS_PREFIX + axis),
  ]);
  const axis = x?.startsWith(AXIS_PREFIX) ? x.slice(AXIS_PREFIX.length) : null;
  return {
    axis,
    at: axis === null ? undefined : chosenCommit(site, query, "to"),
    isByDate: x === "date",
    isCombined: isChosen(query, "together"),
  };
}

/**
 * In the query, `name` and `metric` choose what to plot. `x` is "date" or an axis, `from` and `to`
 * limit the commits, and `base` makes the values relative. Throws if there is no such benchmark.
 * @type {View}
 */
async function benchmarkView(site, query) {
  const [{ declaration, seriesList: all }] = await Promise.all([
    loadBenchmark(site, query.get("name")),
    loadCharts(),
  ]);
  const metrics = [
    ...new Set(all.filter(({ hasValues }) => hasValues).map(({ metric }) => metric)),
  ];
  const metric =
    chosenValue(
      query,
      "metric",
      all.map((series) => series.metric),
    ) ??
    metrics[0] ??
    "time";
  const seriesList = seriesOfMetric(all, metric);
  const axes = axesOf(seriesList);
  const layout = chosenLayout(site, query, axes);
  const hidden = hiddenValues(seriesList, query);
  // A plot of one cell against an axis needs all the values of that axis.
  if (query.has("cell") && layout.axis !== null)
    for (const value of axes.get(layout.axis) ?? []) hidden.delete(`${layout.axis}=${value}`);
  const contexts = chosenContexts(site);
  /** @type {(series: Series) => boolean} */
  const isShown = ({ params, context }) =>
    contexts[context] && !Object.entries(params).some((pair) => hidden.has(pair.join("=")));

  const branch = chosenBranch(site);
  const first = all.reduce((min, { firstPosition }) => Math.min(min, firstPosition), Infinity);
  const commits = commitsOfBranch(site, branch).filter(({ position }) => position >= first);
  const [from, to] = layout.axis === null ? chosenRange(site, query) : [0, Infinity];
  const scope = {
    site,
    branch,
    benchmark: declaration.name,
    base: chosenCommit(site, query, "base"),
    commits: commits.filter(({ position }) => position >= from && position <= to),
    isLog: isChosen(query, "log"),
    chosen: chosenPoint(site, query, seriesList),
  };
  const used = [...new Set(seriesList.map(({ context }) => site.contexts[context]))];
  const resets = { point: null, of: null, page: null };
  return [
    ...benchmarkHeading(
      declaration,
      await loadOwnCommand(site, declaration.name, all.filter(isShown)),
    ),
    controlBar(
      menu(
        "metric",
        "metric",
        metrics.map((name) => [name, name]),
        { chosen: metric, resets },
      ),
      ...contextMenus(used),
      branchMenu(site),
      ...viewMenus(site, commits, axes, query),
      used.length > 1 ? flagToggle("one panel", "together", { page: null }) : "",
    ),
    ...axisToggles(axes, hidden),
    await pointCard(scope),
    ...panelsOf(scope, seriesList.filter(isShown), layout, query),
    faintParagraph("Click a point for its samples and provenance. Drag across a history to zoom."),
  ];
}
