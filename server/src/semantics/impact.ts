// A trace seen by pipeline: the actions to run again, and those that cannot be ruled out.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { findColumn, joinPath, lastPart, sameName, topLevelName } from "../graph/column-path";
import { nodeKey, type Node } from "../graph/links";
import { UserError } from "../text/errors";
import { sortedUnique, sortedUniqueBy } from "../text/order";
import { didYouMean, nearest } from "../text/spelling";
import { nearestActionName } from "./actions";
import type { Direction } from "./flow";
import { nodesNamed } from "./selectors";
import type { TraceOptions } from "./trace";
import { trace, type Trace } from "./trace";

const MAX_SUGGESTED = 5;

export interface Impact extends Trace {
  /** Those that run, so no declarations or unit tests. */
  readonly actions: readonly AnalyzedAction[];
  /** Jobs that break if a traced column goes, although its values have no part in what they make. */
  readonly namedBy: readonly string[];
  /** Actions that could read or write anything, since their SQL is not all known. */
  readonly unseen: readonly { readonly action: string; readonly reason: string }[];
}

export function impactOf(
  snapshot: Snapshot,
  start: Node,
  direction: Direction,
  { maxDepth = Infinity, valuesOnly }: TraceOptions = {},
): Impact {
  const { graph } = snapshot;
  const found = trace(snapshot, [start], direction, { maxDepth, valuesOnly, declared: start.column === undefined });
  const reached = new Set([start.table, ...found.sure.map(({ table }) => table), ...found.links.map(({ job }) => job)]);
  const listed = new Set([...reached, ...found.possible.map(({ table }) => table)]);

  const traced =
    direction === "upstream" || valuesOnly ? [] : [start, ...found.sure.filter(({ depth }) => depth < maxDepth)];
  const namers = traced.flatMap(({ table, column }) => (column ? graph.jobsNaming({ table, column }) : []));
  const unseen = snapshot.allActions.flatMap(({ id, job }) => {
    const gap = job.gaps.find(({ reason }) => reason !== "unsupported");
    return gap && !listed.has(id) ? { action: id, reason: gap.message } : [];
  });
  return {
    ...found,
    links: sortedUniqueBy(found.links, ({ from, to, job, edge }) =>
      [nodeKey(to), nodeKey(from), job, edge?.from.subtype].join("\n"),
    ),
    actions: snapshot.actions.filter(
      ({ id, compiled }) => reached.has(id) && !["declaration", "test"].includes(compiled.type),
    ),
    namedBy: sortedUnique(namers.map(({ id }) => id).filter((id) => !reached.has(id))),
    unseen,
  };
}

/** An action or `action.column`. Where it reads both ways, it is the action. */
export function nodeNamed(snapshot: Snapshot, written: string): Node {
  const parts = written.split(".");
  for (let length = parts.length; length > 0; length--) {
    const name = parts.slice(0, length).join(".");
    const [table, ...others] = nodesNamed(snapshot, name);
    if (table === undefined) continue;
    if (others.length > 0) throw new UserError(`"${name}" may be any of ${[table, ...others].join(", ")}. Name one.`);
    return length === parts.length
      ? { table }
      : { table, column: spelling(snapshot, table, parts.slice(length).join(".")) };
  }
  const suggestion =
    suggestTables(snapshot, written) ??
    parts.map((part) => didYouMean(nearestActionName(snapshot, part))).find(Boolean) ??
    "";
  throw new UserError(`"${written}" names no action or table of the project.${suggestion}`);
}

export function actionNamed(snapshot: Snapshot, written: string): AnalyzedAction {
  const { table, column } = nodeNamed(snapshot, written);
  const action = column === undefined ? (snapshot.action(table) ?? snapshot.anyAction(table)) : undefined;
  if (!action)
    throw new UserError(`"${written}" is ${column ? "a column" : "outside the project"}. Name an action, or trace it.`);
  return action;
}

/** For a name that matches nothing: the action and the column that it most likely stands for. */
export function nearestNames(snapshot: Snapshot, written: string): string[] {
  const name = lastPart(written);
  const columns = new Set(snapshot.actions.flatMap(({ schema }) => schema.columns.map((column) => column.name)));
  return [nearestActionName(snapshot, name), nearest(name, columns)].flatMap((found) => found ?? []);
}

/** For a column that is written without its table. */
function suggestTables({ actions }: Snapshot, column: string): string | undefined {
  const names = actions
    .filter(({ compiled, schema }) => !compiled.parent && schema.columns.some(({ name }) => sameName(name, column)))
    .map(({ compiled }) => `${compiled.refTarget.name}.${column}`);
  const more = names.length > MAX_SUGGESTED ? ", ..." : ".";
  return names.length > 0
    ? ` Name a column with its table: ${names.slice(0, MAX_SUGGESTED).join(", ")}${more}`
    : undefined;
}

function spelling({ graph }: Snapshot, table: string, column: string): string {
  const columns = graph.columnsOf(table);
  const found = findColumn(columns, column);
  if (found) return joinPath(found.path, found.rest);
  if (graph.knownColumns(table).open) return column;
  const names = columns.map(({ name }) => name);
  throw new UserError(`${table} has no column "${column}".${didYouMean(nearest(topLevelName(column), names))}`);
}
