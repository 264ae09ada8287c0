/* Runs with their exact results, in step with src/base/record.h and src/base/results.c. */

/**
 * @typedef {object} Run
 * @property {string} file
 * @property {string} commit
 * @property {?string} diff
 * @property {number} context
 * @property {number} started
 * @property {string} purpose
 * @property {boolean} isPartial
 * @property {Run | undefined} partner
 *
 * @typedef {object} RunFile
 * @property {string} id
 * @property {string} invocation
 * @property {string} source
 * @property {string} started
 * @property {Record<string, any>} provenance
 * @property {{sha256: string, partner: ?string}} [receipt]
 * @property {number[]} measures
 * @property {number[]} states
 * @property {string[]} columns one for each of SUMMARY_FIELDS; a single number stands for all
 * @property {boolean} has_samples
 *
 * @typedef {object} Dictionary
 * @property {[string, string, string, string, string, string][]} measures
 * @property {[number, string, ?string, string, number][]} states
 * @property {Declaration[]} declarations
 * @property {number[]} thresholds in per cent, by measure
 *
 * @typedef {{mean: number, variance: number}} Moments
 * @typedef {{value: number, low: number, high: number, rounds: number, linear: Moments, log: Moments}} Summary
 * @typedef {{samples: number[], roundSizes: number[], details: ?Record<string, any>}} Samples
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
 * @param {Site} site
 * @returns {Promise<Run[]>} oldest first
 */
async function loadRuns(site) {
  /** @type {[string, string, ?string, number, number, string, number, ?number][]} */
  const rows = await load(site.files.runs);
  /** @type {Run[]} */
  const runs = rows.map(([file, commit, diff, context, started, purpose, isPartial]) => ({
    file,
    commit,
    diff,
    context,
    started,
    purpose,
    isPartial: Boolean(isPartial),
    partner: undefined,
  }));
  for (const [i, row] of rows.entries()) runs[i].partner = runs[row[7] ?? -1];
  return runs;
}

/**
 * @param {number[]} stored as SUMMARY_FIELDS
 * @returns {Summary}
 */
function completeSummary([value, low, high, rounds, mean, variance, logMean, logVariance]) {
  const isDescribed = !Number.isNaN(value) && Number.isNaN(mean);
  const log =
    isDescribed && value > 0
      ? { mean: Math.log(value), variance: variance / (value * value) }
      : { mean: logMean, variance: logVariance };
  return { value, low, high, rounds, linear: { mean: isDescribed ? value : mean, variance }, log };
}

/**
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
 * @param {Result} result
 * @returns {string}
 */
function seriesKey({ cellKey, metric }) {
  return cellKey + metric;
}

/**
 * The results that count of one revision: the newest of each series, where a cell's status is that of its newest run.
 * @param {Site} site
 * @param {Run[]} runs oldest first
 * @param {Run[]} preferred those that count before all others
 * @returns {Promise<Result[]>}
 */
async function loadCurrentResults(site, runs, preferred = []) {
  const isAuxiliary = (/** @type {Run} */ { purpose }) =>
    Number(purpose === "calibrate" || purpose === "find");
  const ranked = [...runs.toSorted((a, b) => isAuxiliary(b) - isAuxiliary(a)), ...preferred];
  const results = (await Promise.all(ranked.map((run) => loadResults(site, run)))).flat();
  /** @type {[Map<string, Result>, Map<string, Result>]} */
  const [newest, current] = [new Map(), new Map()];
  for (const result of results.reverse()) {
    const later = newest.get(result.cellKey) ?? result;
    newest.set(result.cellKey, later);
    const isSuperseded =
      later.run !== result.run && (later.status !== "ok" || result.status !== "ok");
    if (!isSuperseded && !current.has(seriesKey(result))) current.set(seriesKey(result), result);
  }
  const rank = (/** @type {Result} */ { role, metric }) =>
    2 * ["primary", "derived", "diagnostic"].indexOf(role) + Number(metric !== "time");
  return [...current.values()].reverse().sort((a, b) => rank(a) - rank(b));
}

/**
 * The line that `bstore export` would write, without the commit's ancestry.
 * @param {Site} site
 * @param {Result} member any result of the run
 * @returns {Promise<string>}
 */
async function makeReceipt(site, { run, file }) {
  const all = await loadResults(site, run);
  const benchmarks = [...new Set(all.map(({ declaration }) => declaration))];
  const results = await Promise.all(
    all.map(async (result) => {
      const { declaration, params, metric, unit, better, role, status, reason, qualification } =
        result;
      const { samples, roundSizes, details } = await loadSamples(result);
      const summary = Object.fromEntries(
        SUMMARY_FIELDS.map((field, i) => [field, result.stored[i]]),
      );
      return {
        benchmark: declaration.name,
        params,
        metric,
        unit,
        better,
        role,
        status,
        reason,
        qualification,
        smoke: result.isSmoke,
        details,
        samples,
        round_sizes: roundSizes,
        declaration: benchmarks.indexOf(declaration),
        summary,
      };
    }),
  );
  const { id, invocation, source, started, provenance, receipt } = file;
  const { date = 0, subject = "" } = findCommit(site, run.commit) ?? {};
  return JSON.stringify({
    schema_version: 1,
    sha256: receipt?.sha256,
    run: {
      id,
      invocation,
      purpose: run.purpose,
      ...site.contexts[run.context],
      commit: run.commit,
      diff: run.diff,
      source,
      started,
      partial: run.isPartial,
      partner: receipt?.partner,
      failure: null,
      provenance,
      benchmarks,
      results,
    },
    commits: [
      { hash: run.commit, parents: null, date: new Date(date * 1000).toISOString(), subject },
    ],
  });
}
