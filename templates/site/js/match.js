/* Sets results side by side, in step with row.c, snapshot.c and across.c in src/work. */

/** @typedef {{old?: Result, fresh?: Result}} Match */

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
 * @param {Result[]} olds
 * @param {Result[]} freshes
 * @returns {Match[]}
 */
function matchResults(olds, freshes) {
  const [oldCells, freshCells] = [olds, freshes].map(
    (results) => new Map(results.toReversed().map((result) => [result.cellKey, result])),
  );
  const unmatched = new Map(olds.map((result) => [seriesKey(result), result]));
  /** @type {Match[]} */
  const matches = [];
  for (const fresh of freshes) {
    const oldCell = oldCells.get(fresh.cellKey);
    if (isOk(fresh) && isOk(oldCell)) matches.push({ old: unmatched.get(seriesKey(fresh)), fresh });
    else if (fresh === freshCells.get(fresh.cellKey)) matches.push({ old: oldCell, fresh });
    unmatched.delete(seriesKey(fresh));
  }
  for (const old of olds) {
    const freshCell = freshCells.get(old.cellKey);
    if (
      isOk(old)
        ? isOk(freshCell) && unmatched.has(seriesKey(old))
        : !freshCell && old === oldCells.get(old.cellKey)
    )
      matches.push({ old });
  }
  return matches;
}

/**
 * Runs in which the two were measured beside each other count before all others.
 * @param {Site} site
 * @param {Run[]} olds
 * @param {Run[]} freshes
 * @returns {Promise<Match[]>}
 */
async function matchRevisions(site, olds, freshes) {
  const pairings = olds.flatMap((old) => {
    const fresh = old.partner;
    if (!fresh || !freshes.includes(fresh) || old.isPartial) return [];
    return old.commit !== fresh.commit || old.diff !== fresh.diff || old.started < fresh.started
      ? [[old, fresh]]
      : [];
  });
  const [before, after] = await Promise.all(
    [olds, freshes].map((runs, side) =>
      loadStanding(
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
  return part ? site.contexts[context][part] : valueOn(params, across.slice(AXIS_PREFIX.length));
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
  const [oldCells, freshCells] = sides.map((side) => Map.groupBy(side, keyOf));
  return [...freshCells].flatMap(([key, freshes]) => {
    const olds = oldCells.get(key) ?? [];
    return freshes.flatMap((fresh, place) => {
      const old =
        isOk(olds[0]) && isOk(fresh)
          ? olds.find(({ metric }) => metric === fresh.metric)
          : place === 0 && olds[0];
      return old ? [{ old, fresh }] : [];
    });
  });
}
