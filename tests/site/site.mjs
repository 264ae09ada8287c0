/* Opens a published site from disk in Chromium. `make check` sets BUILD. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const top = fileURLToPath(new URL("../..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "bstore-site-"));
const HOSTILE = `<img src=x onerror="window.hacked=1">&</script>|µ #?=`;

function bstore(...args) {
  const program = join(process.env.BUILD ?? join(top, "build"), "bstore");
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: project,
    encoding: "utf8",
    env: { ...process.env, BSTORE_LOCK_DIR: project },
  });
  assert.ok(status === 0 || status === 3, stderr);
  return stdout;
}

function record(label, scripts) {
  for (const [name, times] of Object.entries(scripts)) {
    const lines = times.map((value) =>
      value === "fail" ? value : JSON.stringify({ time: { value, unit: "us" } }),
    );
    writeFileSync(join(project, `${name}.jsonl`), `${lines.join("\n")}\n`);
  }
  bstore("run", "--rounds", "3", "--commit", label, "--machine", "box", "--record-unqualified");
}

const report = join(top, "tests/doubles/report");
const benchmarks = [
  {
    name: "codec",
    command: [report, "{k}"],
    params: { k: ["steady", "slows", "breaks", "huge"] },
    cells: [{ when: { k: "huge" }, memory: "900 TiB" }],
    boundary: "one frame",
  },
  { name: HOSTILE, command: ["true"], params: { ["__proto__"]: [HOSTILE] }, check: ["false"] },
];
writeFileSync(join(project, "bstore.json"), JSON.stringify({ project: HOSTILE, benchmarks }));
record("v1", { steady: [298, 297, 299], slows: [100, 101, 99], breaks: [5] });
record("v2", { slows: [200, 202, 198], breaks: ["fail"] });
bstore("publish", "--compare", "v1", "v2");

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
  encoding: "utf8",
}).trim();
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0 });
const site = pathToFileURL(join(project, ".bstore/html/")).href;

/* Every page must also load without an error, a script injected, or a request that leaves the site. */
function pageTest(name, address, body) {
  return test(name, async () => {
    const page = await browser.newPage();
    const [problems, requests] = [[], []];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(`${site}index.html${address}`);
    await page.waitForSelector("main h1, main [role=alert]");
    await body(page, requests);
    assert.deepEqual(problems, []);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(site)),
      [],
    );
    assert.equal(await page.evaluate(() => window.hacked), undefined);
    await page.close();
  });
}

const rowsOf = (scope) =>
  scope
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
const section = (page, name) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });

await pageTest(
  "the overview has latest values, failures first, and loads no history",
  "",
  async (page, requests) => {
    assert.equal(await page.locator("h2").first().textContent(), "Failing");
    assert.match(await section(page, "Failing").textContent(), /k=breaks.*it broke/);
    const times = (await rowsOf(section(page, "codec"))).filter((row) => row[1] === "time");
    assert.deepEqual(
      times.map((row) => [row[0], row[2]]),
      [
        ["k=steady", "298 µs"],
        ["k=slows", "200 µs"],
        ["k=breaks", "failed"],
        ["k=huge", "skipped"],
      ],
    );
    assert.deepEqual(
      requests.filter((url) => /series|vendor/.test(url)),
      [],
    );
  },
);

await pageTest("a cell that now fails shows no older value as its latest", "", async (page) => {
  const rows = await rowsOf(section(page, "codec"));
  assert.equal(rows.filter((row) => row[0] === "k=breaks").length, 1);
});

await pageTest("the search narrows the overview", "", async (page) => {
  await page.getByRole("searchbox").fill("SLOWS peak");
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.slice(0, 2)),
    [["k=slows", "peak_rss"]],
  );
});

await pageTest(
  "a history chart draws each value within its interval",
  "#/benchmark?name=codec",
  async (page) => {
    const drawn = await page.evaluate(() => {
      const chart = window.Chart.getChart(document.querySelector("canvas"));
      const at = chart.data.datasets.findIndex(({ label }) => label === "k=slows");
      const { x, y } = chart.getDatasetMeta(at).data[1];
      return {
        values: chart.data.datasets
          .slice(at, at + 3)
          .map(({ data }) => data.map((point) => Math.round(point.y * 1e6))),
        isPainted: chart.ctx.getImageData(x, y, 1, 1).data[3] === 255 && chart.width > 500,
      };
    });
    assert.deepEqual(drawn, {
      values: [
        [100, 200],
        [99, 198],
        [101, 202],
      ],
      isPainted: true,
    });
    const text = await page.textContent("main");
    assert.match(text, /one frame/);
    assert.match(text, /k=hugev1 to v2skippedneeds 900 TiB/);
  },
);

await pageTest("awkward names stay text, their links work, and back returns", "", async (page) => {
  assert.equal(await page.title(), `${HOSTILE} benchmarks`);
  await section(page, HOSTILE)
    .getByRole("link", { name: `__proto__=${HOSTILE}` })
    .first()
    .click();
  await page.waitForSelector("canvas");
  assert.equal(await page.textContent("h1"), HOSTILE);
  assert.match(await page.textContent("tbody"), /\(unqualified\)/);
  await page.goBack();
  await page.getByRole("heading", { name: "Overview" }).waitFor();
});

await pageTest("the comparison has the verdicts of bstore compare", "#/compare", async (page) => {
  const { rows } = JSON.parse(bstore("compare", "v1", "v2", "--format", "json"));
  const label = (row) =>
    [row.benchmark, ...Object.entries(row.params).map((pair) => pair.join("="))].join(" ");
  const shown = await rowsOf(page);
  assert.deepEqual(
    shown.map((row) => [row[0], row[1], row[7]]).sort(),
    rows.map((row) => [label(row) + (row.note ?? ""), row.metric, row.verdict]).sort(),
  );
  assert.equal(shown[0][7], "broken");
  assert.deepEqual(
    shown.find((row) => row[0] === "codec k=slows" && row[1] === "time").slice(2, 5),
    ["100 µs", "200 µs", "2.00"],
  );
});

await pageTest("an address that leads nowhere says so", "#/benchmark?name=gone", async (page) => {
  assert.match(await page.textContent("[role=alert]"), /no benchmark "gone"/);
});

await browser.close();
rmSync(project, { recursive: true });
