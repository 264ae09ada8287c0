/* The overview: the latest value and trend of every cell, failures first. */

const TREND = { width: 110, height: 22, margin: 3, leastSpan: 0.25 };

/**
 * The scale spans at least a share of the values, so that a little noise looks little.
 * @param {(?number)[]} values
 * @returns {Content}
 */
function sparkline(values) {
  const known = values.filter((value) => value !== null);
  if (known.length < 2) return "";
  const { width, height, margin, leastSpan } = TREND;
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const middle = (least + most) / 2;
  const span = Math.max(most - least, Math.abs(middle) * leastSpan) || 1;
  /** @type {(value: number, i: number) => string} */
  const position = (value, i) =>
    `${margin + (i * (width - 2 * margin)) / (values.length - 1)} ` +
    `${height / 2 - ((value - middle) / span) * (height - 2 * margin)}`;
  const steps = values.map((value, i) => {
    if (value === null) return "";
    return (values[i - 1] ?? null) === null ? `M${position(value, i)}h0` : `L${position(value, i)}`;
  });
  const label = `the last ${values.length} results`;
  const attributes = { class: "trend", width, height, role: "img", "aria-label": label };
  return svg("svg", attributes, svg("path", { d: steps.join("") }));
}

/** @typedef {{name: string, chart: ChartEntry, digest: Digest, cell: string}} Listed */

/**
 * @param {Listed} listed
 * @returns {boolean}
 */
function hasFailed({ digest }) {
  return digest.status !== "ok" && digest.status !== "skipped";
}

/**
 * A cell without values is filed under one metric, and hides the earlier values of its others.
 * @param {Listed[]} listed
 * @returns {Listed[]}
 */
function withoutOutdated(listed) {
  const cells = groupBy(listed, ({ name, cell, chart }) =>
    JSON.stringify([name, cell, chart.context]),
  );
  return [...cells.values()].flatMap((own) => {
    const stopped = own.find(({ digest }) => digest.status !== "ok");
    return own.filter(
      (each) => !stopped || each === stopped || each.digest.commit > stopped.digest.commit,
    );
  });
}

/**
 * @param {Index} index
 * @param {Listed[]} listed
 * @param {boolean} namesBenchmark
 * @returns {HTMLElement}
 */
function overviewTable(index, listed, namesBenchmark) {
  const rows = listed.map(({ name, chart, digest, cell }) => {
    const href = benchmarkAddress({ name, metric: chart.metric, cell });
    const commit = index.commits[digest.commit];
    return [
      html("a", { href }, namesBenchmark || !cell ? `${name} ${cell}` : cell),
      index.contexts.length > 1 ? contextLabel(index.contexts[chart.context]) : "",
      chart.metric,
      reading(digest.value, chart.unit, digest),
      sparkline(digest.trend),
      html("code", { class: "faint", title: commit.subject }, commit.name),
      digest.reason ?? html("span", { class: "faint" }, digest.qualification),
    ];
  });
  return table(
    [
      ["Cell", "text"],
      ["Where", "text"],
      ["Metric"],
      ["Latest", "number"],
      ["Trend"],
      ["Commit"],
      ["Check or reason", "text"],
    ],
    rows,
  );
}

/**
 * @param {Index} index
 * @param {Listed[]} listed
 * @returns {HTMLElement[]}
 */
function overviewSections(index, listed) {
  const sections = [...groupBy(listed, ({ name }) => name)].map(([name, own]) => {
    const title = html("h2", {}, html("a", { href: benchmarkAddress({ name }) }, name));
    return html("section", {}, title, overviewTable(index, own, false));
  });
  const failed = listed.filter(hasFailed);
  if (failed.length > 0) {
    const title = html("h2", { class: "bad" }, "Failing");
    sections.unshift(html("section", {}, title, overviewTable(index, failed, true)));
  }
  return sections.length > 0 ? sections : [html("p", {}, "No cell matches.")];
}

/**
 * @param {Index} index
 * @returns {Content[]}
 */
function overviewView(index) {
  const title = html("h1", {}, "Overview");
  if (index.commits.length === 0)
    return [title, html("p", {}, "No commit has results yet. Record some with bstore run.")];

  const everything = index.benchmarks.flatMap(({ name, charts }) =>
    charts.flatMap((chart) =>
      chart.digests.map((digest) => ({ name, chart, digest, cell: paramsLabel(digest.params) })),
    ),
  );
  const listed = withoutOutdated(everything).sort((a, b) => a.name.localeCompare(b.name));
  const results = html("div", {}, ...overviewSections(index, listed));
  const search = html("input", {
    type: "search",
    placeholder: "Find a cell",
    "aria-label": "Find a cell",
  });
  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = listed.filter(({ name, cell, chart }) =>
      words.every((word) => `${name} ${cell} ${chart.metric}`.toLowerCase().includes(word)),
    );
    results.replaceChildren(...overviewSections(index, found));
  });

  const latest = index.commits[index.commits.length - 1];
  const extent = [
    formatCount(index.benchmarks.length, "benchmark"),
    formatCount(index.commits.length, "commit"),
  ];
  const summary = facts([
    [
      "Latest commit",
      html("span", {}, html("code", {}, latest.name), ` ${latest.subject} (${formatDay(latest)})`),
    ],
    ["Measured with", index.contexts.length === 1 ? contextLabel(index.contexts[0]) : null],
    ["History", extent.join(" over ")],
  ]);
  return [title, summary, search, results];
}
