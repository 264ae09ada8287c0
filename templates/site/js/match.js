/* Matches old results with new ones, to make the rows of a comparison. This is the twin of
 * src/compare/row.c, src/compare/across.c and src/project/revision_results.c. */

/**
 * The two results of one row. One of them is missing if the series was added or removed.
 * @typedef {{old?: Result, newer?: Result}} Match
 */

/**
 * Returns false if the result was skipped or failed. A missing result counts as ok.
 * @type {(result: Result | undefined) => boolean}
 */
const isOk = (result) => !result || result.status === "ok";

/**
 * Returns the runs that measured exactly this revision.
 * @param {Run[]} runs
 * @param {string} revision a full hash, which may end with DIRTY_SUFFIX
 * @returns {Run[]}
 */
function runsOfRevision(runs, revision) {
  const dirty = runs.findLast(({ commit, diff }) => diff && commit + DIRTY_SUFFIX === revision);
  const commit = dirty?.commit ?? revision;
  const diff = dirty?.diff ?? null;
  return runs.filter((run) => run.commit === commit && run.diff === diff);
}

/**
 * Matches the results of two revisions. A cell that is ok on both sides gives a match for each of
 * its metrics. A cell that was skipped or failed on either side gives only one.
 * @param {Result[]} oldResults
 * @param {Result[]} newResults
 * @returns {Match[]}
 */
function matchResults(oldResults, newResults) {
  // These map each cell to its first result, which gives the cell's status.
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
    const isRemoved = isOk(old)
      ? isOk(newCell) && unmatched.has(seriesKey(old))
      : !newCell && old === oldCells.get(old.cellKey);
    if (isRemoved) matches.push({ old });
  }
  return matches;
}

/**
 * Returns the results of one side of a pairing that take precedence. Those of --settle only refine
 * recorded values, so a cell that it failed to measure keeps those.
 * @param {Result[]} results
 * @param {Result[]} partnerResults
 * @returns {Result[]}
 */
function preferredResults(results, partnerResults) {
  const partnerValues = new Set(partnerResults.filter(isOk).map(seriesKey));
  return results.filter(
    (result) => !result.run.isSettling || (isOk(result) && partnerValues.has(seriesKey(result))),
  );
}

/**
 * Loads the current results of one revision for a comparison of two variants. If those were measured
 * side by side, that pairing is preferred to all other runs.
 * @param {Site} site
 * @param {Run[]} runs
 * @param {string} across as for valueAcross()
 * @param {string[]} values
 * @returns {Promise<Result[]>}
 */
async function loadVariants(site, runs, across, values) {
  const paired = await Promise.all(
    runs
      .filter(({ isPaired, isPartial }) => isPaired && !isPartial)
      .map((run) => loadResults(site, run)),
  );
  const preferred = paired.flat().filter(({ file }) => {
    const variants = file.provenance.variants;
    const name = variants?.axis ? AXIS_PREFIX + variants.axis : "environment";
    return (
      variants &&
      name === across &&
      values.every((value) => [variants.old, variants.new].includes(value))
    );
  });
  return loadCurrentResults(site, runs, preferred);
}

/**
 * Loads the current results of two revisions. If the two were measured side by side,
 * those runs are preferred to all others, even to newer ones.
 * @param {Site} site
 * @param {Run[]} oldRuns
 * @param {Run[]} newRuns
 * @returns {Promise<Result[][]>} the old ones and the new
 */
async function loadRevisions(site, oldRuns, newRuns) {
  const pairedOld = [];
  const pairedNew = [];
  for (const old of oldRuns) {
    const newer = old.partner;
    if (!newer || !newRuns.includes(newer) || old.isPartial) continue;
    // If a revision was paired with itself, both lists hold both sides.
    const isSameRevision = old.commit === newer.commit && old.diff === newer.diff;
    if (isSameRevision && !old.isOldSide) continue;
    const [before, after] = await Promise.all([old, newer].map((run) => loadResults(site, run)));
    if (before[0]?.file.provenance.variants) continue;
    pairedOld.push(...preferredResults(before, after));
    pairedNew.push(...preferredResults(after, before));
  }
  return Promise.all([
    loadCurrentResults(site, oldRuns, pairedOld),
    loadCurrentResults(site, newRuns, pairedNew),
  ]);
}

/**
 * Returns the result's value of the thing that is being compared, or undefined if its benchmark has
 * no such axis.
 * @param {Site} site
 * @param {Result} result
 * @param {string} across one of CONTEXT_PARTS, or AXIS_PREFIX followed by the name of an axis
 * @returns {string | undefined}
 */
function valueAcross(site, { context, params }, across) {
  const part = CONTEXT_PARTS.find((name) => name === across);
  return part ? site.contexts[context][part] : axisValue(params, across.slice(AXIS_PREFIX.length));
}

/**
 * Matches the results of one revision that differ only in the thing being compared, with two
 * exceptions. Two devices are matched even if each is on a machine of its own. Two machines are
 * matched even if their devices are different models, provided that each has only one for the back
 * end.
 * @param {Site} site
 * @param {Result[]} results
 * @param {string} across as for valueAcross()
 * @param {string[]} values its old value and its new one
 * @returns {Match[]}
 */
function matchAcross(site, results, across, values) {
  const sides = values.map((value) =>
    results.filter((result) => valueAcross(site, result, across) === value),
  );
  const contexts = sides.map((side) => [
    ...new Set(side.map(({ context }) => site.contexts[context])),
  ]);
  const backendOf = (/** @type {string} */ device) => device.split(":")[0];
  const isSingle = (/** @type {string[]} */ names) => new Set(names).size === 1;
  const hasOneMachineEach = contexts.every((side) => isSingle(side.map(({ machine }) => machine)));
  const ignoresMachine = across === "machine" || (across === "device" && hasOneMachineEach);
  /** @type {(backend: string) => boolean} */
  const ignoresModel = (backend) =>
    across === "machine" &&
    contexts.every((side) => {
      const devices = side.map(({ device }) => device);
      return isSingle(devices.filter((device) => backendOf(device) === backend));
    });
  /** @param {Result} result */
  const keyOf = ({ benchmark, identity, context }) => {
    const { machine, device, environment } = site.contexts[context];
    const params = Object.entries(JSON.parse(identity)).filter(
      ([axis]) => AXIS_PREFIX + axis !== across,
    );
    const backend = backendOf(device);
    const deviceOrBackend = ignoresModel(backend) ? backend : device;
    return JSON.stringify([
      benchmark,
      params,
      ignoresMachine ? null : machine,
      across === "device" ? null : deviceOrBackend,
      across === "environment" ? null : environment,
    ]);
  };
  const [oldCells, newCells] = sides.map((side) => Map.groupBy(side, keyOf));
  return [...newCells].flatMap(([key, newResults]) => {
    const oldResults = oldCells.get(key) ?? [];
    return newResults.flatMap((newer, index) => {
      // As in matchResults(), a cell that is not ok on both sides gives only one match.
      const old =
        isOk(oldResults[0]) && isOk(newer)
          ? oldResults.find(({ metric }) => metric === newer.metric)
          : index === 0 && oldResults[0];
      return old ? [{ old, newer }] : [];
    });
  });
}
