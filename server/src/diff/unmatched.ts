// Lists compared as multisets: items with equal keys cancel in pairs.
import { groupBy } from "../text/maps";

/** Each of `taken` takes away the first item that has its key. */
export function without<T>(items: readonly T[], taken: readonly T[], keyOf: (item: T) => string): T[] {
  const left = groupBy(taken, keyOf);
  return items.filter((item) => left.get(keyOf(item))?.pop() === undefined);
}

/** What is left of each list. */
export function unmatched<T>(
  [old, now]: readonly [readonly T[], readonly T[]],
  keyOf: (item: T) => string,
): [T[], T[]] {
  return [without(old, now, keyOf), without(now, old, keyOf)];
}
