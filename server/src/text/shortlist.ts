// Narrows a long list to the items that may concern some keys, where asking each item about each key would be quadratic.
import { addTo } from "./maps";

/** Up to this many items, asking each is quicker than indexing them. */
const FEW = 50;

/** Gives the items that have one of the keys, and perhaps others, in the order of the list. */
export type Shortlist<T> = (keys: () => readonly string[]) => readonly T[];

/** An item whose keys are `undefined` may concern any key. */
export function shortlist<T>(items: readonly T[], keysOf: (item: T) => readonly string[] | undefined): Shortlist<T> {
  if (items.length <= FEW) return () => items;
  const byKey = new Map<string, number[]>();
  const ofAny: number[] = [];
  for (const [position, item] of items.entries()) {
    const keys = keysOf(item);
    if (!keys) ofAny.push(position);
    for (const key of new Set(keys)) addTo(byKey, key, position);
  }
  return (keys) => {
    const positions = new Set([...keys().flatMap((key) => byKey.get(key) ?? []), ...ofAny]);
    return [...positions].sort((a, b) => a - b).map((position) => items[position] as T);
  };
}
