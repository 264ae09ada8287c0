/* The labels and links by which all views show commits, contexts, cells, statuses and steps.
 * Each label that has a colour also has a symbol or a word, so that colour is never the only
 * cue. */

/** Says how a point of a history was measured, for each method but the plain one. */
const METHODS = new Map([
  ["paired", "fitted to the ratios of pairings"],
  ["undisturbed", "from undisturbed samples"],
  ["shared core", "from samples under an equal load"],
  ["short", "from the short samples of a pairing"],
]);

/**
 * Returns the short hash, linked to the commit's web page if the site has one for it.
 * @param {Site} site
 * @param {string} hash
 * @returns {HTMLElement}
 */
function commitLink(site, hash) {
  const name = html("code", {}, formatHash(hash));
  const isLinked = /^https?:\/\//.test(site.commit_url ?? "") && /^[0-9a-f]{7,}$/.test(hash);
  return isLinked
    ? html("a", { href: `${site.commit_url}${hash}`, rel: "noreferrer" }, name)
    : name;
}

/**
 * Names a context by only those parts in which the site's contexts differ. If there is only one
 * context, it is named by its device, or by its machine if the device is unknown.
 * @param {Site} site
 * @param {number} context
 * @returns {string}
 */
function contextName(site, context) {
  const chosen = site.contexts[context];
  const parts = /** @type {const} */ (["device", "machine", "environment"]).filter((part) =>
    site.contexts.some((other) => other[part] !== chosen[part]),
  );
  return (
    parts.map((part) => chosen[part]).join(" · ") ||
    (chosen.device === "unknown" ? chosen.machine : chosen.device)
  );
}

/**
 * Returns the table column that names each row's context. It is hidden if there is only one.
 * @param {Site} site
 * @returns {Column<{context: number}>}
 */
function contextColumn(site) {
  return {
    title: "where",
    classes: "where wide",
    isHidden: site.contexts.length < 2,
    cell: ({ context }) =>
      html("span", { title: contextName(site, context) }, contextName(site, context)),
  };
}

/**
 * Returns a cell's name, linked to its history. On a narrow screen, where contextColumn() is not
 * shown, it includes the context.
 * @param {Site} site
 * @param {{benchmark: string, params: Params, context?: number, metric?: string}} item
 * @param {boolean} isNarrowed whether the link also filters the history to the item's context
 * @returns {HTMLElement}
 */
function cellLink(site, { benchmark, params, context, metric = "time" }, isNarrowed = false) {
  const cell = formatParams(params);
  const href = urlOfView("/benchmark", {
    ...(isNarrowed && site.contexts.length > 1 && site.contexts[context ?? 0]),
    name: benchmark,
    cell,
    metric: metric === "time" ? null : metric,
  });
  const detail = html(
    "span",
    { class: "faint" },
    [cell, metric === "time" ? "" : `(${metric})`].filter(Boolean).join(" "),
  );
  const where =
    context === undefined || site.contexts.length < 2
      ? ""
      : html("small", { class: "narrow" }, contextName(site, context));
  // A long name may wrap after each dot or slash.
  const name = benchmark.split(/(?<=[./])/).flatMap((part) => [part, html("wbr", {})]);
  return html("span", {}, html("a", { href }, ...name), " ", detail, where);
}

/**
 * Returns a result's status with its symbol and colour.
 * @param {string} status
 * @returns {HTMLElement}
 */
function statusLabel(status) {
  if (status === "ok") return html("span", { class: "good" }, `✓ ${status}`);
  if (isFailure(status)) return html("span", { class: "bad" }, `✕ ${status}`);
  return html("span", { class: "faint" }, `○ ${status}`);
}

/**
 * Returns the formatted value, with a warning if it is unqualified, or the status if there is none.
 * @param {?number} value
 * @param {string} unit
 * @param {ResultState} state
 * @returns {Content}
 */
function valueOrStatus(value, unit, state) {
  if (value === null || Number.isNaN(value)) return statusLabel(state.status);
  if (state.qualification !== "unqualified") return formatValue(value, unit);
  return html("span", { class: "bad" }, `${formatValue(value, unit)} (unqualified)`);
}

/**
 * Formats a step as its direction and the ratio of new to old, such as "▲ 1.32×".
 * @param {Step} step
 * @returns {string}
 */
function formatStepRatio({ before, after }) {
  const ratio = before === 0 ? "from 0" : `${formatRatio(after / before)}×`;
  return `${after > before ? "▲" : "▼"} ${ratio}`;
}

/**
 * Formats a step as a factor of at least 1. For example, a ratio of 0.67 gives "▼ 1.50× better".
 * @param {Step} step
 * @param {string} prefix goes before the factor
 * @returns {string}
 */
function formatStepChange({ before, after, isRegression }, prefix = "") {
  const factor = formatRatio(Math.max(after / before, before / after));
  const size = factor ? `${prefix}${factor}× ` : "";
  return `${after > before ? "▲" : "▼"} ${size}${isRegression ? "worse" : "better"}`;
}

/**
 * Returns the CSS class for a step. Only a step that still stands is shown as good or bad.
 * @param {Step} step
 * @returns {string}
 */
function stepColourClass({ isRegression, status }) {
  if (status === "standing") return isRegression ? "bad" : "good";
  return status === "unconfirmed" ? "unsure" : "faint";
}

/**
 * Describes the latest step of a series: its size, its commit and, unless it stands, its status.
 * @param {Site} site
 * @param {Step | undefined} step undefined if the series has none
 * @returns {Content}
 */
function latestStepLabel(site, step) {
  if (!step) return html("span", { class: "faint" }, "no step");
  const size = html("span", { class: stepColourClass(step) }, formatStepChange(step));
  const status = step.status === "standing" ? "" : `, ${step.status}`;
  const rest = ` at ${formatHash(site.commits[step.position].hash)}${status}`;
  return html("span", {}, size, html("span", { class: "faint wide" }, rest));
}
