/* Loads the latest result of each series, for the overview and the coverage page.
 * publish/overview_data.c writes them. */

/**
 * `spark` is the series' history for sparkline(), and `step` is its latest step.
 * @typedef {[params: Params, context: number, metric: string, unit: string, position: number, value: ?number, status: string, reason: ?string, isUnqualified: number, spark: string, step?: PackedStep]} PackedLatestResult
 */

/** @typedef {Awaited<ReturnType<typeof loadLatest>>[number]} LatestResult */

/** @param {PackedLatestResult} packed */
function unpackLatestResult(packed) {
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
    spark,
    step,
  ] = packed;
  return {
    params,
    context,
    metric,
    unit,
    position,
    value,
    status,
    reason,
    spark,
    qualification: isUnqualified ? "unqualified" : "",
    step: step && unpackStep(step),
  };
}

/**
 * Loads the latest result of each series on the chosen branch. A result `isStale` if its benchmark
 * has since been measured in the same context without this series.
 * @param {Site} site
 */
async function loadLatest(site) {
  const branch = site.branches[chosenBranch(site)];
  /** @type {[string, PackedLatestResult[]][]} */
  const benchmarks = branch ? await load(branch.overview) : [];
  return benchmarks.flatMap(([benchmark, rows]) => {
    const results = rows.map(unpackLatestResult);
    /** @type {number[]} */
    const newestByContext = [];
    for (const { context, position } of results)
      newestByContext[context] = Math.max(newestByContext[context] ?? 0, position);
    return results.map((result) =>
      Object.assign(result, {
        benchmark,
        isStale: result.position < newestByContext[result.context],
      }),
    );
  });
}
