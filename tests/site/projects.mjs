/* The projects whose sites are tested. `make check` sets BUILD. */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const HOSTILE = `=<img src=x onerror="window.hacked=1">&</script>|µ #?='\\`;
export const [CPU, GPU] = ["cpu:generated", "cuda:generated"];

const sourceRoot = fileURLToPath(new URL("../..", import.meta.url));
const program = join(process.env.BUILD ?? join(sourceRoot, "build"), "bstore");
const archives = join(sourceRoot, "../shared/data/asv");
export const lacksPublicData = !existsSync(archives) && "no ../shared/data";

export class Project {
  constructor() {
    this.folder = mkdtempSync(join(tmpdir(), "bstore site "));
    this.site = pathToFileURL(join(this.folder, ".bstore/html/")).href;
    this.options = {
      cwd: this.folder,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      env: {
        ...process.env,
        HOME: this.folder,
        GIT_CONFIG_NOSYSTEM: "1",
        BSTORE_LOCK_DIR: this.folder,
        BSTORE_MACHINE: "box",
      },
    };
    process.on("exit", () => rmSync(this.folder, { recursive: true }));
  }

  bstore(...args) {
    const { status, stdout, stderr } = spawnSync(program, args, this.options);
    assert.ok([0, 1, 3].includes(status) && !stderr.includes("Sanitizer"), stderr);
    return stdout;
  }

  start(...args) {
    return spawn(program, args, this.options);
  }

  git(args, input) {
    return execFileSync(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args],
      { ...this.options, input },
    ).trim();
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return name;
  }

  publish(...args) {
    this.bstore("publish", ...args);
    return this;
  }
}

/* Forty commits on two devices. `gemm` gets slower on the GPU at the 28th; `fft` on the CPU from the 10th to the 20th. */
export function twoDeviceProject() {
  const project = new Project();
  project.git(["init", "--quiet", "--initial-branch=main"]);
  const commit = (i) =>
    `commit refs/heads/main\ncommitter test <test@example.invalid> ${1.7e9 + 86400 * i} +0000\ndata <<END\nChange ${i}\nEND\n`;
  project.git(["fast-import", "--quiet"], Array.from({ length: 40 }, (_, i) => commit(i)).join(""));
  project.hashes = project.git(["rev-list", "--reverse", "main"]).split("\n");
  project.git(["tag", "v1.0", project.hashes[15]]);
  let seed = 1;
  const noise = (size) => 1 + size * ((seed = (seed * 16807) % 2147483647) / 2147483647 - 0.5);
  const rows = ["commit,device,benchmark,param:n,param:precision,time"];
  for (const [i, hash] of project.hashes.entries())
    for (const device of [CPU, GPU])
      for (const benchmark of ["fft", "gemm"])
        for (const n of [256, 1024, 8192])
          for (const precision of ["single", "double"]) {
            const isSlow =
              device === GPU
                ? benchmark === "gemm" && precision === "double" && i >= 27
                : benchmark === "fft" && i >= 9 && i < 19;
            const isBroken =
              device === GPU &&
              benchmark === "fft" &&
              n === 8192 &&
              precision === "double" &&
              i >= 37;
            const time =
              1e-6 *
              n ** 0.7 *
              (device === GPU ? 0.3 : 2) *
              (precision === "double" ? 1.6 : 1) *
              (isSlow ? 1.35 : 1) *
              noise(0.03);
            for (let round = 0; round < 5; round++)
              rows.push(
                [
                  hash,
                  device,
                  benchmark,
                  n,
                  precision,
                  isBroken ? "inf" : time * noise(0.04),
                ].join(),
              );
          }
  project.write(
    "bstore.json",
    JSON.stringify({
      project: "Example",
      commit_url: "https://example.invalid/c/",
      benchmarks: [{ name: "none", command: ["true"] }],
    }),
  );
  project.bstore("import", project.write("rows.csv", rows.join("\n")));
  return project.publish();
}

/* Commands that are really run, with scripted times and awkward names. `record` commits and measures. */
export function scriptedProject() {
  const project = new Project();
  const benchmarks = [
    {
      name: "codec",
      command: [join(sourceRoot, "tests/doubles/report"), "{k}"],
      params: { k: ["steady", "slows", "breaks", "huge"] },
      cells: [{ when: { k: "huge" }, memory: "900 TiB" }],
      boundary: "one frame",
    },
    { name: HOSTILE, command: ["true"], params: { ["__proto__"]: [HOSTILE] }, check: ["false"] },
  ];
  project.configure = (version) =>
    project.write(
      "bstore.json",
      JSON.stringify({
        project: HOSTILE,
        threshold_pct: 50,
        benchmarks: [{ ...benchmarks[0], version }, benchmarks[1]],
      }),
    );
  project.script = (scripts) => {
    const line = (value) =>
      value === "fail" ? value : JSON.stringify({ time: { value, unit: "us" } });
    for (const [name, times] of Object.entries(scripts))
      project.write(`${name}.jsonl`, `${times.map(line).join("\n")}\n`);
  };
  project.record = (scripts) => {
    project.script(scripts);
    project.git(["add", "--all"]);
    project.git(["commit", "--quiet", "--allow-empty", "--message", HOSTILE]);
    project.bstore("run", "--rounds", "3", "--record-unqualified");
    return project.git(["rev-parse", "HEAD"]);
  };
  project.git(["init", "--quiet", "--initial-branch=main"]);
  project.configure("1");
  project.first = project.record({ steady: [298, 297, 299], slows: [100, 101, 99], breaks: [5] });
  return project;
}

export function importedProject(name) {
  const project = new Project();
  execFileSync("tar", ["--extract", "--file", join(archives, `${name}.tar.xz`)], project.options);
  project.bstore("import", name);
  return project.publish();
}
