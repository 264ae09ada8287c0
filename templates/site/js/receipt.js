/* Rebuilds the receipt of a run from the site's data, in the format of docs/receipt.schema.json. */

/**
 * Returns the line that `bstore export` would write for a run, except for the commit's parents.
 * @param {Site} site
 * @param {Result} member any result of that run
 * @returns {Promise<string>}
 */
async function makeReceipt(site, { run, file }) {
  const all = await loadResults(site, run);
  const benchmarks = [...new Set(all.map(({ declaration }) => declaration))];
  const results = await Promise.all(
    all.map(async (result) => {
      const { declaration, params, metric, unit, better, role, status, reason, qualification } =
        result;
      const { samples, roundSizes, details } = await loadSamples(result);
      const summary = Object.fromEntries(
        SUMMARY_FIELDS.map((field, i) => [field, result.stored[i]]),
      );
      return {
        benchmark: declaration.name,
        params,
        metric,
        unit,
        better,
        role,
        status,
        reason,
        qualification,
        smoke: result.isSmoke,
        details,
        samples,
        round_sizes: roundSizes,
        declaration: benchmarks.indexOf(declaration),
        summary,
      };
    }),
  );
  const { id, invocation, source, started, provenance, receipt } = file;
  const { date = 0, subject = "" } = findCommit(site, run.commit) ?? {};
  return JSON.stringify({
    schema_version: 1,
    sha256: receipt?.sha256,
    run: {
      id,
      invocation,
      purpose: run.purpose,
      ...site.contexts[run.context],
      commit: run.commit,
      diff: run.diff,
      source,
      started,
      partial: run.isPartial,
      partner: receipt?.partner,
      failure: null,
      provenance,
      benchmarks,
      results,
    },
    commits: [
      { hash: run.commit, parents: null, date: new Date(date * 1000).toISOString(), subject },
    ],
  });
}
