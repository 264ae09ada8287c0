/* Tests the site's pages by using them as a visitor would. */
import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import {
  assertUsable,
  browser,
  downloaded,
  rowsOf,
  section,
  goTo,
  waitForNewView,
  withPage,
} from "./browser.mjs";
import {
  CPU,
  GPU,
  HOSTILE,
  Project,
  importedProject,
  lacksPublicData,
  scriptedProject,
  twoDeviceProject,
} from "./projects.mjs";

const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };
const devices = twoDeviceProject();
const shortHash = (i) => devices.hashes[i].slice(0, 7);

/** Returns the y axis, the curves and the markers of each chart on the page. */
const chartsOf = (page) =>
  page.locator("canvas").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const { data, scales } = window.Chart.getChart(canvas);
      const plain = ({ x, y, low, high, kind }) => ({ x, y, low, high, kind });
      return {
        isLog: scales.y.type === "logarithmic",
        floor: scales.y.min,
        curves: data.datasets
          .filter(({ label }) => label !== undefined)
          .map((set) => set.data.map(plain)),
        marks: data.datasets
          .filter(({ label }) => label === undefined)
          .flatMap((set) => set.data.map(({ kind, x }) => `${kind} ${x}`)),
      };
    }),
  );

/** Opens each kind of page, and the details of one point, and calls assertUsable() on each. */
async function assertAllViewsUsable(site, options) {
  await withPage(
    site,
    "",
    async (page) => {
      await assertUsable(page);
      await waitForNewView(page, () =>
        section(page, "All benchmarks").locator("td.name a").first().click(),
      );
      await waitForNewView(page, () => page.locator("td.number a").first().click());
      await page.locator("#point").waitFor();
      await assertUsable(page);
      for (const address of ["/regressions?show=all", "/compare", "/coverage"]) {
        await goTo(page, address);
        await assertUsable(page);
      }
    },
    options,
  );
}

await test("the overview starts with whether the suite got slower, where and since when", () =>
  withPage(devices.site, "", async (page, requests) => {
    assert.deepEqual(await page.locator("h2").allTextContents(), [
      "Time of the whole suite",
      "Where, and since when",
      "Standing regressions",
      "Broken cells",
      "All benchmarks",
    ]);
    // On the GPU 3 of 12 cells get 1.35 times slower. On the CPU 6 of 12 do, for a while.
    const [{ curves, marks }] = await chartsOf(page);
    const [cpu, gpu] = curves;
    for (const [level, expected] of [
      [cpu[14].y, 1.35 ** 0.5],
      [cpu[30].y, 1],
      [gpu[20].y, 1],
      [gpu[39].y, 1.35 ** 0.25],
    ])
      assert.ok(Math.abs(level / expected - 1) < 0.015, `${level} is not ${expected}`);
    assert.deepEqual(marks, ["tag 15", "worse 27"]);

    const heat = await page
      .locator("a.heat-row")
      .evaluateAll((rows) =>
        rows.map((row) => [
          row.firstChild.textContent,
          ...[...row.querySelectorAll("rect:not(.heat-same)")].map(
            (tile) => `${tile.classList[0]} ${tile.getAttribute("x")}`,
          ),
        ]),
      );
    assert.deepEqual(
      heat.map((row) => row.slice(0, 2)),
      [
        ["gemm", "heat-worse 27"],
        ["fft", "heat-worse 9"],
      ],
    );
    assert.equal(heat[1].at(-1), "heat-failed 37");

    assert.match(
      await page.locator("h3").textContent(),
      new RegExp(`up to 1.3\\d× worse in 3 series at ${shortHash(27)}`),
    );
    assert.equal(
      await page.getByRole("link", { name: "diff" }).getAttribute("href"),
      `https://example.invalid/c/${devices.hashes[27]}`,
    );
    await page.locator(".step-plot .after").waitFor();
    assert.deepEqual(
      (await rowsOf(section(page, "Broken cells"))).map((row) => row.slice(0, 3)),
      [["fft n=8192 precision=double", GPU, "✕ failed"]],
    );
    // It loads no run, and only the history that it plots.
    const loaded = requests.map(
      (url) => /^data\/(series|run)/.exec(url.slice(devices.site.length))?.[1],
    );
    assert.deepEqual(loaded.filter(Boolean), ["series"]);
    await waitForNewView(page, () => page.locator("a.heat-row").first().click());
    assert.equal(await page.locator("h1").textContent(), "gemm");
  }));

await test("back returns to the same place, and the theme is remembered", () =>
  withPage(devices.site, "", async (page) => {
    const link = page.locator("td.name a").last();
    await link.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    assert.ok(top > 500);
    assert.equal((await section(page, "All benchmarks").locator("th").first().boundingBox()).y, 0);
    await waitForNewView(page, () => link.click());
    await waitForNewView(page, () => page.goBack());
    assert.equal(await page.evaluate(() => scrollY), top);

    await waitForNewView(page, () => page.locator("#theme").click());
    await page.reload();
    await page.waitForSelector("main[aria-busy=false]");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
  }));

await test("a finger zooms, and so do two", () =>
  withPage(
    devices.site,
    "#/benchmark?name=gemm",
    async (page) => {
      const session = await page.context().newCDPSession(page);
      for (const strokes of [
        [[150, 250]],
        [
          [180, 130],
          [220, 270],
        ],
      ]) {
        await goTo(page, "/benchmark?name=gemm");
        await page.locator("canvas").first().scrollIntoViewIfNeeded();
        const y = (await page.locator("canvas").first().boundingBox()).y + 100;
        const touch = (type, share) =>
          session.send("Input.dispatchTouchEvent", {
            type,
            touchPoints:
              share === undefined
                ? []
                : strokes.map(([from, to], id) => ({ id, y, x: from + share * (to - from) })),
          });
        await touch("touchStart", 0);
        for (const share of [0.3, 0.6, 1]) await touch("touchMove", share);
        await waitForNewView(page, () => touch("touchEnd"));
        const { length } = (await chartsOf(page))[0].curves[0];
        assert.ok(length > 8 && length < 20, `${length}`);
      }
    },
    { ...PHONE, hasTouch: true },
  ));

await test("an address says what of it is not known, and one with only an old side gets its new one", () =>
  withPage(devices.site, "", async (page) => {
    for (const [address, message] of [
      ["/benchmark?name=fft&base=f00d", /no results for "f00d"/],
      ["/benchmark?name=fft&metric=speed", /metric=speed is not known/],
      ["/benchmark?name=fft&x=axis:m", /x=axis:m is not known.*axis:n/],
      ["/benchmark?name=fft&cell=n%3D1", /cell=n=1 is not known/],
      ["/regressions?show=worse", /show=worse is not known/],
      ["/coverage?devise=cpu", /no setting "devise"/],
      ["/?machine=other", /No result has the machine "other"/],
    ]) {
      await goTo(page, address);
      assert.match(await page.getByRole("status").textContent(), message);
    }
    await goTo(page, "/compare?old=v1.0");
    assert.ok(page.url().endsWith(`old=v1.0&new=${devices.hashes[39]}`));
  }));

await test("search and filters narrow it, are in the address, and back undoes them", () =>
  withPage(devices.site, "", async (page) => {
    const count = async () => (await rowsOf(section(page, "All benchmarks"))).length;
    await page.getByRole("searchbox").fill("GEMM single");
    assert.equal(await count(), 6);
    await waitForNewView(page, () => page.getByLabel("device").selectOption(CPU));
    assert.equal(await count(), 3);
    await page.reload();
    await page.waitForSelector("main[aria-busy=false]");
    assert.equal(await count(), 3);
    await waitForNewView(page, () => page.goBack());
    assert.equal(await count(), 6);
  }));

await test("the regressions are those of the command, and fixed ones are apart", () =>
  withPage(devices.site, "#/regressions?show=all", async (page) => {
    const { steps } = JSON.parse(devices.bstore("regressions", "--all", "--format", "json"));
    const lines = `${await downloaded(page, "Download CSV")}`
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(","));
    assert.deepEqual(
      lines.map((line) => [line[1], line[3], line[7], line.at(-1)].join()).sort(),
      steps.map((step) => [step.device, step.benchmark, step.commit, step.status].join()).sort(),
    );
    await goTo(page, "/regressions?show=fixed");
    assert.match(await page.locator("h3").textContent(), new RegExp(`${shortHash(9)} fixed`));
  }));

await test("a history has a panel for each device, with intervals, steps, tags and failures, and loads only its own data", () =>
  withPage(
    devices.site,
    "#/benchmark?name=fft&cell=n%3D8192+precision%3Ddouble",
    async (page, requests) => {
      const [cpu, gpu] = await chartsOf(page);
      assert.ok(
        cpu.curves[0].length === 40 &&
          cpu.curves[0].every(({ y, low, high }) => low < y && y < high),
      );
      assert.deepEqual(cpu.marks, ["tag 15", "past 9", "better 19"]);
      assert.deepEqual(gpu.marks, ["tag 15", "failed 37", "failed 38", "failed 39"]);
      assert.equal(requests.filter((url) => /data\/(series|run|overview)/.test(url)).length, 1);
    },
  ));

await test("values toggle, an axis can be x, and a history can be relative, logarithmic and zoomed", () =>
  withPage(devices.site, "#/benchmark?name=gemm", async (page) => {
    await page.getByRole("button", { name: "single" }).focus();
    await waitForNewView(page, () => page.keyboard.press("Enter"));
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "single");
    assert.equal((await chartsOf(page))[0].curves.length, 3);
    await waitForNewView(page, () => page.getByRole("button", { name: "one panel" }).click());
    assert.deepEqual(
      (await chartsOf(page)).map(({ curves }) => curves.length),
      [6],
    );

    await goTo(page, "/benchmark?name=gemm&x=axis:n");
    assert.deepEqual(
      (await chartsOf(page))[0].curves.map((dots) => dots.map(({ x }) => x)),
      Array(2).fill([256, 1024, 8192]),
    );

    await goTo(page, "/benchmark?name=gemm&log=1");
    const [{ floor, curves }] = await chartsOf(page);
    const ys = curves.flat().flatMap(({ y }) => y || []);
    const [min, max] = [Math.min(...ys), Math.max(...ys)];
    assert.ok(floor < min && min / floor < (max / min) ** 0.07, `${floor} ${min} ${max}`);

    await goTo(page, "/benchmark?name=gemm&base=v1.0&log=1");
    const [chart] = await chartsOf(page);
    assert.ok(chart.isLog && chart.curves.every((dots) => dots[15].y === 1 && dots[16].y !== 1));
    await page.locator("canvas").first().scrollIntoViewIfNeeded();
    const { x, y, width } = await page.locator("canvas").first().boundingBox();
    await page.mouse.move(x + width / 2, y + 100);
    await page.mouse.down();
    await page.mouse.move(x + (width * 3) / 4, y + 100, { steps: 3 });
    await waitForNewView(page, () => page.mouse.up());
    const { length } = (await chartsOf(page))[0].curves[0];
    assert.ok(
      length > 8 && length < 13 && !page.url().includes("point="),
      `${length} ${page.url()}`,
    );
    assert.equal(`${await downloaded(page, "CSV")}`.trim().split("\n").length, 1 + 6 * length);
    assert.equal(`${(await downloaded(page, "PNG")).subarray(1, 4)}`, "PNG");
  }));

await test("the comparison sorts, and its plot downloads", () =>
  withPage(devices.site, "#/compare?old=v1.0", async (page) => {
    assert.match((await rowsOf(page))[0].at(-1), /broken/);
    await waitForNewView(page, () => page.getByRole("link", { name: "ratio" }).click());
    assert.match((await rowsOf(page))[0].at(-1), /improved/);
    assert.equal(`${(await downloaded(page, "PNG")).subarray(1, 4)}`, "PNG");
  }));

await test("an address that leads nowhere says so", () =>
  withPage(devices.site, "", async (page) => {
    for (const [address, message] of [
      ["/nowhere", /no such page/],
      ["/benchmark?name=gem", /no benchmark "gem"/],
      ["/compare?old=f00d", /no results for "f00d"/],
    ]) {
      await goTo(page, address);
      assert.match(await page.getByRole("alert").textContent(), message);
    }
  }));

await test("every view is usable, light and wide or dark and on a phone", async () => {
  await assertAllViewsUsable(devices.site);
  await assertAllViewsUsable(devices.site, PHONE);
});

await test("preview serves a site under a sub-path, with a self-only policy", async () => {
  devices.write("outside.txt", "private");
  devices.publish("--output", "served/sub/path").publish("--output", "served");
  const server = devices.start("preview", "--output", "served");
  try {
    const [root] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, "data"));
    assert.equal((await fetch(root)).headers.get("content-security-policy"), "default-src 'self'");
    assert.equal((await fetch(`${root}%2e%2e%2foutside.txt`)).status, 404);
    await withPage(`${root}sub/path/`, "#/benchmark?name=fft", async (page) => {
      assert.equal((await chartsOf(page)).length, 2);
      assert.ok((await downloaded(page, "PNG")).length > 1000);
      await goTo(page, "/compare");
      assert.equal((await rowsOf(page)).length, 24);
    });
  } finally {
    server.kill();
  }
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

await test("an empty store says how to fill it", () => {
  const project = new Project();
  project.bstore("import", project.write("one.csv", "commit,benchmark,time\nc1,a,1\n"));
  project.bstore("rm", "c1");
  return withPage(project.publish().site, "", async (page) => {
    assert.equal(await page.locator("h1").textContent(), "No results yet");
    await assertUsable(page);
  });
});

const measured = scriptedProject();

await test("one commit is enough for every view", () =>
  assertAllViewsUsable(measured.publish().site));

await test("coverage gives each status with its reason", () =>
  withPage(measured.site, "#/coverage?problems=1&q=codec", async (page) => {
    const [[cell, status], ...others] = await rowsOf(page);
    assert.deepEqual([cell, others], ["codec k=huge", []]);
    assert.match(status, /skipped\s.*900 TiB/);
  }));

await test("a point has its samples, command and provenance, and a receipt that imports", async () => {
  measured.record({ breaks: ["fail"] });
  await withPage(measured.publish().site, "#/benchmark?name=codec", async (page) => {
    assert.match(await page.locator("dl").first().textContent(), /^Runs\S*doubles\/report steady/);
    await waitForNewView(page, () => page.getByRole("link", { name: "298 µs" }).click());
    await waitForNewView(page, () => page.getByRole("button", { name: "Earlier" }).click());
    const text = await page.locator("#point").textContent();
    for (const part of [
      measured.first.slice(0, 7),
      "297 µs3 samples299 µs",
      "one frame",
      "run --rounds 3",
      "doubles/report steady",
      "host kernel",
    ])
      assert.ok(text.includes(part), `no ${part} in ${text}`);
    const other = new Project();
    other.bstore("import", other.write("run.jsonl", await downloaded(page, "Download receipt")));
    const resultsOf = (project) =>
      JSON.parse(project.bstore("show", measured.first, "--samples", "--format", "json")).results;
    assert.deepEqual(resultsOf(other), resultsOf(measured));
    await waitForNewView(page, () => page.keyboard.press("Escape"));
    assert.equal(await page.locator("#point").count(), 0);
  });
});

await test("a cell that now fails shows no older value of any metric as its latest", () =>
  withPage(measured.site, "#/?q=breaks", async (page) => {
    assert.deepEqual(
      (await rowsOf(section(page, "All benchmarks"))).map((row) => row[1]),
      ["✕ failed"],
    );
    await goTo(page, "/benchmark?name=codec&metric=peak_rss");
    assert.deepEqual((await chartsOf(page))[0].marks, ["failed 1", "skipped 0", "skipped 1"]);
  }));

await test("a new version breaks the line and keeps the old points, and a change of provenance is marked", () => {
  measured.configure("2");
  measured.options.env.OMP_NUM_THREADS = "7";
  measured.record({});
  return withPage(
    measured.publish().site,
    "#/benchmark?name=codec&cell=k%3Dsteady",
    async (page) => {
      const [{ curves, marks }] = await chartsOf(page);
      assert.deepEqual(
        curves[0].map(({ y }) => Math.round(y * 1e6)),
        [298, 298, NaN, 298],
      );
      assert.deepEqual(marks, ["change 2", "version 2"]);
    },
  );
});

await test("awkward names stay text, on the page and in CSV", () =>
  withPage(measured.site, "", async (page) => {
    await waitForNewView(page, () => page.getByRole("link", { name: HOSTILE }).first().click());
    assert.equal(await page.locator("h1").textContent(), HOSTILE);
    assert.equal((await rowsOf(page))[0][0], `●__proto__=${HOSTILE}`);
    assert.ok(`${await downloaded(page, "CSV")}`.includes(`,"'${HOSTILE.replaceAll('"', '""')}",`));
    await waitForNewView(page, () => page.getByRole("link", { name: "unqualified" }).click());
    assert.match(await page.locator("#point").textContent(), /Checkfailed/);
  }));

await test("a redacted site works, and offers no receipt", async () => {
  await assertAllViewsUsable(measured.publish("--redact").site, PHONE);
  await withPage(measured.site, "#/benchmark?name=codec", async (page) => {
    await waitForNewView(page, () => page.getByRole("link", { name: "298 µs" }).click());
    assert.doesNotMatch(await page.locator("#point").textContent(), /receipt|--rounds/);
  });
});

for (const [name, options] of [
  ["asv-numpy", {}],
  ["asv-django", PHONE],
])
  await test(`every view of ${name} is usable`, { skip: lacksPublicData }, () =>
    assertAllViewsUsable(importedProject(name).site, options),
  );

await browser.close();
