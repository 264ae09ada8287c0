/* Gives each row of a comparison its verdict. This is the twin of src/compare/judge.c and of
 * part of src/compare/compare.c. */

/**
 * A row of a comparison: two results, the series that they belong to, and their verdict.
 * @typedef {Match & Judgement & Pick<Result, "benchmark" | "params" | "context" | "metric" | "threshold">} Row
 */

/**
 * Returns whether a regression of this result would fail `bstore gate`.
 * @type {(result: Result) => boolean}
 */
const isGating = ({ role, isSmoke }) => role === "primary" && !isSmoke;

/**
 * Returns the verdict of a match whose values cannot be compared, because a side is missing, is not
 * ok, or measures something else. Returns undefined if the values must decide.
 * @param {Match} match
 * @returns {Promise<Judgement | undefined>}
 */
async function judgeByStatus({ old, newer }) {
  /** @type {(prefix: string, result: Result) => string} */
  const describeStatus = (prefix, { status, reason }) =>
    status === "ok" ? "" : `${prefix}${status}: ${reason}`;
  if (!newer) return judgementOf("removed", "not run");
  if (newer.status === "skipped") return judgementOf("skipped", newer.reason ?? "");
  if (!old) {
    // A benchmark that could not even be listed is broken, although it has no old result.
    const isUnlisted = !isOk(newer) && (await loadSamples(newer)).details?.unlisted;
    return judgementOf(isUnlisted ? "broken" : "added", describeStatus("", newer));
  }
  if (!isOk(newer) && isFailure(old.status))
    return judgementOf("incomparable", describeStatus("still ", newer));
  if (!isOk(newer)) return judgementOf(isOk(old) ? "broken" : "added", describeStatus("", newer));
  if (!isOk(old))
    return judgementOf(old.status === "skipped" ? "added" : "fixed", describeStatus("was ", old));
  if (old.declaration.version !== newer.declaration.version)
    return judgementOf("incomparable", "the version changed");
  if (old.unit !== newer.unit) return judgementOf("incomparable", "the unit changed");
  if (old.better !== newer.better)
    return judgementOf("incomparable", "the better direction changed");
  return undefined;
}

/**
 * Returns how many verdicts shared the error rate of a paired measurement. It counts as bstore did
 * when it decided to stop measuring, so that the verdicts stay what they were then.
 * @param {Site} site
 * @param {Run} run the new side of the measurement
 * @returns {Promise<number>}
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
 * Judges the matches of primary metrics, and leaves the others out.
 * @param {Site} site
 * @param {Run[]} runs all of the site's runs
 * @param {Match[]} matches
 * @param {boolean} isAcross whether both sides are of one revision, and differ in their context or
 *   on an axis
 * @returns {Promise<Row[]>}
 */
async function judgeMatches(site, runs, matches, isAcross) {
  const primary = matches.filter(({ old, newer }) => (newer ?? old)?.role === "primary");
  const decided = await Promise.all(primary.map(judgeByStatus));
  const undecided = primary.flatMap(({ newer }, i) => (newer && !decided[i] ? newer : []));
  const gatingCount = undecided.filter(isGating).length;
  const runVarianceOf = noiseHistory(site, runs);
  const comparisonCountOf = memoize((/** @type {Run} */ run) => pairedComparisonCount(site, run));
  /** @type {(old: Result, newer: Result) => Promise<Judgement>} */
  const judgeValues = async (old, newer) => {
    const rule = {
      threshold: newer.threshold,
      better: newer.better,
      comparisonCount: isGating(newer) ? gatingCount : undecided.length,
      runVariances: [NO_RUN_VARIANCE, NO_RUN_VARIANCE],
    };
    const until = Math.max(old.run.started, newer.run.started);
    if (old.run.partner === newer.run) {
      const [before, after] = await Promise.all([old, newer].map(loadSamples));
      const oldRounds = before.roundSizes.length;
      const newRounds = after.roundSizes.length;
      // An interruption may have left one side a round ahead of the other.
      const arePaired =
        oldRounds > 0 && newRounds > 0 && (oldRounds === newRounds || newer.run.isPartial);
      if (arePaired) {
        const comparisonCount = await comparisonCountOf(newer.run);
        return judgePairs(pairsOf(before, after), { ...rule, comparisonCount });
      }
    }
    // Variation between runs does not affect two results of the same run.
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
