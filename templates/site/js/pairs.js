/* The summary of a paired measurement, in which the rounds of two builds were taken side by side.
 * src/stats/pairs.c makes it. */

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
 * Returns the pairs of two results, or undefined if they were not measured as pairs.
 * @param {Result} old
 * @param {Result} newer
 * @returns {Pairs | undefined}
 */
function pairsOf(old, newer) {
  if (old.run.partner !== newer.run) return undefined;
  const base = old.summary.value;
  if (newer.pairs) return { ...newer.pairs, base };
  /** @type {(moments: Moments) => Moments} */
  const reversed = ({ mean, variance }) => ({ mean: -mean, variance });
  return (
    old.pairs && {
      ...old.pairs,
      base,
      medians: reversed(old.pairs.medians),
      sums: reversed(old.pairs.sums),
    }
  );
}

/**
 * Returns the share of the error rate that a verdict after `count` pairs may spend. bstore looks at
 * the verdict after 8, 12, 18, 27... pairs, and the shares of all those looks add up to 1.
 * This is the twin of pairs_look_share().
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
