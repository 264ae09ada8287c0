/* Checks that the site's twins of the C rules give the same verdicts, ratios and intervals as
 * `bstore compare`, for every cell. */
import assert from "node:assert/strict";
import test from "node:test";
import { assertSameComparison } from "./agreement.mjs";
import { browser, withPage } from "./browser.mjs";
import {
  CPU,
  noisyProject,
  GPU,
  importedProject,
  lacksPublicData,
  scriptedProject,
  twoDeviceProject,
} from "./projects.mjs";

/** Returns the verdicts. */
async function assertSameAsCli(project, query, ...args) {
  let report;
  await withPage(project.site, "", async (page) => {
    report = await assertSameComparison(project, page, query, args);
  });
  return report.rows.map(({ verdict }) => verdict);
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
