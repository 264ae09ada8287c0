/* Checks the site's twins of the C rules against the cases of tests/twin_rules.json, without a
 * browser. tests/unit/twin_rules.c checks the C rules against the same cases. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import vm from "node:vm";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const cases = JSON.parse(read("../twin_rules.json"));

// The scripts share their top-level names, as in the page.
const site = vm.createContext({});
const SCRIPTS = [
  "data",
  "warnings",
  "units",
  "statistics",
  "run_variance",
  "pairs",
  "verdict",
  "recorded",
  "results",
  "match",
  "judge",
];
for (const name of SCRIPTS) vm.runInContext(read(`../../templates/site/js/${name}.js`), site);

const ruleOf = ({ threshold, comparison_count, better }) => ({
  threshold,
  comparisonCount: comparison_count,
  better,
});

/** Summarises rounds of one sample each. */
const summaryOf = (values) => ({
  value: site.median(values),
  rounds: values.length,
  linear: site.momentsOf(values),
  log: site.momentsOf(values.map(Math.log)),
});

function runOf(results, fields) {
  const run = { ...fields };
  run.results = results.map(({ benchmark, metric, status, role = "primary", smoke = false }) => ({
    run,
    benchmark,
    cellKey: benchmark,
    metric,
    status,
    role,
    isSmoke: smoke,
  }));
  return run;
}

/** Uses the tolerance of assert_close() in tests/unit/unit.h. */
function assertJudgement(actual, expected) {
  assert.equal(actual.verdict, expected.verdict);
  for (const key of ["ratio", "low", "high"])
    assert.ok(
      Math.abs(actual[key] - expected[key]) <= 1e-8 * expected[key],
      `${key} is ${actual[key]}, not ${expected[key]}`,
    );
}

for (const vector of cases.paired)
  test(`paired: ${vector.name}`, () => {
    assertJudgement(site.judgePairs(vector.pairs, ruleOf(vector.rule)), vector.expected);
  });

for (const vector of cases.recorded)
  test(`recorded: ${vector.name}`, () => {
    const runVariance = site.estimateRunVariance(
      vector.history.map(({ code, value }) => ({
        code,
        summary: summaryOf(vector.old.map(() => value)),
      })),
      vector.undisturbed,
    );
    const pair = {
      sides: [vector.old, vector.new].map(summaryOf),
      runVariances: [runVariance, runVariance],
      isUndisturbed: vector.undisturbed,
      clockCorrection: vector.clock_correction,
      doubt: vector.doubt,
    };
    assertJudgement(
      site.judgeRecorded(pair, ruleOf(vector.rule), vector.discoveries),
      vector.expected,
    );
  });

for (const vector of cases.current_results)
  test(`current results: ${vector.name}`, () => {
    const runs = vector.runs.map(({ precedence, results }, index) =>
      runOf(results, { precedence, isPaired: false, index }),
    );
    const current = site.currentResults(site.rankRuns(runs).flatMap((run) => run.results));
    const names = Array.from(
      current,
      ({ cellKey, metric, run }) => `${cellKey} ${metric} ${run.index}`,
    );
    assert.deepEqual(names.sort(), vector.expected);
  });

test("values are formatted as printf() would", () => {
  for (const { value, unit, expected } of cases.formats)
    assert.equal(site.formatValue(value, unit), expected);
});

for (const vector of cases.differences)
  test(`differences: ${vector.name}`, () => {
    const found = cases.facts.flatMap((fact) =>
      site.differencesInFact(fact, [vector.old, vector.new]),
    );
    assert.deepEqual(found, vector.expected);
  });
