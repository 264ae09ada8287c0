/* The Regressions page, which lists the change groups of the chosen branch. */

const GROUPS_AT_ONCE = 20;

/**
 * The options of the "show" menu. The first is the default.
 * @type {{key: string, title: string, isShown: (step: GroupStep) => boolean}[]}
 */
const STEP_KINDS = [
  {
    key: "",
    title: "standing regressions",
    isShown: (step) => step.isRegression && step.status === "standing",
  },
  {
    key: "unconfirmed",
    title: "unconfirmed regressions",
    isShown: (step) => step.isRegression && step.status === "unconfirmed",
  },
  {
    key: "retired",
    title: "regressions no longer measured",
    isShown: (step) => step.isRegression && step.status === "retired",
  },
  {
    key: "accepted",
    title: "accepted regressions",
    isShown: (step) => step.note !== null,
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
 * Points to the regressions that only the latest result shows. Returns "" if there are none.
 * @param {ChangeGroup[]} groups
 * @param {ItemFilter} isIncluded
 * @returns {Content}
 */
function unconfirmedLine(groups, isIncluded) {
  const { length } = groups
    .flatMap(({ steps }) => steps)
    .filter((step) => step.isRegression && step.status === "unconfirmed" && isIncluded(step));
  const link = html(
    "a",
    { href: urlWith({ show: "unconfirmed" }) },
    `${formatCount(length, "series")} worse in one result so far`,
  );
  return length > 0 ? faintParagraph("Not counted here: ", link, ".") : "";
}

/**
 * In the query, `show` picks one of STEP_KINDS, `order` sorts by size, and `commit` keeps only the
 * groups of that commit.
 * @type {View}
 */
async function regressionsView(site, query) {
  const commit = chosenCommit(site, query, "commit");
  const show = chosenValue(
    query,
    "show",
    STEP_KINDS.map(({ key }) => key),
  );
  const { title, isShown } = STEP_KINDS.find(({ key }) => key === show) ?? STEP_KINDS[0];
  // An address may name a commit of another branch without naming that branch.
  const branch = commit && !query.get("branch") ? commit.branch : chosenBranch(site);
  const all = (await loadChangeGroups(site, site.files.events, branch)).filter(
    ({ position }) => !commit || position === commit.position,
  );
  /** @type {(group: ChangeGroup) => number} */
  const rank = chosenValue(query, "order", ["size"])
    ? (group) => stepSize(largestStep(group))
    : ({ position }) => position;
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const groups = filterChangeGroups(all, (step) => isShown(step) && isIncluded(step)).sort(
      (a, b) => rank(b) - rank(a),
    );
    const unconfirmed = show ? "" : unconfirmedLine(all, isIncluded);
    if (groups.length === 0)
      return [card(`No ${title}`, unconfirmed || faintParagraph("Nothing here matches."))];
    const sizes = { first: GROUPS_AT_ONCE, step: GROUPS_AT_ONCE };
    return [
      card(
        `${formatCount(new Set(groups.map(({ position }) => position)).size, "commit")} with ${title}`,
        unconfirmed,
        growingList(groups, (group) => changeGroupArticle(site, group, 5), sizes),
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
