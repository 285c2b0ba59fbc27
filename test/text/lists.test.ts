import fc from "fast-check";
import { expect, test } from "vitest";
import { KeyIndex } from "../../server/src/text/lists";
import { SlottedList } from "../../server/src/text/slotted-list";

const KEYS = ["a", "b", "c"];
const item = fc.record({ rank: fc.nat(6), keys: fc.subarray(KEYS) });
const versions = fc.array(fc.array(item, { maxLength: 8 }), { minLength: 2, maxLength: 6 });
const INDEXING = {
  keys: { key: ({ keys }) => keys },
  isAlike: (a, b) => a.rank === b.rank && a.keys.join() === b.keys.join(),
  compare: (a, b) => a.rank - b.rank,
};

test("every version of a slotted list finds its own items in order, also once others have followed from it", () => {
  const agrees = (lists, isSorted) => {
    if (isSorted) for (const items of lists) items.sort(INDEXING.compare);
    const made = [SlottedList.of(lists[0], INDEXING)];
    for (const items of lists.slice(1)) made.push(made[made.length >> 1].followedBy(items));
    for (const [at, list] of made.entries()) {
      expect(list.slots.map((slot) => list.at(slot))).toEqual(lists[at]);
      expect(list.keysIn("key").sort()).toEqual(KEYS.filter((key) => lists[at].some(({ keys }) => keys.includes(key))));
      for (const key of KEYS)
        expect(list.itemsWith("key", key)).toEqual(lists[at].filter(({ keys }) => keys.includes(key)));
    }
  };
  fc.assert(fc.property(versions, fc.boolean(), agrees), { seed: 1 });
});

test("an item keeps its slot while others come and go", () => {
  const ranked = (...ranks) => ranks.map((rank) => ({ rank, keys: [] }));
  expect(SlottedList.of(ranked(1, 3, 5), INDEXING).followedBy(ranked(0, 1, 4, 5)).slots).toEqual([3, 0, 4, 2]);
});

test("a key index answers for whichever version it is given", () => {
  const agrees = (lists) => {
    const index = new KeyIndex(({ keys }) => keys);
    for (const items of [...lists, lists[0]]) {
      const expected = [...items.keys()].filter((at) => items[at].keys.some((key) => key !== "c"));
      expect(index.find(items, ["a", "b"]).sort()).toEqual(expected);
    }
  };
  fc.assert(fc.property(versions, agrees), { seed: 1 });
});
