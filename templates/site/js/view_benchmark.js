/* The view of one benchmark: its controls, and a panel for each context. */

const MOST_CURVES = 12;
const AXIS_PREFIX = "axis:";

/**
 * @param {Line[]} lines
 * @returns {Map<string, string[]>} the values of each axis
 */
function axesOf(lines) {
  const pairs = Map.groupBy(
    lines.flatMap(({ params }) => Object.entries(params)),
    ([axis]) => axis,
  );
  return new Map(
    [...pairs].map(([axis, values]) => [axis, [...new Set(values.map(([, value]) => value))]]),
  );
}

/**
 * @param {Line[]} lines
 * @param {URLSearchParams} query whose `cell` is short for hiding all other values
 * @returns {Set<string>} "axis=value"
 */
function hiddenValues(lines, query) {
  const only = lines.find(({ cell }) => cell === query.get("cell"));
  if (!only) return new Set(query.getAll("hide"));
  return new Set(
    [...axesOf(lines)].flatMap(([axis, values]) =>
      values
        .filter((value) => value !== valueOn(only.params, axis))
        .map((value) => `${axis}=${value}`),
    ),
  );
}

/**
 * @param {Map<string, string[]>} axes
 * @param {Set<string>} hidden
 * @returns {HTMLElement[]}
 */
function axisToggles(axes, hidden) {
  return [...axes].map(([axis, values], place) => {
    const pairs = values.map((value) => `${axis}=${value}`);
    const others = [...hidden].filter((pair) => !pairs.includes(pair));
    const toggles = pairs.map((pair, i) => {
      const hide = hidden.has(pair)
        ? [...hidden].filter((other) => other !== pair)
        : [...hidden, pair];
      return toggle(`value-${place}-${i}`, values[i] || '""', !hidden.has(pair), {
        cell: null,
        hide,
      });
    });
    const isWhole = others.length === hidden.size;
    const all = button(isWhole ? "none" : "all", () =>
      go({ cell: null, hide: isWhole ? [...others, ...pairs] : others }),
    );
    fill(all, { id: `values-${place}`, class: "quiet" }, []);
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
 * @param {Scene} scene
 * @param {Line[]} lines
 * @param {{axis: ?string, isMixed: boolean, styles: Map<string, number>}} layout `styles` are shared by the panels
 * @returns {Trace[]} those of the first MOST_CURVES curves
 */
function tracesOf({ site, commits, base }, lines, { axis, isMixed, styles }) {
  const shown = new Set(commits.map(({ moment }) => moment));
  const curves = Map.groupBy(lines, (line) => {
    const params = Object.fromEntries(
      Object.entries(line.params).filter(([name]) => name !== axis),
    );
    return [formatParams(params), isMixed ? contextName(site, line.context) : ""]
      .filter(Boolean)
      .join(" · ");
  });
  return [...curves]
    .slice(0, MOST_CURVES)
    .flatMap(([label, ofCurve]) =>
      ofCurve.map((line) => {
        const all = line.points();
        const points = all.filter(({ moment }) => shown.has(moment));
        const valued = base ? all.filter(({ value }) => value) : [];
        const scale =
          (valued.findLast(({ moment }) => moment <= (base?.moment ?? 0)) ?? valued[0])?.value ?? 1;
        styles.set(label, styles.get(label) ?? styles.size);
        return {
          line,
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
 * @param {Scene} scene
 * @param {Trace[]} traces
 * @param {boolean} isMixed whether they are of several contexts
 * @returns {HTMLElement}
 */
function legend({ site, benchmark }, traces, isMixed) {
  const last = (/** @type {Trace} */ { points }) => points[points.length - 1];
  /** @param {Trace} trace */
  const latest = (trace) => {
    const { moment, value, state } = last(trace);
    return html(
      "a",
      { href: addressWith(pointSettings(trace.line, moment, site)) },
      reading(value, trace.line.unit, state),
    );
  };
  /** @param {Trace} trace */
  const precision = (trace) => {
    const { value, low, high } = last(trace);
    return low <= high && value ? `±${(Math.abs((high - low) / value) * 50).toFixed(1)}%` : "";
  };
  const branch = chosenBranch(site);
  return table(
    traces,
    [
      {
        title: "cell",
        kind: "name",
        cell: ({ style, line }) =>
          html(
            "span",
            {},
            swatch(style),
            [line.cell, isMixed ? contextName(site, line.context) : ""]
              .filter(Boolean)
              .join(" · ") || benchmark,
          ),
      },
      { title: "latest", kind: "number", cell: latest },
      { title: "precision", kind: "number wide", cell: precision, isMoot: !traces.some(precision) },
      {
        title: "check or reason",
        kind: "text wide",
        cell: (trace) => last(trace).state.reason ?? last(trace).state.qualification,
      },
      {
        title: "latest step",
        isMoot: traces[0].line.role !== "primary",
        cell: ({ line }) =>
          trendLabel(
            site,
            line.steps.findLast(({ moment }) => isOnBranch(site, moment, branch)),
          ),
      },
    ],
    MOST_CURVES,
  );
}

/**
 * @param {Scene} scene
 * @param {Line[]} lines
 * @param {URLSearchParams} query
 * @returns {Content[]}
 */
function panelsOf(scene, lines, query) {
  const x = query.get("x") ?? "";
  const axis = x.startsWith(AXIS_PREFIX) ? x.slice(AXIS_PREFIX.length) : null;
  const layout = { axis, isMixed: query.has("together"), styles: new Map() };
  const usable = lines
    .filter(({ params }) => axis === null || valueOn(params, axis) !== undefined)
    .sort((a, b) => a.context - b.context);
  const groups = Map.groupBy(usable, ({ context, unit }) => `${layout.isMixed || context} ${unit}`);
  const panels = [...groups.values()].flatMap((group) => {
    const traces = tracesOf(scene, group, layout);
    if (traces.length === 0) return [];
    const { device, machine, environment } = scene.site.contexts[group[0].context];
    const title = layout.isMixed
      ? "All devices"
      : device === "unknown"
        ? machine
        : `${device} on ${machine}`;
    const plot =
      axis === null
        ? historyPlot(scene, traces, x === "date")
        : axisPlot(scene, traces, axis, axesOf(group).get(axis) ?? []);
    const isCut = plot.curves.length === MOST_CURVES && traces.length < group.length;
    return card(
      title,
      aside(
        [
          `${group[0].metric}, ${group[0].better} is better`,
          layout.isMixed ? "" : `environment ${environment}`,
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      ...figure(plot, `${scene.benchmark}, ${title}`),
      isCut
        ? html(
            "p",
            { class: "remark" },
            `These are ${traces.length} of ${group.length} cells. Switch some values off to see the others.`,
          )
        : "",
      legend(scene, traces, layout.isMixed),
    );
  });
  return panels.length > 0
    ? panels
    : [card("No results", aside("The values, filters and commits chosen leave nothing to draw."))];
}

/**
 * @param {Site} site
 * @param {Commit[]} commits of the branch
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
    flag("log scale", "log"),
  ];
}

/** @type {View} */
async function benchmarkView(site, query) {
  const [name, ...files] = site.benchmarks.find(([own]) => own === query.get("name")) ?? [];
  if (name === undefined)
    throw new Error(
      `There is no benchmark "${query.get("name") ?? ""}". The overview lists them all.`,
    );
  /** @type {[unknown, ...Sheet[]]} */
  const [, ...sheets] = await Promise.all([
    load(document.body.dataset.charts ?? ""),
    ...files.map(load),
  ]);
  const all = sheets.flatMap(linesOf);
  const valued = [...Map.groupBy(all, ({ metric }) => metric)].filter(([, ofMetric]) =>
    ofMetric.some(hasValues),
  );
  const metrics = valued.map(([metric]) => metric);
  const metric = metrics.find((own) => own === query.get("metric")) ?? metrics[0] ?? "time";
  const [lines, branch, contexts] = [
    linesOfMetric(all, metric),
    chosenBranch(site),
    chosenContexts(site),
  ];
  const [axes, hidden] = [axesOf(lines), hiddenValues(lines, query)];
  const x = query.get("x") ?? "";
  if (query.has("cell"))
    for (const pair of hidden) if (`${AXIS_PREFIX}${pair}`.startsWith(`${x}=`)) hidden.delete(pair);
  const shown = lines.filter(
    ({ params, context }) =>
      contexts[context] && !Object.entries(params).some((pair) => hidden.has(pair.join("="))),
  );

  const first = all.reduce((least, { moments }) => Math.min(least, moments[0]), Infinity);
  const commits = site.commits.filter(
    ({ moment }) => moment >= first && isOnBranch(site, moment, branch),
  );
  const [from, to, base] = ["from", "to", "base"].map((key) => findCommit(site, query.get(key)));
  const scene = {
    site,
    benchmark: name,
    base,
    commits: commits.filter(
      ({ moment }) => moment >= (from?.moment ?? 0) && moment <= (to?.moment ?? Infinity),
    ),
  };
  const used = [...new Set(lines.map(({ context }) => site.contexts[context]))];
  const { boundary, cache, reference, version } = sheets[0].benchmark;
  return [
    html("h1", {}, name),
    facts([
      ["Timed", boundary],
      ["Caches", cache],
      ["Checked against", reference],
      ["Version", version && formatHash(version)],
    ]),
    controlBar(
      menu(
        "metric",
        "metric",
        metrics.map((own) => [own, own]),
        { chosen: metric, resets: { point: null, of: null } },
      ),
      ...contextMenus(used),
      branchMenu(site),
      ...viewMenus(site, commits, axes, query),
      used.length > 1 ? flag("one panel", "together") : "",
    ),
    ...axisToggles(axes, hidden),
    await pointCard(site, sheets[0].benchmark, lines, query),
    ...panelsOf(scene, shown, query),
    aside("Click a point for its samples and provenance. Drag across a history to zoom."),
  ];
}
