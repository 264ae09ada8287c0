/* Finds the commit that a name in an address stands for. */

/** After a commit's name, this names the newest tree that had uncommitted changes on top of it. */
const DIRTY_SUFFIX = "+dirty";

/**
 * Returns the hash that a name stands for, as git would resolve it, or undefined if the site does not
 * know the name. A branch that git does not have stands for its newest measured commit. Throws if
 * the name is the start of several hashes.
 * @param {Site} site
 * @param {string} name a hash or the start of one, a tag, or a branch
 * @param {string[]} hashes those that have results
 * @returns {string | undefined}
 */
function resolveName(site, name, hashes = site.commits.map(({ hash }) => hash)) {
  if (hashes.includes(name)) return name;
  const tagged = site.commits.find(({ tags }) => tags.includes(name));
  const branch = site.branches.find((candidate) => candidate.name === name);
  const named = tagged?.hash ?? branch?.tip ?? newestOfBranch(site, name)?.hash;
  if (named || !name) return named;
  const matching = hashes.filter((hash) => hash.startsWith(name));
  if (matching.length > 1)
    throw new Error(
      `"${name}" is the start of ${matching.length} hashes. Give more of its digits.`,
    );
  return matching[0];
}

/**
 * @param {Site} site
 * @param {string} name of a branch
 * @returns {Commit | undefined}
 */
function newestOfBranch(site, name) {
  return site.commits.findLast(({ branch }) => site.branches[branch].name === name);
}

/**
 * Returns the measured commit with exactly this hash.
 * @param {Site} site
 * @param {string | undefined} hash
 * @returns {Commit | undefined}
 */
function commitWithHash(site, hash) {
  return site.commits.find((commit) => commit.hash === hash);
}

/**
 * Returns the newest measured commit of a branch whose tip is not measured, and tells the visitor so.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {string} name of the branch
 * @param {string} tip its hash
 * @returns {Commit | undefined}
 */
function standInForTip(site, query, name, tip) {
  const newest = newestOfBranch(site, name);
  if (newest)
    addNotice(
      query,
      `There are no results for ${name} (${formatHash(tip)}), so its newest measured commit, ${formatHash(newest.hash)}, is shown in its place.`,
    );
  return newest;
}

/**
 * Returns the measured commit that a key of the query names. If it names none, the visitor is told.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {string} key
 * @returns {Commit | undefined}
 */
function chosenCommit(site, query, key) {
  const name = query.get(key);
  if (!name) return undefined;
  const hash = resolveName(site, name);
  const commit =
    commitWithHash(site, hash) ?? (hash ? standInForTip(site, query, name, hash) : undefined);
  if (!commit)
    addNotice(query, `There are no results for "${name}", so ${key}=${name} is ignored.`);
  return commit;
}

/**
 * Returns the positions of the first and the last commit that the query's `from` and `to` allow. A
 * tag that was not measured is a bound too, between the commits on either side of it.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @returns {[number, number]}
 */
function chosenRange(site, query) {
  /** @type {(key: string) => number | undefined} */
  const bound = (key) => {
    const next = site.commits.find(({ passedTags }) => passedTags.includes(query.get(key) ?? ""));
    return next ? next.position - 0.5 : chosenCommit(site, query, key)?.position;
  };
  return [bound("from") ?? 0, bound("to") ?? Infinity];
}
