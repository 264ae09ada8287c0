/* Lets the visitor save files that the page generates. */

/**
 * Makes the browser save `content` under this file name.
 * @param {string} name
 * @param {Blob} content
 */
function download(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Formats one field of a CSV file. Text that a spreadsheet would run as a formula is prefixed with
 * an apostrophe, and a number that is not finite becomes an empty field.
 * @param {unknown} value
 * @returns {string}
 */
function csvField(value) {
  if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
  const text = `${value ?? ""}`.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Saves the rows as NAME.csv, with their keys as the header.
 * @param {string} name
 * @param {Record<string, unknown>[]} rows all with the same keys, in the same order
 */
function downloadCsv(name, rows) {
  const lines = [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map(
    (row) => `${row.map(csvField).join(",")}\n`,
  );
  download(`${name}.csv`, new Blob(lines, { type: "text/csv" }));
}
