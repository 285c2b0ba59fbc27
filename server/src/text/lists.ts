// Lists of which each keystroke makes a new version, with nearly all the same objects.
import { addTo } from "./maps";

/** Where two versions hold other objects. */
export function differingPositions<T>(before: readonly T[], after: readonly T[]): number[] {
  const positions: number[] = [];
  const length = before === after ? 0 : Math.max(before.length, after.length);
  for (let at = 0; at < length; at++) if (before[at] !== after[at]) positions.push(at);
  return positions;
}

/** Finds items by key in any version of a list. An item is looked into once, when a search first meets it. */
export class KeyIndex<T> {
  private indexed: readonly (T | undefined)[] = [];
  private readonly byKey = new Map<string, number[]>();

  constructor(private readonly keysOf: (item: T) => readonly string[]) {}

  /** The positions of the items that have one of the keys, and of some that had it in another version. */
  find(items: readonly (T | undefined)[], keys: readonly string[]): number[] {
    if (keys.length === 0) return [];
    for (const at of differingPositions(this.indexed, items)) {
      const known = this.keysAt(this.indexed, at);
      for (const key of this.keysAt(items, at)) if (!known.has(key)) addTo(this.byKey, key, at);
    }
    this.indexed = [...items];
    return keys.flatMap((key) => this.byKey.get(key) ?? []).filter((at) => items[at] !== undefined);
  }

  private keysAt(items: readonly (T | undefined)[], at: number): ReadonlySet<string> {
    const item = items[at];
    return new Set(item === undefined ? [] : this.keysOf(item));
  }
}
