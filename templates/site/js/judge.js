/* Gives each match its verdict, in step with judge.c, recall.c and compare.c in src/work. */

/** @typedef {Match & Judgement & Pick<Result, "benchmark" | "params" | "context" | "metric" | "threshold">} Row */

const RECENT_RUNS = 22;

/** @type {(result: Result) => boolean} */
const isGating = ({ role, isSmoke }) => role === "primary" && !isSmoke;

/** @type {(run: Run) => string} */
const revisionOf = ({ commit, diff }) => `${commit} ${diff}`;

/**
 * @param {Match} match
 * @returns {Promise<Judgement | undefined>} nothing when it takes the values to describeStatus
 */
async function judgeByStatus({ old, newer }) {
  /** @type {(prefix: string, result: Result) => string} */
  const describeStatus = (prefix, { status, reason }) =>
    status === "ok" ? "" : `${prefix}${status}: ${reason}`;
  if (!newer) return judgementOf("removed", "not run");
  if (newer.status === "skipped") return judgementOf("skipped", newer.reason ?? "");
  if (!old)
    return judgementOf(
      !isOk(newer) && (await loadSamples(newer)).details?.unlisted ? "broken" : "added",
      describeStatus("", newer),
    );
  if (!isOk(newer) && isFailure(old.status))
    return judgementOf("incomparable", describeStatus("still ", newer));
  if (!isOk(newer)) return judgementOf(isOk(old) ? "broken" : "added", describeStatus("", newer));
  if (!isOk(old))
    return judgementOf(old.status === "skipped" ? "added" : "fixed", describeStatus("was ", old));
  if (old.declaration.version !== newer.declaration.version)
    return judgementOf("incomparable", "the version changed");
  if (old.unit !== newer.unit) return judgementOf("incomparable", "the unit changed");
  return old.better !== newer.better
    ? judgementOf("incomparable", "the better direction changed")
    : undefined;
}

/**
 * @param {Result[]} recent newest first
 * @param {?string} revisionUnderTest a revision
 * @returns {RunVariance}
 */
function runVarianceOfRecent(recent, revisionUnderTest) {
  const revisions = Map.groupBy(
    recent.toReversed().sort((a, b) => a.run.started - b.run.started),
    ({ run }) => revisionOf(run),
  );
  const ordered = [...revisions].sort(
    ([a], [b]) => Number(a === revisionUnderTest) - Number(b === revisionUnderTest),
  );
  return estimateRunVariance(
    ordered.flatMap(([revision, results]) =>
      results.map(({ summary }, i) => ({
        summary,
        code: i > 0 ? "same" : revision === revisionUnderTest ? "under test" : "other",
      })),
    ),
  );
}

/**
 * @param {Site} site
 * @param {Run[]} runs
 * @returns {(result: Result, until: number, isUnderTest: boolean) => Promise<RunVariance>} of a series' recent runs, which it loads as far as it needs them
 */
function noiseHistory(site, runs) {
  const keyOf = (/** @type {Result} */ result) =>
    JSON.stringify([
      seriesKey(result),
      result.unit,
      result.better,
      result.role,
      result.declaration.version,
    ]);
  const valuesOf = memoize(
    async (/** @type {Run} */ run) =>
      new Map((await loadResults(site, run)).filter(isOk).map((result) => [keyOf(result), result])),
  );
  const earlierRuns = memoize((/** @type {string} */ key) => {
    const [context, until] = key.split(" ").map(Number);
    return runs
      .filter(
        (run) =>
          run.context === context &&
          run.started <= until &&
          !run.isPartial &&
          run.started > (run.partner?.started ?? -Infinity),
      )
      .reverse()
      .slice(0, 10 * RECENT_RUNS);
  });
  return async (result, until, isUnderTest) => {
    const [earlier, key] = [earlierRuns(`${result.context} ${until}`), keyOf(result)];
    const recent = [];
    for (let first = 0; first < earlier.length && recent.length < RECENT_RUNS; first += RECENT_RUNS)
      for (const values of await Promise.all(
        earlier.slice(first, first + RECENT_RUNS).map(valuesOf),
      ))
        if (values.has(key)) recent.push(/** @type {Result} */ (values.get(key)));
    return runVarianceOfRecent(
      recent.slice(0, RECENT_RUNS),
      isUnderTest ? revisionOf(result.run) : null,
    );
  };
}

/**
 * @param {Site} site
 * @param {Run} run the new side of a pairing
 * @returns {Promise<number>} the verdicts that shared its error rate
 */
async function pairedComparisonCount(site, run) {
  const [oldResults, newResults] = await Promise.all(
    [run.partner ?? run, run].map((side) => loadResults(site, side)),
  );
  const gating = matchResults(oldResults, newResults).filter(
    ({ old, newer }) => old && newer && isOk(old) && isOk(newer) && isGating(newer),
  );
  return gating.length * Math.max(newResults[0].file.provenance.contexts ?? 1, 1);
}

/**
 * @param {Site} site
 * @param {Run[]} runs all of the site's
 * @param {Match[]} matches
 * @param {boolean} isAcross whether they are of one revision
 * @returns {Promise<Row[]>} those of primary metrics
 */
async function judgeMatches(site, runs, matches, isAcross) {
  const primary = matches.filter(({ old, newer }) => (newer ?? old)?.role === "primary");
  const decided = await Promise.all(primary.map(judgeByStatus));
  const undecided = primary.flatMap(({ newer }, i) => (newer && !decided[i] ? newer : []));
  const gating = undecided.filter(isGating).length;
  const [runVarianceOf, comparisonCountOf] = [
    noiseHistory(site, runs),
    memoize((/** @type {Run} */ run) => pairedComparisonCount(site, run)),
  ];
  /** @type {(old: Result, newer: Result) => Promise<Judgement>} */
  const judgeValues = async (old, newer) => {
    const rule = {
      threshold: newer.threshold,
      better: newer.better,
      comparisonCount: isGating(newer) ? gating : undecided.length,
      runVariances: [NO_RUN_VARIANCE, NO_RUN_VARIANCE],
    };
    const until = Math.max(old.run.started, newer.run.started);
    if (old.run.partner === newer.run) {
      const [before, after] = await Promise.all([old, newer].map(loadSamples));
      const [oldRounds, newRounds] = [before.roundSizes.length, after.roundSizes.length];
      if (oldRounds && newRounds && (oldRounds === newRounds || newer.run.isPartial))
        return judgePairs(pairsOf(before, after), {
          ...rule,
          comparisonCount: await comparisonCountOf(newer.run),
        });
    }
    if (old.run !== newer.run)
      rule.runVariances = isAcross
        ? await Promise.all([old, newer].map((side) => runVarianceOf(side, until, false)))
        : Array(2).fill(await runVarianceOf(newer, until, true));
    return judgeUnpaired([old.summary, newer.summary], rule);
  };
  return Promise.all(
    primary.map(async (match, i) => {
      const [old, newer] = /** @type {Result[]} */ ([match.old, match.newer]);
      const { benchmark, params, context, metric, threshold } = newer ?? old;
      return {
        ...match,
        benchmark,
        params,
        context,
        metric,
        threshold,
        ...(decided[i] ?? (await judgeValues(old, newer))),
      };
    }),
  );
}
