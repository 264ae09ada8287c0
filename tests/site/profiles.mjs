/* Tests the flame graphs, on the site and on the page that `bstore explain` writes. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";
import { assertUsable, browser, rowsOf, waitForNewView, withPage } from "./browser.mjs";
import { HOSTILE, Project } from "./projects.mjs";

const skip = spawnSync("valgrind", ["--version"]).status !== 0 && "no valgrind";

/** Returns a project with two profiled commits. In the second, `grown` loops three times as often. */
function profiledProject() {
  const project = new Project();
  project.git(["init", "--quiet", "--initial-branch=main"]);
  const benchmarks = [{ name: HOSTILE, command: ["./job"] }];
  const config = { build: ["cc -O1 -g job.c -o job"], benchmarks, count: true };
  project.write("bstore.json", JSON.stringify(config));
  for (const steps of [100000, 300000]) {
    project.write(
      "job.c",
      `volatile int sink;
       __attribute__((noipa)) void steady(void) { for (int i = 0; i < 100000; i++) sink = i; }
       __attribute__((noipa)) void grown(void) { for (int i = 0; i < ${steps}; i++) sink = i; }
       int main(void) { steady(); grown(); }`,
    );
    project.git(["add", "bstore.json", "job.c"]);
    project.git(["commit", "--quiet", "--message", "change"]);
    project.bstore("run", "--profile", "--rounds", "1");
  }
  return project.publish();
}

const project = skip ? undefined : profiledProject();
const frame = (page, name) => page.locator(".frames button", { hasText: new RegExp(`^${name}`) });
const widthOf = async (page, name) => (await frame(page, name).boundingBox()).width;

/** Checks the table, the widths, the search and the zoom of a differential graph of that project. */
async function assertShowsGrowth(page) {
  await assertUsable(page);
  const [[name, ...costs]] = await rowsOf(page);
  const [before, after] = costs.map((text) => Number(text.replaceAll(",", "")));
  assert.deepEqual([name.split(" ")[0], Math.round(after / before)], ["grown", 3]);
  assert.equal(Math.round((await widthOf(page, "grown")) / (await widthOf(page, "steady"))), 3);

  await page.getByRole("searchbox").fill("STEAD");
  assert.deepEqual(await page.locator(".frames .match").allTextContents(), ["steady"]);
  await frame(page, "steady").click();
  assert.equal(await widthOf(page, "steady"), await widthOf(page, "one call"));
  assert.equal(await frame(page, "grown").count(), 0);
  await page.getByRole("button", { name: "Zoom out" }).click();
  assert.equal(await frame(page, "grown").count(), 1);
}

test("a comparison and a step open the differential flame graph", { skip }, async () => {
  for (const address of ["#/compare", "#/regressions?show=all"])
    await withPage(project.site, address, async (page) => {
      await waitForNewView(page, () => page.locator("a.profile").first().click());
      await assertShowsGrowth(page);
    });
});

test("a point opens its flame graph", { skip }, () =>
  withPage(project.site, "", async (page) => {
    await waitForNewView(page, () => page.locator("td.name a").first().click());
    await waitForNewView(page, () => page.locator("td.number a").first().click());
    const link = page.getByRole("link", { name: "flame graph", exact: true });
    await waitForNewView(page, () => link.click());
    await assertUsable(page);
    assert.equal((await rowsOf(page))[0][0], "grown");
  }),
);

test("the page of explain needs no other file, and keeps names as text", { skip }, async () => {
  project.bstore("explain", "HEAD~", "HEAD", "--output", ".bstore/html/explain.html");
  const page = await browser.newPage();
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(`${project.site}explain.html`);
  assert.equal(await page.locator("h2").textContent(), HOSTILE);
  await assertShowsGrowth(page);
  assert.deepEqual([requests.length, await page.evaluate(() => window.hacked)], [1, undefined]);
});

test.after(() => browser.close());
