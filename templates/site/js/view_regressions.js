/* Events, each the steps of many series at one commit, and the view that lists them all. */

/**
 * @typedef {object} PackedEvent
 * @property {number} moment
 * @property {number} previous
 * @property {number} gap the commits between those two, or -1
 * @property {boolean} is_regression
 * @property {string} fate
 * @property {?string} note
 * @property {string[]} changes
 * @property {[string, Params, number, string, string, number, ?number, PackedStep][]} steps
 *
 * @typedef {Awaited<ReturnType<typeof loadEvents>>[number]} Happening
 */

const EVENTS_AT_ONCE = 20;

/**
 * @param {Site} site
 * @param {string} file
 */
async function loadEvents(site, file) {
  /** @type {PackedEvent[]} */
  const events = await load(file);
  const branch = chosenBranch(site);
  return events
    .filter(({ moment }) => isOnBranch(site, moment, branch))
    .map((event) => ({
      ...event,
      steps: event.steps.map(([benchmark, params, context, metric, unit, since, fixed, step]) => ({
        benchmark,
        params,
        context,
        metric,
        unit,
        since,
        fixed,
        ...unpackStep(step),
      })),
    }));
}

/**
 * @param {Happening[]} events
 * @param {(step: Happening["steps"][number]) => boolean} passes
 * @returns {Happening[]}
 */
function siftEvents(events, passes) {
  return events
    .map((event) => ({ ...event, steps: event.steps.filter(passes) }))
    .filter(({ steps }) => steps.length > 0);
}

/**
 * @param {Site} site
 * @param {Happening} event
 * @returns {HTMLElement}
 */
function eventHeading(site, event) {
  const [commit, previous] = [site.commits[event.moment], site.commits[event.previous]];
  const [worst] = event.steps;
  const range = event.gap === 0 ? [] : [commitLink(site, previous.hash), ".."];
  const size = stepPhrase(worst, event.steps.length > 1 ? "up to " : "");
  const count = event.steps.length > 1 ? ` in ${event.steps.length} series` : "";
  const fate = worst.fate === "standing" ? "" : html("span", { class: "badge" }, worst.fate);
  return html(
    "h3",
    {},
    html("span", { class: stepTone(worst) }, size),
    `${count} at `,
    ...range,
    commitLink(site, commit.hash),
    " ",
    fate,
  );
}

/**
 * @param {Site} site
 * @param {Happening} event
 * @param {number} brief the steps to show at first
 * @returns {HTMLElement}
 */
function eventArticle(site, event, brief) {
  const [commit, previous] = [site.commits[event.moment], site.commits[event.previous]];
  const about = [
    formatDay(commit.date),
    commit.subject,
    event.gap > 0 ? `one of ${event.gap + 1} commits` : "",
  ];
  const compare = html(
    "a",
    { href: addressOf("/compare", { old: previous.hash, new: commit.hash }) },
    "compare",
  );
  const steps = table(
    event.steps,
    [
      { title: "cell", kind: "name", cell: (step) => cellLink(site, step, true) },
      contextColumn(site),
      {
        title: "before",
        kind: "number wide",
        cell: ({ before, unit }) => formatValue(before, unit),
      },
      { title: "after", kind: "number", cell: ({ after, unit }) => formatValue(after, unit) },
      {
        title: "ratio",
        kind: "number",
        cell: (step) => html("span", { class: stepTone(step) }, stepSize(step)),
      },
      {
        title: "95% interval",
        kind: "number wide",
        cell: ({ low, high }) => formatRatios(low, high),
      },
      {
        title: "since",
        kind: "number wide",
        cell: ({ since, fixed }) =>
          fixed === null
            ? formatCount(since, "result")
            : `undone at ${formatHash(site.commits[fixed].hash)}`,
      },
    ],
    brief,
  );
  return html(
    "article",
    {},
    eventHeading(site, event),
    aside(`${about.filter(Boolean).join(" · ")} · `, compare),
    ...event.changes.map((change) =>
      html("p", { class: "remark" }, `◆ It may not be the code: ${change}.`),
    ),
    event.note ? html("p", { class: "remark" }, `Accepted: ${event.note}`) : "",
    steps,
  );
}

/**
 * @param {Site} site
 * @param {Happening[]} events
 * @returns {HTMLElement}
 */
function eventList(site, events) {
  const list = html("div", {});
  const more = button("Show more", () => {
    const next = events.slice(list.childElementCount, list.childElementCount + EVENTS_AT_ONCE);
    list.append(...next.map((event) => eventArticle(site, event, 5)));
    more.hidden = list.childElementCount === events.length;
  });
  more.click();
  return html("div", {}, list, more);
}

/**
 * @param {Site} site
 * @param {Happening[]} events
 */
function downloadEvents(site, events) {
  const rows = events
    .flatMap(({ steps }) => steps)
    .map((step) => ({
      ...site.contexts[step.context],
      benchmark: step.benchmark,
      cell: formatParams(step.params),
      metric: step.metric,
      unit: step.unit,
      commit: site.commits[step.moment].hash,
      previous_commit: site.commits[step.previous].hash,
      old: step.before,
      new: step.after,
      low: step.low,
      high: step.high,
      verdict: step.isRegression ? "regressed" : "improved",
      status: step.fate,
    }));
  downloadCsv("regressions", rows);
}

/** @type {View} */
async function regressionsView(site, query) {
  const [show, commit] = [query.get("show") ?? "", findCommit(site, query.get("commit"))];
  /** @type {[string, string, (step: Step) => boolean][]} */
  const kinds = [
    [
      "",
      "standing regressions",
      (step) => step.isRegression && ["standing", "unconfirmed"].includes(step.fate),
    ],
    ["accepted", "accepted regressions", (step) => step.isRegression && step.fate === "accepted"],
    ["fixed", "fixed regressions", (step) => step.isRegression && step.fate === "fixed"],
    ["better", "improvements", (step) => !step.isRegression],
    ["all", "steps of any kind", () => true],
  ];
  const [, title, isShown] = kinds.find(([key]) => key === show) ?? kinds[0];
  const all = (await loadEvents(site, site.files.events)).filter(
    ({ moment }) => !commit || moment === commit.moment,
  );
  const order = query.get("order");
  /** @type {(event: Happening) => number} */
  const rank = ({ moment, steps: [{ before, after }] }) =>
    order ? Math.min(Math.abs(Math.log(after / before)) || Infinity, Number.MAX_VALUE) : moment;
  /** @param {Sieve} passes */
  const draw = (passes) => {
    const events = siftEvents(all, (step) => isShown(step) && passes(step)).sort(
      (a, b) => rank(b) - rank(a),
    );
    if (events.length === 0) return [card(`No ${title}`, aside("Nothing here matches."))];
    return [
      card(
        `${formatCount(events.length, "commit")} with ${title}`,
        eventList(site, events),
        controlBar(button("Download CSV", () => downloadEvents(site, events))),
      ),
    ];
  };
  const only = commit
    ? toggle("commit", `only ${formatHash(commit.hash)}`, true, { commit: null })
    : "";
  return [
    html("h1", {}, "Regressions"),
    aside(
      "Where a series changed its level and stayed there. Follow them in the ",
      html("a", { href: "regressions.xml" }, "Atom feed"),
      ".",
    ),
    ...searchable(
      site,
      draw,
      branchMenu(site),
      menu(
        "show",
        "show",
        kinds.map(([key, text]) => [key, text]),
      ),
      menu("order", "order", [
        ["", "newest first"],
        ["size", "largest first"],
      ]),
      only,
    ),
  ];
}
