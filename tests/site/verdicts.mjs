/* Checks that the site's twins of the C rules give the same verdicts, ratios and intervals as
 * `bstore compare`, for every cell. */
import assert from "node:assert/strict";
import test from "node:test";
import { browser, downloaded, withPage } from "./browser.mjs";
import {
  CPU,
  noisyProject,
  GPU,
  importedProject,
  lacksPublicData,
  scriptedProject,
  twoDeviceProject,
} from "./projects.mjs";

/** Returns an object for each row of a downloaded CSV file, keyed by the names in its header. */
function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?=[=+\-@])/, ""));
    if (end === "\n") rows.push([]);
  }
  return rows
    .slice(1, -1)
    .map((row) => Object.fromEntries(row.map((field, i) => [rows[0][i], field])));
}

/** Names the series of a row, which may come from the site's CSV or from the command's JSON. */
const keyOf = (row) =>
  [
    row.machine,
    row.device,
    row.environment,
    row.benchmark,
    row.cell ??
      Object.entries(row.params)
        .map((pair) => pair.join("="))
        .join(" "),
    row.metric,
  ].join(" ");

/**
 * Asserts that the Compare page with this `query` agrees with `bstore compare` with these `args`.
 * Returns the verdicts.
 */
async function assertSameAsCli(project, query, ...args) {
  const report = JSON.parse(project.bstore("compare", "--format", "json", ...args));
  const expected = report.rows;
  await withPage(project.site, `#/compare?${new URLSearchParams(query)}`, async (page) => {
    const rows = parseCsv(`${await downloaded(page, "CSV")}`);
    const verdicts = (list) => list.map((row) => `${keyOf(row)}: ${row.verdict}`).sort();
    assert.deepEqual(verdicts(rows), verdicts(expected));
    const mean = report.geometric_mean;
    if (mean && mean.low !== null)
      assert.ok(
        (await page.textContent("main")).includes(
          `is ${mean.ratio.toFixed(3)} (95% interval ${mean.low.toFixed(3)} to ${mean.high.toFixed(3)})`,
        ),
      );
    const byKey = new Map(rows.map((row) => [keyOf(row), row]));
    for (const row of expected)
      for (const field of ["old", "new", "ratio", "low", "high"]) {
        const shown = byKey.get(keyOf(row))[field];
        assert.ok(
          row[field] === null
            ? shown === ""
            : Math.abs(shown - row[field]) <= 1e-7 * Math.abs(row[field]),
          `${keyOf(row)}: the ${field} is ${shown}, not ${row[field]}`,
        );
      }
  });
  return expected.map(({ verdict }) => verdict);
}

const assertSameForRevisions = (project, old, newer) =>
  assertSameAsCli(project, { old, new: newer }, old, newer);

const devices = twoDeviceProject();

await test("recorded revisions, with little history and with much", async () => {
  const seen = new Set();
  for (const [old, newer] of [
    [0, 1],
    [2, 3],
    [10, 30],
    [39, 5],
    [36, 39],
  ])
    for (const verdict of await assertSameForRevisions(
      devices,
      devices.hashes[old],
      devices.hashes[newer],
    ))
      seen.add(verdict);
  assert.deepEqual([...seen].sort(), [
    "broken",
    "fixed",
    "improved",
    "inconclusive",
    "regressed",
    "unchanged",
  ]);
});

await test("two devices, and two values of an axis", async () => {
  await assertSameAsCli(
    devices,
    { across: "device", a: CPU, b: GPU },
    "main",
    "--across",
    `device=${CPU},${GPU}`,
  );
  await assertSameAsCli(
    devices,
    { across: "axis:precision", a: "single", b: "double" },
    "main",
    "--across",
    "precision=single,double",
  );
});

await test("pairings, dirty trees, skips and new versions", async () => {
  const project = scriptedProject();
  const second = project.record({
    slows: [200, 205, 198, 190],
    steady: [298, 290, 305, 297],
    breaks: ["fail"],
  });
  project.bstore("continuous", project.first, second, "--pairs", "12");
  project.bstore("run", "--rounds", "1");
  project.configure("2");
  const third = project.record({ breaks: [5] });
  project.script({ slows: [100, 102] });
  project.bstore("run", "--rounds", "2");
  project.publish();
  assert.ok((await assertSameForRevisions(project, project.first, second)).includes("regressed"));
  assert.ok((await assertSameForRevisions(project, second, project.first)).includes("improved"));
  assert.ok((await assertSameForRevisions(project, second, third)).includes("incomparable"));
  await assertSameForRevisions(project, third, `${third}+dirty`);
});

await test("undisturbed samples, a shared core, a busy machine, settled cells and variants", async () => {
  const project = noisyProject();
  const commits = [
    { LOAD: "calm" },
    { LOAD: "spells", CLOCK: "1.06" },
    { LOAD: "steady" },
    { LOAD: "steady" },
    { LOAD: "busy" },
  ].map((variables, i) => project.record(1.1 ** i, variables));
  project.bstore("compare", commits[3], commits[4], "--settle", "--param", "k=slows");
  project.bstore("continuous", "--across", "k=same,slows");
  project.publish();
  for (const [old, newer] of [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 4],
    [0, 4],
  ])
    await assertSameForRevisions(project, commits[old], commits[newer]);
  await assertSameAsCli(
    project,
    { across: "axis:k", a: "slows", b: "same" },
    "HEAD",
    "--across",
    "k=slows,same",
  );
});

for (const name of ["asv-numpy", "asv-django"])
  await test(`the history of ${name}`, { skip: lacksPublicData }, async () => {
    const project = importedProject(name);
    const [step] = JSON.parse(project.bstore("regressions", "--format", "json")).steps;
    assert.ok(
      (await assertSameForRevisions(project, step.previous_commit, step.commit)).length > 50,
    );
  });

await browser.close();
