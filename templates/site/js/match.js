/* Sets results side by side, in step with row.c, snapshot.c and across.c in src/work. */

/** @typedef {{old?: Result, newer?: Result}} Match */

const DIRTY_SUFFIX = "+dirty";

/** @type {(result: Result | undefined) => boolean} */
const isOk = (result) => !result || result.status === "ok";

/**
 * @param {Run[]} runs
 * @param {string} revision a whole hash, perhaps with DIRTY_SUFFIX for its newest dirty tree
 * @returns {Run[]}
 */
function runsOfRevision(runs, revision) {
  const dirty = runs.findLast(({ commit, diff }) => diff && commit + DIRTY_SUFFIX === revision);
  return runs.filter(
    ({ commit, diff }) => commit === (dirty?.commit ?? revision) && diff === (dirty?.diff ?? null),
  );
}

/**
 * A match for each metric of a cell that is ok, and one for any other cell.
 * @param {Result[]} oldResults
 * @param {Result[]} newResults
 * @returns {Match[]}
 */
function matchResults(oldResults, newResults) {
  const [oldCells, newCells] = [oldResults, newResults].map(
    (results) => new Map(results.toReversed().map((result) => [result.cellKey, result])),
  );
  const unmatched = new Map(oldResults.map((result) => [seriesKey(result), result]));
  /** @type {Match[]} */
  const matches = [];
  for (const newer of newResults) {
    const oldCell = oldCells.get(newer.cellKey);
    if (isOk(newer) && isOk(oldCell)) matches.push({ old: unmatched.get(seriesKey(newer)), newer });
    else if (newer === newCells.get(newer.cellKey)) matches.push({ old: oldCell, newer });
    unmatched.delete(seriesKey(newer));
  }
  for (const old of oldResults) {
    const newCell = newCells.get(old.cellKey);
    if (
      isOk(old)
        ? isOk(newCell) && unmatched.has(seriesKey(old))
        : !newCell && old === oldCells.get(old.cellKey)
    )
      matches.push({ old });
  }
  return matches;
}

/**
 * Runs in which the two were measured beside each other count before all others.
 * @param {Site} site
 * @param {Run[]} oldResults
 * @param {Run[]} newResults
 * @returns {Promise<Match[]>}
 */
async function matchRevisions(site, oldResults, newResults) {
  const pairings = oldResults.flatMap((old) => {
    const newer = old.partner;
    if (!newer || !newResults.includes(newer) || old.isPartial) return [];
    return old.commit !== newer.commit || old.diff !== newer.diff || old.started < newer.started
      ? [[old, newer]]
      : [];
  });
  const [before, after] = await Promise.all(
    [oldResults, newResults].map((runs, side) =>
      loadCurrentResults(
        site,
        runs,
        pairings.map((pair) => pair[side]),
      ),
    ),
  );
  return matchResults(before, after);
}

/**
 * @param {Site} site
 * @param {Result} result
 * @param {string} across a part of the context, or AXIS_PREFIX and an axis
 * @returns {string | undefined}
 */
function sideOf(site, { context, params }, across) {
  const part = CONTEXT_PARTS.find((name) => name === across);
  return part ? site.contexts[context][part] : axisValue(params, across.slice(AXIS_PREFIX.length));
}

/**
 * Two devices may each be on a machine of their own, and two machines may each have one device, of different models, for a back end.
 * @param {Site} site
 * @param {Result[]} results of one revision
 * @param {string} across
 * @param {string[]} values
 * @returns {Match[]}
 */
function matchAcross(site, results, across, values) {
  const sides = values.map((value) =>
    results.filter((result) => sideOf(site, result, across) === value),
  );
  const contexts = sides.map((side) => [
    ...new Set(side.map(({ context }) => site.contexts[context])),
  ]);
  const backendOf = (/** @type {string} */ device) => device.split(":")[0];
  const isAnyMachine =
    across === "machine" ||
    (across === "device" &&
      contexts.every((side) => new Set(side.map(({ machine }) => machine)).size === 1));
  /** @type {(backend: string) => boolean} */
  const isAnyModel = (backend) =>
    across === "machine" &&
    contexts.every(
      (side) =>
        new Set(side.map(({ device }) => device).filter((device) => backendOf(device) === backend))
          .size === 1,
    );
  /** @param {Result} result */
  const keyOf = ({ benchmark, identity, context }) => {
    const { machine, device, environment } = site.contexts[context];
    const params = Object.entries(JSON.parse(identity)).filter(
      ([axis]) => AXIS_PREFIX + axis !== across,
    );
    return JSON.stringify([
      benchmark,
      params,
      isAnyMachine || machine,
      across === "device" || (isAnyModel(backendOf(device)) ? backendOf(device) : device),
      across === "environment" || environment,
    ]);
  };
  const [oldCells, newCells] = sides.map((side) => Map.groupBy(side, keyOf));
  return [...newCells].flatMap(([key, newResults]) => {
    const oldResults = oldCells.get(key) ?? [];
    return newResults.flatMap((newer, index) => {
      const old =
        isOk(oldResults[0]) && isOk(newer)
          ? oldResults.find(({ metric }) => metric === newer.metric)
          : index === 0 && oldResults[0];
      return old ? [{ old, newer }] : [];
    });
  });
}
