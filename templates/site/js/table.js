/* Builds tables. Rows are created only when they are about to be seen, so that a long table
 * opens as quickly as a short one. */

const FIRST_ROWS = 30;
const ROWS_AT_ONCE = 30;

/**
 * @template Item
 * @typedef {object} Column
 * @property {Content} title
 * @property {(item: Item) => Content} cell makes the column's content for one row
 * @property {string} [classes] its CSS classes: "number", "text" or "name"; "wide" to show the
 *   column only on wide screens; and "own-line" to put it above the others on narrow ones
 * @property {boolean} [isHidden] whether to leave the column out
 * @property {string} [order] "ascending" or "descending", if the rows are sorted by this column
 */

/**
 * Creates a table with a row for each item.
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {number} initialRows if given, the table shows this many rows until "Show more" is
 *   clicked. Otherwise it grows as the visitor scrolls.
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
  grow(initialRows || FIRST_ROWS);
  if (!initialRows)
    new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && more.click(), {
      rootMargin: "600px",
    }).observe(more);
  const grid = html("table", {}, html("thead", {}, html("tr", {}, ...titles)), body);
  const frame = html("div", { class: "table", tabindex: 0 }, grid, more);
  // Headings stick to the nearest box that scrolls, so only a table that is too wide gets one.
  new ResizeObserver(() =>
    frame.classList.toggle("scroll", grid.offsetWidth > frame.offsetWidth),
  ).observe(grid);
  return frame;
}
