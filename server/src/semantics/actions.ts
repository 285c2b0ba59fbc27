// What several rules ask about the rest of the project.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { definesTable, targetId, type ActionType, type Target } from "../project/action";
import { entryOf } from "../sqlx/values";
import { addTo } from "../text/maps";
import type { Related } from "../rules/diagnostic";
import { shortestPath } from "../graph/cycles";
import { aboutOutline, perOutline } from "./memo";
import { askOf, configOf, placeOfAction } from "../rules/support/places";

export function mayLackActions({ compiled }: Snapshot): boolean {
  return compiled.mayLackActions;
}

export const typeOfAction = aboutOutline((snapshot: Snapshot, id: string): ActionType | undefined => {
  return snapshot.action(id)?.compiled.type;
});

export function dependenciesOf(snapshot: Snapshot, id: string): readonly string[] {
  return snapshot.action(id)?.compiled.dependencies ?? [];
}

/** Whether the one is the other, or depends on it at any distance. */
export function waitsFor(snapshot: Snapshot, id: string, other: string): boolean {
  return shortestPath(id, other, (node) => dependenciesOf(snapshot, node)).length > 0;
}

/** For a related location. Empty when there is no such action. */
export function definitionOf(snapshot: Snapshot, id: string): Related[] {
  const action = snapshot.action(id);
  return action ? [{ ...placeOfAction(action), message: `${id} is defined here.` }] : [];
}

export const idsByName = perOutline(({ actions }) => {
  const ids = new Map<string, string[]>();
  for (const { id, compiled } of actions)
    if (compiled.type !== "test" && !compiled.nested) addTo(ids, compiled.refTarget.name, id);
  return ids;
});

const idsByTable = perOutline(({ actions }) => {
  const ids = new Map<string, string[]>();
  for (const { id, job } of actions) for (const table of new Set([...job.reads, ...job.writes])) addTo(ids, table, id);
  return ids;
});

/** Those that read or write it. Unlike the snapshot's graph, this index outlasts an edit to columns. */
export function actionsTouching(snapshot: Snapshot, table: string): AnalyzedAction[] {
  return (idsByTable(snapshot).get(table) ?? []).flatMap((id) => snapshot.action(id) ?? []);
}

/** Whether a `ref()` with these parts finds the target. */
export function refFinds(written: Target, target: Target): boolean {
  return (
    written.name === target.name &&
    (!written.schema || written.schema === target.schema) &&
    (!written.database || written.database === target.database)
  );
}

export function actionsFoundBy(snapshot: Snapshot, written: Target): AnalyzedAction[] {
  return (idsByName(snapshot).get(written.name) ?? [])
    .flatMap((id) => snapshot.action(id) ?? [])
    .filter(({ compiled }) => refFinds(written, compiled.refTarget));
}

/** The action that defines a table, or would but for a suffix or prefix option. */
export const actionBehind = aboutOutline((snapshot: Snapshot, table: string): string | undefined => {
  if (snapshot.definerOf(table)) return table;
  return actionsFoundBy(snapshot, targetOfTable(table)).find(
    ({ compiled }) => definesTable(compiled) && targetId(compiled.refTarget) === table,
  )?.id;
});

/** The id of a project can itself hold a dot. */
export function targetOfTable(table: string): Target {
  const [name = "", schema, ...database] = table.split(".").reverse();
  return { database: database.reverse().join(".") || undefined, schema, name };
}

/** With `dependOnDependencyAssertions` a ref brings in the source's assertions, which may wait for the reader. */
export function waitsForOwnAssertions(snapshot: Snapshot, reader: AnalyzedAction, source: string): boolean {
  if (!entryOf(configOf(reader, askOf(snapshot)), "dependOnDependencyAssertions")) return false;
  return snapshot.graph.jobs
    .dependentsOf(source)
    .some(({ id }) => snapshot.action(id)?.compiled.type === "assertion" && waitsFor(snapshot, id, reader.id));
}
