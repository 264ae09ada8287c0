/* The address holds all that a view shows, so that it can be shared and the back button works. */

/** @typedef {Record<string, string | string[] | null>} Settings an empty one is left out */

/** @returns {{path: string, query: URLSearchParams}} */
function here() {
  const [, path, query] = /^#?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { path: path || "/", query: new URLSearchParams(query) };
}

/**
 * @param {string} path
 * @param {Settings} settings
 * @param {URLSearchParams} query that they change
 * @returns {string}
 */
function address(path, settings = {}, query = new URLSearchParams()) {
  for (const [key, values] of Object.entries(settings)) {
    query.delete(key);
    for (const value of [values].flat()) if (value) query.append(key, value);
  }
  return `#${path}${query.size > 0 ? "?" : ""}${query}`;
}

/**
 * @param {Settings} settings
 * @returns {string} the address of this view with those changed
 */
function addressWith(settings) {
  return address(here().path, settings, here().query);
}

/** @param {Settings} settings */
function go(settings) {
  location.hash = addressWith(settings);
}

/**
 * @param {string} path
 * @param {Settings} settings
 * @returns {string} the address of another view, with this one's filters
 */
function addressOf(path, settings = {}) {
  const { query } = here();
  const filters = [...CONTEXT_PARTS, "branch"].map((key) => [key, query.get(key)]);
  return address(path, { ...Object.fromEntries(filters), ...settings });
}
