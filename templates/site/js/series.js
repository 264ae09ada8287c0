/* Unpacks the time series of one benchmark, which publish/series_data.c writes. A series is the
 * history of one metric of one cell in one context. */

/**
 * @typedef {object} PackedSeries
 * @property {Params} params
 * @property {string} identity the JSON of the parameters that identify its cell
 * @property {number} context
 * @property {string} metric
 * @property {string} unit
 * @property {string} better
 * @property {string} role
 * @property {PackedStep[]} steps
 * @property {number[]} moments the position of each point, for decodeRunLengths()
 * @property {number[]} states each point's index into the file's states, for decodeRunLengths()
 * @property {number[]} retired the branches on which it is no longer measured
 */

/**
 * `method` is how a point was measured, and `run` is the `number` of the Run that measured it. Only
 * points with the same `version` and `basis` can be compared.
 * @typedef {ResultState & {version: ?string, method: string, basis: string, run: number}} PointState
 */

/**
 * The content of one file of series. `numbers` is for unpackNumbers(): the values of all points,
 * then the lower ends of their intervals, and then the upper ends.
 * @typedef {{benchmark: Declaration, states: PointState[], series: PackedSeries[], numbers: string}} BenchmarkSeries
 */

/**
 * The result of a series at one commit. Its value is NaN if the cell was skipped or failed.
 * @typedef {{position: number, value: number, low: number, high: number, state: PointState}} Point
 */

/**
 * @typedef {object} SeriesHistory what unpackSeries() adds to a series
 * @property {string} cell the formatted parameters
 * @property {number} firstPosition the position of its oldest point
 * @property {boolean} hasValues false if it has only skips and failures
 * @property {Step[]} steps
 * @property {() => Point[]} points decodes its points, oldest first
 */

/** @typedef {Omit<PackedSeries, "steps" | "states" | "moments"> & SeriesHistory} Series */

/**
 * Loads the series in one file. Their points are decoded only when they are asked for.
 * @type {(file: string) => Promise<Series[]>}
 */
const loadSeriesFile = memoize(async (file) => {
  /** @type {BenchmarkSeries} */
  const { series, states, numbers } = await load(file);
  const all = await unpackNumbers(numbers, Float32Array);
  const total = all.length / 3;
  let end = 0;
  return series.map((packed) => {
    const start = end;
    end += sum(packed.moments.filter((_, i) => i % 2 === 1));
    const points = memoize(() => {
      const stateIndices = decodeRunLengths(packed.states, 0);
      return decodeRunLengths(packed.moments, 1).map((position, i) => ({
        position,
        value: all[start + i],
        low: all[total + start + i],
        high: all[2 * total + start + i],
        state: states[stateIndices[i]],
      }));
    });
    return {
      ...packed,
      cell: formatParams(packed.params),
      firstPosition: packed.moments[0],
      hasValues: all.subarray(start, end).some(Number.isFinite),
      steps: packed.steps.map(unpackStep),
      points: () => points(null),
    };
  });
});

/**
 * Loads all series of a benchmark, and its latest declaration. Throws if there is no such benchmark.
 * @param {Site} site
 * @param {?string} name
 * @returns {Promise<{declaration: Declaration, seriesList: Series[]}>}
 */
async function loadBenchmark(site, name) {
  const files = site.benchmarks.find(([candidate]) => candidate === name)?.[2];
  if (!files)
    throw new Error(`There is no benchmark "${name ?? ""}". The overview lists them all.`);
  // load() tries a file again if it has failed, which loadSeriesFile() would not.
  const [{ benchmark }] = await Promise.all(files.map(load));
  return {
    declaration: benchmark,
    seriesList: (await Promise.all(files.map(loadSeriesFile))).flat(),
  };
}

/**
 * Returns the series of one metric. Skips and failures are stored only in a cell's series of time,
 * so they are copied into those of the metric. A cell that has nothing else gets a series of them.
 * @param {Series[]} seriesList
 * @param {string} metric
 * @returns {Series[]}
 */
function seriesOfMetric(seriesList, metric) {
  const example =
    seriesList.find((series) => series.metric === metric && series.hasValues) ?? seriesList[0];
  const cells = Map.groupBy(seriesList, ({ cell, context }) => `${context} ${cell}`);
  return [...cells.values()].flatMap((ofCell) => {
    const time = ofCell.find((series) => series.metric === "time" && series.unit === "seconds");
    const ofMetric = ofCell.filter(
      (series) => series.metric === metric && (series !== time || series.hasValues),
    );
    if (!time) return ofMetric;
    const missingPoints = () => time.points().filter(({ value }) => Number.isNaN(value));
    if (ofMetric.length === 0) {
      if (missingPoints().length === 0) return [];
      return [
        {
          ...time,
          metric,
          unit: example.unit,
          better: example.better,
          steps: [],
          points: missingPoints,
        },
      ];
    }
    return ofMetric.map((series) => {
      if (series === time) return series;
      const points = () => {
        const own = new Set(series.points().map(({ position }) => position));
        const others = missingPoints().filter(({ position }) => !own.has(position));
        return [...series.points(), ...others].sort((a, b) => a.position - b.position);
      };
      return { ...series, points };
    });
  });
}

/**
 * Returns whether a point has a value that may be compared. An incorrect one may have a timing too.
 * @param {Point} point
 * @returns {boolean}
 */
function isUsable({ value, state }) {
  return state.status === "ok" && !isImplausible(state) && !Number.isNaN(value);
}

/**
 * Returns the largest regression of a series that stands on a branch, or else its latest step there.
 * @param {Site} site
 * @param {{steps: Step[]}} series
 * @param {number} branch
 * @returns {Step | undefined}
 */
function mostTellingStep(site, series, branch) {
  const steps = series.steps.filter(({ position }) => isOnBranch(site, position, branch));
  const standing = steps.filter(
    ({ isRegression, status }) => isRegression && status === "standing",
  );
  return (
    standing.sort((a, b) => stepSize(b) - stepSize(a))[0] ??
    steps.sort((a, b) => a.position - b.position).at(-1)
  );
}

/**
 * Returns the changes to the query that open the details of one point.
 * @param {Series} series
 * @param {number} position
 * @param {Site} site
 * @returns {QueryChanges}
 */
function pointQuery(series, position, site) {
  return { point: site.commits[position].hash, of: seriesUrlKey(series, site) };
}

/**
 * Identifies a series in a URL. It uses names and not indexes, so that a link still works after the
 * site is published again.
 * @param {Series} series
 * @param {Site} site
 * @returns {string}
 */
function seriesUrlKey(series, site) {
  return [...Object.values(site.contexts[series.context]), series.unit, series.cell]
    .join(" ")
    .trim();
}
