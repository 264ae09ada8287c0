/* The address holds all that a view shows, so that it can be shared and the back button works. */

/** @typedef {Record<string, string | string[] | null>} QueryChanges an empty one is left out */

/** @returns {{path: string, query: URLSearchParams}} */
function currentUrl() {
  const [, path, query] = /^#?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { path: path || "/", query: new URLSearchParams(query) };
}

/**
 * @param {string} path
 * @param {QueryChanges} changes
 * @param {URLSearchParams} query that they change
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
 * @param {QueryChanges} changes
 * @returns {string} the buildUrl of this view with those changed
 */
function urlWith(changes) {
  return buildUrl(currentUrl().path, changes, currentUrl().query);
}

/** @param {QueryChanges} changes */
function navigate(changes) {
  location.hash = urlWith(changes);
}

/**
 * @param {string} path
 * @param {QueryChanges} changes
 * @returns {string} the buildUrl of another view, with this one's filters
 */
function urlOfView(path, changes = {}) {
  const { query } = currentUrl();
  const filters = [...CONTEXT_PARTS, "branch"].map((key) => [key, query.get(key)]);
  return buildUrl(path, { ...Object.fromEntries(filters), ...changes });
}
