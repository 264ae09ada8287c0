/* Controls that change the address, and the filters that the views share. Each control has an id,
 * by which it keeps the focus when its view is drawn again. */

const CONTEXT_PARTS = /** @type {const} */ (["machine", "device", "environment"]);

/** @typedef {[value: string, text: string][]} Choices */

/**
 * @param {string} title
 * @param {string} key
 * @param {Choices} choices
 * @param {{chosen?: string, resets?: QueryChanges}} options
 * @returns {Content} nothing, where there is no choice
 */
function menu(
  title,
  key,
  choices,
  { chosen = currentUrl().query.get(key) ?? "", resets = {} } = {},
) {
  if (choices.length < 2) return "";
  const options = choices.map(([value, text]) => new Option(text, value, false, value === chosen));
  const select = populate(html("select", { id: key }), {}, options);
  select.onchange = () => navigate({ ...resets, [key]: select.value });
  return html("div", { class: "control" }, html("label", { for: key }, title), select);
}

/**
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
 * @param {string} text
 * @param {string} key
 * @returns {HTMLElement}
 */
function flagToggle(text, key) {
  const isOn = currentUrl().query.has(key);
  return toggle(key, text, isOn, { [key]: isOn ? null : "1" });
}

/**
 * @param {...Content} children
 * @returns {HTMLElement}
 */
function controlBar(...children) {
  return html("div", { class: "toolbar" }, ...children);
}

/**
 * @param {Commit[]} commits
 * @returns {Choices} newest first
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
    return menu(part, part, [["", "all"], ...choices]);
  });
}

/**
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
 * @param {Site} site
 * @returns {boolean[]} for each context, whether the filters let it through
 */
function chosenContexts(site) {
  const { query } = currentUrl();
  return site.contexts.map((context) =>
    CONTEXT_PARTS.every((part) => (query.get(part) ?? context[part]) === context[part]),
  );
}

/** @typedef {(item: {benchmark: string, params: Params, context: number}) => boolean} ItemFilter */

/**
 * A search box and the filters, above what they leave. Typing draws only that again.
 * @param {Site} site
 * @param {(isIncluded: ItemFilter) => Content[]} draw
 * @param {...Content} controls
 * @returns {Content[]}
 */
function searchableSection(site, draw, ...controls) {
  const input = html("input", {
    id: "q",
    type: "search",
    value: currentUrl().query.get("q") ?? "",
    placeholder: "Search benchmarks",
    "aria-label": "Search benchmarks",
  });
  const [found, contexts] = [html("div", {}), chosenContexts(site)];
  const textOf = memoize((/** @type {Parameters<ItemFilter>[0]} */ { benchmark, params }) =>
    `${benchmark} ${formatParams(params)}`.toLowerCase(),
  );
  const search = () => {
    const words = input.value.toLowerCase().match(/\S+/g) ?? [];
    /** @type {ItemFilter} */
    const isIncluded = (item) =>
      contexts[item.context] && words.every((word) => textOf(item).includes(word));
    found.replaceChildren(...draw(isIncluded));
  };
  input.oninput = () => {
    history.replaceState(null, "", urlWith({ q: input.value }));
    search();
  };
  search();
  return [controlBar(input, ...contextMenus(site.contexts), ...controls), found];
}
