/* Loads and shows change groups, for the overview and the list of regressions. A change group is
 * the steps that any number of series took at the same commit. publish/regression_data.c writes
 * them. */

/**
 * @typedef {object} PackedChangeGroup
 * @property {number} moment the position of the first commit at the new level
 * @property {number} previous the position of the last commit at the old level
 * @property {number} gap how many commits lie between those two, or -1 if that is unknown
 * @property {boolean} is_regression
 * @property {string} fate the status of its steps
 * @property {?string} note the reason that was given for accepting it
 * @property {string[]} changes what changed there apart from the code
 * @property {PackedGroupStep[]} steps the worst first
 */

/**
 * `since` counts the results at the new level. `fixed` is the position at which the step was
 * undone, or null.
 * @typedef {[benchmark: string, params: Params, context: number, metric: string, unit: string, since: number, fixed: ?number, step: PackedStep]} PackedGroupStep
 */

/** @typedef {Awaited<ReturnType<typeof loadChangeGroups>>[number]} ChangeGroup */

/**
 * Loads the change groups in a data file, and returns those that are on the chosen branch.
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
 * Returns copies of the groups with only the steps that are included, and drops groups left empty.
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
 * Returns whether a step still needs someone's attention.
 * @param {Step} step
 * @returns {boolean}
 */
function isUnresolved({ status }) {
  return status === "standing" || status === "unconfirmed";
}

/**
 * Creates a heading such as "▲ up to 1.35× worse in 3 series at 3f9c2ab". It names a range of
 * commits if the one responsible may not have been measured.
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
 * Shows one change group: its heading, its commit, any remarks, and a table of its steps.
 * @param {Site} site
 * @param {ChangeGroup} group
 * @param {number} initialRows how many steps to show at first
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
      {
        title: "why",
        isHidden: !site.profiled.includes(commit.hash),
        cell: (step) =>
          profileLink(site, step, site.commits[step.previousPosition].hash, commit.hash),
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
