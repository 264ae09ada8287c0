/* Works out what earlier runs say about the rows of a comparison. This is the twin of
 * src/compare/row_noise.c, which gives the reason for each constant. */

/** @typedef {{row: RecordedRow, recent: RecentValue[], underTest: string}} RowHistory */

const LEVEL = { minRuns: 3, maxRuns: 8, maxDeviations: 3 };

/** @type {(recent: RecentValue[], run: Run) => number} */
const indexOfRun = (recent, run) =>
  recent.findIndex(
    (value) => value.run.started === run.started && revisionOf(value.run) === revisionOf(run),
  );

/**
 * Takes the shifts of whole runs out of the histories' values. Returns what removeRunShifts() does.
 * @param {RowHistory[]} histories
 * @returns {number}
 */
function removeShifts(histories) {
  /** @type {(history: RowHistory, run: Run) => string} */
  const keyOf = ({ underTest }, run) =>
    `${Number(revisionOf(run) === underTest)} ${String(run.started).padStart(20, "0")} ${revisionOf(run)}`;
  const keys = [
    ...new Set(
      histories.flatMap((history) => history.recent.map(({ run }) => keyOf(history, run))),
    ),
  ].sort();
  const columns = new Map(keys.map((key, column) => [key, column]));
  /** @type {(history: RowHistory, run: Run) => number} */
  const columnOf = (history, run) => columns.get(keyOf(history, run)) ?? NaN;

  const table = histories.map((history) => {
    const values = keys.map(() => NaN);
    for (const { run, summary } of history.recent)
      values[columnOf(history, run)] = Math.log(summary.value);
    return values;
  });
  const deviation = removeRunShifts(table, keys.filter((key) => key.startsWith("0")).length);
  if (Number.isNaN(deviation)) return NaN;
  for (const [series, history] of histories.entries())
    history.recent = history.recent.map(({ run, summary }) => ({
      run,
      summary: { ...summary, value: Math.exp(table[series][columnOf(history, run)]) },
    }));
  return deviation;
}

/**
 * Estimates the change from the level of the old side's last runs, where it agrees with them.
 * @param {RowHistory} history
 * @param {number} deviation between runs
 * @returns {RecordedPair["history"]}
 */
function estimateChange({ row, recent, underTest }, deviation) {
  const oldIndex = indexOfRun(recent, row.old.run);
  const [old, newer] = [oldIndex, indexOfRun(recent, row.newer.run)].map((i) =>
    Math.log(recent[i].summary.value),
  );
  const values = recent
    .slice(0, oldIndex + 1)
    .filter(({ run }) => revisionOf(run) !== underTest)
    .slice(-LEVEL.maxRuns)
    .map(({ summary }) => Math.log(summary.value));
  const level = median(values);
  const agrees =
    values.length >= LEVEL.minRuns && Math.abs(level - old) < LEVEL.maxDeviations * deviation;
  return agrees
    ? { change: newer - level, oldRuns: values.length }
    : { change: newer - old, oldRuns: 1 };
}

/** @param {RowHistory[]} histories of one metric in one context */
function estimateTogether(histories) {
  const shiftDeviation = histories[0].row.pair.isUndisturbed ? NaN : removeShifts(histories);
  for (const history of histories) {
    const { row, recent, underTest } = history;
    const runVariance = runVarianceOfRecent(recent, row.values[1], underTest);
    row.pair.runVariances = [runVariance, runVariance];
    row.pair.history = estimateChange(history, Math.sqrt(runVariance.variance));
    row.shiftDeviation = shiftDeviation;
  }
}

/**
 * Returns the side whose history stands for both.
 * @param {RecordedRow} row
 * @returns {Result}
 */
function sideWithHistory({ values: [old, newer], pair }) {
  const isPlainCompanion = newer.metric === "plain_time" && !pair.isUndisturbed;
  return isPlainCompanion || (newer.followsClock && !old.followsClock) ? old : newer;
}

/** @type {(history: RowHistory) => boolean} */
const holdsBothSides = ({ row: { old, newer }, recent }) =>
  recent.every(({ summary }) => summary.value > 0) &&
  revisionOf(old.run) !== revisionOf(newer.run) &&
  [old, newer].every(({ run }) => indexOfRun(recent, run) >= 0);

/**
 * Completes the `pair` of each row, in place.
 * @param {Site} site
 * @param {Run[]} runs all of the site's runs
 * @param {RecordedRow[]} all the rows
 * @param {boolean} isAcross whether the two sides of a row are different series
 */
async function estimateNoise(site, runs, all, isAcross) {
  // Two cells of one run met the machine in the same state.
  const rows = all.filter(({ old, newer }) => !isAcross || old.run !== newer.run);
  const loadRecent = noiseHistory(site, runs);
  /** @type {(row: RecordedRow) => Promise<RowHistory[]>} */
  const loadRow = async (row) => {
    const until = Math.max(row.old.run.started, row.newer.run.started);
    if (isAcross) {
      const recents = await Promise.all(row.values.map((value) => loadRecent(value, until)));
      row.pair.runVariances = recents.map((recent, side) =>
        runVarianceOfRecent(recent, row.values[side], null),
      );
      return [];
    }
    const history = {
      row,
      recent: await loadRecent(sideWithHistory(row), until),
      underTest: revisionOf(row.newer.run),
    };
    if (holdsBothSides(history)) return [history];
    row.pair.runVariances = Array(2).fill(
      runVarianceOfRecent(history.recent, row.values[1], history.underTest),
    );
    return [];
  };
  const histories = (await Promise.all(rows.map(loadRow))).flat();
  const groups = Map.groupBy(
    histories,
    ({ row }) => `${row.newer.context} ${sideWithHistory(row).metric}`,
  );
  for (const group of groups.values()) estimateTogether(group);
  for (const row of rows) row.pair.doubt = doubtOf(site, row);
}
