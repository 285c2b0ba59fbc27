// The outputs of one action share their searches for sources.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget } from "../../server/src/resolve/limits";
import { computed, jsonPart, loopValue, passThrough, unknown } from "../../server/src/resolve/model/value";
import { SourceFinder } from "../../server/src/resolve/report/sources";
import { resolveAction } from "../../server/src/resolve/resolve-action";
import { UNKNOWN } from "../../server/src/types/type";
import { action, catalogOf } from "./cases";
import { times } from "./hard-queries";
import { lineageLines } from "./notation";

const SHAPE = { type: UNKNOWN };
const stored = (column) => ({ kind: "stored", type: UNKNOWN, table: "t", column });

/** Each makes a value of two earlier ones. */
const STEPS = [
  (a, b) => computed([a, b]),
  (a, b) => passThrough([a, b], SHAPE),
  (a, b) => passThrough([a], SHAPE, "IDENTITY", computed([b], UNKNOWN, "CONDITIONAL")),
  (a, b) => ({ ...passThrough([a, b], SHAPE), split: true }),
  (a, b) => passThrough([a, computed([b], UNKNOWN, "AGGREGATION", true)], SHAPE),
  (a, b) => passThrough([a, unknown("Not known.", [b])], SHAPE),
  (a, b) => passThrough([a, jsonPart(b, { path: "k", isDocument: false })], SHAPE),
];

test("a value has the same sources whatever was asked before", () => {
  const step = fc.tuple(fc.nat(STEPS.length - 1), fc.nat(300));
  const steps = fc.array(step, { minLength: 150, maxLength: 150 });
  const asked = fc.array(fc.nat(150), { minLength: 40, maxLength: 40 });
  const agrees = (made, places, wholeTables, fedFrom) => {
    const loop = loopValue(stored("first"));
    const values = [loop.value];
    for (const [kind, other] of made)
      values.push(STEPS[kind](values.at(-1), values[other] ?? stored(["a", "b", "c", ""][other % 4])));
    loop.feed(values[fedFrom]);
    const shared = new SourceFinder(new Budget(), wholeTables);
    // Of several reasons in a cycle, any may be given.
    const outline = (found) => ({ ...found, unknown: found.unknown !== undefined });
    for (const place of places) {
      const alone = new SourceFinder(new Budget(), wholeTables).sourcesOf(values[place]);
      expect(outline(shared.sourcesOf(values[place]))).toEqual(outline(alone));
    }
  };
  fc.assert(fc.property(steps, asked, fc.boolean(), fc.nat(30), agrees), { seed: 1, numRuns: 20 });
});

function chain(size, sourceAt) {
  const values = [stored("first")];
  for (let at = 1; at < size; at++) values.push(computed([values.at(-1), stored(sourceAt(at))]));
  return values;
}

test.each([
  ["every link of a chain, from its start", (size) => chain(size, () => "a")],
  ["every link of a chain, from its end", (size) => chain(size, () => "a").reverse()],
  ["the end of a chain that gathers sources, twice", (size) => chain(size, (at) => `c${at}`).slice(-2)],
  [
    "many values of one that is wide",
    (size) => {
      const wide = computed(Array.from({ length: size }, () => computed([stored("a")])));
      return Array.from({ length: size }, () => computed([wide]));
    },
  ],
])("asking for %s takes steps in proportion", (_, valuesOf) => {
  const stepsAt = (size) => {
    let steps = 0;
    const finder = new SourceFinder({ spend: (work) => (steps += work) }, false);
    for (const value of valuesOf(size)) finder.sourcesOf(value);
    return steps;
  };
  expect(stepsAt(4000) / stepsAt(1000)).toBeLessThan(5);
});

test("values that share their sources are not listed one by one for each that reads them all", () => {
  const many = (make) => Array.from({ length: 200 }, (_, at) => make(at));
  const columns = many((at) => stored(`c${at}`));
  const wide = [computed(columns), computed(columns), computed(columns)];
  const mixed = many(() => computed(wide));
  const values = [...mixed, ...many(() => computed(mixed))];
  const stepsWith = (isShared) => {
    let steps = 0;
    const budget = { spend: (work) => (steps += work) };
    const shared = new SourceFinder(budget, false);
    for (const value of values) (isShared ? shared : new SourceFinder(budget, false)).sourcesOf(value);
    return steps;
  };
  expect(stepsWith(true)).toBeLessThan(2 * stepsWith(false));
});

test("a script whose 4,000 tables each rest on all before them stays within the limits", () => {
  const step = (n) =>
    `CREATE TEMP TABLE t${n + 1} AS SELECT fee + 1 AS fee FROM t${n} WHERE fee > ${n};
     CREATE TABLE d.out${n} AS SELECT fee FROM t${n + 1}`;
  const script = `CREATE TEMP TABLE t0 AS SELECT fee FROM loans; ${times(4000, step, ";")}`;
  const { gaps, outputs } = resolveAction(action(script, "script"), catalogOf());
  expect(gaps).toEqual([]);
  expect(new Set(outputs.map((output) => lineageLines({ ...output, outputs: [] }).join("; ")))).toEqual(
    new Set(["fee = loans.fee:T; rows = loans.fee:FILTER"]),
  );
});
