import fc from "fast-check";
import { expect, test } from "vitest";
import { shortestPath } from "../../server/src/graph/cycles";
import { Waiting } from "../../server/src/graph/waiting";

const SIZE = 80;
const id = fc.nat(SIZE).map(String);
const lists = fc.array(fc.array(id, { maxLength: 2 }), { minLength: SIZE, maxLength: SIZE });

test("an action waits for what a search from its dependencies finds, in cycles too and in any order of asking", () => {
  const agrees = (dependencies, questions) => {
    const dependenciesOf = (each) => dependencies[each] ?? [];
    const waiting = new Waiting(dependenciesOf);
    const found = ([one, other]) =>
      dependenciesOf(one).some((first) => shortestPath(first, other, dependenciesOf).length > 0);
    expect(questions.map(([one, other]) => waiting.waitsFor(one, other))).toEqual(questions.map(found));
  };
  fc.assert(fc.property(lists, fc.array(fc.tuple(id, id), { minLength: 200, maxLength: 200 }), agrees), { seed: 1 });
});
