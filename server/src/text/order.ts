/** Orders by code unit, so that output is the same bytes in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Up to this length, moving each item to its place is quicker than the kilobyte of state that `sort` sets up. */
const SHORT_LIST = 8;

/** Stable and in place, as `sort` is. */
export function sortList<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  if (items.length > SHORT_LIST) return items.sort(compare);
  for (let next = 1; next < items.length; next++) {
    const item = items[next] as T;
    let at = next;
    for (; at > 0 && compare(items[at - 1] as T, item) > 0; at--) items[at] = items[at - 1] as T;
    items[at] = item;
  }
  return items;
}

/** Sorts the items in place, and gives the first of each run of equal ones. */
export function sortedDistinct<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  if (items.length < 2) return items;
  return sortList(items, compare).filter((item, at) => at === 0 || compare(items[at - 1] as T, item) !== 0);
}

export function sortedUnique(texts: Iterable<string>): string[] {
  return sortList([...new Set(texts)], compareText);
}

/** One item for each key, in the order of the keys. */
export function sortedUniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const all = [...items];
  if (all.length < 2) return all;
  const byKey = new Map(all.map((item) => [keyOf(item), item]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as T);
}

/** Binary search in a list sorted by `keyOf`. Gives -1 when every key is greater. */
export function lastIndexAtOrBefore<T>(items: readonly T[], key: number, keyOf: (item: T) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle] as T) <= key) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Of a list sorted by `keyOf`, the items whose whole-number keys are from `first` to `last`. */
export function itemsBetween<T>(items: readonly T[], first: number, last: number, keyOf: (item: T) => number): T[] {
  return items.slice(lastIndexAtOrBefore(items, first - 1, keyOf) + 1, lastIndexAtOrBefore(items, last, keyOf) + 1);
}
