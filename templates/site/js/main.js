/* Shows the view that the address names. */

/** @type {Map<string, (index: Index, query: URLSearchParams) => Content[] | Promise<Content[]>>} */
const VIEWS = new Map(
  Object.entries({ "/": overviewView, "/benchmark": benchmarkView, "/compare": compareView }),
);

/**
 * @param {Index} index
 * @param {string} path
 */
function showHeader(index, path) {
  /** @type {Parameters<typeof tabs>[0]} */
  const links = [["Overview", "#/", path === "/"]];
  if (index.has_comparison) links.push(["Comparison", "#/compare", path === "/compare"]);
  document.title = `${index.project} benchmarks`;
  document
    .querySelector("header")
    ?.replaceChildren(html("strong", {}, document.title), tabs(links));
}

/**
 * @param {string} address what follows the "#"
 * @returns {Promise<Content[]>}
 */
async function buildView(address) {
  const [, path, query] = /^([^?]*)\??(.*)/.exec(address || "/") ?? [];
  try {
    /** @type {Index} */
    const index = await loadData("index");
    showHeader(index, path);
    const view = VIEWS.get(path);
    if (!view) throw new Error("There is no such page.");
    return await view(index, new URLSearchParams(query));
  } catch (error) {
    return [html("p", { role: "alert" }, error instanceof Error ? error.message : `${error}`)];
  }
}

/** @returns {Promise<void>} */
async function route() {
  const address = location.hash;
  const content = await buildView(address.slice(1));
  const main = document.querySelector("main");
  if (!main || address !== location.hash) return;
  for (const canvas of main.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  main.replaceChildren(...content);
  scrollTo(0, 0);
}

addEventListener("hashchange", route);
route();
