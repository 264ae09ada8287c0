/* The data files that `bstore publish` writes, and how they are loaded. */

/**
 * @typedef {[name: string, value: string][]} Params
 * @typedef {{machine: string, device: string, environment: string}} Context
 * @typedef {{name: string, date: number, subject: string}} Commit
 * @typedef {{status: string, qualification: string, reason?: string}} State
 * @typedef {State & {params: Params, commit: number, value: ?number, trend: (?number)[]}} Digest
 * @typedef {{metric: string, unit: string, better: string, context: number, data: string,
 *            digests: Digest[]}} ChartEntry
 * @typedef {{version: ?string, boundary: ?string, cache: ?string, reference: ?string}} About
 * @typedef {{name: string, about: About, charts: ChartEntry[]}} Benchmark
 * @typedef {{project: string, has_comparison: boolean, commits: Commit[], contexts: Context[],
 *            benchmarks: Benchmark[]}} Index
 * @typedef {State & {from: number, version: ?string}} Stretch holds from one point to the next Stretch
 * @typedef {{params: Params, commits: number[], values: (?number)[], lows: (?number)[],
 *            highs: (?number)[], states: Stretch[]}} Series
 */

/** @type {Map<string, unknown>} */
const receivedData = new Map();

/** @type {Map<string, Promise<unknown>>} */
const loadedScripts = new Map();

/**
 * Each data file calls this.
 * @param {string} name
 * @param {string} json
 */
function bstoreReceive(name, json) {
  receivedData.set(name, JSON.parse(json));
}

/**
 * A page opened from disk may run scripts, but not fetch.
 * @param {string} path
 * @returns {Promise<unknown>}
 */
function loadScript(path) {
  const loading =
    loadedScripts.get(path) ??
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = path;
      script.onload = resolve;
      script.onerror = () => {
        loadedScripts.delete(path);
        reject(new Error(`Cannot load ${path}. Reload the page, or run bstore publish again.`));
      };
      document.head.append(script);
    });
  loadedScripts.set(path, loading);
  return loading;
}

/**
 * @template Data
 * @param {string} name
 * @returns {Promise<Data>}
 */
async function loadData(name) {
  await loadScript(`data/${name}.js`);
  return /** @type {Data} */ (receivedData.get(name));
}

/**
 * @param {Params} params
 * @returns {string}
 */
function paramsLabel(params) {
  return params.map(([name, value]) => `${name}=${value}`).join(" ");
}

/**
 * @param {Context} context
 * @returns {string}
 */
function contextLabel(context) {
  return `${context.device} on ${context.machine}, environment ${context.environment}`;
}

/**
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>} in the order of first appearance
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
