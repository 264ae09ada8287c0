/* The flame graph of one cell at a commit, or the differential one of two commits, from the
 * profiles that `bstore run --profile` stored. */

/** @typedef {{benchmark: string, params: Params, context: number}} ProfiledCell */

/**
 * Returns a link to the flame graph, or "" if one of the commits has no profiles at all.
 * @param {Site} site
 * @param {ProfiledCell} cell
 * @param {string | undefined} old the hash of the commit to compare with, if any
 * @param {string} newer
 * @returns {Content}
 */
function profileLink(site, { benchmark, params, context }, old, newer) {
  if (![old ?? newer, newer].every((hash) => site.profiled.includes(hash))) return "";
  const href = urlOfView("/profile", {
    ...site.contexts[context],
    name: benchmark,
    cell: formatParams(params),
    old: old ?? null,
    new: newer,
  });
  return html("a", { href, class: "profile" }, old ? "flame graph of the change" : "flame graph");
}

/**
 * Loads the newest profile of the query's cell at a commit. Throws if there is none.
 * @param {Site} site
 * @param {URLSearchParams} query
 * @param {Commit} commit
 * @returns {Promise<Profile>}
 */
async function loadProfile(site, query, commit) {
  const runs = (await loadRuns(site)).filter(
    (run) =>
      run.commit === commit.hash &&
      !run.diff &&
      CONTEXT_PARTS.every((part) => site.contexts[run.context][part] === query.get(part)),
  );
  for (const run of runs.toReversed()) {
    const time = (await loadResults(site, run)).find(
      ({ benchmark, params, metric }) =>
        benchmark === query.get("name") &&
        formatParams(params) === (query.get("cell") ?? "") &&
        metric === "time",
    );
    const reference = time?.profile;
    const name = /^[0-9a-f]{16}/.exec(reference?.sha256)?.[0];
    const folded = name && (await load(`data/profiles/profile-${name}.js`).catch(() => ""));
    if (folded) return /** @type {Profile} */ ({ ...reference, folded });
  }
  const hash = formatHash(commit.hash);
  throw new Error(
    `This cell has no profile at ${hash}. Record one with: bstore run ${hash} --profile`,
  );
}

/** @type {View} */
async function profileView(site, query) {
  const commits = ["old", "new"]
    .filter((key) => key === "new" || query.has(key))
    .map((key) => {
      const commit = chosenCommit(site, query, key);
      if (!commit) throw new Error(`No commit "${query.get(key) ?? ""}" has been measured.`);
      return commit;
    });
  const [after, before] = await Promise.all(
    commits.toReversed().map((commit) => loadProfile(site, query, commit)),
  );
  if (before && before.tool !== after.tool)
    throw new Error(
      `The old profile is by ${before.tool} and the new one by ${after.tool}, so they cannot be ` +
        "compared. Use bstore explain, which profiles both sides alike.",
    );
  const [name, cell] = [query.get("name") ?? "", query.get("cell") ?? ""];
  const history = html("a", { href: urlOfView("/benchmark", { name, cell }) }, "history");
  const sides = commits.map(({ hash, subject }, i) =>
    html("p", {}, before ? ["Before: ", "After: "][i] : "", commitLink(site, hash), ` ${subject}`),
  );
  return [
    html("h1", {}, `${name} ${cell}`.trim()),
    faintParagraph(`${CONTEXT_PARTS.map((part) => query.get(part)).join(" · ")} · `, history),
    card(before ? "What changed" : "Profile", ...sides, flameGraph({ before, after })),
  ];
}
