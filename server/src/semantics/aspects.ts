// Caches that outlast the edits which cannot matter to them.
import { isDeepStrictEqual } from "node:util";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Roster } from "../analysis/roster";
import type { Snapshot } from "../analysis/snapshot";
import { differingPositions } from "../text/lists";
import { getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";

/** Once for each snapshot. */
export const perSnapshot: <T>(compute: (snapshot: Snapshot) => T) => (snapshot: Snapshot) => T = memoize;

/** The `Roster` and one part of every action. Snapshots that get the same version agree in all of that. */
export type Aspect = (snapshot: Snapshot) => object;

export const roster: Aspect = (snapshot) => snapshot.roster;

type Replacement = readonly [was: AnalyzedAction, is: AnalyzedAction];

/** Found once for all the aspects. */
const replacements = memoize((before: readonly AnalyzedAction[]) =>
  memoize((after: readonly AnalyzedAction[]) =>
    differingPositions(before, after).map((at) => [before[at], after[at]] as Replacement),
  ),
);

/** The parts are compared by value, and only for actions that were analysed again. */
export function aspect(partOf: (action: AnalyzedAction) => unknown): Aspect {
  const latest = new WeakMap<Roster, { actions: readonly AnalyzedAction[]; version: object }>();
  return perSnapshot(({ roster, allActions: actions }) => {
    const before = latest.get(roster);
    const isSame = ([was, is]: Replacement): boolean => isDeepStrictEqual(partOf(was), partOf(is));
    const version = before && replacements(before.actions)(actions).every(isSame) ? before.version : {};
    latest.set(roster, { actions, version });
    return version;
  });
}

/** All but what the queries select: configs, refs, and the tables that each action reads and writes. */
export const outline = aspect(({ compiled, job, resolution }) => [
  { ...compiled, sql: undefined },
  [job.dependencies, job.reads, job.writes],
  resolution.writes.map(({ table, how, object }) => [table, how, object]),
]);

/** Once for each version. `compute` may look only at the aspect, and must give no action back. */
export function per<T>(versionOf: Aspect, compute: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const values = new WeakMap<object, T>();
  return (snapshot) => getOrCreate(values, versionOf(snapshot), () => compute(snapshot));
}

const aspects = new WeakMap<object, Aspect>();

/** Marks a question that looks only at the aspect, so that the linter need not ask it after every edit. */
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
