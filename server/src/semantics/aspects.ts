// Caches that outlast the edits which cannot matter to them.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Basis } from "../analysis/basis";
import type { Snapshot } from "../analysis/snapshot";
import type { SourceFile } from "../project/files";
import { differingPositions, KeyIndex } from "../text/lists";
import { getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";
import type { BySlot } from "../text/slotted-list";

/** Once for each snapshot. */
export const perSnapshot: <T>(compute: (snapshot: Snapshot) => T) => (snapshot: Snapshot) => T = memoize;

/** The `Basis` and one part of every action. Snapshots that get the same version agree in all of that. */
export type Aspect = (snapshot: Snapshot) => object;

export const basis: Aspect = (snapshot) => snapshot.basis;

/** Found once for all the aspects. */
const differingSlots = memoize((before: BySlot<AnalyzedAction>) =>
  memoize((after: BySlot<AnalyzedAction>) => differingPositions(before, after)),
);

/**
 * The parts are compared by value, and only for actions that were analysed again. An action whose part is `undefined`
 * or `false` may come and go. The others' entries in the roster belong to the aspect.
 */
export function aspect(partOf: (action: AnalyzedAction) => unknown): Aspect {
  const latest = new WeakMap<Basis, { bySlot: BySlot<AnalyzedAction>; version: object }>();
  const partIn = (action: AnalyzedAction | undefined): unknown => (action && partOf(action)) ?? false;
  return perSnapshot(({ basis, bySlot }) => {
    const before = latest.get(basis);
    const isSame = (slot: number): boolean => isDeepStrictEqual(partIn(before?.bySlot[slot]), partIn(bySlot[slot]));
    const version = before && differingSlots(before.bySlot)(bySlot).every(isSame) ? before.version : {};
    latest.set(basis, { bySlot, version });
    return version;
  });
}

/** Which actions there are. */
export const roster = aspect(() => true);

/** All but what the queries select: configs, refs, and the tables that each action reads and writes. */
export const outline = aspect(({ compiled, job, resolution }) => [
  { ...compiled, sql: undefined },
  [job.dependencies, job.reads, job.writes],
  resolution.writes.map(({ table, how, object }) => [table, how, object]),
]);

/** Once for each version. `compute` may look only at the aspect, now or later, and must give no action back. */
export function per<T>(versionOf: Aspect, compute: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const values = new WeakMap<object, T>();
  return (snapshot) => getOrCreate(values, versionOf(snapshot), () => compute(snapshot));
}

/** Of all projects. Finding them again takes a look at the edited actions alone. */
export function actionsBy(
  keysOf: (action: AnalyzedAction) => readonly string[],
): (snapshot: Snapshot, key: string) => AnalyzedAction[] {
  const indexIn = per(basis, () => new KeyIndex(keysOf));
  return (snapshot, key) => snapshot.actionsInSlots(indexIn(snapshot).find(snapshot.bySlot, [key]));
}

export function actionsWhere(test: (action: AnalyzedAction) => boolean): (snapshot: Snapshot) => AnalyzedAction[] {
  const find = actionsBy((action) => (test(action) ? [""] : []));
  return perSnapshot((snapshot) => find(snapshot, ""));
}

/** The same for this project's files. */
export function filesWhere(test: (file: SourceFile) => boolean): (snapshot: Snapshot) => SourceFile[] {
  const indexIn = per(basis, () => new KeyIndex((file: SourceFile) => (test(file) ? [""] : [])));
  return perSnapshot((snapshot) => {
    const files = snapshot.files.all();
    const positions = indexIn(snapshot).find(files, [""]);
    return positions.sort((a, b) => a - b).map((position) => files[position] as SourceFile);
  });
}

const aspects = new WeakMap<object, Aspect>();

/**
 * Marks a question that the linter need not ask after every edit. It looks only at the aspect and, in the roster, at the
 * actions of the name that one of its keys ends with.
 */
export function about<Question extends (snapshot: Snapshot, ...keys: never[]) => unknown>(
  versionOf: Aspect,
  question: Question,
): Question {
  aspects.set(question, versionOf);
  return question;
}

export function aspectOf(question: object): Aspect | undefined {
  return aspects.get(question);
}
