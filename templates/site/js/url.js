/* Reads and builds the site's URLs, which have the form #/path?query. The URL holds everything
 * that a view shows, so that it can be shared and the back button works. */

/**
 * New values for some keys of the query. Null or an empty string removes the key.
 * @typedef {Record<string, string | string[] | null>} QueryChanges
 */

/**
 * An amended address that the browser has not been told of yet, and the one that it amends.
 * @type {{from: string, to: string} | undefined}
 */
let pendingUrl;

/** Telling the browser takes longer than a frame, so while the visitor types it is done less often. */
const AMEND_INTERVAL_MS = 300;
let lastAmended = -Infinity;

/**
 * Returns the path and the query of the current view. The caller may change the query.
 * @returns {{path: string, query: URLSearchParams}}
 */
function currentUrl() {
  const hash = pendingUrl?.from === location.hash ? pendingUrl.to : location.hash;
  const [, path, query] = /^#?([^?]*)\??(.*)/.exec(hash) ?? [];
  return { path: path || "/", query: new URLSearchParams(query) };
}

/**
 * Applies the changes to `query`, in place, and returns the URL of the path with that query.
 * @param {string} path
 * @param {QueryChanges} changes
 * @param {URLSearchParams} query
 * @returns {string}
 */
function buildUrl(path, changes = {}, query = new URLSearchParams()) {
  for (const [key, values] of Object.entries(changes)) {
    query.delete(key);
    for (const value of [values].flat()) if (value) query.append(key, value);
  }
  return `#${path}${query.size > 0 ? "?" : ""}${query}`;
}

/**
 * Returns the URL of the current view with these changes.
 * @param {QueryChanges} changes
 * @returns {string}
 */
function urlWith(changes) {
  return buildUrl(currentUrl().path, changes, currentUrl().query);
}

/**
 * Shows the current view with these changes, as a new entry of the browser's history.
 * @param {QueryChanges} changes
 */
function navigate(changes) {
  flushUrl();
  location.hash = urlWith(changes);
}

/**
 * Returns the URL of another view. It keeps the current filters of context and branch.
 * @param {string} path
 * @param {QueryChanges} changes
 * @returns {string}
 */
function urlOfView(path, changes = {}) {
  const { query } = currentUrl();
  const filters = [...CONTEXT_PARTS, "branch"].map((key) => [key, query.get(key)]);
  return buildUrl(path, { ...Object.fromEntries(filters), ...changes });
}

/**
 * Adds changes to the current address without showing it again, or adding to the browser's history.
 * @param {QueryChanges} changes
 */
function amendUrl(changes) {
  const wait = lastAmended + AMEND_INTERVAL_MS - performance.now();
  if (!pendingUrl && wait > 0) setTimeout(flushUrl, wait);
  pendingUrl = { from: location.hash, to: urlWith(changes) };
  if (wait <= 0) flushUrl();
}

/** Tells the browser of the pending address, unless the visitor has gone on to another. */
function flushUrl() {
  if (pendingUrl?.from === location.hash) history.replaceState(history.state, "", pendingUrl.to);
  if (pendingUrl) lastAmended = performance.now();
  pendingUrl = undefined;
}

/**
 * What the visitor is to be told of the query that each view was given.
 * @type {WeakMap<URLSearchParams, Set<string>>}
 */
const notices = new WeakMap();

/**
 * Has the page say that it does not show what its address asks for.
 * @param {URLSearchParams} query the one that the view was given
 * @param {string} sentence
 */
function addNotice(query, sentence) {
  notices.set(query, (notices.get(query) ?? new Set()).add(sentence));
}

/**
 * Returns the query's value for a key if that is among `known`. Otherwise returns undefined, and if
 * there is a value, tells the visitor.
 * @param {URLSearchParams} query
 * @param {string} key
 * @param {string[]} known
 * @returns {string | undefined}
 */
function chosenValue(query, key, known) {
  const value = query.get(key);
  if (value === null || known.includes(value)) return value ?? undefined;
  const hint = known.length <= 8 ? known.filter(Boolean).join(", ") : "";
  if (value)
    addNotice(
      query,
      `${key}=${value} is not known here, and is ignored.${hint && ` It may be: ${hint}.`}`,
    );
  return undefined;
}

/**
 * Returns whether a flag such as `log` is set.
 * @param {URLSearchParams} query
 * @param {string} key
 * @returns {boolean}
 */
function isChosen(query, key) {
  return query.has(key) && query.get(key) !== "0";
}
