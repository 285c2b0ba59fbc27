/** Orders by code unit, so that output is the same bytes in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortedUnique(texts: Iterable<string>): string[] {
  return [...new Set(texts)].sort();
}

/** One item for each key, in the order of the keys. */
export function sortedUniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const byKey = new Map<string, T>();
  for (const item of items) byKey.set(keyOf(item), item);
  return [...byKey].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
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
