/* Opens sites in Chromium. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { chromium } from "playwright-core";

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
  encoding: "utf8",
}).trim();
export const browser = await chromium.launch({
  executablePath,
  chromiumSandbox: process.getuid() !== 0,
});

/* Does what changes the address, and waits for the new view. */
export async function waitForNewView(page, action) {
  await page.evaluate(() => (document.querySelector("main").ariaBusy = "true"));
  await action();
  await page.waitForSelector("main[aria-busy=false]");
}

export const goTo = (page, address) =>
  waitForNewView(page, () => page.evaluate((hash) => (location.hash = hash), address));

/* Every visit must also pass without an error, a script injected, or a request that leaves the site. */
export async function withPage(site, address, body, options = {}) {
  const page = await browser.newPage(options);
  const [problems, requests] = [[], []];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  try {
    await page.goto(`${site}index.html${address}`);
    await page.waitForSelector("main[aria-busy=false]");
    await body(page, requests);
    assert.deepEqual(problems, []);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(site) && !url.startsWith("blob:")),
      [],
    );
    assert.equal(await page.evaluate(() => window.hacked), undefined);
  } finally {
    await page.close();
  }
}

/* It shows no error, axe-core finds no fault, and the page is no wider than the screen. */
export async function assertUsable(page) {
  assert.deepEqual(await page.getByRole("alert").allTextContents(), []);
  if (!(await page.evaluate(() => window.axe !== undefined))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes[0].html}`),
    [],
  );
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    page.url(),
  );
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name }).first().click(),
  ]);
  return readFileSync(await download.path());
}

export const rowsOf = (scope) =>
  scope
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim())));

export const section = (page, name) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
