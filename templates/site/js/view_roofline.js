/* The Roofline page: for each device, the arithmetic rate of each cell against its operations per
 * byte, under the roofs that the device's peaks make. publish/roofline_data.c writes its data. */

/**
 * @typedef {[params: Params, context: number, position: number, warning: ?string, bandwidth: ?number, fp32: ?number, fp64: ?number]} PackedRates
 */

/**
 * @typedef {object} Peaks as `bstore devices --measure` recorded them; a rate is null if unknown
 * @property {?number} bandwidth
 * @property {?number} fp32_rate
 * @property {?number} fp64_rate
 * @property {number} measured in seconds since 1970
 */

/** @typedef {ReturnType<typeof unpackRates>} CellRates */

const PRECISIONS = /** @type {const} */ (["fp32", "fp64"]);

/**
 * Whatever the cell does not declare, or its device's peaks do not tell, is NaN. `roof` is the
 * highest arithmetic rate that the peaks allow at the cell's `intensity`.
 * @param {Site} site
 * @param {string} benchmark
 * @param {PackedRates} packed
 */
function unpackRates(site, benchmark, [params, context, position, warning, bytes, fp32, fp64]) {
  const peaks = site.peaks?.[context];
  const precision = PRECISIONS[fp64 === null ? 0 : 1];
  const [bandwidth, flopRate] = [bytes ?? NaN, fp64 ?? fp32 ?? NaN];
  const peakBandwidth = peaks?.bandwidth ?? NaN;
  const peakFlopRate = peaks?.[`${precision}_rate`] ?? NaN;
  const intensity = flopRate / bandwidth;
  return {
    benchmark,
    params,
    context,
    position,
    warning,
    precision,
    bandwidth,
    flopRate,
    intensity,
    bandwidthShare: bandwidth / peakBandwidth,
    flopShare: flopRate / peakFlopRate,
    roof: Math.min(peakFlopRate, intensity * peakBandwidth),
    isMemoryBound: intensity * peakBandwidth < peakFlopRate,
  };
}

/**
 * The twin of the number in describe_share(), in src/cli/output/print_rates.c.
 * @type {(share: number) => string}
 */
const formatShare = (share) => `${(100 * share).toFixed(100 * share < 9.95 ? 1 : 0)}%`;

/** @type {(intensity: number) => string} */
const formatIntensity = (intensity) => `${Number(intensity.toPrecision(3))}`;

/**
 * Says which roof is over a cell, and how near the cell comes to it.
 * @param {CellRates} rates
 * @returns {string}
 */
function describeRoof({ flopRate, roof, isMemoryBound, precision }) {
  if (Number.isNaN(roof)) return "";
  const share = `${formatShare(flopRate / roof)} of the ${isMemoryBound ? "memory" : precision} roof`;
  return isMemoryBound && flopRate > 1.1 * roof ? `${share}, as from a cache` : share;
}

/**
 * Returns a curve for each precision that has a peak, from `left` to `right` operations per byte.
 * @param {?Peaks | undefined} peaks
 * @param {number[]} ends
 * @returns {Curve[]}
 */
function roofCurves(peaks, [left, right]) {
  return PRECISIONS.flatMap((precision, style) => {
    const [peak, bandwidth] = [peaks?.[`${precision}_rate`], peaks?.bandwidth];
    if (!peak || !bandwidth) return [];
    const label = `${precision} roof`;
    const tooltip = () => [label, formatValue(peak, "flop/s"), formatValue(bandwidth, "bytes/s")];
    const chartPoints = [left, peak / bandwidth, right].map((x) => ({
      x,
      y: Math.min(peak, x * bandwidth),
      tooltip,
    }));
    return [{ label, style, chartPoints, look: style === 0 ? "solid" : "dashed" }];
  });
}

/**
 * Returns a curve of unjoined points for each benchmark.
 * @param {Site} site
 * @param {CellRates[]} placed
 * @returns {Curve[]}
 */
function benchmarkCurves(site, placed) {
  return [...Map.groupBy(placed, ({ benchmark }) => benchmark)].map(([label, cells], style) => ({
    label,
    style,
    look: "points",
    chartPoints: cells
      .map((rates) => ({
        x: rates.intensity,
        y: rates.flopRate,
        href: () => cellUrl(site, rates, true),
        tooltip: () =>
          [
            `${label} ${formatParams(rates.params)}`,
            `${formatValue(rates.flopRate, "flop/s")} at ${formatIntensity(rates.intensity)} flop/byte`,
            describeRoof(rates),
          ].filter(Boolean),
      }))
      .sort((a, b) => a.x - b.x),
  }));
}

/**
 * @param {Site} site
 * @param {CellRates[]} cells all of one context
 * @param {CellRates[]} placed those of them that have a place in the chart; at least one
 * @returns {Plot}
 */
function rooflinePlot(site, cells, placed) {
  const [{ context }] = cells;
  const peaks = site.peaks?.[context];
  const ridges = PRECISIONS.map(
    (precision) => (peaks?.[`${precision}_rate`] ?? NaN) / (peaks?.bandwidth ?? NaN),
  );
  const powers = [...placed.map(({ intensity }) => intensity), ...ridges]
    .filter(Number.isFinite)
    .map(Math.log10)
    .sort((a, b) => a - b);
  const [least, most] = [Math.floor(powers[0] - 0.1), Math.ceil(powers[powers.length - 1] + 0.1)];
  const [min, max] = [10 ** least, 10 ** most];
  /** @type {(number: number) => number | string} */
  const orGap = (number) => (Number.isNaN(number) ? "" : Number(number.toPrecision(4)));
  return {
    curves: [...benchmarkCurves(site, placed), ...roofCurves(peaks, [min, max])],
    markers: [],
    isLog: true,
    formatY: (value) => formatValue(value, "flop/s"),
    x: {
      type: "logarithmic",
      min,
      max,
      title: { display: true, text: "operations per byte", color: colour("faint") },
      afterBuildTicks: (scale) =>
        (scale.ticks = Array.from({ length: most - least + 1 }, (_, i) => ({
          value: 10 ** (least + i),
        }))),
      ticks: { callback: (value) => formatIntensity(Number(value)) },
    },
    rows: () =>
      cells.map((rates) => ({
        ...site.contexts[context],
        benchmark: rates.benchmark,
        cell: formatParams(rates.params),
        commit: site.commits[rates.position].hash,
        precision: Number.isNaN(rates.flopRate) ? "" : rates.precision,
        flop_per_byte: orGap(rates.intensity),
        bandwidth: orGap(rates.bandwidth),
        bandwidth_share: orGap(rates.bandwidthShare),
        flop_rate: orGap(rates.flopRate),
        flop_share: orGap(rates.flopShare),
        warning: rates.warning,
      })),
  };
}

/**
 * @param {number} rate
 * @param {string} unit
 * @param {number} share
 * @param {string} peak its name
 * @returns {Content}
 */
function rateWithShare(rate, unit, share, peak) {
  if (Number.isNaN(rate)) return html("span", { class: "faint" }, "not declared");
  const ofPeak = Number.isNaN(share) ? "" : html("small", {}, `${formatShare(share)} of ${peak}`);
  return html("span", {}, formatValue(rate, unit), ofPeak);
}

/**
 * @param {Site} site
 * @param {CellRates[]} cells all of one context
 * @param {number} newest the position of the context's latest result
 * @returns {HTMLElement}
 */
function ratesTable(site, cells, newest) {
  /** @type {Column<CellRates>[]} */
  const columns = [
    {
      title: "cell",
      classes: "name own-line",
      cell: (rates) =>
        html(
          "span",
          {},
          cellLink(site, rates, true),
          ageLabel(site, { position: rates.position, isRetired: false }, newest),
        ),
    },
    {
      title: "flop/byte",
      classes: "number wide",
      cell: ({ intensity }) => (Number.isNaN(intensity) ? "" : formatIntensity(intensity)),
    },
    {
      title: "bandwidth",
      classes: "number",
      cell: (rates) => rateWithShare(rates.bandwidth, "bytes/s", rates.bandwidthShare, "peak"),
    },
    {
      title: "arithmetic",
      classes: "number",
      cell: ({ flopRate, flopShare, precision }) =>
        rateWithShare(flopRate, "flop/s", flopShare, `${precision} peak`),
    },
    {
      title: "reaches",
      classes: "text own-line",
      cell: (rates) =>
        rates.warning
          ? html("span", { class: "unsure" }, `◆ ${rates.warning}`)
          : describeRoof(rates),
    },
  ];
  return table(cells, columns, 10);
}

/**
 * @param {Site} site
 * @param {number} context
 * @returns {Content}
 */
function peaksParagraph(site, context) {
  const peaks = site.peaks?.[context];
  if (!peaks)
    return remark(
      "This device has no roofs yet. Run bstore devices --measure on its machine, and publish again.",
    );
  /** @type {(rate: ?number, unit: string) => string} */
  const format = (rate, unit) => (rate ? formatValue(rate, unit) : "unknown");
  return faintParagraph(
    `Peaks, as measured on ${formatDay(peaks.measured)}: ` +
      `bandwidth ${format(peaks.bandwidth, "bytes/s")}, ` +
      `fp32 ${format(peaks.fp32_rate, "flop/s")}, fp64 ${format(peaks.fp64_rate, "flop/s")}.`,
  );
}

/**
 * @param {Site} site
 * @param {Overview} overview
 * @param {CellRates[]} cells all of one context
 * @returns {HTMLElement}
 */
function rooflineCard(site, overview, cells) {
  const [{ context }] = cells;
  const title = Object.values(site.contexts[context]).join(" · ");
  const placed = cells.filter(({ intensity, warning }) => intensity > 0 && !warning);
  const plot = placed.length > 0 ? rooflinePlot(site, cells, placed) : undefined;
  const keys = (plot?.curves ?? []).map(({ label, style, look }) =>
    html("span", {}, look === "points" ? swatch(style) : look === "solid" ? "── " : "╌╌ ", label),
  );
  return card(
    title,
    peaksParagraph(site, context),
    ...(plot
      ? [html("p", { class: "keys" }, ...keys), ...figure(plot, `Roofline of ${title}`)]
      : [faintParagraph("The chart needs a plausible result that declares both bytes and flops.")]),
    ratesTable(
      site,
      [...placed, ...cells.filter((rates) => !placed.includes(rates))],
      overview.newest[context],
    ),
  );
}

/** @type {View} */
async function rooflineView(site) {
  const [overview] = await Promise.all([loadOverview(site), loadCharts()]);
  const all = overview.benchmarks.flatMap(([name, , , rows]) =>
    rows.map((row) => unpackRates(site, name, row)),
  );
  /** @type {HTMLElement[]} */
  let shown = [];
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    destroyCharts(shown);
    const byContext = [...Map.groupBy(all.filter(isIncluded), ({ context }) => context)];
    shown = byContext
      .sort(([a], [b]) => a - b)
      .map(([, cells]) => rooflineCard(site, overview, cells));
    const why =
      all.length > 0 ? "Nothing here matches." : "No cell declares its bytes or its flops.";
    return shown.length > 0 ? shown : [card("No cells", faintParagraph(why))];
  };
  return [
    html("h1", {}, "Roofline"),
    faintParagraph(
      "How near each cell's latest result comes to what its device can attain. Under the slope, memory is the limit, and under the level part, arithmetic. A cell whose data fits in a cache can be above the slope.",
    ),
    branchRemark(site),
    ...searchableSection(site, draw, branchMenu(site)),
  ];
}
