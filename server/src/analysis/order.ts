// The order in which actions are resolved. An action is named by its slot in the roster, and its turn is its place in
// the order.
import type { Roster } from "./roster";

/** The slots of the actions that one depends on, and of those whose tables its SQL names. */
export interface Needs {
  readonly dependencies: readonly number[];
  readonly reads: readonly number[];
}

/**
 * Gives each slot after those that it needs, except where that would close a cycle. `firstOf` is asked again until
 * it names none that has not been entered, and gets a filter for those.
 */
export function* depthFirst(
  { slots, bySlot }: Roster,
  firstOf: (slot: number, notEntered: (slot: number) => boolean) => readonly number[],
): Generator<number> {
  const [entered, done] = [new Uint8Array(bySlot.length), new Uint8Array(bySlot.length)];
  const notEntered = (slot: number): boolean => !entered[slot];
  // A stack of our own, since a chain of actions can be thousands long.
  const stack: number[] = [];
  for (const start of slots) {
    stack.push(start);
    for (let slot = stack.pop(); slot !== undefined; slot = stack.pop()) {
      if (done[slot]) continue;
      entered[slot] = 1;
      const first = firstOf(slot, notEntered);
      if (first.length > 0) stack.push(slot);
      for (const other of first) stack.push(other);
      if (first.length > 0) continue;
      done[slot] = 1;
      yield slot;
    }
  }
}

/** After every turn. */
export const LAST = 2 ** 30 - 1;
const NONE: readonly number[] = [];

export class Order {
  readonly slots: number[] = [];
  /** Only a cycle can keep it from doing so. */
  followsDependencies = true;
  private readonly turns: Int32Array;

  constructor(
    { bySlot: { length } }: Roster,
    private readonly needs = new Array<Needs>(length),
  ) {
    this.turns = new Int32Array(length).fill(LAST);
  }

  add(slot: number, needs: Needs): void {
    for (const other of needs.dependencies) if (!this.precedes(other, slot)) this.followsDependencies = false;
    this.needs[slot] = needs;
    this.turns[slot] = this.slots.push(slot) - 1;
  }

  /** One that has not been added comes after all that have. */
  turnOf(slot: number): number {
    return this.turns[slot] ?? LAST;
  }

  needsOf(slot: number): Needs {
    return this.needs[slot] as Needs;
  }

  /** The order that a pass would find, with that roster and other needs for these actions. */
  with(roster: Roster, changed: ReadonlyMap<number, Needs>): Order {
    const order = new Order(roster, [...this.needs]);
    for (const [slot, needs] of changed) order.needs[slot] = needs;
    const firstOf = (slot: number, notEntered: (slot: number) => boolean): readonly number[] => {
      const { dependencies, reads } = order.needsOf(slot);
      if (dependencies.some(notEntered)) return dependencies.filter(notEntered);
      return reads.some(notEntered) ? reads.filter(notEntered) : NONE;
    };
    for (const slot of depthFirst(roster, firstOf)) order.add(slot, order.needsOf(slot));
    return order;
  }

  precedes(slot: number, other: number): boolean {
    return this.turnOf(slot) < this.turnOf(other);
  }
}
