/* Builds the projects whose sites are tested. They run the bstore in the folder $BUILD, which
 * `make check` sets. */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** A name that would break HTML, a script, a URL or a CSV file if it were not escaped. */
export const HOSTILE = `=<img src=x onerror="window.hacked=1">&</script>|µ #?='\\`;
export const [CPU, GPU] = ["cpu:generated", "cuda:generated"];

const sourceRoot = fileURLToPath(new URL("../..", import.meta.url));
const program = join(process.env.BUILD ?? join(sourceRoot, "build"), "bstore");
const archives = join(sourceRoot, "../shared/data/asv");
/** The reason to skip the tests on public asv results, or false if those are present. */
export const lacksPublicData = !existsSync(archives) && "no ../shared/data";

/** A temporary folder in which bstore and git run. It is removed when the process exits. */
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

  /** Runs bstore and returns its output. A regression or a failed cell is not an error here. */
  bstore(...args) {
    const { status, stdout, stderr } = this.attempt(...args);
    assert.notEqual(status, 2, stderr);
    return stdout;
  }

  /** Runs bstore, which may refuse. Returns its `status`, `stdout` and `stderr`. */
  attempt(...args) {
    const ended = spawnSync(program, args, this.options);
    assert.ok(
      [0, 1, 2, 3].includes(ended.status) && !ended.stderr.includes("Sanitizer"),
      ended.stderr,
    );
    return ended;
  }

  /** Starts bstore without waiting for it. The caller ends the process that this returns. */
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

  /** Writes a file into the project's folder, and returns its name. */
  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return name;
  }

  publish(...args) {
    this.bstore("publish", ...args);
    return this;
  }
}

/**
 * Returns a published project with imported results of forty commits, `hashes`, on two devices. On
 * the GPU, `gemm` in double precision is slower from commit 27 (counting from 0), and one cell of
 * `fft` fails from commit 37. On the CPU, `fft` is slower from commit 9 to commit 18.
 */
export function twoDeviceProject() {
  const project = new Project();
  project.git(["init", "--quiet", "--initial-branch=main"]);
  const commit = (i) =>
    `commit refs/heads/main\ncommitter test <test@example.invalid> ${1.7e9 + 86400 * i} +0000\ndata <<END\nChange ${i}\nEND\n`;
  project.git(["fast-import", "--quiet"], Array.from({ length: 40 }, (_, i) => commit(i)).join(""));
  project.hashes = project.git(["rev-list", "--reverse", "main"]).split("\n");
  project.git(["tag", "v1.0", project.hashes[15]]);
  // The Park-Miller generator, so that every test run has the same data.
  let seed = 1;
  const noise = (size) => {
    seed = (seed * 16807) % 2147483647;
    return 1 + size * (seed / 2147483647 - 0.5);
  };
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

/**
 * Returns a project whose commands really run, but report scripted times. It has one measured
 * commit, `first`. `configure(version)` sets the benchmark's version, `script(times)` sets the
 * times that cells will report, in microseconds, and `record(times)` also commits and measures, and
 * returns the hash.
 */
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

/** Returns a published project with the results in one of the public asv archives. */
export function importedProject(name) {
  const project = new Project();
  execFileSync("tar", ["--extract", "--file", join(archives, `${name}.tar.xz`)], project.options);
  project.bstore("import", name);
  return project.publish();
}

/** A project for tests/doubles/noisy-worker. `record` commits and measures its two cells. */
export function noisyProject() {
  const project = new Project();
  project.git(["init", "--quiet"]);
  const benchmarks = [{ program: join(sourceRoot, "tests/doubles/noisy-worker") }];
  project.write("bstore.json", JSON.stringify({ benchmarks }));
  project.record = (factor, variables) => {
    project.write("work", `same 1\nslows ${factor}\n`);
    project.git(["add", "bstore.json", "work"]);
    project.git(["commit", "--quiet", "--message", `factor ${factor}`]);
    Object.assign(project.options.env, { CLOCK: "1" }, variables);
    project.bstore("run", "--rounds", "3");
    return project.git(["rev-parse", "HEAD"]);
  };
  return project;
}
