/* Helpers that build DOM elements. A string always becomes a text node and is never parsed as
 * HTML, so names and messages from the store cannot inject markup. */

/** @typedef {Node | string} Content */

/**
 * Sets the attributes of an element, appends the children, and returns the element.
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Record<string, string | number | boolean>} attributes
 * @param {Content[]} children
 * @returns {Kind}
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  for (const child of children) element.append(child);
  return element;
}

/**
 * Creates an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(tag, attributes, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * Creates an SVG element.
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {...Content} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return populate(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

/**
 * Creates a list of terms and their descriptions. Terms without a description are left out.
 * @param {[term: string, description: Content | null | undefined][]} entries
 * @returns {HTMLElement}
 */
function definitionList(entries) {
  const pairs = entries.flatMap(([term, text]) =>
    text ? [html("dt", {}, term), html("dd", {}, text)] : [],
  );
  return html("dl", {}, ...pairs);
}

/**
 * Creates a section of the page, with a heading.
 * @param {string} title
 * @param {...Content} children
 * @returns {HTMLElement}
 */
function card(title, ...children) {
  return html("section", {}, html("h2", {}, title), ...children);
}

/**
 * Creates a paragraph of secondary text.
 * @param {...Content} children
 * @returns {HTMLElement}
 */
function faintParagraph(...children) {
  return html("p", { class: "faint" }, ...children);
}

/**
 * Creates a button that calls `onClick` when it is pressed.
 * @param {string} text
 * @param {() => void} onClick
 * @returns {HTMLButtonElement}
 */
function button(text, onClick) {
  const element = html("button", { type: "button" }, text);
  element.onclick = onClick;
  return element;
}

/**
 * Creates a paragraph that asks for the reader's attention.
 * @param {string} sentence
 * @returns {HTMLElement}
 */
function remark(sentence) {
  return html("p", { class: "remark" }, `◆ ${sentence}`);
}

/**
 * Returns a name that may wrap between its parts, as after a dot, and nowhere else. Only a long
 * part may also wrap after an underscore.
 * @param {string} name
 * @returns {Content[]}
 */
function wrappable(name) {
  const LONGEST_PART = 28;
  return name
    .split(/(?<=[./:,])(?![./:,\d])/)
    .flatMap((part) =>
      part.split(" ").some(({ length }) => length > LONGEST_PART)
        ? part.split(/(?<=_)(?!_)/)
        : part,
    )
    .flatMap((part, i) => (i > 0 ? [html("wbr", {}), part] : part));
}

/**
 * Shows the first few of some items, and a button that adds more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Node} show
 * @param {{first: number, step: number, classes?: string}} options how many to show at first and to
 *   add, and the CSS classes of the list
 * @returns {HTMLElement}
 */
function growingList(items, show, { first, step, classes = "" }) {
  const list = html("div", { class: classes });
  const more = button("", () => grow(step));
  /** @param {number} count */
  const grow = (count) => {
    list.append(
      ...items
        .slice(list.childElementCount, list.childElementCount + count)
        .map((item) => show(item)),
    );
    more.textContent = `Show more (${items.length - list.childElementCount} left)`;
    more.hidden = list.childElementCount === items.length;
  };
  grow(first);
  return html("div", { class: "growing" }, list, more);
}
