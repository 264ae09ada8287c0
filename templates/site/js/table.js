/* Tables. Long ones grow as they are scrolled, so that their length costs nothing. */

const ROWS_AT_ONCE = 30;

/**
 * @template Item
 * @typedef {object} Column
 * @property {Content} title
 * @property {(item: Item) => Content} cell
 * @property {string} [classes] its classes: "number", "text", "name", and "wide" for wide screens only
 * @property {boolean} [isHidden] leaves it out
 * @property {string} [order] "ascending" or "descending", where the rows are sorted by it
 */

/**
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {number} initialRows the rows to show until more are asked for; by default scrolling asks
 * @returns {HTMLElement}
 */
function table(items, columns, initialRows = 0) {
  const used = columns.filter(({ isHidden }) => !isHidden);
  const titles = used.map(({ title, classes = "", order }) =>
    html("th", { class: classes, scope: "col", ...(order && { "aria-sort": order }) }, title),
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
          ...used.map(({ cell, classes = "" }) => html("td", { class: classes }, cell(item))),
        ),
      );
    more.textContent = `Show more (${items.length - body.rows.length} left)`;
    more.hidden = body.rows.length === items.length;
  };
  grow(initialRows || ROWS_AT_ONCE);
  if (!initialRows)
    new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && more.click(), {
      rootMargin: "600px",
    }).observe(more);
  const grid = html("table", {}, html("thead", {}, html("tr", {}, ...titles)), body);
  return html("div", { class: "table" }, html("div", { class: "scroll", tabindex: 0 }, grid), more);
}
