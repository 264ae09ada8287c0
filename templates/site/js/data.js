/* Loads the data files that publish/ writes, and gives their types. A moment is the place of a
 * measured commit in the history. */

/**
 * @typedef {{machine: string, device: string, environment: string}} Context
 * @typedef {{name: string, fork: number, overview: string}} Branch
 * @typedef {Record<string, string>} Params
 * @typedef {{status: string, reason: ?string, qualification: string}} ResultState
 *
 * @typedef {object} Declaration
 * @property {string} name
 * @property {Record<string, string[]>} params
 * @property {Params} defaults
 * @property {?string} version
 * @property {?string} boundary
 * @property {?string} cache
 * @property {?string} reference
 *
 * @typedef {object} Index
 * @property {string} project
 * @property {?string} commit_url
 * @property {string[]} compared
 * @property {Record<"commits" | "events" | "standing" | "runs" | "glossary", string>} files
 * @property {string[][]} benchmarks each a name, then the files of its series
 * @property {Branch[]} branches
 * @property {Context[]} contexts
 *
 * @typedef {object} Commit
 * @property {number} position
 * @property {string} hash
 * @property {number} date
 * @property {string} subject
 * @property {number} branch
 * @property {string[]} tags
 * @property {string[]} unbuilt where it did not build
 *
 * @typedef {{moment: number, context: number, sentences: string[]}} PackedProvenanceChange
 * @typedef {{position: number, context: number, sentences: string[]}} ProvenanceChange
 * @typedef {Index & {commits: Commit[], changes: ProvenanceChange[]}} Site
 *
 * @typedef {[number, number, number, string, number, number, ?number, ?number]} PackedStep
 * @typedef {ReturnType<typeof unpackStep>} Step
 */

/** @type {Map<string, Promise<any>>} */
const loading = new Map();

/** @type {WeakMap<object, string>} */
const received = new WeakMap();

/**
 * Each data file calls this.
 * @param {string} json
 */
function bstoreReceive(json) {
  if (document.currentScript) received.set(document.currentScript, json);
}

/**
 * @param {string} file a script
 * @returns {Promise<any>} its data, if it has any
 */
function load(file) {
  const known = loading.get(file);
  if (known) return known;
  const promise = new Promise((resolve, reject) => {
    const script = html("script", { src: file });
    script.onload = () => {
      resolve(JSON.parse(received.get(script) ?? "null"));
      script.remove();
    };
    script.onerror = () => {
      loading.delete(file);
      reject(new Error(`${file} did not load. The site may be newer now; reload this page.`));
    };
    document.head.append(script);
  });
  loading.set(file, promise);
  return promise;
}

/** @returns {Promise<Site>} */
async function loadSite() {
  /** @type {Index} */
  const index = await load(document.body.dataset.index ?? "");
  /** @type {{commits: [string, number, string, number, string[], string[]][], changes: PackedProvenanceChange[]}} */
  const history = await load(index.files.commits);
  const commits = history.commits.map(([hash, date, subject, branch, tags, unbuilt], position) => ({
    position,
    hash,
    date,
    subject,
    branch,
    tags,
    unbuilt,
  }));
  const changes = history.changes.map(({ moment, ...rest }) => ({ ...rest, position: moment }));
  return { ...index, commits, changes };
}

/** @param {PackedStep} packed */
function unpackStep([position, previousPosition, isRegression, status, before, after, low, high]) {
  return {
    position,
    previousPosition,
    isRegression: Boolean(isRegression),
    status,
    before,
    after,
    low,
    high,
  };
}

/**
 * @param {string} text in base 64
 * @returns {ArrayBuffer}
 */
function unpackBytes(text) {
  const characters = atob(text);
  return new Uint8Array(characters.length).map((_, i) => characters.charCodeAt(i)).buffer;
}

/**
 * @param {number[]} encoded each a first number and a count
 * @param {number} step by which the numbers of a stretch grow
 * @returns {number[]}
 */
function decodeRunLengths(encoded, step) {
  const numbers = [];
  for (let at = 0; at < encoded.length; at += 2)
    for (let i = 0; i < encoded[at + 1]; i++) numbers.push(encoded[at] + i * step);
  return numbers;
}

/**
 * An axis may be named like something that every object has.
 * @param {Params} params
 * @param {string} axis
 * @returns {string | undefined}
 */
function axisValue(params, axis) {
  return Object.hasOwn(params, axis) ? params[axis] : undefined;
}

/**
 * @param {string} status
 * @returns {boolean}
 */
function isFailure(status) {
  return status !== "ok" && status !== "skipped";
}

/**
 * @param {Site} site
 * @param {number} position
 * @param {number} branch whose history is the main one's up to its fork, then its ownBranch
 * @returns {boolean}
 */
function isOnBranch(site, position, branch) {
  const ownBranch = site.commits[position].branch;
  return ownBranch === branch || (ownBranch === 0 && position <= site.branches[branch].fork);
}

/**
 * @param {Site} site
 * @param {?string} name a hash, the start of one, a tag or a branch
 * @returns {Commit | undefined}
 */
function findCommit(site, name) {
  if (!name) return undefined;
  return (
    site.commits.find(({ hash }) => hash === name) ??
    site.commits.find(({ tags }) => tags.includes(name)) ??
    site.commits.findLast(({ branch }) => site.branches[branch].name === name) ??
    site.commits.find(({ hash }) => hash.startsWith(name))
  );
}

/**
 * @template Key, Value
 * @param {(key: Key) => Value} make
 * @returns {(key: Key) => Value} which makes each only once
 */
function memoize(make) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key);
}
