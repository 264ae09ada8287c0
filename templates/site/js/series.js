/* A benchmark's histories, as lines: one for each cell, context and metric. */

/**
 * @typedef {object} PackedSeries
 * @property {Params} params
 * @property {number} context
 * @property {string} metric
 * @property {string} unit
 * @property {string} better
 * @property {string} role
 * @property {PackedStep[]} steps
 * @property {number[]} moments
 * @property {number[]} states
 * @property {string} numbers a value and the ends of its interval for each point, in 32 bits
 *
 * @typedef {ResultState & {version: ?string}} PointState
 * @typedef {{benchmark: Declaration, states: PointState[], series: PackedSeries[]}} BenchmarkSeries
 * @typedef {{position: number, value: number, low: number, high: number, state: PointState}} Point
 * @typedef {Omit<PackedSeries, "steps" | "states"> & {cell: string, steps: Step[], points: () => Point[]}} Series
 */

/**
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
      steps: packed.steps.map(unpackStep),
      points,
    };
  });
}

/**
 * Skips and failures are filed under a cell's time, and belong in the seriesList of all its metrics.
 * @param {Series[]} seriesList
 * @param {string} metric
 * @returns {Series[]}
 */
function seriesOfMetric(seriesList, metric) {
  const example =
    seriesList.find((series) => series.metric === metric && hasValues(series)) ?? seriesList[0];
  return [...Map.groupBy(seriesList, ({ cell, context }) => `${context} ${cell}`).values()].flatMap(
    (ofCell) => {
      const time = ofCell.find((series) => series.metric === "time" && series.unit === "seconds");
      const ofMetric = ofCell.filter(
        (series) => series.metric === metric && (series !== time || hasValues(series)),
      );
      if (!time) return ofMetric;
      const missingPoints = () => time.points().filter(({ value }) => Number.isNaN(value));
      if (ofMetric.length === 0)
        return missingPoints().length > 0
          ? [{ ...time, metric, unit: example.unit, steps: [], points: missingPoints }]
          : [];
      return ofMetric.map((series) =>
        series === time
          ? series
          : {
              ...series,
              points: () =>
                [...series.points(), ...missingPoints()].sort((a, b) => a.position - b.position),
            },
      );
    },
  );
}

/**
 * @param {Series} series
 * @returns {boolean}
 */
function hasValues(series) {
  return new Float32Array(unpackBytes(series.numbers)).some(Number.isFinite);
}

/**
 * @param {Series} series
 * @param {number} position
 * @param {Site} site
 * @returns {QueryChanges} those that open the point
 */
function pointQuery(series, position, site) {
  return { point: site.commits[position].hash, of: seriesUrlKey(series, site) };
}

/**
 * @param {Series} series
 * @param {Site} site
 * @returns {string} which stays the same as the store grows
 */
function seriesUrlKey(series, site) {
  return [...Object.values(site.contexts[series.context]), series.unit, series.cell]
    .join(" ")
    .trim();
}
