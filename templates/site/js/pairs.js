/* Summarises a paired measurement, in which the rounds of two builds were taken side by side. This
 * is the twin of src/stats/pairs.c. */

/**
 * @typedef {object} Pairs
 * @property {number} count the number of pairs of rounds
 * @property {number} kept how many remain after trimming
 * @property {boolean} isLog whether the changes are log ratios; otherwise they are differences
 * @property {number} base the old side's median
 * @property {Moments} medians where a pair's change is the median change of its samples
 * @property {Moments} sums where a pair's change is that of all its samples together
 */

/**
 * Returns the trimmed mean, and the variance that goes with it (Yuen, 1974).
 * @param {number[]} changes
 * @param {number} trimmed how many to drop at each end
 * @returns {Moments}
 */
function trimmedMoments(changes, trimmed) {
  const sorted = changes.toSorted((a, b) => a - b);
  const kept = sorted.length - 2 * trimmed;
  const middle = sorted.slice(trimmed, trimmed + kept);
  const winsorised = sorted.map((change) =>
    Math.min(Math.max(change, middle[0]), middle[kept - 1]),
  );
  return {
    mean: sum(middle) / kept,
    variance: (momentsOf(winsorised).variance * (sorted.length - 1)) / (kept - 1),
  };
}

/**
 * Pairs each round of one result with the same round of the other, sample by sample, and trims the
 * lowest and the highest fifth of the pairs' changes.
 * @param {Samples} old
 * @param {Samples} newer
 * @returns {Pairs}
 */
function pairsOf(old, newer) {
  const isLog = [old, newer].every(({ samples }) => samples.every((value) => value > 0));
  const count = Math.min(old.roundSizes.length, newer.roundSizes.length);
  const medians = [];
  const sums = [];
  let oldStart = 0;
  let newStart = 0;
  for (let pair = 0; pair < count; pair++) {
    const size = Math.min(old.roundSizes[pair], newer.roundSizes[pair]);
    const before = old.samples.slice(oldStart, oldStart + size);
    const after = newer.samples.slice(newStart, newStart + size);
    const changes = before.map((value, i) =>
      isLog ? Math.log(after[i] / value) : after[i] - value,
    );
    medians.push(median(changes));
    sums.push(isLog ? Math.log(sum(after) / sum(before)) : (sum(after) - sum(before)) / size);
    oldStart += old.roundSizes[pair];
    newStart += newer.roundSizes[pair];
  }
  const trimmed = Math.floor(count / 5);
  return {
    count,
    kept: count - 2 * trimmed,
    isLog,
    base: median(old.samples),
    medians: trimmedMoments(medians, trimmed),
    sums: trimmedMoments(sums, trimmed),
  };
}

/**
 * Returns the share of the error rate that a verdict after `count` pairs may spend. bstore looks at
 * the verdict after 8, 12, 18, 27... pairs, and the shares of all those looks add up to 1.
 * @param {number} count
 * @returns {number}
 */
function alphaShare(count) {
  const FIRST_LOOK = 8;
  const OFFSET = 6; // gives the shares 1/7, 3/28, 1/12...
  let earlierLooks = 0;
  for (let look = FIRST_LOOK; look < count; look += Math.floor(look / 2)) earlierLooks++;
  return OFFSET / ((earlierLooks + OFFSET) * (earlierLooks + OFFSET + 1));
}
