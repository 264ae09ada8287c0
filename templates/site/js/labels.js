/* How commits, contexts, cells, statuses and steps are shown. None relies on colour alone. */

/**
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
 * @param {Site} site
 * @param {number} context
 * @returns {string} the parts of it in which the site's contexts differ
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
 * The cell, linked to its history. Narrow screens get its context currentUrl too.
 * @param {Site} site
 * @param {{benchmark: string, params: Params, context?: number, metric?: string}} item
 * @param {boolean} isNarrowed to that context alone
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
  return html(
    "span",
    {},
    html("a", { href }, ...benchmark.split(/(?<=[./])/).flatMap((part) => [part, html("wbr", {})])),
    " ",
    detail,
    where,
  );
}

/**
 * @param {string} status
 * @returns {HTMLElement}
 */
function statusLabel(status) {
  const [colourClass, symbol] =
    status === "ok" ? ["good", "✓"] : isFailure(status) ? ["bad", "✕"] : ["faint", "○"];
  return html("span", { class: colourClass }, `${symbol} ${status}`);
}

/**
 * A value, or the status that stands in its index.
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
 * @param {Step} step
 * @returns {string} such as "▲ 1.32×"
 */
function formatStepRatio({ before, after }) {
  return `${after > before ? "▲" : "▼"} ${before === 0 ? "from 0" : `${formatRatio(after / before)}×`}`;
}

/**
 * @param {Step} step
 * @param {string} prefix
 * @returns {string} such as "▼ 1.50× better", where the ratio is 0.67
 */
function formatStepChange({ before, after, isRegression }, prefix = "") {
  const factor = formatRatio(Math.max(after / before, before / after));
  return `${after > before ? "▲" : "▼"} ${factor && `${prefix}${factor}× `}${isRegression ? "worse" : "better"}`;
}

/**
 * @param {Step} step
 * @returns {string}
 */
function stepColourClass({ isRegression, status }) {
  if (status === "standing") return isRegression ? "bad" : "good";
  return status === "unconfirmed" ? "unsure" : "faint";
}

/**
 * @param {Site} site
 * @param {Step | undefined} step the latest of a series
 * @returns {Content}
 */
function latestStepLabel(site, step) {
  if (!step) return html("span", { class: "faint" }, "no step");
  const size = html("span", { class: stepColourClass(step) }, formatStepChange(step));
  const rest = ` at ${formatHash(site.commits[step.position].hash)}${step.status === "standing" ? "" : `, ${step.status}`}`;
  return html("span", {}, size, html("span", { class: "faint wide" }, rest));
}
