/* The first view: what needs attention, then every series in a line. */

/**
 * @typedef {[Params, number, string, string, number, ?number, string, ?string, number, string, PackedStep?]} PackedLatest
 * @typedef {Awaited<ReturnType<typeof loadLatest>>[number]} Latest
 */

const OVERVIEW_EVENTS = 4;

/**
 * The latest result of each series of the chosen branch. It is stale when its benchmark has been
 * run without it since.
 * @param {Site} site
 */
async function loadLatest(site) {
  const branch = site.branches[chosenBranch(site)];
  /** @type {[string, PackedLatest[]][]} */
  const sheets = branch ? await load(branch.overview) : [];
  return sheets.flatMap(([benchmark, rows]) => {
    /** @type {number[]} */
    const newest = [];
    for (const [, context, , , moment] of rows)
      newest[context] = Math.max(newest[context] ?? 0, moment);
    return rows.map(
      ([
        params,
        context,
        metric,
        unit,
        moment,
        value,
        status,
        reason,
        isUnqualified,
        spark,
        step,
      ]) => ({
        benchmark,
        params,
        context,
        metric,
        unit,
        moment,
        value,
        status,
        reason,
        spark,
        qualification: isUnqualified ? "unqualified" : "",
        step: step && unpackStep(step),
        isStale: moment < newest[context],
      }),
    );
  });
}

/**
 * @param {Latest} latest whose `spark` has a letter for each height, "!" for a failure and "-" for a gap
 * @returns {SVGElement}
 */
function sparkline({ spark, step }) {
  const [width, height] = [120, 30];
  const x = (/** @type {number} */ i) =>
    spark.length > 1 ? 3 + (i * (width - 6)) / (spark.length - 1) : width - 3;
  let [line, crosses, move] = ["", "", true];
  for (const [i, mark] of [...spark].entries()) {
    const level = mark.charCodeAt(0) - "A".charCodeAt(0);
    if (level >= 0) line += `${move ? "M" : "L"}${x(i).toFixed(1)} ${height - 3 - level}h0`;
    if (mark === "!") crosses += `M${x(i) - 2} ${height - 7}l4 4m0-4l-4 4`;
    move = level < 0;
  }
  const tone = step?.fate === "standing" ? stepTone(step) : "";
  return svg(
    "svg",
    { class: `spark ${tone}`, viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    svg("path", { d: line }),
    svg("path", { d: crosses, class: "bad" }),
  );
}

/**
 * @param {Site} site
 * @param {Latest[]} broken
 * @returns {HTMLElement}
 */
function brokenCard(site, broken) {
  return card(
    "Broken cells",
    table(
      broken,
      [
        { title: "cell", kind: "name", cell: (row) => cellLink(site, row) },
        contextColumn(site),
        { title: "status", cell: ({ status }) => statusLabel(status) },
        {
          title: "as of",
          kind: "wide",
          cell: ({ moment }) => commitLink(site, site.commits[moment].hash),
        },
        { title: "reason", kind: "text", cell: ({ reason }) => reason ?? "" },
      ],
      5,
    ),
  );
}

/**
 * @param {Site} site
 * @param {Latest[]} rows
 * @returns {HTMLElement}
 */
function latestCard(site, rows) {
  if (rows.length === 0) return card("All benchmarks", aside("Nothing here matches."));
  /** @param {Latest} row */
  const latest = (row) =>
    html(
      "span",
      {},
      reading(row.value, row.unit, row),
      row.isStale ? html("small", {}, `as of ${formatHash(site.commits[row.moment].hash)}`) : "",
    );
  return card(
    "All benchmarks",
    table(rows, [
      { title: "cell", kind: "name", cell: (row) => cellLink(site, row) },
      contextColumn(site),
      { title: "latest", kind: "number", cell: latest },
      { title: "history", cell: sparkline },
      { title: "latest step", kind: "wide", cell: ({ step }) => trendLabel(site, step) },
    ]),
  );
}

/**
 * @param {string} href
 * @param {number} count
 * @param {string} noun
 * @param {string} tone for a count above zero
 * @returns {HTMLElement}
 */
function tile(href, count, noun, tone) {
  const [number, ...words] = formatCount(count, noun).split(" ");
  return html(
    "a",
    { href },
    html("strong", { class: count > 0 ? tone : "" }, number),
    " ",
    words.join(" "),
  );
}

/**
 * @param {Site} site
 * @returns {HTMLElement}
 */
function latestCommitLine(site) {
  const branch = chosenBranch(site);
  const commits = site.commits.filter(({ moment }) => isOnBranch(site, moment, branch));
  const last = commits.at(-1);
  if (!last) return aside("No commit of this branch has been measured.");
  const unbuilt = last.unbuilt.map((where) =>
    html("span", { class: "bad" }, ` ✕ It did not build on ${where}.`),
  );
  return aside(
    `${formatCount(commits.length, "commit")} measured, up to `,
    commitLink(site, last.hash),
    ` of ${formatDay(last.date)}.`,
    ...unbuilt,
  );
}

/** @type {View} */
async function overviewView(site) {
  const [latest, standing] = await Promise.all([
    loadLatest(site),
    loadEvents(site, site.files.standing),
  ]);
  /** @param {Sieve} passes */
  const draw = (passes) => {
    const rows = latest.filter(passes);
    const events = siftEvents(
      standing,
      (step) => passes(step) && ["standing", "unconfirmed"].includes(step.fate),
    );
    const broken = rows.filter(
      ({ status, isStale, metric }) => isFailure(status) && !isStale && metric === "time",
    );
    const href = addressOf("/regressions", { q: here().query.get("q") });
    const tiles = html(
      "div",
      { class: "tiles" },
      tile(
        href,
        events.filter(({ steps }) => steps[0].fate === "standing").length,
        "standing regression",
        "bad",
      ),
      tile(addressOf("/coverage", { problems: "1" }), broken.length, "broken cell", "bad"),
      tile(addressOf("/coverage"), rows.length, "series", ""),
    );
    const rest =
      events.length > OVERVIEW_EVENTS
        ? html("a", { href }, `All ${events.length} commits with regressions`)
        : "";
    const articles = events.slice(0, OVERVIEW_EVENTS).map((event) => eventArticle(site, event, 3));
    return [
      tiles,
      events.length > 0 ? card("Standing regressions", ...articles, rest) : "",
      broken.length > 0 ? brokenCard(site, broken) : "",
      latestCard(site, rows),
    ];
  };
  return [
    html("h1", {}, "Overview"),
    latestCommitLine(site),
    ...searchable(site, draw, branchMenu(site)),
  ];
}
