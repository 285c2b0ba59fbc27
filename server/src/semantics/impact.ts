// A trace seen by pipeline: the actions to run again, and those that cannot be ruled out.
import { closest } from "fastest-levenshtein";
import { findColumn, sameName, topLevelName } from "../graph/column-path";
import type { Node } from "../graph/links";
import { trace, type Direction, type Trace } from "./trace";
import { UserError } from "../text/errors";
import { sortedUnique } from "../text/order";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { nodesNamed, suggestAction } from "./selectors";
import type { Snapshot } from "../analysis/snapshot";

const MAX_SUGGESTED = 5;

export interface Impact extends Trace {
  /** Those that run, so no declarations or unit tests. */
  readonly actions: readonly AnalyzedAction[];
  /** Jobs that break if a traced column goes, although its values have no part in what they make. */
  readonly namedBy: readonly string[];
  /** Actions that could read or write anything, since their SQL is not all known. */
  readonly unseen: readonly { readonly action: string; readonly reason: string }[];
}

export function impactOf(snapshot: Snapshot, target: Node, direction: Direction, maxDepth = Infinity): Impact {
  const { graph } = snapshot;
  const found = trace(graph, [target], direction, { maxDepth, declared: target.column === undefined });
  const reached = new Set([
    target.table,
    ...found.sure.map(({ table }) => table),
    ...found.links.map(({ job }) => job),
  ]);
  const listed = new Set([...reached, ...found.possible.map(({ table }) => table)]);

  const traced = direction === "upstream" ? [] : [target, ...found.sure.filter(({ depth }) => depth < maxDepth)];
  const namers = traced.flatMap(({ table, column }) => (column ? graph.jobsNaming({ table, column }) : []));
  const unseen = snapshot.actions.flatMap(({ id, job }) => {
    const gap = job.gaps.find(({ reason }) => reason !== "unsupported");
    return gap && !listed.has(id) ? { action: id, reason: gap.message } : [];
  });
  return {
    ...found,
    actions: snapshot.actions.filter(
      ({ id, compiled }) => reached.has(id) && !["declaration", "test"].includes(compiled.type),
    ),
    namedBy: sortedUnique(namers.map(({ id }) => id).filter((id) => !reached.has(id))),
    unseen,
  };
}

/** An action or `action.column`. Where it reads both ways, it is the action. */
export function findTarget(snapshot: Snapshot, written: string): Node {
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
    suggestTables(snapshot, written) ?? parts.map((part) => suggestAction(snapshot, part)).find(Boolean) ?? "";
  throw new UserError(`"${written}" names no action or table of the project.${suggestion}`);
}

/** For a column that is written without its table. */
function suggestTables({ actions }: Snapshot, column: string): string | undefined {
  const targets = actions
    .filter(({ compiled, schema }) => !compiled.parent && schema.columns.some(({ name }) => sameName(name, column)))
    .map(({ compiled }) => `${compiled.refTarget.name}.${column}`);
  const more = targets.length > MAX_SUGGESTED ? ", ..." : ".";
  return targets.length > 0
    ? ` Name a column with its table: ${targets.slice(0, MAX_SUGGESTED).join(", ")}${more}`
    : undefined;
}

function spelling({ graph }: Snapshot, table: string, column: string): string {
  const columns = graph.columnsOf(table);
  const found = findColumn(columns, column);
  if (found) return [found.path, found.rest].filter(Boolean).join(".");
  if (graph.knownColumns(table).open) return column;
  const names = columns.map(({ name }) => name);
  const nearest = names.length > 0 ? ` The nearest is "${closest(topLevelName(column), names)}".` : "";
  throw new UserError(`${table} has no column "${column}".${nearest}`);
}
