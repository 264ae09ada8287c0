/* The Compare page. It compares two revisions, or, within one revision, two machines, devices,
 * environments or values of an axis. */

/**
 * @typedef {object} Comparison
 * @property {string} title
 * @property {Content[]} menus that choose its two sides
 * @property {Match[]} matches
 * @property {string[]} warnings of its revisions
 * @property {string} [obstacle] why there is nothing to compare, if that is so
 */

/**
 * Returns the revisions that have runs: the commits, newest first, and then the dirty trees.
 * @param {Site} site
 * @param {Run[]} runs
 * @returns {Choices}
 */
function revisionChoices(site, runs) {
  const dirty = new Set(runs.flatMap(({ commit, diff }) => (diff ? commit + DIRTY_SUFFIX : [])));
  /** @type {Choices} */
  const trees = [...dirty].reverse().map((revision) => [revision, formatHash(revision)]);
  return [...commitChoices(site.commits), ...trees];
}

/**
 * Returns the revision that the visitor named, as `bstore compare` reads the name. Throws if it has
 * no runs.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {Run[]} runs
 * @param {string} typed
 * @returns {Revision}
 */
function resolveRevision(site, query, runs, typed) {
  // In a query, a plus sign that is not escaped reads as a space.
  const name = typed.replace(/[+ ]dirty$/, "");
  const suffix = name === typed ? "" : DIRTY_SUFFIX;
  const measured = [
    ...new Set([...site.commits.map(({ hash }) => hash), ...runs.map(({ commit }) => commit)]),
  ];
  const named = resolveName(site, name, measured);
  const hash =
    !named || measured.includes(named) ? named : standInForTip(site, query, name, named)?.hash;
  const own = runsOfRevision(runs, `${hash}${suffix}`);
  const unbuilt = (!suffix && commitWithHash(site, hash)?.unbuilt) || [];
  if (!hash || own.length + unbuilt.length === 0) {
    const isOnlyDirty = hash && !suffix;
    throw new Error(
      isOnlyDirty
        ? `${name} was only measured with uncommitted changes. Name those results as ${name}${DIRTY_SUFFIX}.`
        : `There are no results for "${name}${suffix}".`,
    );
  }
  const short = formatHash(hash) + suffix;
  const isByHash = hash.startsWith(name) || hash !== named;
  return {
    id: hash + suffix,
    label: isByHash ? short : `${name}${suffix} (${short})`,
    runs: own,
    unbuilt,
  };
}

/**
 * Returns the hash of the nearest ancestor of a revision that was measured in one of its contexts.
 * @param {Site} site
 * @param {Run[]} runs
 * @param {Revision} revision
 * @returns {string | undefined}
 */
function nearestAncestor(site, runs, revision) {
  const contexts = new Set(revision.runs.map(({ context }) => context));
  const measured = new Set(
    runs.flatMap(({ commit, context, diff }) =>
      (contexts.size === 0 || contexts.has(context)) && !diff ? commit : [],
    ),
  );
  const commit = commitWithHash(site, revision.runs[0]?.commit ?? revision.id);
  return site.commits.findLast(
    ({ hash, position }) =>
      measured.has(hash) &&
      hash !== revision.id &&
      (!commit || (position <= commit.position && isOnBranch(site, position, commit.branch))),
  )?.hash;
}

/**
 * Says why a revision has no results.
 * @param {Revision} revision
 * @returns {string}
 */
function explainNoResults({ label, unbuilt }) {
  return `${label} has no results${unbuilt.length > 0 ? ": it did not build" : " left after bstore rm"}.`;
}

/**
 * Compares a revision with the old one that the query names. By default that is the one given to
 * `bstore publish`, or else its nearest ancestor.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {Run[]} runs
 * @param {Revision} newer
 * @returns {Promise<Comparison>}
 */
async function compareRevisions(site, query, runs, newer) {
  const name =
    query.get("old") || (site.compared[0] ?? nearestAncestor(site, runs, newer) ?? newer.id);
  const sides = [resolveRevision(site, query, runs, name), newer];
  const [old] = sides;
  const results = await loadRevisions(site, old.runs, newer.runs);
  const warnings = await Promise.all(
    sides.map((side, i) => warningsOfRevision(site, side, results[i])),
  );
  const matches = matchResults(results[0], results[1]);
  const empty = sides.find((_, i) => results[i].length === 0);
  const isDisjoint = !matches.some(
    (match) => (match.old && match.newer) || match.newer?.isUnlisted,
  );
  const choices = revisionChoices(site, runs);
  return {
    title: `${old.label} to ${newer.label}`,
    menus: [
      menu("old", "old", choices, { chosen: old.id, resets: { new: newer.id } }),
      menu("new", "new", choices, { chosen: newer.id, resets: { old: old.id } }),
    ],
    matches,
    warnings: warnings.flat(),
    obstacle:
      [
        empty && explainNoResults(empty),
        isDisjoint &&
          "The revisions have no cell in common on one machine, device and environment.",
        !query.get("old") &&
          old.id === newer.id &&
          "No earlier revision has been measured, so there is none to compare this one with.",
      ].find(Boolean) || undefined,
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
 * Says why two values cannot be compared, or returns undefined if they can.
 * @param {string} what is compared, such as "device"
 * @param {string[]} values those that the revision has
 * @param {(string | undefined)[]} sides
 * @returns {string | undefined}
 */
function explainBadSides(what, values, sides) {
  const unknown = sides.find((side) => side !== undefined && !values.includes(side));
  if (unknown !== undefined) return `No result of this revision has the ${what} "${unknown}".`;
  if (values.length < 2)
    return `This revision has results for ${formatCount(values.length, "value")} of ${what}, and a comparison needs two.`;
  return sides[0] === sides[1]
    ? `Both sides are ${sides[0]}. Choose two different ones.`
    : undefined;
}

/**
 * Compares two values of one thing within a revision. They are `a` and `b` in the query, or by
 * default the first two.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {Revision} revision with only its runs in the chosen contexts
 * @param {Result[]} results their current ones
 * @param {string} across as for valueAcross()
 * @returns {Promise<Comparison>}
 */
async function compareAcross(site, query, revision, results, across) {
  const what = across.replace(AXIS_PREFIX, "");
  const values = valuesAcross(site, results, across);
  const a = query.get("a") ?? values.find((value) => value !== query.get("b"));
  const b = query.get("b") ?? values.find((value) => value !== a);
  const sides = [a ?? "", b ?? ""];
  const obstacle =
    revision.unbuilt.length > 0 && revision.runs.length === 0
      ? explainNoResults(revision)
      : explainBadSides(what, values, [a, b]);
  const matches = obstacle
    ? []
    : matchAcross(site, await loadVariants(site, revision.runs, across, sides), across, sides);
  /** @type {Choices} */
  const choices = values.map((value) => [value, value]);
  /** @type {(own: number) => Content} */
  const sideMenu = (own) => {
    const others = choices.filter(([value]) => value !== sides[1 - own] || value === sides[own]);
    const resets = { a: sides[0], b: sides[1], new: revision.id };
    return menu("AB"[own], "ab"[own], others, { chosen: sides[own], resets });
  };
  return {
    title: obstacle ? what : `A is ${what}=${a}, and B is ${what}=${b}`,
    menus:
      obstacle && values.length < 2
        ? []
        : [
            sideMenu(0),
            sideMenu(1),
            button("Swap", () => navigate({ a: b ?? null, b: a ?? null })),
          ],
    matches,
    warnings: [],
    obstacle:
      obstacle ??
      (matches.length > 0 ? undefined : `No cell was measured with both ${a} and ${b}.`),
  };
}

/**
 * Creates the card of the rows that the visitor has chosen.
 * @param {Site} site
 * @param {Comparison} comparison
 * @param {Row[]} rows
 * @param {TableLayout & {onlyChanged: boolean}} layout
 * @returns {HTMLElement}
 */
function comparisonCard(site, { title, warnings }, rows, layout) {
  const { isAcross } = layout;
  const groups = Map.groupBy(rows, ({ verdict }) => verdict);
  const counts = [...VERDICTS.keys()].flatMap((verdict) =>
    groups.has(verdict) ? verdictLabel(verdict, isAcross, groups.get(verdict)?.length) : [],
  );
  const shown = layout.onlyChanged ? rows.filter(hasChanged) : rows;
  const sentences = [...describeSuiteChange(rows, isAcross), ...describeSampling(rows, isAcross)];
  if (isAcross && rows.some((row) => mixesHardware(site, row)))
    sentences.push(
      "The sides ran on different hardware: each ratio is of hardware and implementation together.",
    );
  /** @type {(lines: string[], show: (line: string) => HTMLElement, classes: string) => HTMLElement} */
  const some = (lines, show, classes) =>
    growingList([...new Set(lines)], show, { first: 6, step: 100, classes });
  return card(
    title,
    html("p", { class: "keys" }, ...counts),
    ...sentences.map((sentence) => html("p", { class: "summary" }, sentence)),
    some([...warningsOfRuns(site, rows, isAcross), ...warnings], remark, "warnings"),
    some(isAcross ? describeBoundaries(shown) : [], faintParagraph, "boundaries"),
    ...(shown.length > 0
      ? ratioTable(site, shown, title, layout)
      : [faintParagraph("Nothing here matches.")]),
  );
}

/**
 * Creates the menu of what can be compared within a revision's results.
 * @param {Site} site
 * @param {Revision} revision
 * @param {Result[]} results
 * @param {string | undefined} across the present choice
 * @returns {Content}
 */
function acrossMenu(site, revision, results, across) {
  const axes = results.flatMap(({ params }) =>
    Object.keys(params).map((axis) => AXIS_PREFIX + axis),
  );
  /** @type {Choices} */
  const dimensions = [...new Set([...CONTEXT_PARTS, ...axes, ...(across ? [across] : [])])]
    .filter(
      (dimension) => dimension === across || valuesAcross(site, results, dimension).length > 1,
    )
    .map((dimension) => [dimension, `by ${dimension.replace(AXIS_PREFIX, "")}`]);
  return menu("compare", "across", [["", "two revisions"], ...dimensions], {
    resets: { a: null, b: null, new: revision.id },
  });
}

/**
 * In the query, `old` and `new` name the revisions. With `across`, `a` and `b` are compared within
 * `new`. `changed` hides the rows that did not change, and `sort` names a column.
 * @type {View}
 */
async function compareView(site, query) {
  const runs = await loadRuns(site);
  const newest =
    commitsOfBranch(site, chosenBranch(site)).at(-1)?.hash ?? revisionChoices(site, runs)[0][0];
  const revision = resolveRevision(
    site,
    query,
    runs,
    query.get("new") || (site.compared[1] ?? newest),
  );
  // A copy of the address must show the same comparison once more commits have been measured.
  if (!query.get("new") && (query.get("old") || query.get("across"))) {
    amendUrl({ new: revision.id });
    flushUrl();
  }

  const given = query.get("across") ?? "";
  const across = given.startsWith(AXIS_PREFIX)
    ? given
    : chosenValue(query, "across", [...CONTEXT_PARTS]);
  const contexts = chosenContexts(site);
  const narrowed = { ...revision, runs: revision.runs.filter(({ context }) => contexts[context]) };
  const results = await loadCurrentResults(site, narrowed.runs);
  const comparison = across
    ? await compareAcross(site, query, narrowed, results, across)
    : await compareRevisions(site, query, runs, revision);
  const layout = {
    isAcross: Boolean(across),
    onlyChanged: isChosen(query, "changed"),
    sort:
      chosenValue(
        query,
        "sort",
        SORT_COLUMNS.flatMap((name) => [name, `-${name}`]),
      ) ?? "verdict",
  };
  const all = comparison.obstacle
    ? []
    : await judgeMatches(site, runs, comparison.matches, layout.isAcross);
  /** @param {ItemFilter} isIncluded */
  const draw = (isIncluded) => [
    comparison.obstacle
      ? card(
          comparison.title,
          html("p", { class: "obstacle" }, comparison.obstacle),
          ...comparison.warnings.map(remark),
        )
      : comparisonCard(site, comparison, all.filter(isIncluded), layout),
  ];
  return [
    html("h1", {}, "Compare"),
    faintParagraph(
      `Each ratio is ${across ? "B over A" : "new over old"}. Its interval is that of the test which decides its verdict.`,
      html("span", { class: "wide" }, " The grey band is the threshold."),
    ),
    controlBar(
      acrossMenu(site, revision, results, across),
      across ? menu("at", "new", revisionChoices(site, runs), { chosen: revision.id }) : "",
      ...comparison.menus,
    ),
    ...searchableSection(site, draw, flagToggle("only changed", "changed")),
  ];
}
