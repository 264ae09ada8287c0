/* Tables. Long ones grow as they are scrolled, so that their length costs nothing. */

const ROWS_AT_ONCE = 30;

/**
 * @template Item
 * @typedef {object} Column
 * @property {Content} title
 * @property {(item: Item) => Content} cell
 * @property {string} [kind] its classes: "number", "text", "name", and "wide" for wide screens only
 * @property {boolean} [isMoot] leaves it out
 * @property {string} [order] "ascending" or "descending", where the rows are sorted by it
 */

/**
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {number} brief the rows to show until more are asked for; by default scrolling asks
 * @returns {HTMLElement}
 */
function table(items, columns, brief = 0) {
  const used = columns.filter(({ isMoot }) => !isMoot);
  const titles = used.map(({ title, kind = "", order }) =>
    html("th", { class: kind, scope: "col", ...(order && { "aria-sort": order }) }, title),
  );
  const body = html("tbody", {});
  const more = button("", () => grow(ROWS_AT_ONCE));
  /** @param {number} count */
  const grow = (count) => {
    for (const item of items.slice(body.rows.length, body.rows.length + count))
      body.append(
        html(
          "tr",
          {},
          ...used.map(({ cell, kind = "" }) => html("td", { class: kind }, cell(item))),
        ),
      );
    more.textContent = `Show more (${items.length - body.rows.length} left)`;
    more.hidden = body.rows.length === items.length;
  };
  grow(brief || ROWS_AT_ONCE);
  if (!brief)
    new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && more.click(), {
      rootMargin: "600px",
    }).observe(more);
  const grid = html("table", {}, html("thead", {}, html("tr", {}, ...titles)), body);
  return html("div", { class: "table" }, html("div", { class: "scroll", tabindex: 0 }, grid), more);
}
