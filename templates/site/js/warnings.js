/* What a comparison warns of. This is the twin of src/compare/warnings.c, and of
 * src/model/provenance_diff.c, whose table the site is given. */

/**
 * @typedef {object} ComparedFact a part of the provenance whose change may move a result
 * @property {string} section
 * @property {?string} field null for every member of the section
 * @property {string} title
 * @property {?string} anonymous the whole sentence, where the site has only hashes of the values
 * @property {boolean} absence_counts
 * @property {boolean} hides_values
 */

/**
 * @typedef {object} Revision one side of a comparison
 * @property {string} id a full hash, which may end with DIRTY_SUFFIX
 * @property {string} label how messages name it
 * @property {Run[]} runs
 * @property {Commit["unbuilt"]} unbuilt
 */

/**
 * Returns a sentence for each difference in one fact between the provenance of two runs.
 * @param {ComparedFact} fact
 * @param {Record<string, any>[]} provenances the old and the new
 * @returns {string[]}
 */
function differencesInFact(fact, provenances) {
  const sections = provenances.map((each) => (fact.anonymous ? each.masked : each)?.[fact.section]);
  if (
    !sections.every((section) => section && typeof section === "object" && !Array.isArray(section))
  )
    return [];
  const names = fact.field ? [fact.field] : new Set(sections.flatMap(Object.keys));
  return [...names].flatMap((name) => {
    const values = sections.map((section) => axisValue(section, name));
    const isComparable = fact.absence_counts || !values.includes(undefined);
    if (!isComparable || JSON.stringify(values[0]) === JSON.stringify(values[1])) return [];
    const subject = fact.field ? fact.title : `${fact.title} ${name}`;
    const [before, after] = values.map((value) =>
      typeof value === "string" ? value : (JSON.stringify(value ?? undefined) ?? "none"),
    );
    return (
      fact.anonymous ?? `${subject} differs${fact.hides_values ? "" : `: ${before}, then ${after}`}`
    );
  });
}

/**
 * Warns of the runs whose results form the rows.
 * @param {Site} site
 * @param {Row[]} rows
 * @param {boolean} areMeantToDiffer
 * @returns {string[]}
 */
function warningsOfRuns(site, rows, areMeantToDiffer) {
  const distinct = new Map(
    rows.flatMap(({ old, newer }) =>
      old && newer ? [[`${old.run.file} ${newer.run.file}`, [old, newer]]] : [],
    ),
  );
  return [...distinct.values()].flatMap(([old, newer]) => {
    const provenances = [old.file.provenance, newer.file.provenance];
    const sentences = areMeantToDiffer
      ? []
      : site.compared_facts.flatMap((fact) => differencesInFact(fact, provenances));
    if (old.run.isPartial || newer.run.isPartial)
      sentences.push(
        `the ${newer.run.isPartial ? "new" : "old"} run was interrupted before its last round`,
      );
    const { device, machine, environment } = site.contexts[newer.context];
    return sentences.map(
      (sentence) => `${device} on ${machine}, environment ${environment}: ${sentence}`,
    );
  });
}

/**
 * Returns a warning if a run whose result is hidden is later than the one that counts, or may be.
 * @param {string} label of their revision
 * @param {Run} hidden
 * @param {Result} counted
 * @returns {string | undefined}
 */
function explainHiddenRun(label, hidden, { run, file }) {
  const CLOCK_TOLERANCE_MS = 60000;
  if (hidden.isPartial && hidden.started > run.started)
    return `${label} has a newer run that was interrupted, so its whole run is used`;
  if (hidden.added > run.added && run.started / 1000 > Date.now() + CLOCK_TOLERANCE_MS)
    return `a run of ${label} is stamped in the future, and hides one that was added later. If its clock was wrong, remove it with: bstore rm --run ${file.id}`;
  return undefined;
}

/**
 * Warns of a revision's failed builds, and of its runs that other runs hide.
 * @param {Site} site
 * @param {Revision} revision
 * @param {Result[]} current its results
 * @returns {Promise<string[]>}
 */
async function warningsOfRevision(site, { label, runs, unbuilt }, current) {
  const counted = new Map(current.map((result) => [seriesKey(result), result]));
  const all = await Promise.all(runs.map((run) => loadResults(site, run)));
  const hidden = all.flat().flatMap((result) => {
    const instead = counted.get(seriesKey(result));
    return (instead && explainHiddenRun(label, result.run, instead)) ?? [];
  });
  return [...unbuilt.map((where) => describeFailedBuild(label, where)), ...hidden];
}
