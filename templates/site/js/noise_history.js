/* Finds the earlier runs of a series, and estimates from them how much it varies from run to run.
 * This is the twin of src/compare/noise_history.c and of the query in store/recent.c. */

/** Twenty earlier runs, and the two that are being compared. */
const RECENT_RUNS = 22;

/** The search for a series that is new or seldom measured stops after this many runs. */
const MAX_SEARCHED_RUNS = 10 * RECENT_RUNS;

/** @type {(run: Run) => string} */
const revisionOf = ({ commit, diff }) => `${commit} ${diff ?? ""}`;

/**
 * Returns the runs of a context in which to look for a series, newest first. Of a paired
 * measurement only the later side counts, since both sides met the machine in the same state.
 * @param {Run[]} runs oldest first
 * @param {number} context
 * @param {number} until the latest start time to include
 * @returns {Run[]}
 */
function earlierRuns(runs, context, until) {
  return runs
    .filter(
      (run) => run.context === context && run.started <= until && !run.isPartial && !run.isOldSide,
    )
    .reverse()
    .slice(0, MAX_SEARCHED_RUNS);
}

/** @typedef {{run: Run, summary: Summary}} RecentValue the value of a series in one run */

/**
 * Estimates the variance between the values of one series. The runs of each revision are put
 * together, where the first of them stood, and those of the revision under test are put last.
 * @param {RecentValue[]} recent oldest first
 * @param {Result} result of the series
 * @param {?string} revisionUnderTest from revisionOf(), or null if there is none
 * @returns {RunVariance}
 */
function runVarianceOfRecent(recent, result, revisionUnderTest) {
  const revisions = [...Map.groupBy(recent, ({ run }) => revisionOf(run))];
  revisions.sort(([a], [b]) => Number(a === revisionUnderTest) - Number(b === revisionUnderTest));
  /** @type {RunSummary[]} */
  const summaries = revisions.flatMap(([revision, results]) => {
    const firstCode = revision === revisionUnderTest ? "under test" : "other";
    return results.map(({ summary }, i) => ({ summary, code: i === 0 ? firstCode : "same" }));
  });
  return estimateRunVariance(summaries, isPickedByControls(result));
}

/**
 * Returns the summary that the samples would have if each were multiplied by a factor.
 * @param {Summary} summary
 * @param {number} factor
 * @returns {Summary}
 */
function scaleSummary(summary, factor) {
  const { value, low, high, linear, log } = summary;
  return {
    ...summary,
    value: value * factor,
    low: low * factor,
    high: high * factor,
    linear: { mean: linear.mean * factor, variance: linear.variance * factor ** 2 },
    log: { ...log, mean: log.mean + Math.log(factor) },
  };
}

/**
 * Keeps the earlier results that were sampled like one, at its clock rate if it follows the clock.
 * @param {Result[]} earlier
 * @param {Result} result
 * @returns {RecentValue[]}
 */
function keepLike(earlier, result) {
  const chain = result.followsClock ? controlReadings(result).chain : NaN;
  /** @type {(other: Result) => boolean} */
  const isLike = (other) =>
    isPickedByControls(result)
      ? areAtSameLevel([other, result])
      : !result.isByWorker || other.run.isPaired === result.run.isPaired;
  return earlier.filter(isLike).map((other) => {
    const factor = chain / controlReadings(other).chain;
    return {
      run: other.run,
      summary: Number.isFinite(factor) ? scaleSummary(other.summary, factor) : other.summary,
    };
  });
}

/**
 * Returns a key that two results share only if their values can be compared.
 * @param {Result} result
 * @returns {string}
 */
function comparableKey(result) {
  const { unit, better, role, declaration } = result;
  return JSON.stringify([seriesKey(result), unit, better, role, declaration.version]);
}

/**
 * Returns a function that gives the values of a result's series, oldest first, in the latest runs that
 * started no later than `until`. The function loads runs only as far back as it needs them, and keeps
 * what it has loaded.
 * @param {Site} site
 * @param {Run[]} runs all of the site's runs, oldest first
 * @returns {(result: Result, until: number) => Promise<RecentValue[]>}
 */
function noiseHistory(site, runs) {
  const resultsByKey = memoize(async (/** @type {Run} */ run) => {
    const results = (await loadResults(site, run)).filter(
      (result) => isOk(result) && !isImplausible(result),
    );
    return new Map(results.map((result) => [comparableKey(result), result]));
  });
  const runsToSearch = memoize((/** @type {string} */ contextAndUntil) => {
    const [context, until] = contextAndUntil.split(" ").map(Number);
    return earlierRuns(runs, context, until);
  });
  return async (result, until) => {
    const candidates = runsToSearch(`${result.context} ${until}`);
    const key = comparableKey(result);
    const recent = [];
    for (let i = 0; i < candidates.length && recent.length < RECENT_RUNS; i += RECENT_RUNS) {
      const batch = await Promise.all(candidates.slice(i, i + RECENT_RUNS).map(resultsByKey));
      recent.push(...batch.flatMap((results) => results.get(key) ?? []));
    }
    return keepLike(recent.slice(0, RECENT_RUNS), result).sort(
      (a, b) => a.run.started - b.run.started,
    );
  };
}
