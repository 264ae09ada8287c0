/* The Compare page. It compares two revisions, or, within one revision, two machines, devices,
 * environments or values of an axis. */

/**
 * @typedef {object} Comparison
 * @property {string} title
 * @property {Content[]} menus that choose its two sides
 * @property {Match[]} matches
 * @property {string[]} remarks warnings that the sides differ in more than was asked for
 */

/**
 * Returns the revisions that have runs: the commits, newest first, and then the dirty trees.
 * @param {Site} site
 * @param {Run[]} runs
 * @returns {Choices}
 */
function revisionChoices(site, runs) {
  const clean = new Set(runs.flatMap(({ commit, diff }) => (diff ? [] : commit)));
  const dirty = new Set(runs.flatMap(({ commit, diff }) => (diff ? commit + DIRTY_SUFFIX : [])));
  /** @type {Choices} */
  const trees = [...dirty].reverse().map((revision) => [revision, formatHash(revision)]);
  return [...commitChoices(site.commits.filter(({ hash }) => clean.has(hash))), ...trees];
}

/**
 * Returns the full name of a revision that the visitor named. Throws if it is unknown.
 * @param {Site} site
 * @param {Choices} choices
 * @param {string} name
 * @returns {string}
 */
function resolveRevision(site, choices, name) {
  const fullName = choices.some(([value]) => value === name) ? name : findCommit(site, name)?.hash;
  if (!fullName) throw new Error(`There are no results for "${name}".`);
  return fullName;
}

/**
 * Compares a revision with the old one that the query names. By default that is the one given to
 * `bstore publish`, or else the nearest ancestor that was measured in one of the same contexts.
 * @param {Site} site
 * @param {Run[]} runs
 * @param {Choices} choices
 * @param {string} revision the new side
 * @returns {Promise<Comparison>}
 */
async function compareRevisions(site, runs, choices, revision) {
  const newRuns = runsOfRevision(runs, revision);
  const contexts = new Set(newRuns.map(({ context }) => context));
  const measured = new Set(
    runs.flatMap(({ commit, context, diff }) => (contexts.has(context) && !diff ? commit : [])),
  );
  const commit = findCommit(site, newRuns[0]?.commit);
  const earlier = site.commits.findLast(
    ({ hash, position }) =>
      measured.has(hash) &&
      hash !== revision &&
      (!commit || (position <= commit.position && isOnBranch(site, position, commit.branch))),
  );
  const old = resolveRevision(
    site,
    choices,
    currentUrl().query.get("old") ?? site.compared[0] ?? earlier?.hash ?? revision,
  );
  const from = findCommit(site, old)?.position ?? NaN;
  const to = commit?.position ?? NaN;
  const changes = site.changes.filter(
    ({ position, context }) =>
      contexts.has(context) && position > Math.min(from, to) && position <= Math.max(from, to),
  );
  return {
    title: `${formatHash(old)} to ${formatHash(revision)}`,
    menus: [
      menu("old", "old", choices, { chosen: old }),
      menu("new", "new", choices, { chosen: revision, resets: { old } }),
    ],
    matches: await matchRevisions(site, runsOfRevision(runs, old), newRuns),
    remarks: [...new Set(changes.flatMap(({ sentences }) => sentences))]
      .slice(0, 5)
      .map((sentence) => `Between them, ${sentence}.`),
  };
}

/**
 * Returns the distinct values that the results have of the thing being compared.
 * @param {Site} site
 * @param {Result[]} results
 * @param {string} across as for valueAcross()
 * @returns {string[]}
 */
function valuesAcross(site, results, across) {
  return [...new Set(results.flatMap((result) => valueAcross(site, result, across) ?? []))];
}

/**
 * Compares two values of one thing within a revision. They are `a` and `b` in the query, or by
 * default the first two.
 * @param {Site} site
 * @param {Run[]} runs of the revision
 * @param {Result[]} results their current ones
 * @param {string} across as for valueAcross()
 * @returns {Promise<Comparison>}
 */
async function compareAcross(site, runs, results, across) {
  const values = valuesAcross(site, results, across);
  const first = currentUrl().query.get("a") ?? values[0];
  const sides = [
    first,
    currentUrl().query.get("b") ?? values.find((value) => value !== first) ?? first,
  ];
  /** @type {Choices} */
  const choices = values.map((value) => [value, value]);
  const isHardware = across === "device" || across === "machine";
  return {
    title: `${across.replace(AXIS_PREFIX, "")}: ${sides.join(" to ")}`,
    menus: [
      menu("old", "a", choices, { chosen: sides[0] }),
      menu("new", "b", choices, { chosen: sides[1] }),
    ],
    matches: matchAcross(site, await loadVariants(site, runs, across, sides), across, sides),
    remarks: isHardware
      ? [
          "The sides ran on different hardware: each ratio is of hardware and implementation together.",
        ]
      : [],
  };
}

/**
 * Returns whether "only changed" keeps a row. It keeps an inconclusive one if its ratio is beyond
 * the threshold.
 * @param {Row} row
 * @returns {boolean}
 */
function mayHaveChanged({ verdict, ratio, threshold }) {
  if (verdict === "inconclusive") return Math.abs(Math.log(ratio)) > Math.log1p(threshold);
  return verdict !== "unchanged";
}

/**
 * Returns the sentences that sum up the rows, as `bstore compare` gives them.
 * @param {Row[]} rows
 * @param {boolean} isAcross
 * @returns {string[]}
 */
function describeSuiteChange(rows, isAcross) {
  const change = suiteChangeOf(rows);
  if (!change) return [];
  const { count, ratio, low, high, alike, typical } = change;
  const interval = Number.isNaN(low)
    ? ""
    : ` (95% interval ${low.toFixed(3)} to ${high.toFixed(3)})`;
  const sentences = [
    `The geometric mean of ${count} ratios of time is ${ratio.toFixed(3)}${interval}.`,
  ];
  if (change.isShift && !isAcross)
    sentences.push(
      `The whole run shifted: ${alike} of ${count} times ${typical > 1 ? "rose" : "fell"}, typically by a factor of ${typical.toFixed(3)}.`,
    );
  return sentences;
}

/**
 * In the query, `old` and `new` name the revisions. With `across`, `a` and `b` are compared within
 * `new`. `changed` hides the rows that did not change, and `sort` names a column.
 * @type {View}
 */
async function compareView(site, query) {
  const runs = await loadRuns(site);
  const choices = revisionChoices(site, runs);
  const newestOnBranch =
    choices.find(([hash]) => findCommit(site, hash)?.branch === chosenBranch(site)) ?? choices[0];
  if (!newestOnBranch) throw new Error("There are no results to compare.");
  const revision = resolveRevision(
    site,
    choices,
    query.get("new") ?? site.compared[1] ?? newestOnBranch[0],
  );
  const across = query.get("across");
  const contexts = chosenContexts(site);
  const ownRuns = runsOfRevision(runs, revision).filter(({ context }) => contexts[context]);
  const results = await loadCurrentResults(site, ownRuns);
  const axes = new Set(
    results.flatMap(({ params }) => Object.keys(params).map((axis) => AXIS_PREFIX + axis)),
  );
  /** @type {Choices} */
  const dimensions = [...CONTEXT_PARTS, ...axes]
    .filter(
      (dimension) => dimension === across || valuesAcross(site, results, dimension).length > 1,
    )
    .map((dimension) => [dimension, `by ${dimension.replace(AXIS_PREFIX, "")}`]);
  const { title, menus, matches, remarks } = across
    ? await compareAcross(site, ownRuns, results, across)
    : await compareRevisions(site, runs, choices, revision);
  const all = await judgeMatches(site, runs, matches, Boolean(across));

  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const rows = all.filter(isIncluded);
    const groups = Map.groupBy(rows, ({ verdict }) => verdict);
    const counts = [...VERDICTS.keys()].flatMap((verdict) =>
      groups.has(verdict) ? verdictLabel(verdict, `${groups.get(verdict)?.length} ${verdict}`) : [],
    );
    const shown = query.has("changed") ? rows.filter(mayHaveChanged) : rows;
    return [
      card(
        title,
        html("p", { class: "keys" }, ...counts),
        ...describeSuiteChange(rows, Boolean(across)).map((sentence) => html("p", {}, sentence)),
        ...remarks.map((remark) => html("p", { class: "remark" }, `◆ ${remark}`)),
        ...(shown.length > 0
          ? ratioTable(site, shown, title)
          : [faintParagraph("Nothing here matches.")]),
      ),
    ];
  };
  return [
    html("h1", {}, "Compare"),
    faintParagraph(
      "Each ratio is new over old. Its interval is that of the test which decides its verdict.",
      html("span", { class: "wide" }, " The grey band is the threshold."),
    ),
    controlBar(
      menu("compare", "across", [["", "two revisions"], ...dimensions], {
        resets: { a: null, b: null },
      }),
      across ? menu("at", "new", choices, { chosen: revision }) : "",
      ...menus,
    ),
    ...searchableSection(site, draw, flagToggle("only changed", "changed")),
  ];
}
