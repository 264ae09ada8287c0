/* Gives each row of a comparison its verdict. This is the twin of src/compare/judge.c and of
 * part of src/compare/compare.c. */

/**
 * A row of a comparison: two results, the series that they belong to, and their verdict.
 * @typedef {Match & Judgement & Pick<Result, "benchmark" | "params" | "context" | "metric" | "threshold"> & RowValues} Row
 */

/**
 * @typedef {object} RowValues
 * @property {(Result | undefined)[]} values the two results, or the companions that were judged
 * @property {number} pairs how many the verdict rests on; 0 if it is not paired
 * @property {RecordedPair} [recorded] what an unpaired verdict rests on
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
 * @returns {Judgement | undefined}
 */
function judgeByStatus({ old, newer }) {
  /** @type {(prefix: string, result: Result) => string} */
  const describeStatus = (prefix, { status, reason }) =>
    status === "ok" ? "" : `${prefix}${status}: ${reason ?? ""}`;
  if (!newer) return judgementOf("removed", "not run");
  if (newer.status === "skipped") return judgementOf("skipped", newer.reason ?? "");
  if (!old) {
    // A benchmark that could not even be listed is broken, although it has no old result.
    return judgementOf(newer.isUnlisted ? "broken" : "added", describeStatus("", newer));
  }
  if (!isOk(newer) && isFailure(old.status))
    return judgementOf("incomparable", describeStatus("still ", newer));
  if (!isOk(newer)) return judgementOf(isOk(old) ? "broken" : "added", describeStatus("", newer));
  if (!isOk(old))
    return judgementOf(old.status === "skipped" ? "added" : "fixed", describeStatus("was ", old));
  const change = [
    ["version", old.declaration.version, newer.declaration.version],
    ["unit", old.unit, newer.unit],
    ["better direction", old.better, newer.better],
  ].find(([, before, after]) => before !== after);
  if (!change) return undefined;
  const [what, before, after] = change;
  return judgementOf(
    "incomparable",
    `the ${what} changed from "${before ?? ""}" to "${after ?? ""}"`,
  );
}

/**
 * Joins the parts of a note that are not empty.
 * @param {(string | false | undefined)[]} parts
 * @returns {string}
 */
function joinNotes(...parts) {
  return parts.filter(Boolean).join("; ");
}

/**
 * Judges a paired row, in place.
 * @param {Row} row
 * @param {Result[]} sides
 * @param {Pairs} pairs
 */
function judgePairedRow(row, [old, newer], pairs) {
  const comparisonCount = newer.file.comparison_count ?? old.file.comparison_count ?? 1;
  const judgement = judgePairs(pairs, {
    threshold: newer.threshold,
    better: newer.better,
    comparisonCount,
  });
  const isUnsettled = judgement.verdict === "inconclusive" && isGating(newer);
  const note = joinNotes(
    isUnsettled && "a larger --budget or --pairs may settle it",
    judgement.note,
    newer.pairingNote,
  );
  Object.assign(row, judgement, { note, pairs: pairs.count });
}

/**
 * @param {RecordedRow} recorded
 * @param {Judgement} judgement
 * @returns {string}
 */
function noteOfRecorded(recorded, { verdict, note }) {
  const given = samplingNote(recorded, verdict) || note;
  if (given || verdict !== "inconclusive") return given;
  const betweenRuns = sum(
    recorded.pair.runVariances.map((each) => expectedVariance(each, Infinity)),
  );
  return betweenRuns > 0 ? "whole runs vary too much" : "too noisy, or too near the threshold";
}

/**
 * Returns a row's note, after the circumstances that should make a reader doubt its verdict.
 * @param {Row} row
 * @returns {string}
 */
function noteWithCaveats({ old, newer, verdict, note }) {
  const isUnchecked =
    verdict === "improved" && newer && isGating(newer) && newer.qualification === "inherited";
  return joinNotes(
    old?.throttling && `the first side was ${old.throttling}`,
    newer?.throttling && `the second side was ${newer.throttling}`,
    isUnchecked && "only a smaller size was checked; see --check-all",
    note,
  );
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
  const gating = [...comparable].filter(({ newer }) => newer && isGating(newer));
  /** @type {(row: Row) => Promise<{row: Row, recorded: RecordedRow, pair: RecordedPair, rule: Rule}[]>} */
  const judgeIfPaired = async (row) => {
    const { old, newer } = row;
    if (!old || !newer || !isOk(old) || !isOk(newer)) return [];
    const comparisonCount = isGating(newer) ? gating.length : comparable.size;
    const rule = { threshold: newer.threshold, better: newer.better, comparisonCount };
    const pairs = pairsOf(old, newer);
    if (!pairs) {
      const recorded = await chooseValues(old, newer);
      return [{ row, recorded, pair: recorded.pair, rule }];
    }
    if (comparable.has(row)) judgePairedRow(row, [old, newer], pairs);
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
    Object.assign(row, {
      values: recorded.values,
      recorded: recorded.pair,
      shiftDeviation: recorded.shiftDeviation,
    });

  const tests = unpaired.filter(({ row }) => comparable.has(row));
  const pairedChanges = gating.filter(isChange).length;
  for (const [isSmoke, together] of Map.groupBy(tests, ({ recorded }) => recorded.newer.isSmoke)) {
    for (const [i, judgement] of judgeTogether(together, isSmoke ? 0 : pairedChanges).entries()) {
      const note = noteOfRecorded(together[i].recorded, judgement);
      Object.assign(together[i].row, judgement, { note });
    }
  }
  for (const row of comparable) row.note = noteWithCaveats(row);
}

/**
 * Keeps an implausible result from counting as an improvement or a fix, and notes it, in place.
 * @param {Row} row
 */
function heedPlausibility(row) {
  const { old, newer, verdict, note } = row;
  if (isImplausible(newer) && (verdict === "improved" || verdict === "fixed"))
    row.verdict = "incomparable";
  row.note = joinNotes(
    isImplausible(old) && `the first side is ${old?.reason}`,
    isImplausible(newer) && `the second side is ${newer?.reason}`,
    note,
  );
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
  const decided = primary.map(judgeByStatus);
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
      pairs: 0,
      shiftDeviation: NaN,
    };
  });
  await judgeByValues(site, runs, rows, new Set(rows.filter((_, i) => !decided[i])), isAcross);
  rows.forEach(heedPlausibility);
  return rows;
}

/**
 * The twin of row_has_changed() in src/compare/row.c.
 * @param {Row} row
 * @returns {boolean}
 */
function hasChanged({ verdict, isPastThreshold, old, newer }) {
  if (verdict === "inconclusive") return isPastThreshold;
  return verdict !== "unchanged" && !(old?.status === "skipped" && newer?.status === "skipped");
}

/**
 * Returns how much worse a row got, for sorting. This is the twin of row_worsening() in
 * src/compare/row.c, except that it is finite, so that two of them can be subtracted.
 * @param {Row} row
 * @returns {number}
 */
function worseningOf({ ratio, verdict, old, newer }) {
  if (ratio > 0 && old && newer)
    return Math.log(ratio) * (newer.better === "lower" ? 1 : -1) * (old.summary.value < 0 ? -1 : 1);
  if (verdict === "broken" || verdict === "regressed") return Number.MAX_SAFE_INTEGER;
  return verdict === "improved" ? Number.MIN_SAFE_INTEGER : 0;
}
