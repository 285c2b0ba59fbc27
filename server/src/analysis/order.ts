// The order in which actions are resolved. An action is named by its position in the sorted list, and its turn is its
// place in the order.

/** The positions of the actions that one depends on, and of those whose tables its SQL names. */
export interface Needs {
  readonly dependencies: readonly number[];
  readonly reads: readonly number[];
}

/**
 * Gives each position after those that it needs, except where that would close a cycle. `firstOf` is asked again until
 * it names none that has not been entered, and gets a filter for those.
 */
export function* depthFirst(
  count: number,
  firstOf: (position: number, notEntered: (position: number) => boolean) => readonly number[],
): Generator<number> {
  const [entered, done] = [new Uint8Array(count), new Uint8Array(count)];
  const notEntered = (position: number): boolean => !entered[position];
  // A stack of our own, since a chain of actions can be thousands long.
  const stack: number[] = [];
  for (let start = 0; start < count; start++) {
    stack.push(start);
    for (let position = stack.pop(); position !== undefined; position = stack.pop()) {
      if (done[position]) continue;
      entered[position] = 1;
      const first = firstOf(position, notEntered);
      if (first.length > 0) stack.push(position);
      for (const other of first) stack.push(other);
      if (first.length > 0) continue;
      done[position] = 1;
      yield position;
    }
  }
}

const NONE: readonly number[] = [];

export class Order {
  readonly positions: number[] = [];
  /** Only a cycle can keep it from doing so. */
  followsDependencies = true;
  private readonly turns: Int32Array;

  constructor(private readonly needs: Needs[]) {
    this.turns = new Int32Array(needs.length).fill(needs.length);
  }

  add(position: number, needs: Needs): void {
    for (const other of needs.dependencies) if (!this.precedes(other, position)) this.followsDependencies = false;
    this.needs[position] = needs;
    this.turns[position] = this.positions.push(position) - 1;
  }

  /** One that has not been added comes after all that have. */
  turnOf(position: number): number {
    return this.turns[position] ?? Infinity;
  }

  needsOf(position: number): Needs {
    return this.needs[position] as Needs;
  }

  /** The order that a pass would find, if these actions had other needs. */
  with(changed: ReadonlyMap<number, Needs>): Order {
    if (changed.size === 0) return this;
    const order = new Order([...this.needs]);
    for (const [position, needs] of changed) order.needs[position] = needs;
    const firstOf = (position: number, notEntered: (position: number) => boolean): readonly number[] => {
      const { dependencies, reads } = order.needsOf(position);
      if (dependencies.some(notEntered)) return dependencies.filter(notEntered);
      return reads.some(notEntered) ? reads.filter(notEntered) : NONE;
    };
    for (const position of depthFirst(this.needs.length, firstOf)) order.add(position, order.needsOf(position));
    return order;
  }

  precedes(position: number, other: number): boolean {
    return this.turnOf(position) < this.turnOf(other);
  }
}
