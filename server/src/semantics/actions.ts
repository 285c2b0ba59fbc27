// Questions about actions and the dependencies between them.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { canBeReferredTo } from "../analysis/table-names";
import type { Job } from "../graph/model";
import { Waiting } from "../graph/waiting";
import { definesTable, targetId, targetOfTable, type ActionType } from "../project/action";
import type { TableRead, TableWrite } from "../resolve/resolution";
import { entryOf } from "../sqlx/values";
import { getOrCreate } from "../text/maps";
import { nearest } from "../text/spelling";
import { configOf } from "./action-sites";
import { about, aspect, basis, per, roster } from "./aspects";

export function mayLackActions({ compiled }: Snapshot): boolean {
  return compiled.mayLackActions;
}

const types = aspect(({ compiled }) => compiled.type);

export const typeOfAction = about(types, (snapshot: Snapshot, id: string): ActionType | undefined => {
  return snapshot.action(id)?.compiled.type;
});

export function dependenciesOf(snapshot: Snapshot, id: string): readonly string[] {
  return snapshot.action(id)?.compiled.dependencies ?? [];
}

const dependencies = aspect(({ compiled }) => compiled.dependencies);
const waiting = per(dependencies, (snapshot) => new Waiting((id) => dependenciesOf(snapshot, id)));

/** Whether the one is the other, or depends on it at any distance. */
export function waitsFor(snapshot: Snapshot, id: string, other: string): boolean {
  return id === other || waiting(snapshot).waitsFor(id, other);
}

/** The jobs that are actions, of this project or of a linked one. */
export function actionsAmong(snapshot: Snapshot, jobs: readonly Job[]): AnalyzedAction[] {
  return jobs.flatMap(({ id }) => snapshot.anyAction(id) ?? []);
}

/** Those that read or write it. */
export function actionsTouching(snapshot: Snapshot, table: string): AnalyzedAction[] {
  return actionsAmong(snapshot, snapshot.graph.jobs.touching(table));
}

/** Those that put columns into it. */
export function actionsFilling(snapshot: Snapshot, table: string): AnalyzedAction[] {
  return snapshot.graph.outputsInto(table).flatMap(({ job }) => snapshot.anyAction(job.id) ?? []);
}

/** Each place where its SQL reads or writes a table. */
export function tableUsesIn({ resolution }: AnalyzedAction): (TableRead | TableWrite)[] {
  return [...resolution.reads, ...resolution.writes];
}

/** The action that defines a table, or would but for a suffix or prefix option. */
export const actionDefining = about(basis, (snapshot: Snapshot, table: string): string | undefined => {
  if (snapshot.definerOf(table)) return table;
  return snapshot
    .actionsMatching(targetOfTable(table))
    .find(({ compiled }) => definesTable(compiled) && targetId(compiled.refTarget) === table)?.id;
});

/** With `dependOnDependencyAssertions` a ref brings in the source's assertions, which may wait for the reader. */
export function waitsForOwnAssertions(snapshot: Snapshot, reader: AnalyzedAction, source: string): boolean {
  if (!entryOf(configOf(snapshot, reader), "dependOnDependencyAssertions")) return false;
  return snapshot.graph.jobs
    .dependentsOf(source)
    .some(({ id }) => snapshot.action(id)?.compiled.type === "assertion" && waitsFor(snapshot, id, reader.id));
}

const nearestNames = per(roster, ({ actions }) => {
  const names = actions
    .filter(({ compiled }) => canBeReferredTo(compiled))
    .map(({ compiled }) => compiled.refTarget.name);
  const found = new Map<string, string | undefined>();
  return (name: string) => getOrCreate(found, name, () => nearest(name, names));
});

/** The name that a misspelt one most likely stands for. */
export function nearestActionName(snapshot: Snapshot, name: string): string | undefined {
  return nearestNames(snapshot)(name);
}

/** With what is stated of it by hand. A declaration keeps its own, also where a linked project builds its table. */
export function jobOfAction(snapshot: Snapshot, action: AnalyzedAction): Job {
  return (snapshot.anyAction(action.id) === action ? snapshot.graph.jobs.get(action.id) : undefined) ?? action.job;
}
