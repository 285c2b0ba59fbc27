import { getOrCreate } from "./maps";

/** Computes once for each object, and keeps the result no longer than the object. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => getOrCreate(values, key, () => compute(key));
}

/** The same for each object together with a second key. */
export function memoizeWithin<Owner extends object, Key, Value>(
  compute: (owner: Owner, key: Key) => Value,
): (owner: Owner, key: Key) => Value {
  const valuesOf = memoize<Owner, Map<Key, Value>>(() => new Map());
  return (owner, key) => getOrCreate(valuesOf(owner), key, () => compute(owner, key));
}
