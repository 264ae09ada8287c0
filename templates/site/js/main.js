/* The entry point: it shows the view that the URL names, and again whenever the URL changes.
 *
 * `bstore publish` joins the scripts of this folder into one, so they share their top-level
 * names. Each view_*.js is one page. */

/**
 * Loads what one page needs and builds its content. If it throws, the error's message is shown.
 * @typedef {(site: Site, query: URLSearchParams) => Promise<Content[]>} View
 */

/** The keys of the query that every view takes. */
const COMMON_KEYS = ["machine", "device", "environment", "branch", "q"];

/**
 * A view without a `tab` is reached only through links. `keys` are the others that it takes.
 * @type {{path: string, view: View, tab?: string, keys: string}[]}
 */
const VIEWS = [
  { path: "/", view: overviewView, tab: "Overview", keys: "from to" },
  { path: "/regressions", view: regressionsView, tab: "Regressions", keys: "show order commit" },
  { path: "/compare", view: compareView, tab: "Compare", keys: "old new across a b sort changed" },
  { path: "/roofline", view: rooflineView, tab: "Roofline", keys: "" },
  { path: "/coverage", view: coverageView, tab: "Coverage", keys: "problems" },
  {
    path: "/benchmark",
    view: benchmarkView,
    keys: "name metric cell hide x from to base log together page point of",
  },
  { path: "/profile", view: profileView, keys: "name cell old new" },
];

/** @type {Promise<Site> | undefined} */
let siteLoading;

/** Which page was shown last, which of its points was open, and its historyKey(). */
const lastView = { page: "", point: "", key: 0 };

/** Counts the calls of route(), so that a slow one can tell that a later one has overtaken it. */
let latestRequest = 0;

/**
 * Draws the title, the tabs and the switch between the light and the dark theme.
 * @param {Site} site
 */
function showHeader(site) {
  const tabs = VIEWS.filter(({ tab, view }) => tab && (view !== rooflineView || site.peaks));
  const links = tabs.map(({ path, tab = "" }) =>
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
  document
    .querySelector("header")
    ?.replaceChildren(
      html("strong", {}, `${site.project} benchmarks`),
      html("nav", {}, ...links),
      themeButton(redraw),
    );
}

/**
 * Builds the content of the view that the URL names. Throws if it names no page or no branch.
 * @param {Site} site
 * @returns {Promise<Content[]>}
 */
async function buildView(site) {
  const { path, query } = currentUrl();
  const { view, keys = "" } = VIEWS.find((entry) => entry.path === path) ?? {};
  if (!view) throw new Error("There is no such page.");
  const branch = query.get("branch");
  if (branch && !site.branches.some(({ name }) => name === branch))
    throw new Error(`No measured commit is on a branch "${branch}".`);
  for (const key of query.keys())
    if (![...COMMON_KEYS, ...keys.split(" ")].includes(key))
      addNotice(query, `This page has no setting "${key}", so it is ignored.`);
  for (const part of CONTEXT_PARTS)
    if (query.get(part) && !site.contexts.some((context) => context[part] === query.get(part)))
      addNotice(query, `No result has the ${part} "${query.get(part)}".`);
  if (site.contexts.length > 0) {
    const [heading, ...rest] = await view(site, query);
    const said = [...(notices.get(query) ?? [])].map((sentence) =>
      html("p", { class: "notice", role: "status" }, sentence),
    );
    return [heading, ...said, ...rest];
  }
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
    ...site.commits
      .flatMap(({ hash, unbuilt }) =>
        unbuilt.map((where) => remark(`${describeFailedBuild(formatHash(hash), where)}.`)),
      )
      .slice(-5),
  ];
}

/**
 * Puts a view in the page. If it is the same page as before, the scroll position and the focus are
 * kept. A view that was visited before gets back its own position.
 * @param {HTMLElement} main
 * @param {number} key of its entry in the browser's history
 * @param {{content: Content[], top?: number}} view
 */
function showView(main, key, { content, top }) {
  const { path, query } = currentUrl();
  const page = `${path} ${query.get("name")}`;
  const point = `${query.get("point")} ${query.get("of")}`;
  const focused = document.activeElement?.id;
  const left = { content: [...main.childNodes], top: scrollY };
  if (key === lastView.key) destroyCharts(left.content);
  else keepView(lastView.key, left);
  main.replaceChildren(...content);
  main.ariaBusy = "false";
  scrollTo(0, top ?? (page === lastView.page ? left.top : 0));
  const stillFocused = focused ? document.getElementById(focused) : null;
  const justOpened = point === lastView.point ? null : document.getElementById("point");
  (stillFocused ?? justOpened)?.focus({ preventScroll: true });
  Object.assign(lastView, { page, point, key });
}

/**
 * Replaces the page's content with the view that the URL names, or with an error message.
 * @returns {Promise<void>}
 */
async function route() {
  const request = ++latestRequest;
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const key = historyKey();
  /** @type {Parameters<typeof showView>[2]} */
  let view;
  let project = "";
  main.ariaBusy = "true";
  try {
    const site = await (siteLoading ??= loadSite());
    project = site.project;
    const focused = document.activeElement?.id;
    showHeader(site);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    view = takeView(key) ?? { content: await buildView(site) };
  } catch (error) {
    const message = error instanceof Error ? error.message : `${error}`;
    view = { content: [html("h1", {}, "Nothing to show"), html("p", { role: "alert" }, message)] };
  }
  if (request !== latestRequest) return;
  showView(main, key, view);
  document.title = `${main.querySelector("h1")?.textContent} · ${project} benchmarks`;
}

/** Charts are drawn in the colours of one theme, so another theme needs all views made again. */
function redraw() {
  for (const key of [...visitedViews.keys()]) forgetView(key);
  route();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("DOMContentLoaded", () => {
  restoreTheme();
  route();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
