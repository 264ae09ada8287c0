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
  const href = diffUrl(site, undefined, hash);
  return href ? html("a", { href, rel: "noreferrer" }, name) : name;
}

/**
 * Returns the address of the changes between two commits, or of one commit if they are neighbours.
 * Returns "" if the site has no such pages.
 * @param {Site} site
 * @param {string | undefined} older the hash to start from, if it is not the parent's
 * @param {string} hash
 * @returns {string}
 */
function diffUrl(site, older, hash) {
  const url = site.commit_url ?? "";
  if (!/^https?:\/\//.test(url) || !/^[0-9a-f]{7,}$/.test(hash)) return "";
  const hasRanges = older && /^[0-9a-f]{7,}$/.test(older) && url.endsWith("/commit/");
  return hasRanges ? `${url.slice(0, -"commit/".length)}compare/${older}...${hash}` : url + hash;
}

/**
 * Returns a commit's short hash with its tags and its day, such as "3f9c2ab v1.0 of 2024-03-01".
 * @param {Commit} commit
 * @returns {string}
 */
function formatCommit({ hash, tags, date }) {
  return `${[formatHash(hash), ...tags].join(" ")} of ${formatDay(date)}`;
}

/**
 * Returns the names of the site's contexts, each as a list of only those parts in which the contexts
 * differ. A single context is named by its device, or by its machine if the device is unknown.
 */
const contextParts = memoize((/** @type {Site} */ { contexts }) => {
  const parts = /** @type {const} */ (["device", "machine", "environment"]).filter((part) =>
    contexts.some((other) => other[part] !== contexts[0][part]),
  );
  return contexts.map((context) =>
    parts.length > 0
      ? parts.map((part) => context[part])
      : [context.device === "unknown" ? context.machine : context.device],
  );
});

/**
 * @param {Site} site
 * @param {number} context
 * @returns {string}
 */
function contextName(site, context) {
  return contextParts(site)[context].join(" · ");
}

/**
 * Returns a context's name for a narrow place. Long names of environments differ in a few of their
 * words, so the words that all contexts share are left out.
 */
const shortContextNames = memoize((/** @type {Site} */ site) => {
  const LONG_NAME = 32;
  const words = contextParts(site).map((parts) => parts.map((part) => part.split("-")));
  /** @type {(word: string, part: number) => boolean} */
  const isShared = (word, part) => words.every((other) => other[part].includes(word));
  const names = contextParts(site).map((parts, context) =>
    parts
      .map((whole, part) => {
        const own = words[context][part].map((word) => (isShared(word, part) ? "…" : word));
        return whole.length > LONG_NAME && words.length > 1
          ? own.join("-").replace(/-?…(-…)*-?/g, "…")
          : whole;
      })
      .join(" · "),
  );
  return new Set(names).size === names.length
    ? names
    : contextParts(site).map((parts) => parts.join(" · "));
});

/**
 * Returns a context's name with the symbol and the colour of its curve in the suite's index.
 * @param {Site} site
 * @param {number} context
 * @returns {HTMLElement}
 */
function contextLabel(site, context) {
  return html(
    "span",
    { class: "context", title: contextName(site, context) },
    html("span", {
      class: `dot curve-${context % COLOURS}`,
      "data-shape": shapeCharacter(context),
    }),
    ...wrappable(shortContextNames(site)[context]),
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
    cell: ({ context }) => contextLabel(site, context),
  };
}

/** @typedef {{benchmark: string, params: Params, context?: number, metric?: string}} NamedCell */

/**
 * Returns the address of a cell's history.
 * @param {Site} site
 * @param {NamedCell} item
 * @param {boolean} isNarrowed whether it also filters the history to the item's context
 * @returns {string}
 */
function cellUrl(site, { benchmark, params, context, metric = "time" }, isNarrowed) {
  return urlOfView("/benchmark", {
    ...(isNarrowed && site.contexts.length > 1 && site.contexts[context ?? 0]),
    name: benchmark,
    cell: formatParams(params),
    metric: metric === "time" ? null : metric,
  });
}

/**
 * Returns a cell's name, linked to its history. On a narrow screen, where contextColumn() is not
 * shown, it includes the context.
 * @param {Site} site
 * @param {NamedCell} item
 * @param {boolean} isNarrowed as for cellUrl()
 * @returns {HTMLElement}
 */
function cellLink(site, item, isNarrowed = false) {
  const { benchmark, params, context, metric = "time" } = item;
  const detail = [formatParams(params), metric === "time" ? "" : `(${metric})`]
    .filter(Boolean)
    .join(" ");
  const where =
    context === undefined || site.contexts.length < 2
      ? ""
      : html("small", { class: "narrow" }, contextLabel(site, context));
  return html(
    "span",
    {},
    html("a", { href: cellUrl(site, item, isNarrowed) }, ...wrappable(benchmark)),
    " ",
    html("span", { class: "faint" }, ...wrappable(detail)),
    where,
  );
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
 * Returns the word for why a value is in doubt, or "" if it is not.
 * @param {ResultState} state
 * @returns {string}
 */
function warningOf(state) {
  if (isImplausible(state)) return "implausible";
  return state.qualification === "unqualified" ? state.qualification : "";
}

/**
 * Returns the formatted value, with a warning if it is in doubt, or the status if there is none.
 * @param {?number} value
 * @param {string} unit
 * @param {ResultState} state
 * @returns {Content}
 */
function valueOrStatus(value, unit, state) {
  if (value === null || Number.isNaN(value)) return statusLabel(state.status);
  if (!warningOf(state)) return formatValue(value, unit);
  return html("span", { class: "bad" }, `${formatValue(value, unit)} (${warningOf(state)})`);
}

/**
 * Formats a step as its direction and the ratio of new to old, such as "▲ 1.32×".
 * @param {Step} step
 * @returns {string}
 */
function formatStepRatio({ before, after }) {
  const ratio = before === 0 ? "from 0" : `${formatFixed(after / before, 2)}×`;
  return `${after > before ? "▲" : "▼"} ${ratio}`;
}

/**
 * Formats a step as a factor of at least 1. For example, a ratio of 0.67 gives "▼ 1.50× better".
 * @param {Step} step
 * @param {string} prefix goes before the factor
 * @returns {string}
 */
function formatStepChange({ before, after, isRegression }, prefix = "") {
  const factor = Math.max(after / before, before / after);
  const size = before > 0 && after > 0 ? `${prefix}${formatFixed(factor, 2)}× ` : "";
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
 * Returns the size of a step, for sorting. One from, to or through zero counts as the largest. The
 * result is finite, so that two of them can be subtracted.
 * @param {Step} step
 * @returns {number}
 */
function stepSize({ before, after }) {
  return Math.min(Math.abs(Math.log(after / before)) || Infinity, Number.MAX_VALUE);
}

/**
 * Returns the range of commits that probably holds the cause of a step, as in "1d04e7c..3f9c2ab".
 * @param {Site} site
 * @param {Step} step
 * @returns {string}
 */
function formatLikelyRange(site, { likelyAfter, likelyBy }) {
  return [likelyAfter, likelyBy]
    .map((position) => formatHash(site.commits[position].hash))
    .join("..");
}

/**
 * Says where a step is. It names one commit only if no other measured one is likely to be the cause.
 * @param {Site} site
 * @param {Step} step
 * @returns {string}
 */
function formatStepPlace(site, step) {
  const isSure = step.likelyAfter === step.previousPosition && step.likelyBy === step.position;
  return isSure
    ? `at ${formatHash(site.commits[step.position].hash)}`
    : `within ${formatLikelyRange(site, step)}`;
}

/**
 * Describes a step of a series: its size, its place and, unless it stands, its status.
 * @param {Site} site
 * @param {Step | undefined} step undefined if the series has none
 * @returns {Content}
 */
function stepLabel(site, step) {
  if (!step) return html("span", { class: "faint" }, "no step");
  const size = html("span", { class: stepColourClass(step) }, formatStepChange(step));
  const status = step.status === "standing" ? "" : `, ${step.status}`;
  return html(
    "span",
    {},
    size,
    html("small", { class: "wide" }, formatStepPlace(site, step) + status),
  );
}

/**
 * Says how old a series' last result is. Returns "" if it is of the commit `newest`.
 * @param {Site} site
 * @param {{position: number, isRetired: boolean}} last
 * @param {number} newest a position
 * @returns {Content}
 */
function ageLabel(site, { position, isRetired }, newest) {
  if (position >= newest && !isRetired) return "";
  const { hash, date } = site.commits[position];
  return html(
    "small",
    {},
    `${isRetired ? "retired, last" : "as of"} ${formatHash(hash)}, ${formatDay(date)}`,
  );
}
