/* Publishes random stores, and checks that every view says what the command line says. To try other
 * stores than the usual, name their seeds: SEEDS="$(seq 50)" node tests/site/differential.mjs */
import assert from "node:assert/strict";
import test from "node:test";
import { assertClose, assertSameComparison, csvOf, keyOf, unfold } from "./agreement.mjs";
import { browser, goTo, rowsOf, section, withPage } from "./browser.mjs";
import { DEVICES, randomProject } from "./random_store.mjs";

const SEEDS = (process.env.SEEDS ?? "1 2").trim().split(/\s+/);

const jsonOf = (project, ...args) => JSON.parse(project.bstore(...args, "--format", "json"));
const open = (page, path, query) => goTo(page, `${path}?${new URLSearchParams(query)}`);
const short = (hash) => hash.slice(0, 7);

async function checkComparisons(project, page) {
  const { random, runs, tags } = project;
  const nameOf = ({ commit, diff }) =>
    `${random.happens(0.5) ? commit : short(commit)}${diff ? "+dirty" : ""}`;
  const any = () => nameOf(random.pick(runs));
  const some = (isWanted) => runs.filter(isWanted).slice(0, 1);
  const pairs = [
    [any(), any()],
    [any(), any()],
    [nameOf(runs[20]), nameOf(runs[20])],
    [nameOf(runs[3]), nameOf(runs[12])],
    [random.pick(Object.keys(tags)), any()],
    ...[({ failure }) => failure, ({ diff }) => diff, ({ partial }) => partial]
      .flatMap(some)
      .map((run) => [any(), nameOf(run)]),
    ...some(({ partner }) => partner).flatMap(({ commit, partner }) => {
      const other = runs.find(({ id }) => id === partner).commit;
      return [
        [commit, other],
        [other, commit],
      ];
    }),
  ];
  for (const [old, newer] of pairs)
    await assertSameComparison(project, page, { old, new: newer }, [old, newer]);
  const [old, newer] = pairs[0];
  await assertSameComparison(project, page, { old, new: newer, changed: 1 }, [
    old,
    newer,
    "--only-changed",
  ]);
  for (const [across, a, b] of [
    ["device", ...DEVICES],
    ["axis:n", "2", "3"],
  ]) {
    const revision = any();
    const args = [revision, "--across", `${across.replace("axis:", "")}=${a},${b}`];
    await assertSameComparison(project, page, { new: revision, across, a, b }, args);
  }
}

/** Returns the rows of the CSV files of all panels on all pages of a benchmark's view. */
async function plottedRows(page, query) {
  const rows = [];
  for (let number = 1, hasNext = true; hasNext; number++) {
    await open(page, "/benchmark", { ...query, page: number });
    for (const panel of await page.locator("section:has(canvas)").all())
      rows.push(...(await csvOf(panel)));
    hasNext = (await page.locator("#Next:enabled").count()) > 0;
  }
  return rows;
}

function assertSamePoints(rows, points) {
  const nameOf = (point) => `${keyOf(point)} ${point.commit} ${point.status}`;
  assert.deepEqual(rows.map(nameOf).sort(), points.map(nameOf).sort());
  const byName = new Map(rows.map((row) => [nameOf(row), row]));
  for (const point of points) {
    const row = byName.get(nameOf(point));
    assertClose(row.value, point.value, 1e-6, nameOf(point));
    if ("ratio" in point)
      assertClose(row.ratio, point.ratio, 1e-6, `the ratio of ${nameOf(point)}`);
    assert.equal(row.reason, point.reason ?? "");
  }
}

const pointsOf = (project, branch, ...args) =>
  jsonOf(project, "history", "--branch", branch, ...args).points.filter(
    ({ status }) => status !== "did not build",
  );

async function checkHistories(project, page) {
  for (const [name, metric, branch] of [
    ["grown", "time", "main"],
    ["wide", "time", "topic"],
    ["score", "score", "main"],
  ]) {
    const points = pointsOf(project, branch, "--bench", `^${name}$`, "--metric", metric);
    // One base is a commit at which some cell has no value.
    const base = (points.find(({ status }, i) => status !== "ok" && i > 5) ?? points[0]).commit;
    const bases = new Map(
      points.filter(({ commit }) => commit === base).map((point) => [keyOf(point), point]),
    );
    const relative = points.map((point) => {
      const own = bases.get(keyOf(point));
      const hasRatio = [own, point].every(
        (each) =>
          each?.status === "ok" &&
          !each.reason &&
          each.version === own.version &&
          each.basis === own.basis,
      );
      return { ...point, ratio: hasRatio ? point.value / own.value : null };
    });
    assertSamePoints(await plottedRows(page, { name, metric, branch, base }), relative);

    const to = project.random.pick(points).commit;
    const alongAxis = await plottedRows(page, {
      name,
      metric,
      branch,
      to,
      x: "axis:n",
      together: 1,
    });
    assertSamePoints(
      alongAxis,
      points.filter(({ commit }) => commit === to),
    );
  }
}

async function checkRegressions(project, page, branch) {
  const { steps, unconfirmed, events } = jsonOf(
    project,
    "regressions",
    "--all",
    "--branch",
    branch,
  );
  const all = [...steps, ...unconfirmed];
  await open(page, "/regressions", { show: "all", branch });
  const describe = (step) =>
    [
      keyOf(step),
      step.commit,
      step.previous_commit,
      step.verdict,
      step.status,
      ...[step.old, step.new, step.low, step.high].map(Number),
    ].join();
  assert.deepEqual(
    (await csvOf(page, "Download CSV")).map(describe).sort(),
    all.map(describe).sort(),
  );

  // For another branch, the command groups the steps anew, without those after the fork.
  if (branch !== "main") return;

  await unfold(page);
  const remarks = await page.locator("article .remark").allTextContents();
  const expected = events.flatMap(({ changes, acceptances }) => [
    ...changes.map((change) => `◆ It may not be the code: ${change}.`),
    ...acceptances,
  ]);
  assert.deepEqual(remarks.sort(), expected.sort());
  const factorsOf = (list) => list.map(({ ratio }) => Math.max(ratio, 1 / ratio));
  const largest = events.map((_, i) =>
    Math.max(...factorsOf(all.filter(({ event }) => event === i))).toFixed(2),
  );
  const headings = await page.locator("h3").allTextContents();
  assert.deepEqual(
    headings.map((heading) => /[\d.]+(?=×)/.exec(heading)[0]).sort(),
    largest.sort(),
  );

  const standing = steps.filter(
    ({ verdict, status }) => verdict === "regressed" && status === "standing",
  );
  await open(page, "/", { branch });
  assert.equal(
    await page.locator(".tiles strong").first().textContent(),
    `${new Set(standing.map(({ event }) => event)).size}`,
  );
  if (standing.length > 0)
    assert.ok(
      (await page.locator("h3").first().textContent()).includes(
        `${Math.max(...factorsOf(standing)).toFixed(2)}×`,
      ),
    );
  await unfold(page);
  const red = await page.locator(".spark.bad").count();
  assert.ok(red <= new Set(standing.map(keyOf)).size && (red > 0 || standing.length === 0));
}

/** Each cell has the worst status that a metric of it had at its last commit, unless that is past. */
async function checkCoverage(project, page) {
  const history = jsonOf(project, "history", "--branch", "main").points;
  const points = history.filter(({ status }) => status !== "did not build");
  const tip = project
    .git(["rev-list", "main"])
    .split("\n")
    .find((hash) => project.runs.some(({ commit, diff }) => commit === hash && !diff));
  const isUnbuilt =
    project.runs.findLast(({ commit, diff }) => commit === tip && !diff).failure !== null;
  await goTo(page, "/coverage");
  await unfold(page);
  const devices = (await page.locator("th .context").allTextContents()).map((name) => name.trim());
  const shown = new Map(
    (await rowsOf(page)).flatMap(([cell, ...own]) =>
      own.map((text, i) => [`${cell} ${devices[i]}`, text]),
    ),
  );
  const nameOf = ({ benchmark, params, device }) => `${benchmark} n=${params.n} ${device}`;
  const cells = new Map(points.map((point) => [nameOf(point), []]));
  for (const point of points) cells.get(nameOf(point)).push(point);
  assert.deepEqual(
    [...shown]
      .filter(([, text]) => text !== "not run")
      .map(([cell]) => cell)
      .sort(),
    [...cells.keys()].sort(),
  );
  let broken = 0;
  for (const [cell, own] of cells) {
    const newest = own.reduce((a, b) => (b.date > a.date ? b : a));
    const { status } =
      own.find((point) => point.commit === newest.commit && point.status !== "ok") ?? newest;
    const expected = cell.startsWith("gone")
      ? "retired"
      : isUnbuilt && newest.commit !== tip
        ? "did not build"
        : status;
    assert.equal(
      shown.get(cell).split("\n")[0].replace(/^\W /, ""),
      expected,
      `${cell} at ${newest.commit}`,
    );
    broken += !cell.startsWith("gone") && !["ok", "skipped"].includes(status);
  }
  await goTo(page, "/");
  await unfold(page);
  assert.equal((await rowsOf(section(page, "Broken cells"))).length, broken);
}

for (const seed of SEEDS)
  await test(`the site of the random store ${seed} agrees with the command line`, () => {
    const project = randomProject(seed);
    return withPage(project.site, "#/coverage?q=", async (page) => {
      await checkComparisons(project, page);
      await checkHistories(project, page);
      await checkRegressions(project, page, "main");
      await checkRegressions(project, page, "topic");
      await checkCoverage(project, page);
    });
  });

await browser.close();
