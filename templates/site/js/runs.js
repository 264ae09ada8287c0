/* Loads the runs that publish/run_data.c writes, with their exact results and their samples. The
 * types mirror those of src/model/record.h. */

/**
 * @typedef {object} Run one measurement of a revision in one context
 * @property {string} file the name of its RunFile
 * @property {string} commit
 * @property {?string} diff identifies the uncommitted changes, if there were any
 * @property {number} context an index into the site's contexts
 * @property {number} started
 * @property {string} purpose the command that recorded it
 * @property {boolean} isPartial whether it was interrupted
 * @property {boolean} isPaired
 * @property {Run | undefined} partner the other side of a paired measurement
 */

/**
 * @typedef {object} RunFile the results of one run, by columns
 * @property {string} id
 * @property {string} invocation
 * @property {string} source how the commit was determined; see COMMIT_SOURCES
 * @property {string} started
 * @property {Record<string, any>} provenance
 * @property {{sha256: string, partner: ?string}} [receipt] absent from a redacted site
 * @property {number[]} measures indexes into the Dictionary's, for decodeRunLengths()
 * @property {number[]} states indexes into the Dictionary's, for decodeRunLengths()
 * @property {string[]} columns 64-bit floats in base 64, for each of SUMMARY_FIELDS. A column in
 *   which all results have the same number holds it only once.
 * @property {boolean} has_samples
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
 * @typedef {object} Samples
 * @property {number[]} samples round after round
 * @property {number[]} roundSizes how many samples each round has
 * @property {?Record<string, any>} details
 */

/**
 * One metric of one cell in one run; see loadResults().
 * @typedef {Awaited<ReturnType<typeof loadResults>>[number]} Result
 */

const SUMMARY_FIELDS = [
  "value",
  "low",
  "high",
  "rounds",
  "mean",
  "variance",
  "log_mean",
  "log_variance",
];

/**
 * Loads the list of all runs, oldest first, without their results.
 * @param {Site} site
 * @returns {Promise<Run[]>}
 */
async function loadRuns(site) {
  /** @type {[file: string, commit: string, diff: ?string, context: number, started: number, purpose: string, isPartial: number, partner: ?number][]} */
  const rows = await load(site.files.runs);
  /** @type {Run[]} */
  const runs = rows.map(([file, commit, diff, context, started, purpose, isPartial, partner]) => ({
    file,
    commit,
    diff,
    context,
    started,
    purpose,
    isPartial: Boolean(isPartial),
    isPaired: partner !== null,
    partner: undefined,
  }));
  const PARTNER_COLUMN = 7;
  for (const [i, row] of rows.entries()) {
    const partner = row[PARTNER_COLUMN];
    if (partner !== null) runs[i].partner = runs[partner];
  }
  return runs;
}

/**
 * Makes a Summary of the stored numbers. A value that was imported without samples has no stored
 * means, so its moments are derived from the value and its variance.
 * @param {number[]} stored in the order of SUMMARY_FIELDS
 * @returns {Summary}
 */
function completeSummary([value, low, high, rounds, mean, variance, logMean, logVariance]) {
  const lacksSamples = !Number.isNaN(value) && Number.isNaN(mean);
  const log =
    lacksSamples && value > 0
      ? { mean: Math.log(value), variance: variance / (value * value) }
      : { mean: logMean, variance: logVariance };
  return {
    value,
    low,
    high,
    rounds,
    linear: { mean: lacksSamples ? value : mean, variance },
    log,
    lacksSamples,
  };
}

/**
 * Loads the results of a run. In each, `identity` is the JSON of the parameters that identify its
 * cell, `params` has every axis, `index` is its number in the run, and `threshold` is a fraction.
 * @param {Site} site
 * @param {Run} run
 */
async function loadResults(site, run) {
  /** @type {[RunFile, Dictionary]} */
  const [file, dictionary] = await Promise.all([load(run.file), load(site.files.glossary)]);
  const columns = file.columns.map((column) => new Float64Array(unpackBytes(column)));
  const states = decodeRunLengths(file.states, 0);
  return decodeRunLengths(file.measures, 1).map((measure, index) => {
    const [benchmark, identity, metric, unit, better, role] = dictionary.measures[measure];
    const [declared, status, reason, qualification, smoke] = dictionary.states[states[index]];
    const declaration = dictionary.declarations[declared];
    const stored = columns.map((column) => column[index] ?? column[0]);
    const given = JSON.parse(identity);
    /** @type {Params} */
    const params = Object.fromEntries(
      Object.keys(declaration.params).map((axis) => [
        axis,
        axisValue(given, axis) ?? declaration.defaults[axis],
      ]),
    );
    return {
      run,
      file,
      index,
      context: run.context,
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
      isSmoke: Boolean(smoke),
      stored,
      summary: completeSummary(stored),
      threshold: dictionary.thresholds[measure] / 100,
      cellKey: JSON.stringify([run.context, benchmark, identity]),
    };
  });
}

/**
 * Loads the samples and details of a result. The lists are empty if it has no samples.
 * @param {Result} result
 * @returns {Promise<Samples>}
 */
async function loadSamples({ run, file, index }) {
  /** @type {[string, string, Samples["details"]?]} */
  const [samples, sizes, details = null] = file.has_samples
    ? (await load(run.file.replace("/run-", "/samples-")))[index]
    : ["", ""];
  return {
    samples: [...new Float64Array(unpackBytes(samples))],
    roundSizes: [...new Uint32Array(unpackBytes(sizes))],
    details,
  };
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
