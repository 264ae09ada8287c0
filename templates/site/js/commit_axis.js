/* The x axis of a plot along commits, and the markers that belong to the commits themselves. */

/**
 * @typedef {object} CommitAxis
 * @property {Map<number, number>} xs maps the position of each commit shown to its x
 * @property {Plot["x"]} x
 * @property {Plot["zoom"]} zoom
 */

/**
 * @param {Commit[]} commits oldest first; at least one
 * @param {boolean} isByDate otherwise they are spaced evenly
 * @returns {CommitAxis}
 */
function commitAxis(commits, isByDate) {
  const xs = new Map(
    commits.map(({ position, date }, index) => [position, isByDate ? date : index]),
  );
  const all = [...xs.values()].sort((a, b) => a - b);
  const [first, last] = [all[0], all[all.length - 1]];
  const margin = (last - first) / 100 || 1;
  /** @type {(value: number | string) => string | string[]} */
  const callback = (value) => {
    if (isByDate) return formatDay(Number(value));
    const commit = commits[Number(value)];
    return commit ? [formatDay(commit.date), commit.tags[0] ?? formatHash(commit.hash)] : "";
  };
  /** @type {Plot["zoom"]} */
  const zoom = (min, max) => {
    const inside = commits.filter(
      ({ position }) => (xs.get(position) ?? NaN) >= min && (xs.get(position) ?? NaN) <= max,
    );
    if (inside.length > 0) navigate({ from: inside[0].hash, to: inside[inside.length - 1].hash });
  };
  return {
    xs,
    zoom,
    x: {
      type: "linear",
      min: first - margin,
      max: last + margin,
      ticks: { callback, precision: 0, includeBounds: false },
    },
  };
}

/**
 * Returns the markers of tags. That of a commit which was not measured stands halfway between the
 * measured commits on either side of it.
 * @param {Commit[]} commits
 * @param {CommitAxis["xs"]} xs
 * @returns {Marker[]}
 */
function tagMarkers(commits, xs) {
  /** @type {(x: number, tags: string[], suffix: string) => Marker[]} */
  const marker = (x, tags, suffix) =>
    tags.length > 0 && !Number.isNaN(x)
      ? [
          {
            kind: "tag",
            x,
            y: 0,
            text: tags.at(-1) + suffix,
            tooltip: () => tags.map((tag) => tag + suffix),
          },
        ]
      : [];
  return commits.flatMap(({ position, tags, passedTags }, i) => {
    const [previous, own] = [xs.get(commits[i - 1]?.position) ?? NaN, xs.get(position) ?? NaN];
    return [
      ...marker((previous + own) / 2, passedTags, " (not measured)"),
      ...marker(own, tags, ""),
    ];
  });
}

/**
 * Returns the markers of tags, and of the failed builds and changes of provenance in some contexts.
 * @param {Site} site
 * @param {Commit[]} commits
 * @param {CommitAxis["xs"]} xs
 * @param {number[]} contexts
 * @returns {Marker[]}
 */
function commitMarkers(site, commits, xs, contexts) {
  /** @type {(kind: Marker["kind"], position: number, lines: string[]) => Marker[]} */
  const markerAt = (kind, position, lines) => {
    const x = xs.get(position);
    return x === undefined || lines.length === 0 ? [] : [{ kind, x, y: 0, tooltip: () => lines }];
  };
  /** @type {(where: Commit["unbuilt"][number]) => boolean} */
  const isPlotted = ([machine, environment]) =>
    contexts.some(
      (i) => site.contexts[i].machine === machine && site.contexts[i].environment === environment,
    );
  return [
    ...tagMarkers(commits, xs),
    ...commits.flatMap(({ position, hash, unbuilt }) =>
      markerAt(
        "unbuilt",
        position,
        unbuilt.filter(isPlotted).map((where) => describeFailedBuild(formatHash(hash), where)),
      ),
    ),
    ...site.changes.flatMap(({ position, context, sentences }) =>
      markerAt("change", position, contexts.includes(context) ? sentences : []),
    ),
  ];
}
