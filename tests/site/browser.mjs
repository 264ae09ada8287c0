/* Helpers that open a published site in Chromium and read its pages. Importing this module
 * starts the browser, which the test file must close. */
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

/** Runs an action that changes the URL, and waits until the new view has been drawn. */
export async function waitForNewView(page, action) {
  await page.evaluate(() => (document.querySelector("main").ariaBusy = "true"));
  await action();
  await page.waitForSelector("main[aria-busy=false]");
}

/** Opens another view of the site, given the part of its URL after "#". */
export const goTo = (page, address) =>
  waitForNewView(page, () =>
    page.evaluate((hash) => {
      const before = location.href;
      location.hash = hash;
      if (location.href === before) dispatchEvent(new Event("hashchange"));
    }, address),
  );

/**
 * Opens `address` of a site in a new page, calls `body` with the page and the list of URLs that it
 * has requested, and closes it. Fails if the page logged an error, ran an injected script, or
 * requested anything outside the site. `options` are those of Playwright's newPage().
 */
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

/**
 * Asserts that the page shows no error, that axe-core finds no fault of accessibility, and that it
 * is no wider than the screen.
 */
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

/**
 * Clicks the first button with this name in a page or a locator, and returns the bytes of the file
 * that it saves.
 */
export async function downloaded(scope, name) {
  const [download] = await Promise.all([
    (scope.page?.() ?? scope).waitForEvent("download"),
    scope.getByRole("button", { name }).first().click(),
  ]);
  return readFileSync(await download.path());
}

/** Returns the text of each cell of each table row within a page or a locator. */
export const rowsOf = (scope) =>
  scope
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim())));

/** Returns a locator for the section with exactly this heading. */
export const section = (page, name) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
