/* Usage: pages.mjs SITE. Prints what its views load, and how long typing and scrolling take. */
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], {
  encoding: "utf8",
}).trim();
const browser = await chromium.launch({
  executablePath,
  chromiumSandbox: process.getuid?.() !== 0,
});

/**
 * @param {string} title
 * @param {string} address
 */
async function open(title, address) {
  const page = await browser.newPage();
  let bytes = 0;
  page.on("request", (request) => (bytes += statSync(fileURLToPath(request.url())).size));
  await page.goto(`${pathToFileURL(process.argv[2])}/index.html${address}`);
  await page.waitForSelector("main[aria-busy=false]");
  const ready = await page.evaluate(() => performance.now());
  console.log(`| ${title} | ${ready.toFixed(0)} ms, ${(bytes / 1000).toFixed(0)} kB loaded | | |`);
  return page;
}

const overview = await open("The overview of 2,000 series by 1,000 commits", "");
const [typing, scrolling] = await overview.evaluate(async () => {
  /** @type {(count: number, act: (i: number) => void) => Promise<string>} */
  const frames = async (count, act) => {
    const times = [];
    for (let i = 0; i < count; i++) {
      const start = performance.now();
      act(i);
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - start);
    }
    times.sort((a, b) => a - b);
    return `${times[count >> 1].toFixed(0)} ms, at most ${times[count - 1].toFixed(0)}`;
  };
  const input = /** @type {HTMLInputElement} */ (document.querySelector("input"));
  input.focus();
  const type = (/** @type {number} */ i) => {
    input.value = "module12.Suite123".slice(0, Math.min(i + 1, 33 - i));
    input.dispatchEvent(new Event("input"));
  };
  const typed = await frames(34, type);
  input.blur();
  return [typed, await frames(300, () => scrollBy(0, 60))];
});
console.log(
  `| A frame of typing in its search | ${typing} | | |\n| A frame of scrolling | ${scrolling} | | |`,
);
await overview.close();
await open("A link to one benchmark", "#/benchmark?name=module0.Suite0.time_call");
await browser.close();
