// The project's actions by name. It stands in for core's own index, which cannot drop an action.
import { targetId, type ActionType, type Target } from "../../../project/action";
import { compareText, sortedUniqueBy } from "../../../text/order";
import { TargetIndex } from "../target-index";
import { plainTarget, type CoreAction, type CoreTarget, type Session } from "./core";
import { typeOf } from "./describe";

export interface Entry {
  readonly action: CoreAction;
  /** The file that was being loaded when it was defined. */
  readonly unit: string;
  readonly type: ActionType;
  readonly id: string;
  readonly target: Target;
  readonly refTarget: Target;
  /** The lengths of the lists that compiling adds to, as they were before. */
  readonly lengths: readonly number[];
  readonly nested: true | undefined;
}

export class Registry {
  private readonly entries = new Map<number, Entry>();
  private readonly index = new TargetIndex<Entry>();
  private nextHandle = 0;

  constructor(private readonly session: Session) {}

  /** A `nested` action comes after core has made its index, so no name finds it. */
  add(action: CoreAction, unit: string, nested?: true): { handle: number; entry: Entry } {
    const { proto } = action;
    const type = typeOf(proto);
    const refTarget = plainTarget(proto.target ?? proto.name);
    const target = type === "declaration" ? refTarget : this.finalTarget(refTarget);
    const id = type === "test" ? `test:${proto.name}` : targetId(target);
    const lengths = growingLists(action).map((list) => list?.length ?? 0);
    const entry = { action, unit, type, id, target, refTarget, lengths, nested };
    this.entries.set(this.nextHandle, entry);
    if (proto.target && !nested) this.index.add(refTarget, entry);
    return { handle: this.nextHandle++, entry };
  }

  delete(handle: number): void {
    const entry = this.get(handle);
    this.index.delete(entry.refTarget, entry);
    this.entries.delete(handle);
  }

  get(handle: number): Entry {
    const entry = this.entries.get(handle);
    if (!entry) throw new Error(`No action has the handle ${handle}.`);
    return entry;
  }

  /** Sorted by id. Duplicates count as one, the first by file, so that they cost their readers no second error. */
  find(target: Target): Entry[] {
    const found = this.index.find(target);
    if (found.length < 2) return found;
    const lastToFirst = found.sort((a, b) => compareText(a.unit, b.unit)).reverse();
    return sortedUniqueBy(lastToFirst, ({ id }) => id);
  }

  /** As the warehouse spells it: Snowflake's names are in upper case. */
  normalized(written: CoreTarget | string | undefined): Target {
    const target = plainTarget(written);
    const adapter = this.session.adapter?.();
    if (!adapter) return target;
    const [database, schema] = [target.database, target.schema].map(
      (part) => part && adapter.normalizeIdentifier(part),
    );
    return { database, schema, name: adapter.normalizeIdentifier(target.name) };
  }

  finalTarget(target: Target): Target {
    const action = { target };
    this.session.alterActionName([action], []);
    return plainTarget(action.target);
  }
}

/** Puts an action back as it was defined, so that it can be compiled again. */
export function rewind({ action, lengths }: Entry): void {
  growingLists(action).forEach((list, index) => {
    if (list?.length) list.length = lengths[index] ?? 0;
  });
}

function growingLists(action: CoreAction): (unknown[] | undefined)[] {
  return [action.proto.dependencyTargets, action.contextablePreOps, action.contextablePostOps];
}
