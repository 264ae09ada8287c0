/* Loads the overview of a branch, for the Overview and Coverage pages. publish/overview_data.c and
 * publish/heat_map.c write it. */

/**
 * `spark` is the series' history for sparkline(), `trend` is "worse" or "better" than it was, and
 * `step` is its largest standing regression or else its latest step.
 * @typedef {[params: Params, context: number, metric: string, unit: string, position: number, value: ?number, status: string, reason: ?string, isUnqualified: number, isRetired: number, spark: string, trend: ?string, step?: PackedStep]} PackedLatestResult
 */

/**
 * @typedef {object} PackedOverview
 * @property {[first: number, last: number][]} columns the positions in each column of the heat map
 * @property {number[]} failed_builds for each context, the position of its latest try to build if
 *   that failed, or -1
 * @property {[name: string, results: PackedLatestResult[], heat: PackedHeatRow[], rates: PackedRates[]][]} benchmarks
 */

/** @typedef {ReturnType<typeof unpackLatestResult>} LatestResult */

/**
 * @param {string} benchmark
 * @param {PackedLatestResult} packed
 */
function unpackLatestResult(benchmark, packed) {
  const [
    params,
    context,
    metric,
    unit,
    position,
    value,
    status,
    reason,
    isUnqualified,
    isRetired,
    spark,
    trend,
    step,
  ] = packed;
  return {
    benchmark,
    params,
    context,
    metric,
    unit,
    position,
    value,
    status,
    reason,
    spark,
    trend,
    qualification: isUnqualified ? "unqualified" : "",
    isRetired: Boolean(isRetired),
    step: step && unpackStep(step),
  };
}

/**
 * Loads the overview of the chosen branch. `latest` has the latest result of each series, and
 * `newest` for each context the position of the latest of those.
 * @param {Site} site
 */
async function loadOverview(site) {
  /** @type {PackedOverview} */
  const packed = await load(site.branches[chosenBranch(site)].overview);
  const latest = packed.benchmarks.flatMap(([name, rows]) =>
    rows.map((row) => unpackLatestResult(name, row)),
  );
  const newest = site.contexts.map(() => -1);
  for (const { context, position } of latest) newest[context] = Math.max(newest[context], position);
  return { ...packed, latest, newest };
}

/** @typedef {Awaited<ReturnType<typeof loadOverview>>} Overview */

/**
 * Says which series the overview of the chosen branch has, unless that is the main branch.
 * @param {Site} site
 * @returns {Content}
 */
function branchRemark(site) {
  return chosenBranch(site) === 0
    ? ""
    : faintParagraph(
        `Only what was measured at this branch's own commits is listed. Its regressions include those that it has from ${site.branches[0].name}.`,
      );
}

/**
 * Returns the result that stands for each cell in each context: that of a metric which is not ok,
 * or else that of its first. A metric that is retired counts only if all of them are.
 * @param {LatestResult[]} latest
 * @returns {LatestResult[]}
 */
function latestOfCells(latest) {
  const cells = Map.groupBy(latest, ({ benchmark, params, context }) =>
    JSON.stringify([benchmark, params, context]),
  );
  return [...cells.values()].map((results) => {
    const current = results.filter(({ isRetired }) => !isRetired);
    return (
      current.find(({ status }) => isFailure(status)) ??
      current.find(({ status }) => status !== "ok") ??
      current[0] ??
      results[0]
    );
  });
}

/**
 * Returns a sentence for each of the chosen contexts' machines and environments whose latest build
 * failed. One that has never built has no context, and is known from the branch's last commit.
 * @param {Site} site
 * @param {Overview} overview
 * @returns {string[]}
 */
function describeFailedBuilds(site, overview) {
  const last = commitsOfBranch(site, chosenBranch(site)).at(-1)?.position ?? -1;
  const { query } = currentUrl();
  return [...new Set([last, ...overview.failed_builds])]
    .filter((position) => position >= 0)
    .flatMap((position) =>
      site.commits[position].unbuilt
        .filter(([machine, environment]) => {
          const isLatest = site.contexts.some(
            (context, i) =>
              context.machine === machine &&
              context.environment === environment &&
              overview.failed_builds[i] === position,
          );
          const isChosen =
            (query.get("machine") || machine) === machine &&
            (query.get("environment") || environment) === environment;
          return (isLatest || position === last) && isChosen;
        })
        .map((where) => describeFailedBuild(formatHash(site.commits[position].hash), where)),
    );
}

/**
 * @param {string} label of the revision
 * @param {Commit["unbuilt"][number]} where
 * @returns {string}
 */
function describeFailedBuild(label, [machine, environment]) {
  return `${label} did not build on ${machine}, environment ${environment}`;
}
