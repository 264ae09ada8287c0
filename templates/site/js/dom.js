/* Builds elements. Strings always become text nodes, so users' text stays text. */

/** @typedef {Node | string} Content */

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} children
 * @returns {Kind}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Content} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Columns that are empty in every row are left out.
 * @param {[title: string, kind?: "number" | "text"][]} columns
 * @param {Content[][]} rows
 * @returns {HTMLElement}
 */
function table(columns, rows) {
  const used = [...columns.keys()].filter((i) => rows.some((row) => row[i] !== ""));
  /** @type {(tag: "th" | "td", cells: Content[]) => HTMLElement} */
  const line = (tag, cells) =>
    html("tr", {}, ...used.map((i) => html(tag, { class: columns[i][1] ?? "" }, cells[i])));
  const head = html(
    "thead",
    {},
    line(
      "th",
      columns.map(([title]) => title),
    ),
  );
  const body = fill(
    html("tbody", {}),
    {},
    rows.map((row) => line("td", row)),
  );
  return html("div", { class: "scroll" }, html("table", {}, head, body));
}

/**
 * Terms without a description are left out.
 * @param {[term: string, description: ?Content][]} entries
 * @returns {HTMLElement}
 */
function facts(entries) {
  const pairs = entries.flatMap(([term, text]) =>
    text ? [html("dt", {}, term), html("dd", {}, text)] : [],
  );
  return html("dl", {}, ...pairs);
}

/**
 * @param {[text: string, href: string, isCurrent: boolean][]} links
 * @returns {HTMLElement}
 */
function tabs(links) {
  const anchors = links.map(([text, href, isCurrent]) =>
    html("a", isCurrent ? { href, "aria-current": "page" } : { href }, text),
  );
  return html("nav", {}, ...anchors);
}

/**
 * @param {Record<string, string>} query the benchmark's `name`, and perhaps a `metric` and a `cell`
 * @returns {string}
 */
function benchmarkAddress(query) {
  return `#/benchmark?${new URLSearchParams(query)}`;
}

/**
 * A value, or the status that stands in its place.
 * @param {?number} value
 * @param {string} unit
 * @param {State} state
 * @returns {Content}
 */
function reading(value, unit, state) {
  if (value === null)
    return html("span", { class: state.status === "skipped" ? "faint" : "bad" }, state.status);
  if (state.qualification !== "unqualified") return formatValue(value, unit);
  return html("span", { class: "bad" }, `${formatValue(value, unit)} (unqualified)`);
}
