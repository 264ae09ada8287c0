/* Unpacks the time series of one benchmark, which publish/series_data.c writes. A series is the
 * history of one metric of one cell in one context. */

/**
 * @typedef {object} PackedSeries
 * @property {Params} params
 * @property {number} context
 * @property {string} metric
 * @property {string} unit
 * @property {string} better
 * @property {string} role
 * @property {PackedStep[]} steps
 * @property {number[]} moments the position of each point, for decodeRunLengths()
 * @property {number[]} states each point's index into the file's states, for decodeRunLengths()
 * @property {string} numbers 32-bit floats in base 64: for each point its value, then the lower and
 *   the upper end of its interval
 */

/**
 * `method` is how a point was measured. Only points with the same `basis` can be compared.
 * @typedef {ResultState & {version: ?string, method: string, basis: string}} PointState
 */

/**
 * The content of one file of series.
 * @typedef {{benchmark: Declaration, states: PointState[], series: PackedSeries[]}} BenchmarkSeries
 */

/**
 * The result of a series at one commit. Its value is NaN if the cell was skipped or failed.
 * @typedef {{position: number, value: number, low: number, high: number, state: PointState}} Point
 */

/**
 * @typedef {object} SeriesHistory what unpackSeries() adds to a series
 * @property {string} cell the formatted parameters
 * @property {number} firstPosition the position of its oldest point
 * @property {Step[]} steps
 * @property {() => Point[]} points decodes its points, oldest first
 */

/** @typedef {Omit<PackedSeries, "steps" | "states" | "moments"> & SeriesHistory} Series */

/**
 * Returns the series in one file. Their points are decoded only when they are asked for.
 * @param {BenchmarkSeries} benchmarkSeries
 * @returns {Series[]}
 */
function unpackSeries(benchmarkSeries) {
  return benchmarkSeries.series.map((packed) => {
    const points = () => {
      const numbers = new Float32Array(unpackBytes(packed.numbers));
      const states = decodeRunLengths(packed.states, 0);
      return decodeRunLengths(packed.moments, 1).map((position, i) => ({
        position,
        value: numbers[3 * i],
        low: numbers[3 * i + 1],
        high: numbers[3 * i + 2],
        state: benchmarkSeries.states[states[i]],
      }));
    };
    return {
      ...packed,
      cell: formatParams(packed.params),
      firstPosition: packed.moments[0],
      steps: packed.steps.map(unpackStep),
      points,
    };
  });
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
    seriesList.find((series) => series.metric === metric && hasValues(series)) ?? seriesList[0];
  const cells = Map.groupBy(seriesList, ({ cell, context }) => `${context} ${cell}`);
  return [...cells.values()].flatMap((ofCell) => {
    const time = ofCell.find((series) => series.metric === "time" && series.unit === "seconds");
    const ofMetric = ofCell.filter(
      (series) => series.metric === metric && (series !== time || hasValues(series)),
    );
    if (!time) return ofMetric;
    const missingPoints = () => time.points().filter(({ value }) => Number.isNaN(value));
    if (ofMetric.length === 0) {
      if (missingPoints().length === 0) return [];
      return [{ ...time, metric, unit: example.unit, steps: [], points: missingPoints }];
    }
    return ofMetric.map((series) => {
      if (series === time) return series;
      const points = () =>
        [...series.points(), ...missingPoints()].sort((a, b) => a.position - b.position);
      return { ...series, points };
    });
  });
}

/**
 * Returns false if the series has only skips and failures.
 * @param {Series} series
 * @returns {boolean}
 */
function hasValues(series) {
  return new Float32Array(unpackBytes(series.numbers)).some(Number.isFinite);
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
