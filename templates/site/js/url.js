/* Reads and builds the site's URLs, which have the form #/path?query. The URL holds everything
 * that a view shows, so that it can be shared and the back button works. */

/**
 * New values for some keys of the query. Null or an empty string removes the key.
 * @typedef {Record<string, string | string[] | null>} QueryChanges
 */

/**
 * Returns the path and the query of the current view. The caller may change the query.
 * @returns {{path: string, query: URLSearchParams}}
 */
function currentUrl() {
  const [, path, query] = /^#?([^?]*)\??(.*)/.exec(location.hash) ?? [];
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
