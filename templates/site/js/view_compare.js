/* Two revisions side by side, or two devices or axis values at one. */

/** @typedef {{title: string, menus: Content[], matches: Match[], remarks: string[]}} Comparison */

/**
 * @param {Site} site
 * @param {Run[]} runs
 * @returns {Choices} newest first, then the dirty trees
 */
function revisionChoices(site, runs) {
  const clean = new Set(runs.flatMap(({ commit, diff }) => (diff ? [] : commit)));
  const dirty = new Set(runs.flatMap(({ commit, diff }) => (diff ? commit + DIRTY_SUFFIX : [])));
  /** @type {Choices} */
  const trees = [...dirty].reverse().map((revision) => [revision, formatHash(revision)]);
  return [...commitChoices(site.commits.filter(({ hash }) => clean.has(hash))), ...trees];
}

/**
 * @param {Site} site
 * @param {Choices} choices
 * @param {string} name
 * @returns {string} the fullName name of the revision
 */
function resolveRevision(site, choices, name) {
  const fullName = choices.some(([value]) => value === name) ? name : findCommit(site, name)?.hash;
  if (!fullName) throw new Error(`There are no results for "${name}".`);
  return fullName;
}

/**
 * @param {Site} site
 * @param {Run[]} runs
 * @param {Choices} choices
 * @param {string} revision the new one
 * @returns {Promise<Comparison>}
 */
async function compareRevisions(site, runs, choices, revision) {
  const [newRuns, contexts] = [runsOfRevision(runs, revision), new Set()];
  for (const { context } of newRuns) contexts.add(context);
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
  const [from, to] = [findCommit(site, old)?.position ?? NaN, commit?.position ?? NaN];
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
 * @param {Site} site
 * @param {Result[]} results
 * @param {string} across
 * @returns {string[]}
 */
function valuesAcross(site, results, across) {
  return [...new Set(results.flatMap((result) => sideOf(site, result, across) ?? []))];
}

/**
 * @param {Site} site
 * @param {Result[]} results of one revision
 * @param {string} across
 * @returns {Comparison}
 */
function compareAcross(site, results, across) {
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
    matches: matchAcross(site, results, across, sides),
    remarks: isHardware
      ? [
          "The sides ran on different hardware: each ratio is of hardware and implementation together.",
        ]
      : [],
  };
}

/** @type {View} */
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
  const [across, contexts] = [query.get("across"), chosenContexts(site)];
  const results = await loadCurrentResults(
    site,
    runsOfRevision(runs, revision).filter(({ context }) => contexts[context]),
  );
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
    ? compareAcross(site, results, across)
    : await compareRevisions(site, runs, choices, revision);
  const all = await judgeMatches(site, runs, matches, Boolean(across));

  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => {
    const rows = all.filter(isIncluded);
    const groups = Map.groupBy(rows, ({ verdict }) => verdict);
    const counts = [...VERDICTS.keys()].flatMap((verdict) =>
      groups.has(verdict) ? verdictLabel(verdict, `${groups.get(verdict)?.length} ${verdict}`) : [],
    );
    const shown = rows.filter(
      ({ verdict, ratio, threshold }) =>
        !query.has("changed") ||
        (verdict === "inconclusive"
          ? Math.abs(Math.log(ratio)) > Math.log1p(threshold)
          : verdict !== "unchanged"),
    );
    return [
      card(
        title,
        html("p", { class: "keys" }, ...counts),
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
      "Each ratio is new over old. The intervals hold together at 95%.",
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
