/* Gives each row of a comparison its verdict. This is the twin of src/compare/judge.c and of
 * part of src/compare/compare.c. */

/**
 * A row of a comparison: two results, the series that they belong to, and their verdict.
 * @typedef {Match & Judgement & Pick<Result, "benchmark" | "params" | "context" | "metric" | "threshold"> & RowValues} Row
 */

/**
 * @typedef {object} RowValues
 * @property {(Result | undefined)[]} values the two results, or the companions that were judged
 * @property {boolean} isPaired
 * @property {number} shiftDeviation as in a RecordedRow
 */

/**
 * Returns whether a regression of this result would fail `bstore gate`.
 * @type {(result: Result) => boolean}
 */
const isGating = ({ role, isSmoke }) => role === "primary" && !isSmoke;

/**
 * The twin of metric_is_instruction_count() in src/model/profile.c.
 * @type {(result: Result) => boolean}
 */
const isInstructionCount = ({ metric, unit }) =>
  metric === "instructions" && ["simulated instructions", "retired instructions"].includes(unit);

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
 * @param {Run} run either side of the measurement
 * @returns {Promise<number>}
 */
async function pairedComparisonCount(site, run) {
  const sides = [run.partner ?? run, run].sort((a, b) => a.started - b.started);
  const [oldResults, newResults] = await Promise.all(sides.map((side) => loadResults(site, side)));
  const { contexts, variants } = newResults[0].file.provenance;
  /** @type {(result: Result) => string} */
  const keyOf = ({ benchmark, identity, metric }) => JSON.stringify([benchmark, identity, metric]);
  // The cells of a pairing across an axis differ between the sides.
  const oldValues = new Set((variants?.axis ? newResults : oldResults).filter(isOk).map(keyOf));
  const gating = newResults.filter(
    (result) =>
      isOk(result) &&
      isGating(result) &&
      !isInstructionCount(result) &&
      oldValues.has(keyOf(result)),
  );
  return gating.length * Math.max(contexts ?? 1, 1);
}

/**
 * Returns the pairs of two results, or undefined if their rounds cannot be lined up as pairs.
 * @param {Result} old
 * @param {Result} newer
 * @returns {Promise<Pairs | undefined>}
 */
async function loadPairs(old, newer) {
  if (old.run.partner !== newer.run || isInstructionCount(newer)) return undefined;
  const [before, after] = await Promise.all([old, newer].map(loadSamples));
  const [oldRounds, newRounds] = [before, after].map(({ roundSizes }) => roundSizes.length);
  // An interruption may have left one side a round ahead of the other.
  const arePaired =
    oldRounds > 0 && newRounds > 0 && (oldRounds === newRounds || newer.run.isPartial);
  return arePaired ? pairsOf(before, after) : undefined;
}

/**
 * Judges the rows whose values can be compared, in place. The unpaired ones that can fail a gate
 * share a false discovery rate, and those of smoke cells share another.
 * @param {Site} site
 * @param {Run[]} runs all of the site's runs
 * @param {Row[]} rows with a primary metric
 * @param {Set<Row>} comparable those of them that have no verdict yet
 * @param {boolean} isAcross
 */
async function judgeByValues(site, runs, rows, comparable, isAcross) {
  const chooseValues = valueChooser(site);
  const comparisonCountOf = memoize((/** @type {Run} */ run) => pairedComparisonCount(site, run));
  const gating = [...comparable].filter(({ newer }) => newer && isGating(newer));
  /** @type {(row: Row) => Promise<{row: Row, recorded: RecordedRow, pair: RecordedPair, rule: Rule}[]>} */
  const judgeIfPaired = async (row) => {
    const { old, newer } = row;
    if (!old || !newer || !isOk(old) || !isOk(newer)) return [];
    const comparisonCount = isGating(newer) ? gating.length : comparable.size;
    const rule = { threshold: newer.threshold, better: newer.better, comparisonCount };
    const pairs = await loadPairs(old, newer);
    if (!pairs) {
      const recorded = await chooseValues(old, newer);
      return [{ row, recorded, pair: recorded.pair, rule }];
    }
    rule.comparisonCount = await comparisonCountOf(newer.run);
    if (comparable.has(row)) Object.assign(row, judgePairs(pairs, rule), { isPaired: true });
    return [];
  };
  const unpaired = (await Promise.all(rows.map(judgeIfPaired))).flat();
  await estimateNoise(
    site,
    runs,
    unpaired.map(({ recorded }) => recorded),
    isAcross,
  );
  for (const { row, recorded } of unpaired)
    Object.assign(row, { values: recorded.values, shiftDeviation: recorded.shiftDeviation });

  const tests = unpaired.filter(({ row }) => comparable.has(row));
  const pairedChanges = gating.filter(isChange).length;
  for (const [isSmoke, together] of Map.groupBy(tests, ({ recorded }) => recorded.newer.isSmoke)) {
    for (const [i, judgement] of judgeTogether(together, isSmoke ? 0 : pairedChanges).entries()) {
      const note = samplingNote(together[i].recorded, judgement.verdict) || judgement.note;
      Object.assign(together[i].row, judgement, { note });
    }
  }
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
  /** @type {Row[]} */
  const rows = primary.map((match, i) => {
    const { benchmark, params, context, metric, threshold } = /** @type {Result} */ (
      match.newer ?? match.old
    );
    return {
      ...match,
      ...(decided[i] ?? judgementOf("inconclusive")),
      benchmark,
      params,
      context,
      metric,
      threshold,
      values: [match.old, match.newer],
      isPaired: false,
      shiftDeviation: NaN,
    };
  });
  await judgeByValues(site, runs, rows, new Set(rows.filter((_, i) => !decided[i])), isAcross);
  return rows;
}
