/* Two revisions side by side, or two devices or axis values at one. */

/** @typedef {{title: string, menus: Content[], matches: Match[], remarks: string[]}} Pairing */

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
 * @returns {string} the whole name of the revision
 */
function resolveRevision(site, choices, name) {
  const whole = choices.some(([own]) => own === name) ? name : findCommit(site, name)?.hash;
  if (!whole) throw new Error(`There are no results for "${name}".`);
  return whole;
}

/**
 * @param {Site} site
 * @param {Run[]} runs
 * @param {Choices} choices
 * @param {string} revision the new one
 * @returns {Promise<Pairing>}
 */
async function pairRevisions(site, runs, choices, revision) {
  const [own, contexts] = [runsOfRevision(runs, revision), new Set()];
  for (const { context } of own) contexts.add(context);
  const measured = new Set(
    runs.flatMap(({ commit, context, diff }) => (contexts.has(context) && !diff ? commit : [])),
  );
  const commit = findCommit(site, own[0]?.commit);
  const earlier = site.commits.findLast(
    ({ hash, moment }) =>
      measured.has(hash) &&
      hash !== revision &&
      (!commit || (moment <= commit.moment && isOnBranch(site, moment, commit.branch))),
  );
  const old = resolveRevision(
    site,
    choices,
    here().query.get("old") ?? site.compared[0] ?? earlier?.hash ?? revision,
  );
  const [from, to] = [findCommit(site, old)?.moment ?? NaN, commit?.moment ?? NaN];
  const changes = site.changes.filter(
    ({ moment, context }) =>
      contexts.has(context) && moment > Math.min(from, to) && moment <= Math.max(from, to),
  );
  return {
    title: `${formatHash(old)} to ${formatHash(revision)}`,
    menus: [
      menu("old", "old", choices, { chosen: old }),
      menu("new", "new", choices, { chosen: revision, resets: { old } }),
    ],
    matches: await matchRevisions(site, runsOfRevision(runs, old), own),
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
 * @returns {Pairing}
 */
function pairAcross(site, results, across) {
  const values = valuesAcross(site, results, across);
  const first = here().query.get("a") ?? values[0];
  const sides = [first, here().query.get("b") ?? values.find((value) => value !== first) ?? first];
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
  const main =
    choices.find(([hash]) => findCommit(site, hash)?.branch === chosenBranch(site)) ?? choices[0];
  if (!main) throw new Error("There are no results to compare.");
  const revision = resolveRevision(site, choices, query.get("new") ?? site.compared[1] ?? main[0]);
  const [across, contexts] = [query.get("across"), chosenContexts(site)];
  const results = await loadStanding(
    site,
    runsOfRevision(runs, revision).filter(({ context }) => contexts[context]),
  );
  const axes = new Set(
    results.flatMap(({ params }) => Object.keys(params).map((axis) => AXIS_PREFIX + axis)),
  );
  /** @type {Choices} */
  const ways = [...CONTEXT_PARTS, ...axes]
    .filter((way) => way === across || valuesAcross(site, results, way).length > 1)
    .map((way) => [way, `by ${way.replace(AXIS_PREFIX, "")}`]);
  const { title, menus, matches, remarks } = across
    ? pairAcross(site, results, across)
    : await pairRevisions(site, runs, choices, revision);
  const all = await judgeMatches(site, runs, matches, Boolean(across));

  /** @param {Sieve} passes */
  const draw = (passes) => {
    const rows = all.filter(passes);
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
        ...(shown.length > 0 ? ratioTable(site, shown, title) : [aside("Nothing here matches.")]),
      ),
    ];
  };
  return [
    html("h1", {}, "Compare"),
    aside(
      "Each ratio is new over old. The intervals hold together at 95%.",
      html("span", { class: "wide" }, " The grey band is the threshold."),
    ),
    controlBar(
      menu("compare", "across", [["", "two revisions"], ...ways], { resets: { a: null, b: null } }),
      across ? menu("at", "new", choices, { chosen: revision }) : "",
      ...menus,
    ),
    ...searchable(site, draw, flag("only changed", "changed")),
  ];
}
