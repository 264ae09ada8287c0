/* Chooses the values by which two results are judged, so that both were sampled in the same way. This
 * is the twin of src/compare/like_with_like.c, which gives the reason for each
 * constant. */

/**
 * Two results that are judged as separate runs. `values` are they, or companions of them.
 * @typedef {object} RecordedRow
 * @property {Result} old
 * @property {Result} newer
 * @property {Result[]} values
 * @property {RecordedPair} pair
 * @property {number} shiftDeviation of whole runs, where it was taken out of their variance; or NaN
 */

const PICKED_METRICS = ["undisturbed_time", "shared_core_time"];
const LEVEL_FACTOR = 1.03;
const HARMLESS_SHARE = 0.05;
const SHARED_CORE_HANDICAP = 1.5;
const MAX_SECOND_ERROR = 0.025;
const DEVIATIONS = {
  disturbed: 0.25,
  steadyLoad: 0.06,
  unequalLoad: 0.3,
  sharedCore: 0.005,
  unlike: 0.4,
  otherPairing: 0.1,
  memory: 0.01,
  busyMemory: 0.11,
};

/**
 * Returns what the control loops read during the result's run. Whatever is unknown is NaN.
 * @param {{file: RunFile}} result
 */
function controlReadings({ file }) {
  const { disturbed, floor, shared, chain } = file.provenance?.controls ?? {};
  const positive = (/** @type {unknown} */ value) =>
    typeof value === "number" && value > 0 ? value : NaN;
  return {
    disturbed: disturbed === 0 ? 0 : positive(disturbed),
    floor: positive(floor),
    shared: positive(shared),
    chain: positive(chain),
  };
}

/** @type {(result: Result) => boolean} */
const isPickedByControls = ({ metric, role }) =>
  role === "diagnostic" && PICKED_METRICS.includes(metric);

/** @type {(result: Result) => boolean} */
const isOfSharedCore = ({ metric }) => metric === "shared_core_time";

/**
 * Returns whether the samples of two companions were picked at the same level of crowding.
 * @param {Result[]} companions
 * @returns {boolean}
 */
function areAtSameLevel(companions) {
  const [a, b] = companions.map(
    (each) => controlReadings(each)[isOfSharedCore(each) ? "shared" : "floor"],
  );
  return a / b <= LEVEL_FACTOR && b / a <= LEVEL_FACTOR;
}

/**
 * @param {Site} site
 * @param {Result[]} sides
 * @returns {boolean}
 */
function areOnSameDevice(site, sides) {
  const [a, b] = sides.map(({ context }) => site.contexts[context]);
  return a.machine === b.machine && a.device === b.device;
}

/**
 * Returns the logarithm of how much faster the new side's clock ran.
 * @param {Site} site
 * @param {Result[]} values
 * @returns {number}
 */
function clockChange(site, values) {
  const change = Math.log(controlReadings(values[0]).chain / controlReadings(values[1]).chain);
  return areOnSameDevice(site, values) && Number.isFinite(change) ? change : 0;
}

/**
 * Returns each two companions that can be compared, with the variance of their ratio, steadiest first.
 * @param {Site} site
 * @param {Result[][]} companions of the old side and of the new
 * @returns {{sides: Result[], variance: number}[]}
 */
function listCandidates(site, companions) {
  const [olds, newers] = companions.map((side) =>
    PICKED_METRICS.flatMap((name) => side.filter(({ metric }) => metric === name)),
  );
  /** @type {(sides: Result[]) => number} */
  const varianceOf = (sides) =>
    poolVariances(
      sides.map(({ summary }) => fmax(summary.log.variance, 0)),
      sides.map(({ summary }) => summary.rounds),
    ).ofRatio * (sides.some(isOfSharedCore) ? SHARED_CORE_HANDICAP : 1);
  return olds
    .flatMap((old) => newers.map((newer) => [old, newer]))
    .filter((sides) =>
      areOnSameDevice(site, sides) ? areAtSameLevel(sides) : !sides.some(isOfSharedCore),
    )
    .map((sides) => ({ sides, variance: varianceOf(sides) }))
    .sort((a, b) => a.variance - b.variance);
}

/** @type {(values: Result[]) => boolean} */
const areUnlike = ([a, b]) => (a.sampling === "short") !== (b.sampling === "short");

/**
 * Returns a function that chooses the values of two results which are ok and not paired.
 * @param {Site} site
 * @returns {(old: Result, newer: Result) => Promise<RecordedRow>}
 */
function valueChooser(site) {
  const diagnosticsOf = memoize(async (/** @type {Run} */ run) => {
    const results = await loadResults(site, run);
    return Map.groupBy(
      results.filter(({ role, summary }) => role === "diagnostic" && summary.rounds > 0),
      ({ cellKey }) => cellKey,
    );
  });
  /** @type {(time: Result) => Promise<Result[]>} */
  const companionsOf = async ({ run, metric, cellKey }) =>
    (metric === "time" && (await diagnosticsOf(run)).get(cellKey)) || [];

  return async (...sides) => {
    const companions = await Promise.all(sides.map(companionsOf));
    const [best, second] = listCandidates(site, companions);
    const picked = best?.sides;
    const plain = sides.map(
      (side, i) =>
        (areUnlike(sides) &&
          side.sampling === "short" &&
          companions[i].find(({ metric }) => metric === "plain_time")) ||
        side,
    );
    const values = picked ?? plain;
    const followClock = picked && values.every(({ followsClock }) => followsClock);
    const clockCorrection = followClock ? clockChange(site, values) : 0;
    const [before, after] = Math.sqrt(second?.variance) <= MAX_SECOND_ERROR ? second.sides : [];
    const pair = {
      sides: values.map(({ summary }) => summary),
      runVariances: [NO_RUN_VARIANCE, NO_RUN_VARIANCE],
      isUndisturbed: Boolean(picked),
      clockCorrection,
      secondEstimate:
        before && Math.log(after.summary.value / before.summary.value) + clockCorrection,
      doubt: 0,
    };
    return { old: sides[0], newer: sides[1], values, pair, shiftDeviation: NaN };
  };
}

/** @type {(row: RecordedRow) => boolean} */
const areOfTwoPairings = ({ values }) => values.every(({ sampling }) => sampling === "short");

/** @type {(row: RecordedRow) => boolean} */
const wasTooDisturbed = ({ old, newer }) =>
  [old, newer].some(({ sampling }) => sampling === "disturbed" || sampling === "shared core");

/**
 * Returns the doubt of plain values, from how disturbed their runs were.
 * @param {RecordedRow} row
 * @returns {number}
 */
function doubtOfDisturbance(row) {
  const sides = [row.old, row.newer];
  const hasHistory = row.pair.runVariances[1].df >= AMPLE_DF;
  if (areOfTwoPairings(row)) return hasHistory ? 0 : DEVIATIONS.otherPairing;
  const isAffected = sides.some(({ sampling }) => !["plain", "short", "waits"].includes(sampling));
  if (!isAffected || (hasHistory && !wasTooDisturbed(row))) return 0;

  const [old, newer] = sides.map((side) => controlReadings(side).disturbed);
  if (Number.isNaN(old + newer))
    return Math.SQRT2 * DEVIATIONS.disturbed * fmax(fmax(old, newer) - HARMLESS_SHARE, 0);
  /** @type {(result: Result, share: number) => number} */
  const deviationAt = ({ sampling }, share) =>
    Math.min(
      DEVIATIONS.disturbed * Math.max(share - HARMLESS_SHARE, 0),
      sampling === "threads"
        ? Infinity
        : DEVIATIONS.disturbed * (1 - share) + DEVIATIONS.steadyLoad,
    );
  const ofDifference = DEVIATIONS.unequalLoad * Math.max(Math.abs(newer - old) - HARMLESS_SHARE, 0);
  return Math.hypot(deviationAt(row.old, old), deviationAt(row.newer, newer), ofDifference);
}

/**
 * Returns the doubt of the picked values of a cell that waits for memory, and has no history.
 * @param {RecordedRow} row
 * @returns {number}
 */
function doubtOfMemory({ values, pair }) {
  const waitsForMemory = values.some(({ followsClock }) => !followsClock);
  if (pair.runVariances[1].df >= AMPLE_DF || !waitsForMemory) return 0;
  return Math.hypot(
    ...values.map(
      (value) =>
        DEVIATIONS.memory + DEVIATIONS.busyMemory * fmax(controlReadings(value).disturbed, 0),
    ),
  );
}

/**
 * Returns the `doubt` of a row whose run variances are known.
 * @param {Site} site
 * @param {RecordedRow} row
 * @returns {number}
 */
function doubtOf(site, row) {
  const { values } = row;
  if (!row.pair.isUndisturbed)
    return areUnlike(values) ? DEVIATIONS.unlike : doubtOfDisturbance(row);
  const isUnclear = values[0].followsClock !== values[1].followsClock;
  return Math.hypot(
    isUnclear ? clockChange(site, values) / 2 : 0,
    values.some(isOfSharedCore) ? DEVIATIONS.sharedCore : 0,
    doubtOfMemory(row),
  );
}

/**
 * Returns a note on how the row's values were sampled, which may be empty.
 * @param {RecordedRow} row
 * @param {string} verdict
 * @returns {string}
 */
function samplingNote(row, verdict) {
  if (row.pair.isUndisturbed) return "";
  if (areUnlike(row.values)) return "one side has only the short samples of a pairing";
  if (areOfTwoPairings(row)) return "the sides are of two different pairings";
  if (wasTooDisturbed(row)) return "too few undisturbed samples";
  if ([row.old, row.newer].every(({ sampling }) => sampling === "undisturbed"))
    return "one run mistook a steady load for a free core";
  return row.pair.doubt > 0 && verdict === "inconclusive" ? "the machine was busy" : "";
}
