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
 * @typedef {State & {version: ?string}} PointState
 * @typedef {{benchmark: Declaration, states: PointState[], series: PackedSeries[]}} Sheet
 * @typedef {{moment: number, value: number, low: number, high: number, state: PointState}} Point
 * @typedef {Omit<PackedSeries, "steps" | "states"> & {cell: string, steps: Step[], points: () => Point[]}} Line
 */

/**
 * @param {Sheet} sheet
 * @returns {Line[]}
 */
function linesOf(sheet) {
  return sheet.series.map((series) => {
    const points = () => {
      const numbers = new Float32Array(unpackBytes(series.numbers));
      const states = unpackStretches(series.states, 0);
      return unpackStretches(series.moments, 1).map((moment, i) => ({
        moment,
        value: numbers[3 * i],
        low: numbers[3 * i + 1],
        high: numbers[3 * i + 2],
        state: sheet.states[states[i]],
      }));
    };
    return {
      ...series,
      cell: formatParams(series.params),
      steps: series.steps.map(unpackStep),
      points,
    };
  });
}

/**
 * Skips and failures are filed under a cell's time, and belong in the lines of all its metrics.
 * @param {Line[]} lines
 * @param {string} metric
 * @returns {Line[]}
 */
function linesOfMetric(lines, metric) {
  const model = lines.find((line) => line.metric === metric && hasValues(line)) ?? lines[0];
  return [...Map.groupBy(lines, ({ cell, context }) => `${context} ${cell}`).values()].flatMap(
    (ofCell) => {
      const time = ofCell.find((line) => line.metric === "time" && line.unit === "seconds");
      const own = ofCell.filter(
        (line) => line.metric === metric && (line !== time || hasValues(line)),
      );
      if (!time) return own;
      const lapses = () => time.points().filter(({ value }) => Number.isNaN(value));
      if (own.length === 0)
        return lapses().length > 0
          ? [{ ...time, metric, unit: model.unit, steps: [], points: lapses }]
          : [];
      return own.map((line) =>
        line === time
          ? line
          : {
              ...line,
              points: () => [...line.points(), ...lapses()].sort((a, b) => a.moment - b.moment),
            },
      );
    },
  );
}

/**
 * @param {Line} line
 * @returns {boolean}
 */
function hasValues(line) {
  return new Float32Array(unpackBytes(line.numbers)).some(Number.isFinite);
}

/**
 * @param {Line} line
 * @param {number} moment
 * @param {Site} site
 * @returns {Settings} those that open the point
 */
function pointSettings(line, moment, site) {
  return { point: site.commits[moment].hash, of: lineKey(line, site) };
}

/**
 * @param {Line} line
 * @param {Site} site
 * @returns {string} which stays the same as the store grows
 */
function lineKey(line, site) {
  return [...Object.values(site.contexts[line.context]), line.unit, line.cell].join(" ").trim();
}
