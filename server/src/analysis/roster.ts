// Which actions there are: their names, files and roles. An action keeps its slot for as long as those stay the same.
import { isDeepStrictEqual } from "node:util";
import { lastPart } from "../graph/column-path";
import { definesTable, type CompiledAction } from "../project/action";
import type { LinkedProject } from "../project/files";
import { compareText } from "../text/order";
import { SlottedList, type BySlot } from "../text/slotted-list";

export type Roster = SlottedList<CompiledAction, "id" | "name" | "file">;

/** Of `JoinedProject.allActions`. */
export function rosterOf(actions: readonly CompiledAction[], links: readonly LinkedProject[]): Roster {
  const folders = links.map(({ folder }) => folder);
  const placeOf = ({ linked }: CompiledAction): number => (linked ? folders.indexOf(linked.folder) : -1);
  return SlottedList.of(actions, {
    keys: { id: ({ id }) => [id], name: namesOf, file: ({ file }) => [file] },
    isAlike: (a, b) => isDeepStrictEqual(entryOf(a), entryOf(b)),
    compare: (a, b) => placeOf(a) - placeOf(b) || compareText(a.id, b.id),
  });
}

/** The last part of its name, with and without a prefix. */
export function namesOf({ target, refTarget }: CompiledAction): string[] {
  const [name, refName] = [lastPart(target.name), lastPart(refTarget.name)];
  return name === refName ? [name] : [name, refName];
}

/** Of the slots in which the two differ, the actions that one has and the other lacks. */
export function cameOrWent<T>(before: BySlot<T>, after: BySlot<T>, differing: readonly number[]): T[] {
  return differing.flatMap((slot) => (before[slot] && after[slot] ? [] : (before[slot] ?? after[slot] ?? [])));
}

function entryOf(action: CompiledAction): unknown {
  const { id, file, target, refTarget, nested, linked, type } = action;
  const role = type === "declaration" || type === "test" || type === "operations" ? type : undefined;
  return [id, file, target, refTarget, nested, linked, role, definesTable(action)];
}
