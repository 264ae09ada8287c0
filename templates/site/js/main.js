/* Shows the view that the address names. The scripts of this folder are published as one. */

/** @typedef {(site: Site, query: URLSearchParams) => Promise<Content[]>} View */

/** @type {[path: string, view: View, tab: string][]} */
const VIEWS = [
  ["/", overviewView, "Overview"],
  ["/regressions", regressionsView, "Regressions"],
  ["/compare", compareView, "Compare"],
  ["/coverage", coverageView, "Coverage"],
  ["/benchmark", benchmarkView, ""],
];

/** @type {Promise<Site> | undefined} */
let siteLoading;

/** What the page showed last, and how many views have been asked for. */
const lastView = { page: "", point: "", request: 0 };

/** @param {Site} site */
function showHeader(site) {
  const links = VIEWS.filter(([, , tab]) => tab).map(([path, , tab]) =>
    html(
      "a",
      {
        href: urlOfView(path),
        id: `tab-${tab}`,
        ...(path === currentUrl().path && { "aria-current": "page" }),
      },
      tab,
    ),
  );
  const theme = button("◐", () => {
    const root = document.documentElement;
    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
    route();
  });
  populate(
    theme,
    { id: "theme", class: "quiet", "aria-label": "Switch between light and dark" },
    [],
  );
  document
    .querySelector("header")
    ?.replaceChildren(
      html("strong", {}, `${site.project} benchmarks`),
      html("nav", {}, ...links),
      theme,
    );
}

/**
 * @param {Site} site
 * @returns {Promise<Content[]>}
 */
async function buildView(site) {
  const { path, query } = currentUrl();
  const [, view] = VIEWS.find(([candidate]) => candidate === path) ?? [];
  if (!view) throw new Error("There is no such page.");
  const branch = query.get("branch");
  if (branch && !site.branches.some(({ name }) => name === branch))
    throw new Error(`No measured commit is on a branch "${branch}".`);
  if (site.contexts.length > 0) return view(site, query);
  return [
    html("h1", {}, "No results yet"),
    html(
      "p",
      {},
      "Record some with ",
      html("code", {}, "bstore run"),
      " or ",
      html("code", {}, "bstore import"),
      ", then publish again.",
    ),
  ];
}

/** @returns {Promise<void>} */
async function route() {
  const request = ++lastView.request;
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const focused = document.activeElement?.id;
  let [content, project] = [/** @type {Content[]} */ ([]), ""];
  main.ariaBusy = "true";
  try {
    const site = await (siteLoading ??= loadSite());
    project = site.project;
    showHeader(site);
    content = await buildView(site);
  } catch (error) {
    content = [
      html("h1", {}, "Nothing to show"),
      html("p", { role: "alert" }, error instanceof Error ? error.message : `${error}`),
    ];
  }
  if (request !== lastView.request) return;
  const { path, query } = currentUrl();
  const [page, point] = [
    `${path} ${query.get("name")}`,
    `${query.get("point")} ${query.get("of")}`,
  ];
  const top = page === lastView.page ? scrollY : 0;
  for (const canvas of main.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  main.replaceChildren(...content);
  main.ariaBusy = "false";
  document.title = `${main.querySelector("h1")?.textContent} · ${project} benchmarks`;
  scrollTo(0, top);
  const opened = point === lastView.point ? null : document.getElementById("point");
  ((focused && document.getElementById(focused)) || opened)?.focus({ preventScroll: true });
  Object.assign(lastView, { page, point });
}

addEventListener("hashchange", route);
addEventListener("DOMContentLoaded", route);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", route);
