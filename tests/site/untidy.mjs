/* Tests what the pages show of an untidy history, and what a site keeps and leaves out. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import {
  browser,
  downloaded,
  goTo,
  rowsOf,
  section,
  waitForNewView,
  withPage,
} from "./browser.mjs";
import { Project } from "./projects.mjs";
import { declarationOf, receiptOf, resultOf, runOf } from "./random_store.mjs";

/** Returns a project with `count` commits of main, whose hashes are `hashes`. */
function projectWithCommits(count) {
  const project = new Project();
  project.git(["init", "--quiet", "--initial-branch=main"]);
  const commit = (_, i) =>
    `commit refs/heads/main\ncommitter test <test@example.invalid> ${1.7e9 + 86400 * i} +0000\ndata <<END\nChange ${i}\nEND\n`;
  project.git(["fast-import", "--quiet"], Array.from({ length: count }, commit).join(""));
  project.hashes = project.git(["rev-list", "--reverse", "main"]).split("\n");
  project.runAt = (i, fields) =>
    runOf({ commit: project.hashes[i], microseconds: (1.7e9 + 86400 * i) * 1e6, ...fields });
  project.add = (runs) =>
    project.bstore("import", project.write("runs.jsonl", runs.map(receiptOf).join("\n")));
  return project;
}

const timesNear = (value, i) =>
  [0.999, 1, 1.001].map((factor) => value * factor * (1 + 0.001 * Math.sin(i * i)));

/** Returns each marker of the first chart, with its tooltip and its place. */
const markersOf = (page) =>
  page
    .locator("canvas")
    .first()
    .evaluate((canvas) => {
      const chart = window.Chart.getChart(canvas);
      return chart.data.datasets.flatMap(({ data }, set) =>
        data.flatMap(({ kind, tooltip }, i) => {
          const { x, y } = chart.getDatasetMeta(set).data[i];
          return kind
            ? { kind, text: tooltip().join("; "), place: `${Math.round(x)} ${Math.round(y)}` }
            : [];
        }),
      );
    });

const untidy = projectWithCommits(30);
const sizes = Array.from({ length: 30 }, (_, n) => `${n}`);
const benchmarks = [
  declarationOf("many", { n: sizes }, { pretty_name: "Many sizes", source: "def many(n): <b>" }),
];

/* Commit 10 is not measured. The cells 27 and 28 fail from commit 28, and 29 is twice as slow from
 * commit 15, then a little faster from commit 22. Cell 26 is incorrect at the last commit. */
function untidyResult(n, i) {
  const cell = { benchmark: "many", params: { n } };
  if (["27", "28"].includes(n) && i >= 28)
    return resultOf({ ...cell, status: "failed", reason: `fault ${n}` });
  if (n === "26" && i === 29)
    return resultOf(
      { ...cell, status: "incorrect", reason: "wrong", qualification: "unqualified" },
      [0.25, 0.25],
    );
  return resultOf(cell, timesNear(n === "29" && i >= 15 ? (i >= 22 ? 1.7 : 2) : 1.0015, i));
}
untidy.add(
  sizes.flatMap((_, i) =>
    i === 10 ? [] : untidy.runAt(i, { benchmarks, results: sizes.map((n) => untidyResult(n, i)) }),
  ),
);
untidy.git(["tag", "passed", untidy.hashes[10]]);
untidy.git(["tag", "measured", untidy.hashes[11]]);
untidy.git(["commit", "--quiet", "--allow-empty", "--message", "not measured"]);
untidy.bstore("rename", "machine", "first", "second");
untidy.publish();

await test("the troubled cells come first, at any zoom, and the others are on later pages", () =>
  withPage(untidy.site, "#/benchmark?name=many", async (page) => {
    const cells = async () => (await rowsOf(page)).map(([cell]) => cell.replace(/^\S\s*n=/, ""));
    const first = await cells();
    assert.deepEqual(first.slice(0, 5), ["26", "27", "28", "29", "0"]);
    await goTo(page, `/benchmark?name=many&to=${untidy.hashes[5]}`);
    assert.deepEqual(await cells(), first);
    const all = [...first];
    for (let turn = 0; turn < 2; turn++) {
      await waitForNewView(page, () => page.getByRole("button", { name: "Next" }).click());
      all.push(...(await cells()));
    }
    assert.deepEqual(all.sort(), sizes.toSorted());
  }));

await test("each failure has its own mark, an incorrect timing is apart, and a tag stays at its commit", () =>
  withPage(untidy.site, "#/benchmark?name=many", async (page) => {
    const markers = await markersOf(page);
    const ofKind = (wanted) => markers.filter(({ kind }) => kind === wanted);
    assert.equal(new Set(ofKind("failed").map(({ place }) => place)).size, 4);
    for (const { text } of ofKind("failed")) assert.match(text, /^n=(\d+); failed: fault \1;/);
    assert.match(ofKind("incorrect")[0].text, /^n=26; incorrect: wrong; 250 ms \(unqualified\)/);
    const joined = await page.locator("canvas").evaluate(
      (canvas) =>
        window.Chart.getChart(canvas)
          .data.datasets.find(({ label }) => label === "n=26")
          .data.at(-1).y,
    );
    assert.ok(Number.isNaN(joined));
    assert.deepEqual(
      ofKind("tag").map(({ text }) => text),
      ["passed (not measured)", "measured"],
    );
    assert.notEqual(ofKind("tag")[0].place, ofKind("tag")[1].place);

    await goTo(page, "/benchmark?name=many&base=passed");
    assert.match(await page.getByRole("status").textContent(), /no results for "passed"/);
    await goTo(page, `/benchmark?name=many&base=${untidy.hashes[28]}`);
    assert.match(
      await page.locator("section .remark").textContent(),
      /n=27, n=28: there is no ratio, since at \w+ it failed/,
    );
    await goTo(page, "/compare?old=measured&new=main");
    assert.match(
      await page.getByRole("status").textContent(),
      new RegExp(`no results for main .* ${untidy.hashes[29].slice(0, 7)}, is shown`),
    );
  }));

await test("a series that is still slower than it was is not green, whatever its latest step", () =>
  withPage(untidy.site, "#/?q=sizes+n%3D29", async (page) => {
    assert.equal(await page.locator(".spark").getAttribute("class"), "spark bad");
    assert.match((await rowsOf(section(page, "All benchmarks")))[0].at(-1), /2.00× worse/);
  }));

await test("a benchmark has its title and source, and its receipt imports after a rename", () =>
  withPage(untidy.site, "#/benchmark?name=many&cell=n%3D3", async (page) => {
    assert.equal(await page.locator("h1").textContent(), "Many sizes");
    assert.equal(await page.locator(".about pre").textContent(), "def many(n): <b>");
    await waitForNewView(page, () => page.locator("td.number a").click());
    const other = new Project();
    other.bstore("import", other.write("run.jsonl", await downloaded(page, "Download receipt")));
    assert.equal(JSON.parse(other.bstore("export")).run.results.length, 30);
  }));

await test("a large site keeps the samples of recent, tagged and step commits, or of all if asked", async () => {
  const project = projectWithCommits(24);
  const cells = Array.from({ length: 2100 }, (_, n) => `${n}`);
  const declared = [declarationOf("large", { n: cells })];
  const resultsAt = (i) =>
    cells.map((n) =>
      resultOf({ benchmark: "large", params: { n } }, timesNear(n === "1" && i >= 9 ? 2 : 1, i)),
    );
  project.add(
    project.hashes.map((_, i) => project.runAt(i, { benchmarks: declared, results: resultsAt(i) })),
  );
  project.git(["tag", "v1", project.hashes[3]]);
  const keptOf = async (places) => {
    const kept = [];
    await withPage(project.site, "#/coverage", async (page) => {
      for (const [i, n] of places) {
        const query = {
          name: "large",
          cell: `n=${n}`,
          point: project.hashes[i],
          of: `first cpu:random default seconds n=${n}`,
        };
        await goTo(page, `/benchmark?${new URLSearchParams(query)}`);
        const text = await page.locator("#point").textContent();
        assert.match(text, /Value[12].00 s|Value999 ms/);
        kept.push(
          text.includes("3 samples") !== text.includes("--all-samples") &&
            text.includes("3 samples"),
        );
      }
    });
    return kept;
  };
  project.publish();
  assert.deepEqual(
    await keptOf([
      [23, 0],
      [3, 0],
      [8, 1],
      [9, 1],
      [9, 0],
      [14, 1],
    ]),
    [true, true, true, true, false, false],
  );
  project.publish("--all-samples");
  assert.deepEqual(await keptOf([[14, 1]]), [true]);
});

await test("a redacted site has no marker of any field that is not allowed", async () => {
  const project = projectWithCommits(12);
  const secret = (name) => `SECRET_${name}`;
  const allOf = (...keys) => Object.fromEntries(keys.map((key) => [key, secret(key)]));
  const names = {
    machine: "secret-host",
    device: "on /secret/card",
    environment: "conda-py3.12-secret",
  };
  const provenanceAt = (i) => ({
    ...allOf("command", "artifacts", "config", "suite", "unheard_of", "budget", "contexts"),
    ...Object.fromEntries(
      [
        "variables",
        "compilers",
        "packages",
        "inputs",
        "programs",
        "selectors",
        "controls",
        "slurm",
      ].map((key) => [key, { [secret(key)]: secret(i > 5) }]),
    ),
    host: {
      ...allOf("name", "user", "cpus", "memory_bytes"),
      affinity: secret(i > 5),
      kernel: i > 5 ? "6.8" : "6.1",
    },
    device: { ...allOf("id", "selector", "fp64"), uuid: secret(i > 5), ecc: secret(i > 5) },
    build: { lines: [secret(i > 5)], flags: secret(i > 5), env: allOf("HOME") },
    selection: { bench: [secret("bench")] },
    variants: { axis: null, old: names.environment, new: secret("other") },
  });
  const details = {
    ...allOf("output", "note", "command", "pairing", "iterations", "unheard_of"),
    check: { passed: true, ...allOf("message", "error") },
  };
  const declared = [
    declarationOf("b", { n: ["ok", "skipped", "failed", "large"] }, { source: secret("source") }),
  ];
  const runs = project.hashes.map((_, i) =>
    project.runAt(i, {
      ...names,
      id: secret(i),
      invocation: secret("invocation"),
      purpose: secret("purpose"),
      provenance: provenanceAt(i),
      benchmarks: declared,
      results: [
        resultOf({ benchmark: "b", params: { n: "ok" }, details }, timesNear(i > 5 ? 2 : 1, i)),
        ...["skipped", "failed"].map((status) =>
          resultOf({
            benchmark: "b",
            params: { n: status },
            status,
            reason: secret(status),
            details,
          }),
        ),
        resultOf({
          benchmark: "b",
          params: { n: "large" },
          status: "skipped",
          reason: "needs 10.0 GiB, over 25% of this device's 16.0 GiB",
        }),
      ],
    }),
  );
  project.add([
    ...runs,
    project.runAt(11, {
      machine: "secret-builder",
      environment: secret("env"),
      device: "none",
      failure: secret("failure"),
    }),
  ]);
  project.bstore("rename", "machine", "secret-host", "secret-renamed");
  const folder = join(project.folder, ".bstore/html");
  const siteText = () =>
    readdirSync(folder, { recursive: true })
      .filter((name) => /^data.*\.js$|xml$|svg$|html$/.test(name))
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .join("");
  project.publish();
  assert.ok(
    ["SECRET_command", "SECRET_skipped", "SECRET_source", "secret-renamed"].every((text) =>
      siteText().includes(text),
    ),
  );

  // A machine that comes later, and sorts first, takes no other's number.
  project.add([
    project.runAt(0, { machine: "a-secret", benchmarks: declared, results: runs[0].results }),
  ]);
  project.publish("--redact");
  assert.equal(/.{0,60}secret.{0,20}/i.exec(siteText())?.[0], undefined);
  assert.ok(!readdirSync(join(folder, "data/runs")).some((name) => name.startsWith("receipt")));
  await withPage(project.site, "#/coverage?machine=machine-1", async (page) => {
    assert.match(
      (await rowsOf(page)).join(),
      /2.00 s.*not published.*not published.*needs 10.0 GiB/s,
    );
    await goTo(page, `/compare?old=${project.hashes[5]}&new=${project.hashes[6]}`);
    await page.locator(".growing:has(.warnings) > button").click();
    const warnings = (await page.locator(".warnings p").allTextContents()).join();
    for (const part of [
      "device-1 on machine-1, environment environment-1: the kernel differs: 6.1, then 6.8",
      "a compiler differs",
      "a variable differs",
    ])
      assert.ok(warnings.includes(part), `no ${part} in ${warnings}`);
  });
});

await browser.close();
