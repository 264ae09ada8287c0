/* Turns folded stacks into the tree that a flame graph draws. */

/**
 * @typedef {object} Profile as in src/model/profile.h
 * @property {string} folded
 * @property {number} scale what a count of 1 adds to one call of the benchmark
 * @property {string} tool
 * @property {string} unit
 */

/**
 * A function as it is reached through one chain of callers. Each pair of costs is that before and
 * that after; with only one profile, the first is 0.
 * @typedef {object} Frame
 * @property {string} name
 * @property {Frame | undefined} caller
 * @property {Map<string, Frame>} callees
 * @property {number[]} own its costs without what it calls
 * @property {number[]} total with what it calls
 * @property {number} width the sum of the larger own costs of it and of all that it calls, so that
 *   a function which has vanished still has room
 */

/**
 * @param {string} name
 * @param {Frame} [caller]
 * @returns {Frame}
 */
function newFrame(name, caller) {
  return { name, caller, callees: new Map(), own: [0, 0], total: [0, 0], width: 0 };
}

/**
 * Returns the frame and all below it, each after its caller.
 * @param {Frame} root
 * @returns {Frame[]}
 */
function listFrames(root) {
  const frames = [root];
  for (const frame of frames) for (const callee of frame.callees.values()) frames.push(callee);
  return frames;
}

/**
 * @param {Frame} root
 * @param {Profile} profile
 * @param {number} side 0 for before, and 1 for after
 */
function addStacks(root, { folded, scale }, side) {
  for (const line of folded.split("\n").filter(Boolean)) {
    const space = line.lastIndexOf(" ");
    let frame = root;
    for (const name of line.slice(0, space).split(";")) {
      const callee = frame.callees.get(name) ?? newFrame(name, frame);
      frame.callees.set(name, callee);
      frame = callee;
    }
    frame.own[side] += Number(line.slice(space + 1)) * scale;
  }
}

/**
 * Returns the frame that stands for one whole call of the benchmark.
 * @param {Profile | undefined} before
 * @param {Profile} after
 * @returns {Frame}
 */
function flameTree(before, after) {
  const root = newFrame("one call");
  if (before) addStacks(root, before, 0);
  addStacks(root, after, 1);
  for (const frame of listFrames(root).reverse()) {
    const callees = [...frame.callees.values()];
    frame.width = callees.reduce((sum, { width }) => sum + width, Math.max(...frame.own));
    frame.total = frame.own.map((own, side) =>
      callees.reduce((sum, { total }) => sum + total[side], own),
    );
  }
  return root;
}

/**
 * Returns each function with its own costs on all its stacks, the largest growth first.
 * @param {Frame} root
 * @returns {{name: string, own: number[]}[]}
 */
function sumByFunction(root) {
  const groups = Map.groupBy(listFrames(root).slice(1), ({ name }) => name);
  return [...groups]
    .map(([name, frames]) => ({
      name,
      own: [0, 1].map((side) => frames.reduce((sum, { own }) => sum + own[side], 0)),
    }))
    .sort((a, b) => b.own[1] - b.own[0] - (a.own[1] - a.own[0]));
}

/**
 * Returns the costs of all that runs within the frames that match, without counting any twice.
 * @param {Frame} root
 * @param {(name: string) => boolean} matches
 * @returns {number[]}
 */
function costWithin(root, matches) {
  const costs = [0, 0];
  const waiting = [...root.callees.values()];
  for (const frame of waiting) {
    if (matches(frame.name)) for (const side of [0, 1]) costs[side] += frame.total[side];
    else for (const callee of frame.callees.values()) waiting.push(callee);
  }
  return costs;
}
