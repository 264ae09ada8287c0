/* Loads the runs that publish/run_data.c and publish/run_file.c write, with their results and their
 * samples. The types mirror those of src/model/record.h. */

/**
 * @typedef {object} Run one measurement of a revision in one context
 * @property {string} file the name of its RunFile
 * @property {?string} samplesFile that of its SamplesFile, if the site keeps any of its samples
 * @property {?string} receiptFile that of its receipt, if the site keeps that
 * @property {string} commit
 * @property {?string} diff identifies the uncommitted changes, if there were any
 * @property {number} context an index into the site's contexts
 * @property {number} started in microseconds since 1970
 * @property {number} precedence its results hide those of the runs that have a lower one
 * @property {boolean} isSettling whether --settle recorded it
 * @property {boolean} isPartial whether it was interrupted
 * @property {boolean} isPaired
 * @property {Run | undefined} partner the other side of its pairing, if the site has that
 * @property {boolean} isOldSide of a pairing
 * @property {number} added is higher for a run that came to the store later
 * @property {number} number tells it from the other runs of its commit
 */

/**
 * @typedef {object} Traits what a comparison must know of a result's details
 * @property {string} sampling
 * @property {boolean} followsClock
 * @property {boolean} isByWorker
 * @property {boolean} isUnlisted
 * @property {boolean} isOnHost
 * @property {string} [throttling]
 * @property {string} [pairingNote]
 * @property {string} [boundary]
 * @property {string} [output]
 * @property {Record<string, any>} [profile]
 */

/**
 * @typedef {object} RunFile those results of one run that bear on a comparison
 * @property {?string} id
 * @property {string} source how the commit was determined; see COMMIT_SOURCES
 * @property {Record<string, any>} provenance
 * @property {Traits[]} traits
 * @property {number} count of its results
 * @property {string} numbers for unpackNumbers(): each of RUN_COLUMNS in turn, for all results
 * @property {number} [comparison_count] of the new side of a pairing: how many verdicts shared its
 *   error rate
 */

/**
 * @typedef {object} SamplesFile
 * @property {[measure: number, rounds: number, count: number, details?: Record<string, any>][]} results
 * @property {string} samples for unpackNumbers(): those of each result in turn
 */

/**
 * @typedef {object} Dictionary the names that all run files share
 * @property {[benchmark: string, identity: string, metric: string, unit: string, better: string, role: string][]} measures
 * @property {[declaration: number, status: string, reason: ?string, qualification: string, smoke: number][]} states
 * @property {Declaration[]} declarations
 * @property {number[]} thresholds in per cent, one for each of `measures`
 */

/**
 * @typedef {object} Summary
 * @property {number} value
 * @property {number} low the lower end of the value's 95% interval, or NaN
 * @property {number} high the upper end, or NaN
 * @property {number} rounds
 * @property {Moments} linear of the rounds' values
 * @property {Moments} log of their logarithms
 * @property {boolean} lacksSamples whether it was imported without them
 */

/**
 * One metric of one cell in one run.
 * @typedef {ReturnType<typeof unpackResult>} Result
 */

/** publish/run_file.c says what these are. Only the new side of a pairing has those from "pairs" on. */
const RUN_COLUMNS = /** @type {const} */ ([
  "measure",
  "state",
  "traits",
  "rounds",
  "lacksSamples",
  "value",
  "low",
  "high",
  "mean",
  "variance",
  "logMean",
  "logVariance",
  "pairs",
  "kept",
  "areLog",
  "pairsMean",
  "pairsVariance",
  "sumsMean",
  "sumsVariance",
]);

/** @typedef {Record<typeof RUN_COLUMNS[number], number>} RunRow */

/** Makes the Runs of the list in a data file, once. */
const unpackRuns = memoize(
  (
    /** @type {[string, ?string, ?string, string, ?string, number, number, number, number, number, ?number, number, number, number][]} */ rows,
  ) => {
    const runs = rows.map((row) => {
      const [
        file,
        samplesFile,
        receiptFile,
        commit,
        diff,
        context,
        started,
        precedence,
        isSettling,
        isPartial,
        partnerIndex,
        isOldSide,
        added,
        number,
      ] = row;
      return {
        file,
        samplesFile,
        receiptFile,
        commit,
        diff,
        context,
        started,
        precedence,
        partnerIndex,
        added,
        number,
        isSettling: Boolean(isSettling),
        isPartial: Boolean(isPartial),
        isOldSide: Boolean(isOldSide),
        isPaired: partnerIndex !== null,
        partner: /** @type {Run | undefined} */ (undefined),
      };
    });
    for (const run of runs) run.partner = runs[run.partnerIndex ?? -1];
    return runs;
  },
);

/**
 * Loads the list of all runs, oldest first, without their results.
 * @param {Site} site
 * @returns {Promise<Run[]>}
 */
async function loadRuns(site) {
  return unpackRuns(await load(site.files.runs));
}

/**
 * @param {RunRow} row
 * @returns {Summary}
 */
function unpackSummary({
  value,
  low,
  high,
  rounds,
  mean,
  variance,
  logMean,
  logVariance,
  lacksSamples,
}) {
  return {
    value,
    low: value + low,
    high: value + high,
    rounds,
    linear: { mean: value + mean, variance },
    log: { mean: Math.log(value) + logMean, variance: logVariance },
    lacksSamples: Boolean(lacksSamples),
  };
}

/**
 * Returns the change from the old side of a pairing to this result, if it is of a new side.
 * @param {RunRow} row
 * @returns {Omit<Pairs, "base"> | undefined}
 */
function unpackPairs(row) {
  if (!(row.pairs > 0)) return undefined;
  return {
    count: row.pairs,
    kept: row.kept,
    isLog: Boolean(row.areLog),
    medians: { mean: row.pairsMean, variance: row.pairsVariance },
    sums: { mean: row.sumsMean, variance: row.sumsVariance },
  };
}

/**
 * In a result, `identity` is the JSON of the parameters that identify its cell, `params` has every
 * axis, and `threshold` is a fraction.
 * @param {Run} run
 * @param {RunFile} file
 * @param {Dictionary} dictionary
 * @param {RunRow} row
 */
function unpackResult(run, file, dictionary, row) {
  const [benchmark, identity, metric, unit, better, role] = dictionary.measures[row.measure];
  const [declared, status, reason, qualification, smoke] = dictionary.states[row.state];
  const declaration = dictionary.declarations[declared];
  const given = JSON.parse(identity);
  /** @type {Params} */
  const params = Object.fromEntries(
    Object.keys(declaration.params).map((axis) => [
      axis,
      axisValue(given, axis) ?? declaration.defaults[axis],
    ]),
  );
  return {
    ...file.traits[row.traits],
    run,
    file,
    benchmark,
    params,
    identity,
    metric,
    unit,
    better,
    role,
    declaration,
    status,
    reason,
    qualification,
    context: run.context,
    isSmoke: Boolean(smoke),
    summary: unpackSummary(row),
    pairs: unpackPairs(row),
    threshold: dictionary.thresholds[row.measure] / 100,
    cellKey: JSON.stringify([run.context, benchmark, identity]),
  };
}

/**
 * The results of each run that has been loaded.
 * @type {WeakMap<Run, Promise<Result[]>>}
 */
const loadedResults = new WeakMap();

/**
 * Loads the results of a run. Callers share them, and must not change them.
 * @param {Site} site
 * @param {Run} run
 * @returns {Promise<Result[]>}
 */
async function loadResults(site, run) {
  /** @type {[RunFile, Dictionary]} */
  const [file, dictionary] = await Promise.all([load(run.file), load(site.files.glossary)]);
  const results =
    loadedResults.get(run) ??
    unpackNumbers(file.numbers, Float64Array).then((numbers) =>
      Array.from({ length: file.count }, (_, i) => {
        const row = /** @type {RunRow} */ ({});
        for (const [column, name] of RUN_COLUMNS.entries())
          row[name] = numbers[column * file.count + i];
        return unpackResult(run, file, dictionary, row);
      }),
    );
  loadedResults.set(run, results);
  return results;
}

/**
 * Loads the samples and details that the site keeps of one series in a run, if it keeps any.
 * @param {Site} site
 * @param {Run} run
 * @param {{benchmark: string, identity: string, metric: string}} series
 * @returns {Promise<{rounds: number, samples: number[], details?: Record<string, any>} | undefined>}
 */
async function loadSamples(site, run, { benchmark, identity, metric }) {
  if (!run.samplesFile) return undefined;
  /** @type {[SamplesFile, Dictionary]} */
  const [file, { measures }] = await Promise.all([
    load(run.samplesFile),
    load(site.files.glossary),
  ]);
  let start = 0;
  for (const [measure, rounds, count, details] of file.results) {
    if ([benchmark, identity, metric].every((name, i) => measures[measure][i] === name)) {
      const all = await unpackNumbers(file.samples, Float32Array);
      return { rounds, details, samples: [...all.subarray(start, start + count)] };
    }
    start += count;
  }
  return undefined;
}

/**
 * Loads the runs of one revision, and returns those of their results that are current.
 * @param {Site} site
 * @param {Run[]} runs oldest first
 * @param {Result[]} preferred results that supersede all others
 * @returns {Promise<Result[]>}
 */
async function loadCurrentResults(site, runs, preferred = []) {
  const results = await Promise.all(rankRuns(runs).map((run) => loadResults(site, run)));
  return currentResults([...results.flat(), ...preferred]);
}
