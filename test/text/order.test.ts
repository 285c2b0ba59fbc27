import fc from "fast-check";
import { expect, test } from "vitest";
import { sortList } from "../../server/src/text/order";

test("sortList gives what sort does, and keeps equal items in their order", () => {
  const compare = (a, b) => a.key - b.key;
  const agrees = (keys) => {
    const items = keys.map((key, place) => ({ key, place }));
    expect(sortList([...items], compare)).toEqual(items.toSorted(compare));
  };
  fc.assert(fc.property(fc.array(fc.nat(4), { maxLength: 12, size: "max" }), agrees), { seed: 1 });
});
