/* The sentences that sum up a comparison, as src/cli/output/comparison_summary.c and
 * print_comparison.c word them. */

/**
 * @param {Row[]} rows
 * @param {boolean} isAcross
 * @returns {string[]}
 */
function describeSuiteChange(rows, isAcross) {
  const change = suiteChangeOf(rows);
  if (!change) return [];
  const { count, ratio, low, high, alike, typical } = change;
  const interval = Number.isNaN(low)
    ? ""
    : ` (95% interval ${formatFixed(low, 3)} to ${formatFixed(high, 3)})`;
  const mean = `The geometric mean of ${count} ratios of time is ${formatFixed(ratio, 3)}${interval}.`;
  if (!change.isShift || isAcross) return [mean];
  const hasUnpaired = rows.some(
    ({ old, newer, pairs }) =>
      old && newer && isOk(old) && isOk(newer) && isGating(newer) && pairs === 0,
  );
  const cause = hasUnpaired
    ? " The cause may be the machine, or something that all cells share."
    : "";
  return [
    mean,
    `The whole run shifted: ${alike} of ${count} times ${typical > 1 ? "rose" : "fell"}, typically by a factor of ${formatFixed(typical, 3)}.${cause}`,
  ];
}

/**
 * @param {Row[]} rows
 * @param {boolean} isAcross
 * @returns {string[]}
 */
function describeSampling(rows, isAcross) {
  const NOTABLE_CLOCK_CHANGE = 0.005;
  const picked = rows.filter(({ recorded }) => recorded?.isUndisturbed);
  const shared = picked.filter(({ values }) =>
    values.some((value) => value && isOfSharedCore(value)),
  ).length;
  /** @type {(count: number, how: string) => string[]} */
  const compared = (count, how) =>
    count > 0 ? [`${count} time${count === 1 ? " was" : "s were"} compared by ${how}.`] : [];
  const clock = picked
    .map(({ recorded }) => recorded?.clockCorrection ?? 0)
    .reduce((largest, change) => (Math.abs(change) > Math.abs(largest) ? change : largest), 0);
  const sentences = [
    ...compared(picked.length - shared, "undisturbed samples"),
    ...compared(shared, "samples under an equal load, since the core was seldom free"),
  ];
  if (Math.abs(clock) >= NOTABLE_CLOCK_CHANGE)
    sentences.push(
      `The processor's clock ran ${formatFixed(100 * Math.abs(Math.expm1(clock)), 1)}% ${clock > 0 ? "faster" : "slower"} for ${isAcross ? "B" : "the new side"}, and the ratios allow for that.`,
    );
  return sentences;
}

/**
 * Says what each side of a comparison across something timed, wherever either side states that.
 * @param {Row[]} rows
 * @returns {string[]}
 */
function describeBoundaries(rows) {
  const lines = rows.flatMap(({ benchmark, old, newer }) => {
    const [a, b] = [old, newer].map((side) => side?.boundary ?? side?.declaration.boundary ?? null);
    if (a === null && b === null) return [];
    if (a === b) return `${benchmark}. Timed on both sides: ${a}.`;
    return `${benchmark}. Timed on A: ${a ?? "not stated"}. Timed on B: ${b ?? "not stated"}.`;
  });
  return [...new Set(lines)];
}

/**
 * The twin of across_mixes_hardware() in src/compare/across.c.
 * @param {Site} site
 * @param {Row} row
 * @returns {boolean}
 */
function mixesHardware(site, { old, newer }) {
  if (!old || !newer) return false;
  const isAccelerator = site.contexts[old.context].device.split(":")[0] !== "cpu";
  return !areOnSameDevice(site, [old, newer]) || (old.isOnHost !== newer.isOnHost && isAccelerator);
}
