/* The Regressions page, which lists the change groups of the chosen branch. */

const GROUPS_AT_ONCE = 20;

/**
 * The options of the "show" menu. The first is the default.
 * @type {{key: string, title: string, isShown: (step: Step) => boolean}[]}
 */
const STEP_KINDS = [
  {
    key: "",
    title: "standing regressions",
    isShown: (step) => step.isRegression && isUnresolved(step),
  },
  {
    key: "accepted",
    title: "accepted regressions",
    isShown: (step) => step.isRegression && step.status === "accepted",
  },
  {
    key: "fixed",
    title: "fixed regressions",
    isShown: (step) => step.isRegression && step.status === "fixed",
  },
  { key: "better", title: "improvements", isShown: (step) => !step.isRegression },
  { key: "all", title: "steps of any kind", isShown: () => true },
];

/**
 * Shows the first GROUPS_AT_ONCE groups, and a button that adds more.
 * @param {Site} site
 * @param {ChangeGroup[]} groups
 * @returns {HTMLElement}
 */
function changeGroupList(site, groups) {
  const list = html("div", {});
  const more = button("Show more", () => {
    const next = groups.slice(list.childElementCount, list.childElementCount + GROUPS_AT_ONCE);
    list.append(...next.map((group) => changeGroupArticle(site, group, 5)));
    more.hidden = list.childElementCount === groups.length;
  });
  more.click();
  return html("div", {}, list, more);
}

/**
 * Saves the steps of the groups as a CSV file.
 * @param {Site} site
 * @param {ChangeGroup[]} groups
 */
function downloadChangeGroups(site, groups) {
  const rows = groups
    .flatMap(({ steps }) => steps)
    .map((step) => ({
      ...site.contexts[step.context],
      benchmark: step.benchmark,
      cell: formatParams(step.params),
      metric: step.metric,
      unit: step.unit,
      commit: site.commits[step.position].hash,
      previous_commit: site.commits[step.previousPosition].hash,
      old: step.before,
      new: step.after,
      low: step.low,
      high: step.high,
      verdict: step.isRegression ? "regressed" : "improved",
      status: step.status,
    }));
  downloadCsv("regressions", rows);
}

/**
 * Returns the size of a group's worst step, for sorting. A step from or to zero counts as the
 * largest. The result is finite, so that two of them can be subtracted.
 * @param {ChangeGroup} group
 * @returns {number}
 */
function changeGroupSize({ steps: [{ before, after }] }) {
  const logRatio = Math.abs(Math.log(after / before));
  return Math.min(logRatio || Infinity, Number.MAX_VALUE);
}

/**
 * In the query, `show` picks one of STEP_KINDS, `order` sorts by size, and `commit` keeps only the
 * groups of that commit.
 * @type {View}
 */
async function regressionsView(site, query) {
  const commit = findCommit(site, query.get("commit"));
  const { title, isShown } =
    STEP_KINDS.find(({ key }) => key === query.get("show")) ?? STEP_KINDS[0];
  const all = (await loadChangeGroups(site, site.files.events)).filter(
    ({ position }) => !commit || position === commit.position,
  );
  /** @type {(group: ChangeGroup) => number} */
  const rank = query.get("order") ? changeGroupSize : ({ position }) => position;
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const groups = filterChangeGroups(all, (step) => isShown(step) && isIncluded(step)).sort(
      (a, b) => rank(b) - rank(a),
    );
    if (groups.length === 0) return [card(`No ${title}`, faintParagraph("Nothing here matches."))];
    return [
      card(
        `${formatCount(groups.length, "commit")} with ${title}`,
        changeGroupList(site, groups),
        controlBar(button("Download CSV", () => downloadChangeGroups(site, groups))),
      ),
    ];
  };
  const only = commit
    ? toggle("commit", `only ${formatHash(commit.hash)}`, true, { commit: null })
    : "";
  return [
    html("h1", {}, "Regressions"),
    faintParagraph(
      "Where a series changed its level and stayed there. Follow them in the ",
      html("a", { href: "regressions.xml" }, "Atom feed"),
      ".",
    ),
    ...searchableSection(
      site,
      draw,
      branchMenu(site),
      menu(
        "show",
        "show",
        STEP_KINDS.map((kind) => [kind.key, kind.title]),
      ),
      menu("order", "order", [
        ["", "newest first"],
        ["size", "largest first"],
      ]),
      only,
    ),
  ];
}
