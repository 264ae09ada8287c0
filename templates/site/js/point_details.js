/* All that is known of one point. */

const SOURCES = new Map([
  ["verified", "as git had it"],
  ["asserted", "as the command line named it"],
  ["imported", "as the import named it"],
]);

/**
 * @param {number[]} samples
 * @param {string} unit
 * @returns {HTMLElement}
 */
function distribution(samples, unit) {
  const sorted = samples.toSorted((a, b) => a - b);
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const [width, height] = [400, 90];
  const bins = Array(Math.min(40, Math.max(12, Math.ceil(2 * Math.sqrt(samples.length))))).fill(0);
  const part = (/** @type {number} */ value) =>
    most > least ? (value - least) / (most - least) : 0.5;
  for (const value of sorted)
    bins[Math.min(Math.floor(part(value) * bins.length), bins.length - 1)]++;
  const [step, tallest] = [width / bins.length, Math.max(...bins)];
  const bars = bins.map((count, i) =>
    svg("rect", {
      x: i * step + 1,
      width: step - 2,
      y: height * (1 - count / tallest),
      height: (height * count) / tallest,
    }),
  );
  const rug = svg("path", {
    d: sorted
      .map((value) => `M${(1 + part(value) * (width - 2)).toFixed(1)} ${height + 3}v7`)
      .join(""),
  });
  const ends = [
    formatValue(least, unit),
    formatCount(samples.length, "sample"),
    formatValue(most, unit),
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
 * @param {unknown} value
 * @param {string} path
 * @returns {[string, string][]} its leaves
 */
function flatten(value, path = "") {
  if (value === null || typeof value !== "object" || Array.isArray(value))
    return [[path, [value ?? ""].flat().join("; ")]];
  return Object.entries(value).flatMap(([key, member]) => flatten(member, `${path} ${key}`.trim()));
}

/**
 * @param {Site} site
 * @param {Result} result
 * @param {Samples["details"]} details
 * @returns {HTMLElement}
 */
function resultFacts(site, result, details) {
  const { run, file, summary, unit, status, reason } = result;
  const check = details?.check;
  const error =
    check &&
    `${check.passed ? "passed" : "failed"}${typeof check.error === "number" ? `, with an error of ${check.error.toPrecision(3)}` : ""}`;
  return facts([
    ["Value", reading(summary.value, unit, result)],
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
    ["Timed", details?.boundary ?? result.declaration.boundary],
    ["Qualification", result.qualification],
    ["Check", error],
    ["Throttled", details?.throttled?.join(", ")],
    [
      "Where",
      Object.values(site.contexts[run.context])
        .filter((part) => part !== "unknown")
        .join(" · "),
    ],
    ["Measured", `${file.started.slice(0, 16).replace("T", " ")} UTC`],
    ["Commit", SOURCES.get(file.source)],
    ["Command", file.provenance?.command && html("code", {}, file.provenance.command)],
    ["Output", details?.output && html("pre", {}, details.output)],
  ]);
}

/**
 * @param {Site} site
 * @param {Declaration} benchmark
 * @param {Line} line
 * @param {Commit} commit
 * @returns {Promise<Result | undefined>}
 */
async function findResult(site, benchmark, line, commit) {
  const runs = (await loadRuns(site)).filter(
    (run) => run.commit === commit.hash && !run.diff && run.context === line.context,
  );
  /** @type {(a: Params, b: Params) => boolean} */
  const fits = (a, b) =>
    Object.entries(a).every(
      ([axis, value]) => (valueOn(b, axis) ?? valueOn(benchmark.defaults, axis)) === value,
    );
  const ofCell = (await loadStanding(site, runs)).filter(
    (result) =>
      result.benchmark === benchmark.name &&
      fits(result.params, line.params) &&
      fits(line.params, result.params),
  );
  return ofCell.find(({ metric }) => metric === line.metric) ?? ofCell[0];
}

/**
 * @param {Site} site
 * @param {Declaration} benchmark
 * @param {Line[]} lines
 * @param {URLSearchParams} query
 * @returns {Promise<Content>} nothing, unless the query names a point
 */
async function pointCard(site, benchmark, lines, query) {
  const commit = findCommit(site, query.get("point"));
  const line = commit && lines.find((own) => lineKey(own, site) === query.get("of"));
  const result = line && (await findResult(site, benchmark, line, commit));
  if (!commit || !line || !result) return "";
  const { samples, details } = await loadSamples(result);
  const branch = chosenBranch(site);
  const moments = line
    .points()
    .map(({ moment }) => moment)
    .filter((moment) => isOnBranch(site, moment, branch));
  const place = moments.indexOf(commit.moment);
  /** @type {(id: string, moment: number | undefined) => Content} */
  const neighbour = (id, moment) =>
    moment === undefined
      ? ""
      : fill(
          button(id, () => go(pointSettings(line, moment, site))),
          { id },
          [],
        );
  const save = async () =>
    download(`${result.file.id}.jsonl`, new Blob([await makeReceipt(site, result), "\n"]));
  const close = button("Close", () => go({ point: null, of: null }));
  const element = html(
    "section",
    { id: "point", tabindex: -1, "aria-label": "The chosen point" },
    html("h2", {}, commitLink(site, commit.hash), ` ${commit.subject}`),
    aside([formatDay(commit.date), line.cell, line.metric].filter(Boolean).join(" · ")),
    controlBar(
      neighbour("Earlier", moments[place - 1]),
      neighbour("Later", moments[place + 1]),
      result.file.receipt ? button("Download receipt", save) : "",
      close,
    ),
    samples.length > 0 ? distribution(samples, result.unit) : "",
    resultFacts(site, result, details),
    html("details", {}, html("summary", {}, "Provenance"), facts(flatten(result.file.provenance))),
  );
  element.onkeydown = ({ key }) => key === "Escape" && close.click();
  return element;
}
