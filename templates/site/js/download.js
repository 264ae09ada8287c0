/* Files that a page makes. */

/**
 * @param {string} name
 * @param {Blob} content
 */
function download(name, content) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Text that a spreadsheet would take for a formula gets an apostrophe.
 * @param {unknown} value
 * @returns {string}
 */
function csvField(value) {
  if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
  const text = `${value ?? ""}`.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {string} name
 * @param {Record<string, unknown>[]} rows which have the same keys
 */
function downloadCsv(name, rows) {
  const lines = [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map(
    (row) => `${row.map(csvField).join(",")}\n`,
  );
  download(`${name}.csv`, new Blob(lines, { type: "text/csv" }));
}
