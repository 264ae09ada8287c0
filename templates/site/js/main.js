/* The entry point: it shows the view that the URL names, and again whenever the URL changes.
 *
 * `bstore publish` joins the scripts of this folder into one, so they share their top-level
 * names. Each view_*.js is one page. */

/**
 * Loads what one page needs and builds its content. If it throws, the error's message is shown.
 * @typedef {(site: Site, query: URLSearchParams) => Promise<Content[]>} View
 */

/**
 * A view without a `tab` is reached only through links.
 * @type {{path: string, view: View, tab?: string}[]}
 */
const VIEWS = [
  { path: "/", view: overviewView, tab: "Overview" },
  { path: "/regressions", view: regressionsView, tab: "Regressions" },
  { path: "/compare", view: compareView, tab: "Compare" },
  { path: "/coverage", view: coverageView, tab: "Coverage" },
  { path: "/benchmark", view: benchmarkView },
  { path: "/profile", view: profileView },
];

/** @type {Promise<Site> | undefined} */
let siteLoading;

/** Which page was shown last, and which of its points was open. */
const lastView = { page: "", point: "" };

/** Counts the calls of route(), so that a slow one can tell that a later one has overtaken it. */
let latestRequest = 0;

/**
 * Draws the title, the tabs and the switch between the light and the dark theme.
 * @param {Site} site
 */
function showHeader(site) {
  const links = VIEWS.filter(({ tab }) => tab).map(({ path, tab = "" }) =>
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
 * Builds the content of the view that the URL names. Throws if it names no page or no branch.
 * @param {Site} site
 * @returns {Promise<Content[]>}
 */
async function buildView(site) {
  const { path, query } = currentUrl();
  const view = VIEWS.find((entry) => entry.path === path)?.view;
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

/**
 * Replaces the page's content with the view that the URL names, or with an error message. If it is
 * the same page as before, the scroll position and the focus are kept.
 * @returns {Promise<void>}
 */
async function route() {
  const request = ++latestRequest;
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const focused = document.activeElement?.id;
  /** @type {Content[]} */
  let content;
  let project = "";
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
  if (request !== latestRequest) return;
  const { path, query } = currentUrl();
  const page = `${path} ${query.get("name")}`;
  const point = `${query.get("point")} ${query.get("of")}`;
  const top = page === lastView.page ? scrollY : 0;
  for (const canvas of main.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  main.replaceChildren(...content);
  main.ariaBusy = "false";
  document.title = `${main.querySelector("h1")?.textContent} · ${project} benchmarks`;
  scrollTo(0, top);
  const stillFocused = focused ? document.getElementById(focused) : null;
  const justOpened = point === lastView.point ? null : document.getElementById("point");
  (stillFocused ?? justOpened)?.focus({ preventScroll: true });
  Object.assign(lastView, { page, point });
}

addEventListener("hashchange", route);
addEventListener("DOMContentLoaded", route);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", route);
