/* Loads and shows change groups, for the overview and the list of regressions. A change group is
 * the steps that any number of series took at the same commit. publish/regression_data.c writes
 * them. */

/**
 * @typedef {object} PackedChangeGroup
 * @property {number} moment the position of the first commit at the new level
 * @property {number} previous the position of the last commit at the old level
 * @property {number} gap how many commits lie between those two, or -1 if that is unknown
 * @property {string[]} acceptances a line for each note that accepts some of its steps
 * @property {string[]} changes what changed there apart from the code
 * @property {PackedGroupStep[]} steps the worst first
 */

/**
 * `since` counts the results at the new level. `fixed` is the position at which the step was
 * undone, or null. `last` is the position at which its series was last measured.
 * @typedef {[benchmark: string, params: Params, context: number, metric: string, unit: string, since: number, fixed: ?number, last: number, note: ?string, step: PackedStep]} PackedGroupStep
 */

/** @typedef {Awaited<ReturnType<typeof loadChangeGroups>>[number]} ChangeGroup */
/** @typedef {ChangeGroup["steps"][number]} GroupStep */

/**
 * Loads the change groups in a data file, and returns those in the history of a branch.
 * @param {Site} site
 * @param {string} file
 * @param {number} branch
 */
async function loadChangeGroups(site, file, branch) {
  /** @type {PackedChangeGroup[]} */
  const groups = await load(file);
  const all = groups.map((group) => ({
    position: group.moment,
    previousPosition: group.previous,
    gap: group.gap,
    acceptances: group.acceptances,
    changes: group.changes,
    steps: group.steps.map(
      ([benchmark, params, context, metric, unit, since, fixed, last, note, step]) => ({
        benchmark,
        params,
        context,
        metric,
        unit,
        since,
        fixed,
        last,
        note,
        ...unpackStep(step),
      }),
    ),
  }));
  // A group may have steps on both sides of a fork. If its own commit is after the fork, each of
  // those before the fork stands alone.
  return all.flatMap((group) => {
    const steps = group.steps.filter(({ position }) => isOnBranch(site, position, branch));
    if (steps.length > 0 && isOnBranch(site, group.position, branch)) return { ...group, steps };
    return steps.map((step) => ({
      ...group,
      position: step.position,
      previousPosition: step.previousPosition,
      gap: -1,
      changes: [],
      steps: [step],
    }));
  });
}

/**
 * Returns copies of the groups with only the steps that are included, and drops groups left empty.
 * @param {ChangeGroup[]} groups
 * @param {(step: GroupStep) => boolean} isIncluded
 * @returns {ChangeGroup[]}
 */
function filterChangeGroups(groups, isIncluded) {
  return groups
    .map((group) => ({ ...group, steps: group.steps.filter(isIncluded) }))
    .filter(({ steps }) => steps.length > 0);
}

/**
 * @param {ChangeGroup} group
 * @returns {GroupStep}
 */
function largestStep({ steps }) {
  return steps.reduce((largest, step) => (stepSize(step) > stepSize(largest) ? step : largest));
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
  const range = group.gap === 0 ? [] : [commitLink(site, previous.hash), ".."];
  const size = formatStepChange(largestStep(group), group.steps.length > 1 ? "up to " : "");
  const count = group.steps.length > 1 ? ` in ${group.steps.length} series` : "";
  const statuses = Map.groupBy(group.steps, ({ status }) => status);
  const badges = [...statuses]
    .filter(([status]) => status !== "standing" || statuses.size > 1)
    .flatMap(([status, { length }]) => [
      " ",
      html("span", { class: "badge" }, statuses.size > 1 ? `${length} ${status}` : status),
    ]);
  return html(
    "h3",
    {},
    html("span", { class: stepColourClass(group.steps[0]) }, size),
    `${count} at `,
    ...range,
    commitLink(site, commit.hash),
    ...badges,
  );
}

/**
 * Returns the links to a group's changes in the code, and to the comparison of its two commits.
 * @param {Site} site
 * @param {ChangeGroup} group
 * @returns {Content[]}
 */
function changeGroupLinks(site, group) {
  const [old, newer] = [group.previousPosition, group.position].map(
    (position) => site.commits[position].hash,
  );
  const diff = diffUrl(site, group.gap === 0 ? undefined : old, newer);
  return [
    ...(diff ? [html("a", { href: diff, rel: "noreferrer" }, "diff"), " · "] : []),
    html("a", { href: urlOfView("/compare", { old, new: newer }) }, "compare"),
  ];
}

/**
 * Says what the group's heading does not say of one step, as `bstore regressions` does.
 * @param {Site} site
 * @param {ChangeGroup} group
 * @param {GroupStep} step
 * @returns {string}
 */
function describeStepInGroup(site, group, step) {
  const parts = [];
  if (step.fixed !== null)
    parts.push(
      `${step.isRegression ? "fixed" : "lost"} at ${formatHash(site.commits[step.fixed].hash)}`,
    );
  else if (step.status === "retired")
    parts.push(`last measured at ${formatHash(site.commits[step.last].hash)}`);
  else if (step.status !== group.steps[0].status) parts.push(step.status);
  if (step.likelyAfter !== group.previousPosition || step.likelyBy !== group.position)
    parts.push(`within ${formatLikelyRange(site, step)}`);
  return parts.join("; ");
}

/**
 * Says when a standing step's series was last measured, if that is long before the branch's latest
 * commit, as when its machine has gone. Otherwise returns "".
 * @param {Site} site
 * @param {GroupStep} step
 * @returns {string}
 */
function describeSilence(site, { status, last }) {
  const LONG_SECONDS = 14 * 86400;
  const { date, branch } = site.commits[last];
  const newest = site.commits.findLast((commit) => commit.branch === branch)?.date ?? date;
  return status === "standing" && newest - date > LONG_SECONDS
    ? `last measured ${formatDay(date)}`
    : "";
}

/**
 * Shows one change group: its heading, its commit, any remarks, and a table of its steps.
 * @param {Site} site
 * @param {ChangeGroup} group
 * @param {number} initialRows how many steps to show at first
 * @returns {HTMLElement}
 */
function changeGroupArticle(site, group, initialRows) {
  const commit = site.commits[group.position];
  const about = [
    formatDay(commit.date),
    commit.subject,
    group.gap > 0 ? `one of ${group.gap + 1} commits` : "",
  ];
  const steps = table(
    group.steps,
    [
      { title: "cell", classes: "name own-line", cell: (step) => cellLink(site, step, true) },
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
        cell: ({ low, high }) =>
          low === null || high === null ? "" : `${formatFixed(low, 2)} to ${formatFixed(high, 2)}`,
      },
      {
        title: "since",
        classes: "number wide",
        cell: (step) =>
          html(
            "span",
            {},
            formatCount(step.since, "result"),
            html("small", {}, describeSilence(site, step)),
          ),
      },
      {
        title: "note",
        classes: "text faint own-line",
        isHidden: !group.steps.some((step) => describeStepInGroup(site, group, step)),
        cell: (step) => describeStepInGroup(site, group, step),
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
    faintParagraph(`${about.filter(Boolean).join(" · ")} · `, ...changeGroupLinks(site, group)),
    ...group.changes.map((change) => remark(`It may not be the code: ${change}.`)),
    ...(group.steps.some(({ note }) => note) ? group.acceptances : []).map((line) =>
      html("p", { class: "remark" }, line),
    ),
    steps,
  );
}
