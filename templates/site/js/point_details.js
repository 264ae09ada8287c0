/* The card that opens when a point of a history is clicked. It shows that result's samples,
 * checks and provenance. */

/** Explains each way in which a run's commit can have been determined. */
const COMMIT_SOURCES = new Map([
  ["verified", "as git had it"],
  ["asserted", "as the command line named it"],
  ["imported", "as the import named it"],
]);

/**
 * Draws a histogram of the samples, with a tick below it for each sample.
 * @param {number[]} samples at least one
 * @param {string} unit
 * @returns {HTMLElement}
 */
function histogram(samples, unit) {
  const sorted = samples.toSorted((a, b) => a - b);
  const [min, max] = [sorted[0], sorted[sorted.length - 1]];
  const [width, height] = [400, 90];
  const binCount = Math.min(40, Math.max(12, Math.ceil(2 * Math.sqrt(samples.length))));
  const bins = Array(binCount).fill(0);
  const fraction = (/** @type {number} */ value) => (max > min ? (value - min) / (max - min) : 0.5);
  for (const value of sorted)
    bins[Math.min(Math.floor(fraction(value) * bins.length), bins.length - 1)]++;
  const binWidth = width / bins.length;
  const tallest = Math.max(...bins);
  const bars = bins.map((count, i) =>
    svg("rect", {
      x: i * binWidth + 1,
      width: binWidth - 2,
      y: height * (1 - count / tallest),
      height: (height * count) / tallest,
    }),
  );
  const rug = svg("path", {
    d: sorted
      .map((value) => `M${(1 + fraction(value) * (width - 2)).toFixed(1)} ${height + 3}v7`)
      .join(""),
  });
  const ends = [
    formatValue(min, unit),
    formatCount(samples.length, "sample"),
    formatValue(max, unit),
  ];
  return html(
    "figure",
    { class: "distribution" },
    svg(
      "svg",
      {
        viewBox: `0 0 ${width} ${height + 10}`,
        role: "img",
        "aria-label": "The samples' distribution",
      },
      ...bars,
      rug,
    ),
    html("figcaption", {}, ...ends.map((text) => html("span", {}, text))),
  );
}

/**
 * Turns nested objects into a list of names and texts. A name is the keys that lead to the value.
 * @param {unknown} value
 * @param {string} path
 * @returns {[string, string][]}
 */
function flatten(value, path = "") {
  if (value === null || typeof value !== "object" || Array.isArray(value))
    return [[path, [value ?? ""].flat().join("; ")]];
  return Object.entries(value).flatMap(([key, member]) => flatten(member, `${path} ${key}`.trim()));
}

/**
 * Describes the outcome of a correctness check, such as "passed, with an error of 1.20e-7".
 * @param {{passed: boolean, error?: ?number}} check
 * @returns {string}
 */
function formatCheck({ passed, error }) {
  const outcome = passed ? "passed" : "failed";
  return typeof error === "number"
    ? `${outcome}, with an error of ${error.toPrecision(3)}`
    : outcome;
}

/**
 * Lists what is known about a result, and leaves out what is not.
 * @param {Site} site
 * @param {Result} result
 * @param {Samples["details"]} details
 * @param {Point | undefined} point what the history shows for it
 * @returns {HTMLElement}
 */
function resultDetails(site, result, details, point) {
  const { run, file, summary, unit, status, reason } = result;
  const isDerived =
    point && !Number.isNaN(point.value) && !["plain", "short"].includes(point.state.method);
  const disturbed = controlReadings(result).disturbed;
  return definitionList([
    [
      "Plotted",
      isDerived ? `${formatValue(point.value, unit)}, ${METHODS.get(point.state.method)}` : "",
    ],
    ["Value", valueOrStatus(summary.value, unit, result)],
    [
      "95% interval",
      summary.low <= summary.high
        ? `${formatValue(summary.low, unit)} to ${formatValue(summary.high, unit)}`
        : "",
    ],
    ["Reason", status === "ok" ? "" : reason],
    [
      "Rounds",
      summary.rounds > 0
        ? `${summary.rounds}${run.isPartial ? ", then it was interrupted" : ""}`
        : "",
    ],
    ["Sampling", details?.sampling],
    [
      "Disturbed",
      Number.isNaN(disturbed) ? "" : `${Math.round(100 * disturbed)}% of the run's short samples`,
    ],
    ["Timed", details?.boundary ?? result.declaration.boundary],
    ["Qualification", result.qualification],
    ["Check", details?.check && formatCheck(details.check)],
    ["Throttled", details?.throttled?.join(", ")],
    [
      "Where",
      Object.values(site.contexts[run.context])
        .filter((fraction) => fraction !== "unknown")
        .join(" · "),
    ],
    ["Measured", `${file.started.slice(0, 16).replace("T", " ")} UTC`],
    ["Commit", COMMIT_SOURCES.get(file.source)],
    ["Command", file.provenance?.command && html("code", {}, file.provenance.command)],
    ["Output", details?.output && html("pre", {}, details.output)],
  ]);
}

/**
 * Loads the result behind a point of a series. If the cell was skipped or failed there, it returns
 * the result that says so. An axis that only one of the two has is compared with its default value.
 * @param {Site} site
 * @param {Declaration} benchmark
 * @param {Series} series
 * @param {Commit} commit
 * @returns {Promise<Result | undefined>}
 */
async function findResult(site, benchmark, series, commit) {
  const runs = (await loadRuns(site)).filter(
    (run) => run.commit === commit.hash && !run.diff && run.context === series.context,
  );
  /** @type {(a: Params, b: Params) => boolean} */
  const agreesWith = (a, b) =>
    Object.entries(a).every(
      ([axis, value]) => (axisValue(b, axis) ?? axisValue(benchmark.defaults, axis)) === value,
    );
  const ofCell = (await loadCurrentResults(site, runs)).filter(
    (result) =>
      result.benchmark === benchmark.name &&
      agreesWith(result.params, series.params) &&
      agreesWith(series.params, result.params),
  );
  return ofCell.find(({ metric }) => metric === series.metric) ?? ofCell[0];
}

/**
 * Creates the card of the point that the query names: `point` is its commit, and `of` is its
 * series. Returns "" if there is no such point.
 * @param {Site} site
 * @param {Declaration} benchmark
 * @param {Series[]} seriesList
 * @param {URLSearchParams} query
 * @returns {Promise<Content>}
 */
async function pointCard(site, benchmark, seriesList, query) {
  const commit = findCommit(site, query.get("point"));
  const series =
    commit && seriesList.find((candidate) => seriesUrlKey(candidate, site) === query.get("of"));
  const result = series && (await findResult(site, benchmark, series, commit));
  if (!commit || !series || !result) return "";
  const { samples, details } = await loadSamples(result);
  const branch = chosenBranch(site);
  const positions = series
    .points()
    .map(({ position }) => position)
    .filter((position) => isOnBranch(site, position, branch));
  const index = positions.indexOf(commit.position);
  /** @type {(id: string, position: number | undefined) => Content} */
  const neighbour = (id, position) =>
    position === undefined
      ? ""
      : populate(
          button(id, () => navigate(pointQuery(series, position, site))),
          { id },
          [],
        );
  const save = async () =>
    download(`${result.file.id}.jsonl`, new Blob([await makeReceipt(site, result), "\n"]));
  const close = button("Close", () => navigate({ point: null, of: null }));
  const element = html(
    "section",
    { id: "point", tabindex: -1, "aria-label": "The chosen point" },
    html("h2", {}, commitLink(site, commit.hash), ` ${commit.subject}`),
    faintParagraph(
      [formatDay(commit.date), series.cell, series.metric].filter(Boolean).join(" · "),
    ),
    controlBar(
      neighbour("Earlier", positions[index - 1]),
      neighbour("Later", positions[index + 1]),
      result.file.receipt ? button("Download receipt", save) : "",
      close,
    ),
    html(
      "p",
      { class: "keys" },
      profileLink(site, result, undefined, commit.hash),
      index > 0
        ? profileLink(site, result, site.commits[positions[index - 1]].hash, commit.hash)
        : "",
    ),
    samples.length > 0 ? histogram(samples, result.unit) : "",
    resultDetails(
      site,
      result,
      details,
      series.points().find(({ position }) => position === commit.position),
    ),
    html(
      "details",
      {},
      html("summary", {}, "Provenance"),
      definitionList(flatten(result.file.provenance)),
    ),
  );
  element.onkeydown = ({ key }) => key === "Escape" && close.click();
  return element;
}
