/* The menus, buttons and search box of the views. A control keeps its setting in the URL's
 * query. Each has an id, so that it gets the focus back when its view is drawn again. */

/**
 * The options of a menu.
 * @typedef {[value: string, text: string][]} Choices
 */

/**
 * Creates a menu that sets `key` in the query. Returns "" if there are fewer than two choices.
 * @param {string} title
 * @param {string} key
 * @param {Choices} choices
 * @param {{chosen?: string, resets?: QueryChanges}} options `chosen` is the value to select, by
 *   default the query's. `resets` are further changes to make whenever the visitor chooses.
 * @returns {Content}
 */
function menu(
  title,
  key,
  choices,
  { chosen = currentUrl().query.get(key) ?? "", resets = {} } = {},
) {
  if (choices.length < 2) return "";
  const options = choices.map(
    ([value, text]) => new Option(text, value, value === chosen, value === chosen),
  );
  const select = populate(html("select", { id: key }), {}, options);
  select.onchange = () => navigate({ ...resets, [key]: select.value });
  return html("div", { class: "control" }, html("label", { for: key }, title), select);
}

/**
 * Creates a button that is shown as on or off, and changes the query when it is clicked.
 * @param {string} id
 * @param {string} text
 * @param {boolean} isOn
 * @param {QueryChanges} changesOnClick
 * @returns {HTMLElement}
 */
function toggle(id, text, isOn, changesOnClick) {
  return populate(
    button(text, () => navigate(changesOnClick)),
    { id, "aria-pressed": isOn },
    [],
  );
}

/**
 * Creates a toggle that adds `key` to the query, or removes it.
 * @param {string} text
 * @param {string} key
 * @param {QueryChanges} resets further changes to make when it is clicked
 * @returns {HTMLElement}
 */
function flagToggle(text, key, resets = {}) {
  const isOn = isChosen(currentUrl().query, key);
  return toggle(key, text, isOn, { ...resets, [key]: isOn ? null : "1" });
}

/**
 * Lays controls out in a row.
 * @param {...Content} children
 * @returns {HTMLElement}
 */
function controlBar(...children) {
  return html("div", { class: "toolbar" }, ...children);
}

/**
 * Returns the options of a menu of commits, newest first.
 * @param {Commit[]} commits
 * @returns {Choices}
 */
function commitChoices(commits) {
  return commits
    .toReversed()
    .map(({ hash, date, subject, tags }) => [
      hash,
      [formatHash(hash), ...tags, formatDay(date), subject.slice(0, 40)].join(" "),
    ]);
}

/**
 * Creates the menus that filter by machine, device and environment. A menu with nothing to choose
 * is left out, unless the query has a filter that matches nothing, which the visitor must be able
 * to undo.
 * @param {Context[]} contexts
 * @returns {Content[]}
 */
function contextMenus(contexts) {
  return CONTEXT_PARTS.map((part) => {
    const chosen = currentUrl().query.get(part);
    const names = new Set(contexts.map((context) => context[part]));
    if (names.size < 2 && (!chosen || names.has(chosen))) return "";
    if (chosen) names.add(chosen);
    /** @type {Choices} */
    const choices = [...names].sort().map((name) => [name, name]);
    return menu(part, part, [["", "all"], ...choices], { resets: { page: null } });
  });
}

/**
 * Creates the menu of branches. The main branch is the default, and is left out of the URL.
 * @param {Site} site
 * @returns {Content}
 */
function branchMenu(site) {
  return menu(
    "branch",
    "branch",
    site.branches.map(({ name }, index) => [index > 0 ? name : "", name]),
  );
}

/**
 * Returns the index of the branch that the query names, or 0 for the main branch.
 * @param {Site} site
 * @returns {number}
 */
function chosenBranch(site) {
  const name = currentUrl().query.get("branch");
  return Math.max(
    site.branches.findIndex((branch) => branch.name === name),
    0,
  );
}

/**
 * Returns, for each of the site's contexts, whether it matches the filters in the query.
 * @param {Site} site
 * @returns {boolean[]}
 */
function chosenContexts(site) {
  const { query } = currentUrl();
  return site.contexts.map((context) =>
    CONTEXT_PARTS.every((part) => (query.get(part) || context[part]) === context[part]),
  );
}

/**
 * Tells whether an item matches the search text and the context filters.
 * @typedef {(item: {benchmark: string, params: Params, context: number}) => boolean} ItemFilter
 */

/**
 * Creates a toolbar with a search box and the context filters. Typing adds no entry to the browser's
 * history.
 * @param {Site} site
 * @param {(isIncluded: ItemFilter) => void} draw is called at once, and whenever the search changes
 * @param {...Content} controls further controls for the toolbar
 * @returns {HTMLElement}
 */
function searchBar(site, draw, ...controls) {
  const input = html("input", {
    id: "q",
    type: "search",
    value: currentUrl().query.get("q") ?? "",
    placeholder: "Search benchmarks",
    "aria-label": "Search benchmarks",
  });
  const contexts = chosenContexts(site);
  const prettyNames = new Map(site.benchmarks.map(([name, pretty]) => [name, pretty ?? ""]));
  const textOf = memoize((/** @type {Parameters<ItemFilter>[0]} */ { benchmark, params }) =>
    `${benchmark} ${formatParams(params)} ${prettyNames.get(benchmark)}`.toLowerCase(),
  );
  const search = () => {
    const words = input.value.toLowerCase().match(/\S+/g) ?? [];
    /** @type {ItemFilter} */
    const isIncluded = (item) =>
      contexts[item.context] && words.every((word) => textOf(item).includes(word));
    draw(isIncluded);
  };
  input.oninput = () => {
    amendUrl({ q: input.value });
    search();
  };
  input.onblur = flushUrl;
  search();
  return controlBar(input, ...contextMenus(site.contexts), ...controls);
}

/**
 * Creates a searchBar(), and below it the content that it selects.
 * @param {Site} site
 * @param {(isIncluded: ItemFilter) => Content[]} draw builds the content from the items that its
 *   argument accepts
 * @param {...Content} controls
 * @returns {Content[]}
 */
function searchableSection(site, draw, ...controls) {
  const found = html("div", {});
  return [
    searchBar(site, (isIncluded) => found.replaceChildren(...draw(isIncluded)), ...controls),
    found,
  ];
}
