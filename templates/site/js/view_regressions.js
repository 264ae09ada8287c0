/* Events, each the steps of many series at one commit, and the view that lists them all. */

/**
 * @typedef {object} PackedChangeGroup
 * @property {number} moment
 * @property {number} previous
 * @property {number} gap the commits between those two, or -1
 * @property {boolean} is_regression
 * @property {string} fate
 * @property {?string} note
 * @property {string[]} changes
 * @property {[string, Params, number, string, string, number, ?number, PackedStep][]} steps
 *
 * @typedef {Awaited<ReturnType<typeof loadChangeGroups>>[number]} ChangeGroup
 */

const GROUPS_AT_ONCE = 20;

/**
 * @param {Site} site
 * @param {string} file
 */
async function loadChangeGroups(site, file) {
  /** @type {PackedChangeGroup[]} */
  const groups = await load(file);
  const branch = chosenBranch(site);
  return groups
    .filter((group) => isOnBranch(site, group.moment, branch))
    .map((group) => ({
      position: group.moment,
      previousPosition: group.previous,
      gap: group.gap,
      note: group.note,
      changes: group.changes,
      steps: group.steps.map(([benchmark, params, context, metric, unit, since, fixed, step]) => ({
        benchmark,
        params,
        context,
        metric,
        unit,
        since,
        fixed,
        ...unpackStep(step),
      })),
    }));
}

/**
 * @param {ChangeGroup[]} groups
 * @param {(step: ChangeGroup["steps"][number]) => boolean} isIncluded
 * @returns {ChangeGroup[]}
 */
function filterChangeGroups(groups, isIncluded) {
  return groups
    .map((group) => ({ ...group, steps: group.steps.filter(isIncluded) }))
    .filter(({ steps }) => steps.length > 0);
}

/**
 * @param {Site} site
 * @param {ChangeGroup} group
 * @returns {HTMLElement}
 */
function changeGroupHeading(site, group) {
  const [commit, previous] = [site.commits[group.position], site.commits[group.previousPosition]];
  const [worst] = group.steps;
  const range = group.gap === 0 ? [] : [commitLink(site, previous.hash), ".."];
  const size = formatStepChange(worst, group.steps.length > 1 ? "up to " : "");
  const count = group.steps.length > 1 ? ` in ${group.steps.length} series` : "";
  const badge = worst.status === "standing" ? "" : html("span", { class: "badge" }, worst.status);
  return html(
    "h3",
    {},
    html("span", { class: stepColourClass(worst) }, size),
    `${count} at `,
    ...range,
    commitLink(site, commit.hash),
    " ",
    badge,
  );
}

/**
 * @param {Site} site
 * @param {ChangeGroup} group
 * @param {number} initialRows the steps to show at first
 * @returns {HTMLElement}
 */
function changeGroupArticle(site, group, initialRows) {
  const [commit, previous] = [site.commits[group.position], site.commits[group.previousPosition]];
  const about = [
    formatDay(commit.date),
    commit.subject,
    group.gap > 0 ? `one of ${group.gap + 1} commits` : "",
  ];
  const compare = html(
    "a",
    { href: urlOfView("/compare", { old: previous.hash, new: commit.hash }) },
    "compare",
  );
  const steps = table(
    group.steps,
    [
      { title: "cell", classes: "name", cell: (step) => cellLink(site, step, true) },
      contextColumn(site),
      {
        title: "before",
        classes: "number wide",
        cell: ({ before, unit }) => formatValue(before, unit),
      },
      { title: "after", classes: "number", cell: ({ after, unit }) => formatValue(after, unit) },
      {
        title: "ratio",
        classes: "number",
        cell: (step) => html("span", { class: stepColourClass(step) }, formatStepRatio(step)),
      },
      {
        title: "95% interval",
        classes: "number wide",
        cell: ({ low, high }) => formatRatioInterval(low, high),
      },
      {
        title: "since",
        classes: "number wide",
        cell: ({ since, fixed }) =>
          fixed === null
            ? formatCount(since, "result")
            : `undone at ${formatHash(site.commits[fixed].hash)}`,
      },
    ],
    initialRows,
  );
  return html(
    "article",
    {},
    changeGroupHeading(site, group),
    faintParagraph(`${about.filter(Boolean).join(" · ")} · `, compare),
    ...group.changes.map((change) =>
      html("p", { class: "remark" }, `◆ It may not be the code: ${change}.`),
    ),
    group.note ? html("p", { class: "remark" }, `Accepted: ${group.note}`) : "",
    steps,
  );
}

/**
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

/** @type {View} */
async function regressionsView(site, query) {
  const [show, commit] = [query.get("show") ?? "", findCommit(site, query.get("commit"))];
  /** @type {[string, string, (step: Step) => boolean][]} */
  const kinds = [
    [
      "",
      "standing regressions",
      (step) => step.isRegression && ["standing", "unconfirmed"].includes(step.status),
    ],
    ["accepted", "accepted regressions", (step) => step.isRegression && step.status === "accepted"],
    ["fixed", "fixed regressions", (step) => step.isRegression && step.status === "fixed"],
    ["better", "improvements", (step) => !step.isRegression],
    ["all", "steps of any kind", () => true],
  ];
  const [, title, isShown] = kinds.find(([key]) => key === show) ?? kinds[0];
  const all = (await loadChangeGroups(site, site.files.events)).filter(
    ({ position }) => !commit || position === commit.position,
  );
  const order = query.get("order");
  /** @type {(group: ChangeGroup) => number} */
  const rank = ({ position, steps: [{ before, after }] }) =>
    order ? Math.min(Math.abs(Math.log(after / before)) || Infinity, Number.MAX_VALUE) : position;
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
        kinds.map(([key, text]) => [key, text]),
      ),
      menu("order", "order", [
        ["", "newest first"],
        ["size", "largest first"],
      ]),
      only,
    ),
  ];
}
