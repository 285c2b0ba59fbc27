// A sorted list with indexes that outlast its changes. Each item has a slot, a number that it keeps for as long as its
// keys stay the same, so an item that comes or goes moves no other.
import { addTo } from "./maps";
import { sortList } from "./order";

/** Has a hole where an item has gone, or belongs to another version. */
export type BySlot<T> = readonly (T | undefined)[];

export interface Indexing<T, Index extends string> {
  readonly keys: Readonly<Record<Index, (item: T) => readonly string[]>>;
  /** Whether the one can take the other's slot. They must then have the same keys. */
  readonly isAlike: (a: T, b: T) => boolean;
  /** Items that stand out of this order are only slower to follow. */
  readonly compare: (a: T, b: T) => number;
}

/** The versions of a list share these, so they only grow. */
class Indexes<T, Index extends string> {
  readonly slots: Readonly<Record<Index, Map<string, number[]>>>;
  private readonly names: readonly Index[];
  private size = 0;

  constructor(readonly indexing: Indexing<T, Index>) {
    this.names = Object.keys(indexing.keys) as Index[];
    this.slots = Object.fromEntries(this.names.map((name) => [name, new Map()])) as typeof this.slots;
  }

  add(item: T): number {
    for (const name of this.names)
      for (const key of this.indexing.keys[name](item)) addTo(this.slots[name], key, this.size);
    return this.size++;
  }
}

const SPARE_SLOTS = 100;
const NONE: readonly number[] = [];

/** Every list of slots that it has or gives is in the order of the items. */
export class SlottedList<T, Index extends string> {
  private positions: Int32Array | undefined;

  private constructor(
    private readonly indexes: Indexes<T, Index>,
    readonly slots: readonly number[],
    readonly bySlot: BySlot<T>,
  ) {}

  /** The slots are the positions. */
  static of<T, Index extends string>(items: readonly T[], indexing: Indexing<T, Index>): SlottedList<T, Index> {
    const indexes = new Indexes(indexing);
    const slots = items.map((item) => indexes.add(item));
    return new SlottedList(indexes, slots, items);
  }

  /** Only the items that are other objects are looked into. */
  followedBy(items: readonly T[]): SlottedList<T, Index> {
    const { isAlike, compare } = this.indexes.indexing;
    const bySlot = [...this.bySlot];
    const slots = new Array<number>(items.length);
    let from = 0;
    const slotFor = (item: T): number => {
      for (; from < this.slots.length; from++) {
        const slot = this.slots[from] as number;
        const earlier = this.at(slot);
        if (earlier === item || isAlike(earlier, item)) return this.slots[from++] as number;
        if (compare(earlier, item) > 0) break;
        bySlot[slot] = undefined;
      }
      return this.indexes.add(item);
    };
    for (let to = 0; to < items.length; to++) bySlot[(slots[to] = slotFor(items[to] as T))] = items[to];
    for (const slot of this.slots.slice(from)) bySlot[slot] = undefined;
    return new SlottedList(this.indexes, slots, bySlot);
  }

  /** Most slots are out of use, and only a new list gives them back. */
  get isSparse(): boolean {
    return this.bySlot.length > 2 * this.slots.length + SPARE_SLOTS;
  }

  at(slot: number): T {
    return this.bySlot[slot] as T;
  }

  slotsWith(index: Index, key: string): readonly number[] {
    return this.inOrder(this.indexes.slots[index].get(key) ?? NONE);
  }

  itemsWith(index: Index, key: string): T[] {
    return this.slotsWith(index, key).map((slot) => this.at(slot));
  }

  keysIn(index: Index): string[] {
    const entries = [...this.indexes.slots[index]];
    return entries.filter(([, slots]) => slots.some((slot) => this.bySlot[slot])).map(([key]) => key);
  }

  /** Those of the slots that hold an item. */
  inOrder(slots: readonly number[]): readonly number[] {
    if (slots.length === 0 || (slots.length === 1 && this.bySlot[slots[0] as number])) return slots;
    const positions = (this.positions ??= this.positionsBySlot());
    const present = slots.filter((slot) => this.bySlot[slot]);
    return sortList(present, (a, b) => (positions[a] as number) - (positions[b] as number));
  }

  private positionsBySlot(): Int32Array {
    const positions = new Int32Array(this.bySlot.length);
    this.slots.forEach((slot, position) => (positions[slot] = position));
    return positions;
  }
}
