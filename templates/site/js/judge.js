/* Gives each match its verdict, in step with judge.c, recall.c and compare.c in src/work. */

/** @typedef {Match & Judgement & Pick<Result, "benchmark" | "params" | "context" | "metric" | "threshold">} Row */

const RECENT_RUNS = 22;

/** @type {(result: Result) => boolean} */
const isGating = ({ role, isSmoke }) => role === "primary" && !isSmoke;

/** @type {(run: Run) => string} */
const revisionOf = ({ commit, diff }) => `${commit} ${diff}`;

/**
 * @param {Match} match
 * @returns {Promise<Judgement | undefined>} nothing when it takes the values to tell
 */
async function judgeByStatus({ old, fresh }) {
  /** @type {(prefix: string, result: Result) => string} */
  const tell = (prefix, { status, reason }) =>
    status === "ok" ? "" : `${prefix}${status}: ${reason}`;
  if (!fresh) return judgementOf("removed", "not run");
  if (fresh.status === "skipped") return judgementOf("skipped", fresh.reason ?? "");
  if (!old)
    return judgementOf(
      !isOk(fresh) && (await loadSamples(fresh)).details?.unlisted ? "broken" : "added",
      tell("", fresh),
    );
  if (!isOk(fresh) && isFailure(old.status))
    return judgementOf("incomparable", tell("still ", fresh));
  if (!isOk(fresh)) return judgementOf(isOk(old) ? "broken" : "added", tell("", fresh));
  if (!isOk(old))
    return judgementOf(old.status === "skipped" ? "added" : "fixed", tell("was ", old));
  if (old.declaration.version !== fresh.declaration.version)
    return judgementOf("incomparable", "the version changed");
  if (old.unit !== fresh.unit) return judgementOf("incomparable", "the unit changed");
  return old.better !== fresh.better
    ? judgementOf("incomparable", "the better direction changed")
    : undefined;
}

/**
 * @param {Result[]} recalled newest first
 * @param {?string} onTrial a revision
 * @returns {Spread}
 */
function spreadOfRecalled(recalled, onTrial) {
  const revisions = Map.groupBy(
    recalled.toReversed().sort((a, b) => a.run.started - b.run.started),
    ({ run }) => revisionOf(run),
  );
  const ordered = [...revisions].sort(([a], [b]) => Number(a === onTrial) - Number(b === onTrial));
  return spreadOfLevels(
    ordered.flatMap(([revision, results]) =>
      results.map(({ summary }, i) => ({
        summary,
        code: i > 0 ? "same" : revision === onTrial ? "on trial" : "other",
      })),
    ),
  );
}

/**
 * @param {Site} site
 * @param {Run[]} runs
 * @returns {(result: Result, until: number, isOnTrial: boolean) => Promise<Spread>} of a series' recent runs, which it loads as far as it needs them
 */
function recaller(site, runs) {
  const keyOf = (/** @type {Result} */ result) =>
    JSON.stringify([
      seriesKey(result),
      result.unit,
      result.better,
      result.role,
      result.declaration.version,
    ]);
  const valuesOf = remembered(
    async (/** @type {Run} */ run) =>
      new Map((await loadResults(site, run)).filter(isOk).map((result) => [keyOf(result), result])),
  );
  const earlierRuns = remembered((/** @type {string} */ key) => {
    const [context, until] = key.split(" ").map(Number);
    return runs
      .filter(
        (run) =>
          run.context === context &&
          run.started <= until &&
          !run.isPartial &&
          run.started > (run.partner?.started ?? -Infinity),
      )
      .reverse()
      .slice(0, 10 * RECENT_RUNS);
  });
  return async (result, until, isOnTrial) => {
    const [earlier, key] = [earlierRuns(`${result.context} ${until}`), keyOf(result)];
    const recalled = [];
    for (
      let first = 0;
      first < earlier.length && recalled.length < RECENT_RUNS;
      first += RECENT_RUNS
    )
      for (const values of await Promise.all(
        earlier.slice(first, first + RECENT_RUNS).map(valuesOf),
      ))
        if (values.has(key)) recalled.push(/** @type {Result} */ (values.get(key)));
    return spreadOfRecalled(
      recalled.slice(0, RECENT_RUNS),
      isOnTrial ? revisionOf(result.run) : null,
    );
  };
}

/**
 * @param {Site} site
 * @param {Run} run the new side of a pairing
 * @returns {Promise<number>} the verdicts that shared its error rate
 */
async function pairedFamily(site, run) {
  const [olds, freshes] = await Promise.all(
    [run.partner ?? run, run].map((side) => loadResults(site, side)),
  );
  const gating = matchResults(olds, freshes).filter(
    ({ old, fresh }) => old && fresh && isOk(old) && isOk(fresh) && isGating(fresh),
  );
  return gating.length * Math.max(freshes[0].file.provenance.contexts ?? 1, 1);
}

/**
 * @param {Site} site
 * @param {Run[]} runs all of the site's
 * @param {Match[]} matches
 * @param {boolean} isAcross whether they are of one revision
 * @returns {Promise<Row[]>} those of primary metrics
 */
async function judgeMatches(site, runs, matches, isAcross) {
  const primary = matches.filter(({ old, fresh }) => (fresh ?? old)?.role === "primary");
  const decided = await Promise.all(primary.map(judgeByStatus));
  const open = primary.flatMap(({ fresh }, i) => (fresh && !decided[i] ? fresh : []));
  const gating = open.filter(isGating).length;
  const [recall, familyOf] = [
    recaller(site, runs),
    remembered((/** @type {Run} */ run) => pairedFamily(site, run)),
  ];
  /** @type {(old: Result, fresh: Result) => Promise<Judgement>} */
  const judgeValues = async (old, fresh) => {
    const rule = {
      threshold: fresh.threshold,
      better: fresh.better,
      family: isGating(fresh) ? gating : open.length,
      spreads: [NO_SPREAD, NO_SPREAD],
    };
    const until = Math.max(old.run.started, fresh.run.started);
    if (old.run.partner === fresh.run) {
      const [before, after] = await Promise.all([old, fresh].map(loadSamples));
      const [oldRounds, freshRounds] = [before.roundSizes.length, after.roundSizes.length];
      if (oldRounds && freshRounds && (oldRounds === freshRounds || fresh.run.isPartial))
        return judgePairs(pairsOf(before, after), { ...rule, family: await familyOf(fresh.run) });
    }
    if (old.run !== fresh.run)
      rule.spreads = isAcross
        ? await Promise.all([old, fresh].map((side) => recall(side, until, false)))
        : Array(2).fill(await recall(fresh, until, true));
    return judgeApart([old.summary, fresh.summary], rule);
  };
  return Promise.all(
    primary.map(async (match, i) => {
      const [old, fresh] = /** @type {Result[]} */ ([match.old, match.fresh]);
      const { benchmark, params, context, metric, threshold } = fresh ?? old;
      return {
        ...match,
        benchmark,
        params,
        context,
        metric,
        threshold,
        ...(decided[i] ?? (await judgeValues(old, fresh))),
      };
    }),
  );
}
