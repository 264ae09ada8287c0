/* Makes a project with a random, untidy history: failures, skips, interrupted and smoke runs, failed
 * builds, pairings, new versions, added and dropped cells, a branch, renames and tied start times.
 * Its runs are written as receipts, by the rules of docs/formats.md. */
import { createHash } from "node:crypto";
import { Project } from "./projects.mjs";

export const DEVICES = ["cpu:random", "cuda:random"];
const [MAIN_COMMITS, TOPIC_COMMITS, FORK, EPOCH] = [36, 7, 20, 1.7e9];

/* Receipts */

function encode(value) {
  if (typeof value === "number" && Number.isFinite(value))
    return Buffer.concat([Buffer.from("d"), Buffer.from(Float64Array.of(value + 0).buffer)]);
  if (typeof value === "string") return Buffer.from(`s${value}\0`);
  if (typeof value === "boolean") return Buffer.from(value ? "t" : "f");
  if (value === null || typeof value !== "object") return Buffer.from("n");
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const members = Array.isArray(value)
    ? value
    : Object.keys(value)
        .sort()
        .flatMap((key) => [key, value[key]]);
  return Buffer.concat([Buffer.from(open), encodeAll(members), Buffer.from(close)]);
}

const encodeAll = (values) => Buffer.concat(values.map(encode));
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

function digestOf(run) {
  const keyOf = ({ benchmark, params, metric }) =>
    [benchmark, JSON.stringify(params), metric].join("\0");
  const sorted = run.results.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const parts = sorted.flatMap((result, i) => {
    const { name, version, boundary, cache, reference, params } =
      run.benchmarks[result.declaration];
    const axes = Object.entries(params).flatMap(([axis, values]) => [false, axis, null, ...values]);
    const declared = [
      Buffer.from("b"),
      encodeAll([name, version, boundary, cache, reference, ...axes]),
    ];
    const { metric, unit, better, role, status, reason, qualification, samples, round_sizes } =
      result;
    const own = encodeAll([
      ...[JSON.stringify(result.params), metric, unit, better, role, status, reason, qualification],
      ...[
        Number(result.smoke),
        ...Object.values(result.summary),
        samples.length,
        ...samples,
        ...round_sizes,
        result.details,
      ],
    ]);
    return sorted[i - 1]?.benchmark === name ? [own] : [...declared, own];
  });
  const names = [
    "id",
    "invocation",
    "purpose",
    "machine",
    "device",
    "environment",
    "commit",
    "diff",
    "source",
    "partner",
    "failure",
  ];
  return sha256(
    encodeAll([
      ...names.map((name) => run[name]),
      sha256(Buffer.concat(parts)),
      run.microseconds,
      Number(run.partial),
      run.provenance,
    ]),
  );
}

export function receiptOf(run) {
  const { microseconds, ...fields } = run;
  const fraction = `${microseconds % 1e6}`.padStart(6, "0");
  const started = new Date(Math.floor(microseconds / 1000))
    .toISOString()
    .replace(/\.\d+/, `.${fraction}`);
  const commits = [{ hash: run.commit, parents: null, date: started, subject: "" }];
  return JSON.stringify({
    schema_version: 1,
    sha256: digestOf(run),
    run: { ...fields, started },
    commits,
  });
}

/* Results */

const medianOf = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[(sorted.length - 1) >> 1] / 2 + sorted[sorted.length >> 1] / 2;
};

function momentsOf(values) {
  const mean = values.reduce((a, b) => a + b, 0) / values.length;
  return [
    mean,
    values.reduce((total, value) => total + (value - mean) ** 2, 0) / (values.length - 1),
  ];
}

/** Returns a result whose rounds have one sample each. Without samples, it needs a `status`. */
export function resultOf(fields, samples = []) {
  const [[mean, variance], [log_mean, log_variance]] = [samples, samples.map(Math.log)].map(
    momentsOf,
  );
  const [value, low, high] = [medianOf(samples), Math.min(...samples), Math.max(...samples)];
  const summary = {
    value,
    low,
    high,
    rounds: samples.length,
    mean,
    variance,
    log_mean,
    log_variance,
  };
  if (samples.length === 0) summary.variance = summary.log_variance = NaN;
  return {
    ...{
      params: {},
      metric: "time",
      unit: "seconds",
      better: "lower",
      role: "primary",
      status: "ok",
      reason: null,
    },
    ...{ qualification: "validated", smoke: false, details: {}, declaration: 0, ...fields },
    ...{ samples, round_sizes: samples.map(() => 1), summary },
  };
}

export const declarationOf = (name, params, more) => ({
  ...{
    name,
    params,
    size_axes: [],
    defaults: {},
    version: null,
    boundary: null,
    cache: null,
    reference: null,
  },
  ...more,
});

let runCount = 0;

export function runOf(fields) {
  const id = `00000000-0000-4000-8000-${sha256(`${runCount++}`).slice(0, 12)}`;
  return {
    ...{
      id,
      invocation: id,
      purpose: "run",
      machine: "first",
      device: DEVICES[0],
      environment: "default",
      diff: null,
    },
    ...{
      source: "verified",
      partial: false,
      partner: null,
      failure: null,
      provenance: {},
      benchmarks: [],
      results: [],
    },
    ...fields,
  };
}

/* The history */

class RandomHistory {
  constructor(seed) {
    this.state = parseInt(sha256(`${seed}`).slice(0, 7), 16) + 1;
    this.runs = [];
    [this.newVersion, this.dropped, this.added, this.newKernel] = [1, 2, 3, 4].map(
      () => 8 + this.below(20),
    );
    this.steps = new Map();
  }

  /** The Park-Miller generator. */
  next() {
    this.state = (this.state * 16807) % 2147483647;
    return this.state / 2147483647;
  }

  below = (limit) => Math.floor(this.next() * limit);
  happens = (chance) => this.next() < chance;
  pick = (list) => list[this.below(list.length)];

  suiteAt(place) {
    const sizes = ["1", "2", "3", ...(place >= this.added ? ["4"] : [])];
    return [
      declarationOf(
        "grow",
        { n: sizes },
        { version: place >= this.newVersion ? "2" : "1", boundary: "the call" },
      ),
      ...(place < this.dropped ? [declarationOf("gone", { n: ["1"] })] : []),
      declarationOf("wide", { n: Array.from({ length: 14 }, (_, i) => `${i + 1}`) }),
      declarationOf("score", { n: ["1", "2"] }),
    ];
  }

  /** Returns the true level of a series. About half of them have a step, and some a second. */
  levelOf(series, place, isOnTopic) {
    if (!this.steps.has(series)) {
      const step = () => ({
        at: 4 + this.below(70),
        factor: this.pick([0.6, 0.9, 1.08, 1.12, 1.5, 4]),
      });
      this.steps.set(series, {
        base: 10 ** (4 * this.next() - 5),
        noise: this.pick([0.004, 0.02, 0.12]),
        steps: [step(), step()],
      });
    }
    const { base, noise, steps } = this.steps.get(series);
    const level = steps.reduce(
      (value, { at, factor }) => (place >= at ? value * factor : value),
      base,
    );
    return {
      noise,
      level: level * (isOnTopic && place > FORK + 3 && series.includes("wide 1 ") ? 2 : 1),
    };
  }

  resultsOfCell(run, cell, { place, isOnTopic, rounds }) {
    const measure = (metric) => {
      const { level, noise } = this.levelOf(
        `${cell.benchmark} ${cell.params.n} ${metric} ${run.device}`,
        place,
        isOnTopic,
      );
      const shifted = level * (1 + noise * (this.next() - 0.5));
      return Array.from({ length: rounds }, () =>
        Number((shifted * (1 + noise * (this.next() - 0.5))).toPrecision(4)),
      );
    };
    if (cell.params.n === "14" && run.device === DEVICES[1])
      return [resultOf({ ...cell, status: "skipped", reason: "too large" })];
    if (this.happens(0.03))
      return [
        resultOf({
          ...cell,
          status: this.pick(["failed", "timeout", "skipped"]),
          reason: "by chance",
        }),
      ];
    if (this.happens(0.02))
      return [
        resultOf(
          { ...cell, status: "incorrect", reason: "wrong sum", qualification: "unqualified" },
          measure("time"),
        ),
      ];
    const details = this.happens(0.04) ? { throttled: ["power cap"] } : {};
    const qualification = cell.params.n === "1" ? "validated" : "inherited";
    const results = [
      this.happens(0.03)
        ? resultOf(
            {
              ...cell,
              qualification,
              reason: "implausible: a call takes less time than any launch",
            },
            measure("time").map((value) => value / 1000),
          )
        : resultOf({ ...cell, details, qualification }, measure("time")),
      resultOf(
        { ...cell, metric: "peak_rss", unit: "bytes", role: "diagnostic" },
        measure("rss").map((value) => value * 1e10),
      ),
    ];
    const score = { ...cell, metric: "score", unit: "points", better: "higher" };
    if (cell.benchmark === "score")
      results.push(
        this.happens(0.15)
          ? resultOf({ ...score, status: "failed", reason: "not finite" })
          : resultOf(score, measure("score")),
      );
    return results;
  }

  addRun(where, fields, { rounds = 5, isChosen = () => true, selection = {} } = {}) {
    const { place, isOnTopic, commit, device, microseconds } = where;
    const kernel = isOnTopic ? "6.9" : place >= this.newKernel ? "6.8" : "6.1";
    const variables = this.happens(0.1) ? { OMP_NUM_THREADS: "2" } : {};
    const provenance = { selection, host: { kernel }, variables, ...fields.provenance };
    const run = runOf({
      commit,
      device,
      microseconds,
      benchmarks: this.suiteAt(place),
      ...fields,
      provenance,
    });
    for (const [declaration, { name, params }] of run.benchmarks.entries())
      for (const n of params.n) {
        const cell = {
          benchmark: name,
          params: { n },
          declaration,
          smoke: name === "grow" && n === "1",
        };
        if (isChosen(cell))
          run.results.push(...this.resultsOfCell(run, cell, { place, isOnTopic, rounds }));
      }
    if (run.results.length > 0) this.runs.push(run);
    return run;
  }

  addPairing(older, where) {
    const [old, newer] = [older, where].map((side, i) => {
      const fields = { purpose: "continuous", microseconds: where.microseconds + 5e6 + i };
      const provenance = { side: i === 0 ? "old" : "new", contexts: 1 };
      return this.addRun(
        { ...side, device: where.device },
        { ...fields, provenance },
        { rounds: 12 },
      );
    });
    [old.partner, newer.partner] = [newer.id, old.id];
  }

  measureCommit(where, older) {
    const later = { microseconds: where.microseconds + 9e6 };
    if (this.happens(0.06)) {
      this.runs.push(
        runOf({
          commit: where.commit,
          microseconds: where.microseconds,
          device: "none",
          failure: "make: error",
        }),
      );
      return;
    }
    const isSmoke = this.happens(0.08);
    for (const device of DEVICES) {
      const own = { ...where, device };
      const some = () => this.happens(0.5);
      if (isSmoke)
        this.addRun(own, {}, { isChosen: ({ smoke }) => smoke, selection: { smoke: true } });
      else if (!this.happens(0.07)) this.addRun(own, { partial: this.happens(0.05) });
      if (this.happens(0.1))
        this.addRun(own, { ...later, partial: true }, { rounds: 2, isChosen: some });
      if (this.happens(0.1))
        this.addRun(own, this.happens(0.5) ? later : {}, {
          isChosen: some,
          selection: { bench: ["some"] },
        });
      if (this.happens(0.06)) this.addRun(own, { ...later, diff: "d".repeat(64), source: "dirty" });
      if (older && this.happens(0.06)) this.addPairing(older, own);
    }
  }
}

function makeCommits(project) {
  const commit = (branch, place, from) =>
    `commit refs/heads/${branch}\nmark :${place + (branch === "main" ? 1 : 100)}\n` +
    `committer test <test@example.invalid> ${EPOCH + 86400 * place} +0000\ndata <<END\n${branch} ${place}\nEND\n${from}`;
  const main = Array.from({ length: MAIN_COMMITS }, (_, place) => commit("main", place, ""));
  const topic = Array.from({ length: TOPIC_COMMITS }, (_, i) =>
    commit("topic", FORK + 1 + i, i === 0 ? `from :${FORK + 1}\n` : ""),
  );
  project.git(["init", "--quiet", "--initial-branch=main"]);
  project.git(["fast-import", "--quiet"], [...main, ...topic].join(""));
  return ["main", "main..topic"].map((range) =>
    project.git(["rev-list", "--reverse", range]).split("\n"),
  );
}

/**
 * Returns a published project. `random` makes further choices, `runs` are its receipts' runs, and
 * `tags` has the hash of each tag. The tip of the branch "topic" is not measured.
 */
export function randomProject(seed) {
  const [project, history] = [new Project(), new RandomHistory(seed)];
  const [main, topic] = makeCommits(project);
  const places = [
    ...main.map((commit, place) => ({ commit, place, isOnTopic: false })),
    ...topic.slice(0, -1).map((commit, i) => ({ commit, place: FORK + 1 + i, isOnTopic: true })),
  ];
  let older;
  for (const place of places.filter((_, i) => i === 0 || !history.happens(0.1))) {
    // Old commits that are measured in one go may all have the same start time.
    const day = place.place < 12 ? 12 : place.place;
    const where = { ...place, microseconds: (EPOCH + 86400 * day + 3600 * place.isOnTopic) * 1e6 };
    history.measureCommit(where, older?.isOnTopic === where.isOnTopic ? older : undefined);
    older = where;
  }
  project.tags = Object.fromEntries([5, 11, 12, 25, 30].map((place) => [`v${place}`, main[place]]));
  for (const [tag, hash] of Object.entries(project.tags)) project.git(["tag", tag, hash]);
  project.write(
    "bstore.json",
    JSON.stringify({
      threshold_pct: history.pick([2, 5]),
      benchmarks: [{ name: "none", command: ["true"] }],
    }),
  );
  project.bstore("import", project.write("runs.jsonl", history.runs.map(receiptOf).join("\n")));
  project.bstore("rename", "machine", "first", "second");
  project.bstore("rename", "benchmark", "grow", "grown");
  const step = JSON.parse(project.bstore("regressions", "--format", "json")).steps.find(
    ({ status }) => status === "standing",
  );
  if (step)
    project.bstore(
      "regressions",
      "--accept",
      step.commit,
      "--bench",
      `^${step.benchmark}$`,
      "--note",
      "meant",
    );
  return Object.assign(project.publish(), { random: history, runs: history.runs });
}
