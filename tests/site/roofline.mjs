/* Tests the Roofline page, and how the other pages show an implausible result. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import test from "node:test";
import { assertUsable, browser, downloaded, rowsOf, withPage } from "./browser.mjs";
import { HOSTILE, Project } from "./projects.mjs";

const WARNING = "implausible: its rate is beyond what this device can do";

/**
 * Returns a project of two commits, whose cells report that they take a second. At the second
 * commit, `refused` reports 10 ns.
 */
function declaringProject() {
  const project = new Project();
  const script = `printf '{"time": {"value": %s, "unit": "s"}}' "$(cat "$1")" >"$BSTORE_METRICS"`;
  const declaring = (name, file, amounts) => ({
    name,
    command: ["sh", "-c", script, "sh", file],
    ...amounts,
  });
  const benchmarks = [
    declaring(HOSTILE, "steady", { bytes: "5 GB", flops: 5e9 }),
    declaring("dense", "steady", { bytes: "1 GB", flops: 40e9, needs: "fp64" }),
    declaring("copy", "steady", { bytes: "8 GB" }),
    declaring("refused", "drops", { bytes: "1 GB", flops: 1e9 }),
  ];
  project.git(["init", "--quiet"]);
  project.write("bstore.json", JSON.stringify({ benchmarks }));
  project.write("steady", "1");
  for (const seconds of ["1", "1e-8"]) {
    project.write("drops", seconds);
    project.git(["add", "bstore.json", "steady", "drops"]);
    project.git(["commit", "--quiet", "--message", seconds]);
    project.bstore("run", "--rounds", "3");
  }
  return project.publish();
}

/** Adds the note that `bstore devices --measure` would make for the CPU. */
function recordPeaks(project, peaks) {
  const [{ id: device }] = JSON.parse(project.bstore("devices", "--format", "json")).devices;
  const [id, now] = [randomUUID(), new Date()];
  const note = { id, made: now.toISOString(), action: "peaks", machine: "box", device, peaks };
  const sql = `INSERT INTO notes VALUES ('${id}', ${now * 1000}, '${JSON.stringify(note)}')`;
  execFileSync("sqlite3", [".bstore/results.db", sql], project.options);
}

const project = declaringProject();
const rowsByName = async (page) =>
  Object.fromEntries(
    (await rowsOf(page)).map(([name, ...rest]) => [name, rest.join("|").replace(/\s+/g, " ")]),
  );

test("without peaks, the page has the rates and says how to get the roofs", () =>
  withPage(project.site, "#/roofline", async (page) => {
    assert.equal((await rowsByName(page)).dense, "40|1.00 GB/s|40.0 G flop/s|");
    assert.ok(await page.getByText("Run bstore devices --measure").isVisible());
  }));

test("each cell is held against the roof that is over it", async () => {
  recordPeaks(project, { bandwidth: 10e9, fp32_rate: 100e9, fp64_rate: 50e9 });
  for (const viewport of [undefined, { width: 375, height: 700 }])
    await withPage(project.publish().site, "#/roofline", assertUsable, { viewport });
  await withPage(project.site, "#/roofline", async (page) => {
    const rows = await rowsByName(page);
    assert.match(rows[HOSTILE], /50% of peak\|.*5\.0% of fp32 peak\|50% of the memory roof$/);
    assert.match(rows.dense, /10% of peak\|.*80% of fp64 peak\|80% of the fp64 roof$/);
    assert.match(rows.copy, /^\|8\.00 GB\/s ?80% of peak\|not declared\|$/);
    assert.ok(rows.refused.endsWith(WARNING));
    const curves = await page.evaluate(() =>
      window.Chart.getChart(document.querySelector("canvas")).data.datasets.map(({ data }) =>
        data.map(({ x, y }) => [x, y]),
      ),
    );
    assert.deepEqual(curves.filter((points) => points.length === 1).sort(), [
      [[1, 5e9]],
      [[40, 40e9]],
    ]);
    assert.deepEqual(
      curves.filter((points) => points.length === 3).map(([, ridge]) => ridge),
      [
        [10, 100e9],
        [5, 50e9],
      ],
    );
    assert.ok((await downloaded(page, "CSV")).toString().includes(WARNING));
  });
});

test("a comparison carries the warning, and calls the result no improvement", () =>
  withPage(project.site, "#/compare", async (page) => {
    const row = (await rowsOf(page)).find(([name]) => name === "refused").join("|");
    assert.match(row, new RegExp(`incomparable.*${WARNING}`, "s"));
  }));

test.after(() => browser.close());
