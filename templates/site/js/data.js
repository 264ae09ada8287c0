/* Loads the data files that publish/ writes, and defines the types that all views share. The
 * types of the other files are beside the code that unpacks them: series.js, runs.js,
 * change_groups.js and latest_results.js.
 *
 * A "position" is the index of a measured commit in `site.commits`, which is ordered from oldest
 * to newest. The data files call it "moment". A `context` that is a number is an index into
 * `site.contexts`. */

/**
 * Where a result was measured.
 * @typedef {{machine: string, device: string, environment: string}} Context
 */

/**
 * A cell's value on each axis.
 * @typedef {Record<string, string>} Params
 */

/** @typedef {{status: string, reason: ?string, qualification: string}} ResultState */

/**
 * @typedef {object} Branch
 * @property {string} name
 * @property {number} fork the position at which it leaves the main branch, or -1
 * @property {?string} tip the hash of the commit that git has at its tip, which may not be measured
 * @property {string} overview the file of its latest results
 */

/**
 * @typedef {object} Declaration a benchmark, as it was declared
 * @property {string} name
 * @property {Record<string, string[]>} params the values of each axis
 * @property {Params} defaults the value that each axis has in results from before it was added
 * @property {?string} version
 * @property {?string} boundary what is timed
 * @property {?string} cache
 * @property {?string} reference
 * @property {string} [pretty_name]
 * @property {string} [source]
 */

/**
 * @typedef {object} Index the data file that the page names, and that names all others
 * @property {string} project
 * @property {?string} commit_url a commit's page is at this URL followed by its hash
 * @property {string[]} compared the old and the new revision that Compare starts with, if any
 * @property {Record<"commits" | "events" | "standing" | "levels" | "runs" | "glossary", string>} files
 *   "events" has all change groups, "standing" the open regressions, "levels" the suite's index, and
 *   "glossary" the Dictionary
 * @property {[name: string, prettyName: ?string, seriesFiles: string[]][]} benchmarks
 * @property {ComparedFact[]} compared_facts
 * @property {Branch[]} branches the main branch first
 * @property {Context[]} contexts
 * @property {(?Peaks)[]} [peaks] of each context; absent if no cell has rates to hold against them
 * @property {string[]} profiled the hashes of the commits that have profiles
 */

/**
 * @typedef {object} Commit
 * @property {number} position
 * @property {string} hash
 * @property {number} date in seconds since 1970
 * @property {string} subject
 * @property {number} branch an index into the site's branches
 * @property {string[]} tags
 * @property {string[]} passedTags those of the unmeasured commits just before it
 * @property {[machine: string, environment: string][]} unbuilt where it did not build
 */

/**
 * A change of something other than the code, such as the compiler, in one context.
 * @typedef {{position: number, context: number, sentences: string[]}} ProvenanceChange
 * @typedef {{moment: number, context: number, sentences: string[]}} PackedProvenanceChange
 */

/** @typedef {Index & {commits: Commit[], changes: ProvenanceChange[]}} Site */

/**
 * @typedef {object} Step a change point of one series
 * @property {number} position of the first commit at the new level
 * @property {number} previousPosition of the last commit at the old level
 * @property {number} likelyAfter the commit responsible is probably later than this position
 * @property {number} likelyBy and no later than this one
 * @property {boolean} isRegression
 * @property {string} status such as "standing" or "fixed"; docs/regressions.md lists them
 * @property {number} before the old level
 * @property {number} after the new level
 * @property {?number} low the lower end of the interval of their ratio
 * @property {?number} high the upper end
 * @property {string} method how the levels were measured
 */

/**
 * The fields of a Step, in the order above.
 * @typedef {[number, number, number, number, number, string, number, number, ?number, ?number, string]} PackedStep
 */

const CONTEXT_PARTS = /** @type {const} */ (["machine", "device", "environment"]);

/**
 * The twin of is_implausible() in src/model/implausible.h.
 * @type {(state: {status: string, reason: ?string} | undefined) => boolean}
 */
const isImplausible = (state) => state?.status === "ok" && Boolean(state.reason);

/** In a URL, this marks the name of an axis, which might otherwise be one of CONTEXT_PARTS. */
const AXIS_PREFIX = "axis:";

/**
 * The data of each file that has been requested, by the file's name.
 * @type {Map<string, Promise<any>>}
 */
const loading = new Map();

/**
 * The JSON that each script element has passed to bstoreReceive().
 * @type {WeakMap<object, string>}
 */
const received = new WeakMap();

/**
 * Receives the content of a data file. Data files are scripts that call this function, because a
 * page that is opened from disk is not allowed to fetch().
 * @param {string} json
 */
function bstoreReceive(json) {
  if (document.currentScript) received.set(document.currentScript, json);
}

/**
 * Runs a script of the site, only once, and returns its data, or null if it has none. Callers share
 * that data, and must not change it. If the file does not load, the promise is rejected with a
 * message for the visitor, and the next call tries again.
 * @param {string} file
 * @returns {Promise<any>}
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

/**
 * Loads the index and the list of commits, which every view needs.
 * @returns {Promise<Site>}
 */
async function loadSite() {
  /** @type {Index} */
  const index = await load(document.body.dataset.index ?? "");
  /** @type {{commits: [string, number, string, number, string[], string[], Commit["unbuilt"]][], changes: PackedProvenanceChange[]}} */
  const history = await load(index.files.commits);
  const commits = history.commits.map(
    ([hash, date, subject, branch, tags, passedTags, unbuilt], position) => ({
      position,
      hash,
      date,
      subject,
      branch,
      tags,
      passedTags,
      unbuilt,
    }),
  );
  const changes = history.changes.map(({ moment, ...rest }) => ({ ...rest, position: moment }));
  return { ...index, commits, changes };
}

/**
 * Gives the fields of a step their names.
 * @param {PackedStep} packed
 * @returns {Step}
 */
function unpackStep(packed) {
  const [
    position,
    previousPosition,
    likelyAfter,
    likelyBy,
    isRegression,
    status,
    before,
    after,
    low,
    high,
    method,
  ] = packed;
  return {
    position,
    previousPosition,
    likelyAfter,
    likelyBy,
    isRegression: Boolean(isRegression),
    status,
    before,
    after,
    low,
    high,
    method,
  };
}

/**
 * Undoes bytes_to_json() in publish/data_file.c.
 * @param {string} text
 * @returns {Promise<ArrayBuffer>}
 */
function unpackBytes(text) {
  const characters = atob(text);
  const compressed = new Uint8Array(characters.length).map((_, i) => characters.charCodeAt(i));
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

/**
 * Undoes numbers_to_json() in publish/data_file.c.
 * @param {string} text
 * @param {typeof Float32Array | typeof Float64Array} Numbers
 * @returns {Promise<Float32Array | Float64Array>}
 */
async function unpackNumbers(text, Numbers) {
  const planes = new Uint8Array(await unpackBytes(text));
  const bytes = new Uint8Array(planes.length);
  const width = Numbers.BYTES_PER_ELEMENT;
  const count = planes.length / width;
  for (let plane = 0; plane < width; plane++) {
    let byte = 0;
    for (let i = 0; i < count; i++) {
      byte ^= planes[plane * count + i];
      bytes[i * width + plane] = byte;
    }
  }
  return new Numbers(bytes.buffer);
}

/**
 * Expands a run-length encoding. For example, [5, 3] gives [5, 5, 5] with an increment of 0, and
 * [5, 6, 7] with an increment of 1.
 * @param {number[]} encoded pairs of a first number and a count
 * @param {number} increment
 * @returns {number[]}
 */
function decodeRunLengths(encoded, increment) {
  const numbers = [];
  for (let at = 0; at < encoded.length; at += 2)
    for (let i = 0; i < encoded[at + 1]; i++) numbers.push(encoded[at] + i * increment);
  return numbers;
}

/**
 * Returns the value on an axis, or undefined if there is no such axis. Inherited properties are
 * ignored, since an axis may be called "constructor".
 * @param {Params} params
 * @param {string} axis
 * @returns {string | undefined}
 */
function axisValue(params, axis) {
  return Object.hasOwn(params, axis) ? params[axis] : undefined;
}

/**
 * Returns whether a result's status means that the cell is broken. A skip is not a failure.
 * @param {string} status
 * @returns {boolean}
 */
function isFailure(status) {
  return status !== "ok" && status !== "skipped";
}

/**
 * Returns whether a commit is in the history of a branch. That history is the main branch's up to
 * the fork, followed by the branch's own commits.
 * @param {Site} site
 * @param {number} position
 * @param {number} branch
 * @returns {boolean}
 */
function isOnBranch(site, position, branch) {
  const ownBranch = site.commits[position].branch;
  return ownBranch === branch || (ownBranch === 0 && position <= site.branches[branch].fork);
}

/**
 * Returns the commits in the history of a branch, oldest first.
 * @param {Site} site
 * @param {number} branch
 * @returns {Commit[]}
 */
function commitsOfBranch(site, branch) {
  return site.commits.filter(({ position }) => isOnBranch(site, position, branch));
}

/**
 * Returns a function that calls `make` only once for each key, and remembers the result.
 * @template Key, Value
 * @param {(key: Key) => Value} make
 * @returns {(key: Key) => Value}
 */
function memoize(make) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key);
  };
}
