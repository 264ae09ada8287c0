/* The page of flame graphs that `bstore explain` and `bstore profile` write. It holds its own data,
 * and publish/flame_page.c lists the other scripts that it gets. */

/**
 * @typedef {object} FlamePage
 * @property {string} title
 * @property {({label: string, context: string, failure: ?string} & FlameData)[]} cells one with a
 *   failure has no profiles
 */

/** Fills the page. flame.html calls it. */
function showFlamePage() {
  /** @type {FlamePage} */
  const { title, cells } = JSON.parse(document.getElementById("profiles")?.textContent ?? "");
  document.title = title;
  const cards = cells.map((cell) =>
    card(
      cell.label,
      faintParagraph(cell.context),
      cell.failure ? html("p", {}, `It has no profile: ${cell.failure}`) : flameGraph(cell),
    ),
  );
  document.querySelector("main")?.replaceChildren(html("h1", {}, title), ...cards);
}
