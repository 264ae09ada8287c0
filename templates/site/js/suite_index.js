/* The chart of the suite's index on the Overview page. publish/suite_index.c computes the index. */

/**
 * `level` is the suite's time relative to its first commit in the context. It rests on `count` series,
 * of which `measured` have a value at this commit.
 * @typedef {[position: number, level: number, measured: number, count: number]} PackedIndexPoint
 */

/** @typedef {{context: number, points: PackedIndexPoint[]}} IndexCurve */

/** The overview tells how the index has moved over this many days. */
const RECENT_DAYS = 30;

/** The contexts after this many, which were measured less recently, are drawn faintly. */
const STRONG_CURVES = 4;

/** The chart marks no more events than this, the largest ones. */
const MARKED_EVENTS = 10;

/**
 * Loads the index of each chosen context that has one on the chosen branch, the latest first.
 * @param {Site} site
 * @returns {Promise<IndexCurve[]>}
 */
async function loadSuiteIndex(site) {
  /** @type {PackedIndexPoint[][]} */
  const byContext = await load(site.files.levels);
  const [branch, contexts] = [chosenBranch(site), chosenContexts(site)];
  return byContext
    .map((all, context) => ({
      context,
      points: all.filter(([position]) => isOnBranch(site, position, branch)),
    }))
    .filter(({ context, points }) => contexts[context] && points.length > 0)
    .sort((a, b) => lastOfIndex(b)[0] - lastOfIndex(a)[0] || b.points.length - a.points.length);
}

/** @type {(curve: IndexCurve) => PackedIndexPoint} */
const lastOfIndex = ({ points }) => points[points.length - 1];

/**
 * Returns the level of the index at one of its points. Where the history is long enough, that is the
 * median of the five points around it, so that one run on a slow machine is not taken for a trend.
 * @param {IndexCurve} curve
 * @param {number} index of the point
 * @returns {number}
 */
function steadyLevel({ points }, index) {
  const count = points.length >= 20 ? 5 : 1;
  const first = Math.max(Math.min(index - (count >> 1), points.length - count), 0);
  return median(points.slice(first, first + count).map(([, level]) => level));
}

/**
 * Shows a change of the index. One that is too small to show in two decimals has no colour.
 * @param {number} factor
 * @returns {HTMLElement}
 */
function indexChange(factor) {
  const size = Math.abs(Math.log(factor));
  const colourClass = size < Math.log(1.02) ? "" : factor > 1 ? "bad" : "good";
  return html(
    "span",
    { class: colourClass },
    size < Math.log(1.005) ? "no change" : formatWorsening(factor, ["slower", "faster"]),
  );
}

/**
 * @param {Site} site
 * @param {IndexCurve} curve
 * @param {CommitAxis["xs"]} xs
 * @param {boolean} isFaint
 * @returns {Curve}
 */
function indexCurve(site, { context, points }, xs, isFaint) {
  const label = shortContextNames(site)[context];
  const chartPoints = points.flatMap(([position, level, measured, count], i) => {
    const x = xs.get(position);
    if (x === undefined) return [];
    const commit = site.commits[position];
    const old = site.commits[points[Math.max(i - 1, 0)][0]].hash;
    return {
      x,
      y: level,
      tooltip: () => [
        label,
        `${formatRatio(level, 3)}× the time at ${formatHash(site.commits[points[0][0]].hash)}`,
        `${measured} of ${formatCount(count, "series")} measured here`,
        formatCommit(commit),
        commit.subject.slice(0, 60),
      ],
      href: () => urlOfView("/compare", { ...site.contexts[context], old, new: commit.hash }),
    };
  });
  return { label, style: context, chartPoints, isFaint };
}

/**
 * Marks the largest standing regressions, each on the curve of its largest step.
 * @param {Site} site
 * @param {ChangeGroup[]} groups the largest first
 * @param {IndexCurve[]} curves
 * @param {CommitAxis["xs"]} xs
 * @returns {Marker[]}
 */
function eventMarkers(site, groups, curves, xs) {
  return groups.slice(0, MARKED_EVENTS).flatMap((group) => {
    const step = largestStep(group);
    const [position = -1, y = NaN] =
      curves
        .find(({ context }) => context === step.context)
        ?.points.find(([at]) => at >= group.position) ?? [];
    const x = xs.get(position);
    if (x === undefined) return [];
    const { hash, subject } = site.commits[group.position];
    return {
      kind: "worse",
      x,
      y,
      tooltip: () => [
        changeGroupHeading(site, group).textContent ?? "",
        `${step.benchmark} ${formatParams(step.params)}`,
        subject.slice(0, 60),
      ],
      href: () => urlOfView("/regressions", { commit: hash }),
    };
  });
}

/**
 * Creates the table below the chart, which says how far each context's index has moved.
 * @param {Site} site
 * @param {IndexCurve[]} curves
 * @returns {HTMLElement}
 */
function indexTable(site, curves) {
  /** @type {(point: PackedIndexPoint) => number} */
  const dateOf = ([position]) => site.commits[position].date;
  /** @type {(curve: IndexCurve, start: number) => Content} */
  const since = (curve, start) =>
    start < 0
      ? ""
      : indexChange(steadyLevel(curve, curve.points.length - 1) / steadyLevel(curve, start));
  /** @param {IndexCurve} curve */
  const recently = (curve) =>
    since(
      curve,
      curve.points.findLastIndex(
        (point) => dateOf(point) <= dateOf(lastOfIndex(curve)) - RECENT_DAYS * 86400,
      ),
    );
  /** @param {IndexCurve} curve */
  const where = (curve) => {
    const hasEnded = lastOfIndex(curve)[0] < lastOfIndex(curves[0])[0];
    const until = hasEnded ? `until ${formatDay(dateOf(lastOfIndex(curve)))}` : "";
    return html(
      "span",
      {},
      contextLabel(site, curve.context),
      " ",
      html("span", { class: "faint until" }, until),
    );
  };
  return table(
    curves,
    [
      { title: "where", classes: "text", cell: where },
      { title: "in all", classes: "number", cell: (curve) => since(curve, 0) },
      {
        title: `last ${RECENT_DAYS} days`,
        classes: "number wide",
        cell: recently,
        isHidden: !curves.some(recently),
      },
    ],
    STRONG_CURVES,
  );
}

/**
 * Creates the card of the index. Chart.js must already be loaded.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {IndexCurve[]} curves
 * @param {ChangeGroup[]} standing the largest first
 * @returns {HTMLElement}
 */
function suiteIndexCard(site, query, curves, standing) {
  const title = "Time of the whole suite";
  const [from, to] = chosenRange(site, query);
  const commits = commitsOfBranch(site, chosenBranch(site)).filter(
    ({ position }) => position >= from && position <= to,
  );
  if (curves.length === 0 || commits.length === 0)
    return card(title, faintParagraph("No time has been measured here."));
  const { xs, x, zoom } = commitAxis(commits, false);
  const ofCommits = commitMarkers(
    site,
    commits,
    xs,
    curves.map(({ context }) => context),
  );
  /** @type {Plot} */
  const plot = {
    x,
    zoom,
    isLog: false,
    yRange: [0.99, 1.01],
    curves: curves.map((curve, i) => indexCurve(site, curve, xs, i >= STRONG_CURVES)),
    markers: [
      ...ofCommits.filter(({ kind }) => kind !== "change"),
      ...eventMarkers(site, standing, curves, xs),
    ],
    formatY: formatRatioTick,
    rows: () =>
      curves.flatMap(({ context, points }) =>
        points.map(([position, index, measured, series]) => {
          const { hash, date } = site.commits[position];
          return {
            ...site.contexts[context],
            commit: hash,
            date: formatDay(date),
            index,
            measured,
            series,
          };
        }),
      ),
  };
  const reset =
    query.has("from") || query.has("to")
      ? html("a", { href: urlWith({ from: null, to: null }) }, "Show all commits.")
      : "";
  return card(
    title,
    faintParagraph("The geometric mean of all times, relative to the first commit. ", reset),
    ...figure(plot, title),
    indexTable(site, curves),
  );
}
