/* Asserts that a page of a site says what the command line says. */
import assert from "node:assert/strict";
import { downloaded, goTo, rowsOf } from "./browser.mjs";

/** Returns an object for each row of a downloaded CSV file, keyed by the names in its header. */
export function parseCsv(text) {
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
export const keyOf = (row) =>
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

export const csvOf = async (page, name = "CSV") => parseCsv(`${await downloaded(page, name)}`);

/** `shown` is a field of a CSV file, and `expected` a number or null. */
export function assertClose(shown, expected, tolerance, what) {
  assert.ok(
    expected === null
      ? shown === ""
      : shown !== "" && Math.abs(shown - expected) <= tolerance * Math.abs(expected),
    `${what} is ${shown}, not ${expected}`,
  );
}

/** Clicks each "Show more" until the page has all its rows. */
export const unfold = (page) =>
  page.evaluate(() => {
    for (
      let more;
      (more = [...document.querySelectorAll(".table > button, .growing > button")].find(
        ({ hidden }) => !hidden,
      ));
    )
      more.click();
  });

/** Returns the texts of the numbers and the verdict of each row that `compare` prints. */
function printedRows(text) {
  let header;
  return text.split("\n").flatMap((line) => {
    const cells = line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim().replace(/\\|\*\*/g, ""));
    if (cells[0] === "cell") header = cells;
    if (!line.startsWith("|") || cells === header || /^:?-+:?$/.test(cells[0])) return [];
    const of = (...names) => cells[header.findIndex((name) => names.includes(name))] ?? "";
    // The site repeats this part of the note beside the value.
    const mark = (side) =>
      of("note").includes(`${side} side is implausible`) ? " (implausible)" : "";
    return [
      [
        of("old", "A") + mark("first"),
        of("new", "B") + mark("second"),
        `${of("ratio", "B/A")} ${of("interval")}`.trim(),
        of("verdict"),
      ].join("|"),
    ];
  });
}

async function assertSameTable(project, page, args) {
  const printed = project.bstore("compare", "--format", "markdown", "--all", ...args);
  const plain = (text) => text.replace(/^[^\w-] /, "").replace(/\s+/g, " ");
  const shown = (await rowsOf(page)).map((row) => {
    const [old, newer, ratio, , verdict] = row.slice(-5);
    return [old, newer, ratio, verdict.split("\n")[0]].map(plain).join("|");
  });
  // A long report has only its worst rows.
  const expected = new Set(printedRows(printed));
  const isCut = printed.includes("more rows are left out");
  assert.deepEqual(new Set(shown.filter((row) => !isCut || expected.has(row))), expected);

  const lines = printed
    .replaceAll("\\", "")
    .split("\n")
    .map((line) => line.replace(/^- /, "").trim());
  const sentences = await page.locator(".summary, .boundaries p").allTextContents();
  const isSummary =
    /^(The geometric|The whole run|\d+ times? w|The processor|The sides ran|\S+ Timed on)/;
  assert.deepEqual(sentences.sort(), lines.filter((line) => isSummary.test(line)).sort());
}

/** Within each context, the rows must have the order of `--sort verdict`, apart from its ties. */
function assertWorstFirst(rows, expected) {
  const order = (list) =>
    list
      .toSorted((a, b) =>
        keyOf({ ...a, benchmark: "", cell: "", metric: "" }).localeCompare(
          keyOf({ ...b, benchmark: "", cell: "", metric: "" }),
        ),
      )
      .map(
        ({ verdict, ratio }) =>
          `${verdict} ${ratio > 0 && Number(ratio) !== 1 ? Number(ratio).toPrecision(5) : ""}`,
      );
  assert.deepEqual(order(rows), order(expected));
}

/**
 * Asserts that the Compare page with this `query` agrees with `bstore compare` with these `args`, or
 * that both refuse. Returns the command's report, or undefined if it refused.
 */
export async function assertSameComparison(project, page, query, args) {
  await goTo(page, `/compare?${new URLSearchParams(query)}`);
  const { status, stdout, stderr } = project.attempt(
    "compare",
    "--format",
    "json",
    "--sort",
    "verdict",
    ...args,
  );
  if (status === 2) {
    const [said] = await page.locator(".obstacle, [role=alert]").allTextContents();
    assert.ok(said, `${page.url()} shows a comparison, but: ${stderr}`);
    assert.equal(/did not build/.test(said), /did not build/.test(stderr), `${said} ${stderr}`);
    return undefined;
  }
  const report = JSON.parse(stdout);
  await unfold(page);
  const warnings = await page.locator(".warnings p").allTextContents();
  assert.deepEqual(warnings.map((warning) => warning.slice(2)).sort(), report.warnings.toSorted());
  if (report.rows.length === 0) return report;

  const rows = await csvOf(page);
  const verdicts = (list) =>
    list.map((row) => `${keyOf(row)}: ${row.verdict}, ${row.note ?? ""}`).sort();
  assert.deepEqual(verdicts(rows), verdicts(report.rows));
  const byKey = new Map(rows.map((row) => [keyOf(row), row]));
  for (const row of report.rows)
    for (const field of ["old", "new", "ratio", "low", "high"])
      assertClose(byKey.get(keyOf(row))[field], row[field], 1e-7, `${keyOf(row)}: the ${field}`);
  assertWorstFirst(rows, report.rows);
  await assertSameTable(project, page, args);
  return report;
}
