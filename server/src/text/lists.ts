// Lists of which each keystroke makes a new version, with nearly all the same objects.
import { getOrCreate } from "./maps";

/** Where two versions hold other objects. */
export function differingPositions<T>(before: readonly T[], after: readonly T[]): number[] {
  const positions: number[] = [];
  const length = before === after ? 0 : Math.max(before.length, after.length);
  for (let at = 0; at < length; at++) if (before[at] !== after[at]) positions.push(at);
  return positions;
}

/** Finds items by key in any version of a list, and looks only into those that differ from the version before. */
export class KeyIndex<T> {
  private indexed: readonly (T | undefined)[] = [];
  private readonly byKey = new Map<string, Set<number>>();

  constructor(private readonly keysOf: (item: T) => readonly string[]) {}

  /** The positions of the items that have one of the keys, in no order. `items` must not be changed afterwards. */
  find(items: readonly (T | undefined)[], keys: readonly string[]): number[] {
    if (keys.length === 0) return [];
    const keysOf = (item: T | undefined): readonly string[] => (item === undefined ? [] : this.keysOf(item));
    for (const at of differingPositions(this.indexed, items)) {
      for (const key of keysOf(this.indexed[at])) this.remove(key, at);
      for (const key of keysOf(items[at])) getOrCreate(this.byKey, key, () => new Set<number>()).add(at);
    }
    this.indexed = items;
    return [...new Set(keys.flatMap((key) => [...(this.byKey.get(key) ?? [])]))];
  }

  private remove(key: string, at: number): void {
    const positions = this.byKey.get(key);
    if (positions?.delete(at) && positions.size === 0) this.byKey.delete(key);
  }
}
