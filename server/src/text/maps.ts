/** The value under a key, made and stored on first use. */
export function getOrCreate<K, V>(
  map: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: () => V,
): V {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) map.set(key, (value = create()));
  return value as V;
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) addTo(groups, keyOf(value), value);
  return groups;
}

/** One item for each key: the last, in the place of the first. */
export function uniqueBy<V>(values: readonly V[], keyOf: (value: V) => unknown): V[] {
  return [...new Map(values.map((value) => [keyOf(value), value])).values()];
}
