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
 * Loads the run that measured a point.
 * @param {Site} site
 * @param {Series} series
 * @param {Point} point
 * @returns {Promise<Run | undefined>}
 */
async function runOfPoint(site, series, { position, state }) {
  const { hash } = site.commits[position];
  return (await loadRuns(site)).find(
    ({ commit, diff, context, number }) =>
      commit === hash && !diff && context === series.context && number === state.run,
  );
}

/**
 * Loads all that the site has of the result behind a point. It has no `result` for most derived and
 * diagnostic metrics, and no `kept` where it keeps no samples. If the cell was skipped or failed,
 * they are those of its time, which says so.
 * @param {PlotScope} scope
 * @param {Series} series
 * @param {Point} point
 */
async function loadPointDetails({ site, benchmark }, series, point) {
  const run = /** @type {Run} */ (await runOfPoint(site, series, point));
  const ofCell = (await loadResults(site, run)).filter(
    (result) => result.benchmark === benchmark && result.identity === series.identity,
  );
  const result =
    ofCell.find(({ metric }) => metric === series.metric) ??
    ofCell.find(({ status }) => status !== "ok" && status === point.state.status);
  /** @type {RunFile} */
  const file = await load(run.file);
  const kept = await loadSamples(site, run, {
    ...series,
    benchmark,
    metric: result?.metric ?? series.metric,
  });
  return { run, file, result, kept };
}

/**
 * Lists what is known about the result behind a point, and leaves out what is not.
 * @param {Site} site
 * @param {Series} series
 * @param {Point} point
 * @param {Awaited<ReturnType<typeof loadPointDetails>>} loaded
 * @returns {HTMLElement}
 */
function resultDetails(site, { unit }, point, { run, file, result, kept }) {
  const { state } = point;
  const isDerived = isUsable(point) && !["plain", "short"].includes(state.method);
  const own = isDerived ? result?.summary : point;
  const rounds = result?.summary.rounds ?? kept?.rounds ?? 0;
  const { disturbed } = controlReadings({ file });
  const code = (/** @type {string | undefined} */ text) => text && html("code", {}, text);
  return definitionList([
    ["Plotted", isDerived ? `${formatValue(point.value, unit)}, ${METHODS.get(state.method)}` : ""],
    ["Value", own && valueOrStatus(own.value, unit, state)],
    [
      "95% interval",
      own && own.low <= own.high
        ? `${formatValue(own.low, unit)} to ${formatValue(own.high, unit)}`
        : "",
    ],
    ["Reason", state.reason],
    ["Rounds", rounds > 0 ? `${rounds}${run.isPartial ? ", then it was interrupted" : ""}` : ""],
    ["Sampling", result?.sampling === "plain" ? "" : result?.sampling],
    [
      "Disturbed",
      Number.isNaN(disturbed) ? "" : `${Math.round(100 * disturbed)}% of the run's short samples`,
    ],
    ["Timed", result?.boundary ?? result?.declaration.boundary],
    ["Qualification", state.qualification],
    ["Check", kept?.details?.check && formatCheck(kept.details.check)],
    ["Throttled", result?.throttling?.replace("throttled: ", "")],
    [
      "Where",
      Object.values(site.contexts[run.context])
        .filter((part) => part !== "unknown")
        .join(" · "),
    ],
    [
      "Measured",
      `${new Date(run.started / 1000).toISOString().slice(0, 16).replace("T", " ")} UTC`,
    ],
    ["Commit", COMMIT_SOURCES.get(file.source)],
    ["Command", code(kept?.details?.command)],
    ["Recorded by", code(file.provenance.command)],
    ["Output", result?.output && html("pre", {}, result.output)],
  ]);
}

/**
 * Shows the samples of a result, or says why there are none.
 * @param {string} unit
 * @param {Awaited<ReturnType<typeof loadPointDetails>>} loaded
 * @returns {Content}
 */
function samplesFigure(unit, { result, kept }) {
  if (kept) return kept.samples.length > 0 ? histogram(kept.samples, unit) : "";
  const hadSamples = !result || (result.summary.rounds > 0 && !result.summary.lacksSamples);
  return hadSamples
    ? faintParagraph(
        "This site keeps raw samples only for recent, tagged and step commits. bstore publish --all-samples keeps them all.",
      )
    : "";
}

/**
 * Saves the receipt of a run.
 * @param {string} receiptFile
 * @param {RunFile} file
 */
async function downloadReceipt(receiptFile, { id }) {
  download(`${id ?? "run"}.jsonl`, new Blob([await unpackBytes(await load(receiptFile)), "\n"]));
}

/**
 * Creates the card of the scope's chosen point, or returns "" if there is none.
 * @param {PlotScope} scope
 * @returns {Promise<Content>}
 */
async function pointCard(scope) {
  if (!scope.chosen) return "";
  const {
    site,
    benchmark,
    branch,
    chosen: { series, commit },
  } = scope;
  const points = series
    .points()
    .filter(({ position }) => position === commit.position || isOnBranch(site, position, branch));
  const index = points.findIndex(({ position }) => position === commit.position);
  const loaded = await loadPointDetails(scope, series, points[index]);
  const { receiptFile } = loaded.run;
  /** @type {(id: string, point: Point | undefined) => Content} */
  const neighbour = (id, point) =>
    point
      ? populate(
          button(id, () => navigate(pointQuery(series, point.position, site))),
          { id },
          [],
        )
      : "";
  const close = button("Close", () => navigate({ point: null, of: null }));
  const cell = { ...series, benchmark };
  const provenance = Object.entries(loaded.file.provenance).filter(([key]) => key !== "masked");
  const element = html(
    "section",
    { id: "point", tabindex: -1, "aria-label": "The chosen point" },
    html("h2", {}, commitLink(site, commit.hash), ` ${commit.subject}`),
    faintParagraph(
      [formatDay(commit.date), ...commit.tags, series.cell, series.metric]
        .filter(Boolean)
        .join(" · "),
    ),
    controlBar(
      neighbour("Earlier", points[index - 1]),
      neighbour("Later", points[index + 1]),
      receiptFile
        ? button("Download receipt", () => downloadReceipt(receiptFile, loaded.file))
        : "",
      close,
    ),
    html(
      "p",
      { class: "keys" },
      profileLink(site, cell, undefined, commit.hash),
      index > 0
        ? profileLink(site, cell, site.commits[points[index - 1].position].hash, commit.hash)
        : "",
    ),
    samplesFigure(series.unit, loaded),
    resultDetails(site, series, points[index], loaded),
    html(
      "details",
      {},
      html("summary", {}, "Provenance"),
      definitionList(flatten(Object.fromEntries(provenance))),
    ),
  );
  element.onkeydown = ({ key }) => key === "Escape" && close.click();
  return element;
}
