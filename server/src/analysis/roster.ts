// Which actions there are: their names, files and roles. Each has a slot, a number that it keeps for as long as those
// stay the same, so that an action which comes or goes moves no other.
import { isDeepStrictEqual } from "node:util";
import { lastPart } from "../graph/column-path";
import { definesTable, type CompiledAction } from "../project/action";
import { differingPositions } from "../text/lists";
import { addTo } from "../text/maps";
import { compareText, sortList } from "../text/order";

/** Has a hole where an action has gone, or belongs to another roster. */
export type BySlot<T> = readonly (T | undefined)[];

/** The rosters that follow from one another share this, so it only grows. */
class SlotIndex {
  readonly byId = new Map<string, number[]>();
  readonly byName = new Map<string, number[]>();
  readonly byFile = new Map<string, number[]>();
  size = 0;

  add(action: CompiledAction): number {
    addTo(this.byId, action.id, this.size);
    addTo(this.byFile, action.file, this.size);
    for (const name of namesOf(action)) addTo(this.byName, name, this.size);
    return this.size++;
  }
}

/** Every list of slots is in the order of the list of actions. */
export class Roster {
  private positions: Int32Array | undefined;

  private constructor(
    private readonly index: SlotIndex,
    readonly slots: readonly number[],
    readonly actions: BySlot<CompiledAction>,
  ) {}

  /** The slots are the positions. */
  static of(actions: readonly CompiledAction[]): Roster {
    const index = new SlotIndex();
    return new Roster(
      index,
      actions.map((action) => index.add(action)),
      actions,
    );
  }

  /** Both lists are sorted as `JoinedProject.allActions` is. Only the actions that are other objects are looked into. */
  followedBy(list: readonly CompiledAction[]): Roster {
    const actions = [...this.actions];
    const slots = new Array<number>(list.length);
    let from = 0;
    const slotFor = (action: CompiledAction): number => {
      for (; from < this.slots.length; from++) {
        const slot = this.slots[from] as number;
        const earlier = this.at(slot);
        if (earlier === action || isDeepStrictEqual(entryOf(earlier), entryOf(action)))
          return this.slots[from++] as number;
        if (compareActions(earlier, action) > 0) break;
        actions[slot] = undefined;
      }
      return this.index.add(action);
    };
    for (let to = 0; to < list.length; to++) actions[(slots[to] = slotFor(list[to] as CompiledAction))] = list[to];
    for (const slot of this.slots.slice(from)) actions[slot] = undefined;
    return new Roster(this.index, slots, actions);
  }

  at(slot: number): CompiledAction {
    return this.actions[slot] as CompiledAction;
  }

  withId(id: string): readonly number[] {
    return this.present(this.index.byId.get(id));
  }

  /** By any of `namesOf`. */
  named(name: string): readonly number[] {
    return this.present(this.index.byName.get(name));
  }

  inFile(path: string): readonly number[] {
    return this.present(this.index.byFile.get(path));
  }

  private present(slots: readonly number[] = []): readonly number[] {
    if (slots.length === 1 && this.actions[slots[0] as number]) return slots;
    const present = slots.filter((slot) => this.actions[slot]);
    return sortList(present, (a, b) => this.positionOf(a) - this.positionOf(b));
  }

  private positionOf(slot: number): number {
    if (!this.positions) {
      const positions = (this.positions = new Int32Array(this.actions.length));
      this.slots.forEach((each, position) => (positions[each] = position));
    }
    return this.positions[slot] as number;
  }
}

/** The last part of its name, with and without a prefix. */
export function namesOf({ target, refTarget }: CompiledAction): string[] {
  const [name, refName] = [lastPart(target.name), lastPart(refTarget.name)];
  return name === refName ? [name] : [name, refName];
}

/** The actions that one of the two has and the other lacks. */
export function cameOrWent<T>(before: BySlot<T>, after: BySlot<T>): T[] {
  return differingPositions(before, after).flatMap((slot) =>
    before[slot] && after[slot] ? [] : (before[slot] ?? after[slot] ?? []),
  );
}

function compareActions(a: CompiledAction, b: CompiledAction): number {
  return Number(a.linked !== undefined) - Number(b.linked !== undefined) || compareText(a.id, b.id);
}

function entryOf(action: CompiledAction): unknown {
  const { id, file, target, refTarget, nested, linked, type } = action;
  const role = type === "declaration" || type === "test" || type === "operations" ? type : undefined;
  return [id, file, target, refTarget, nested, linked, role, definesTable(action)];
}
