// Where a column gets its name from: the way back that `NameWalk` goes forward.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, findColumn, joinPath, sameName } from "../graph/column-path";
import { edgesInto } from "../graph/edges";
import { outputsOf } from "../graph/job-index";
import type { ColumnEdge, ColumnRef } from "../graph/model";
import type { TableSchema } from "../resolve/catalog";
import type { ColumnSymbol } from "../resolve/detail";
import type { ConfigColumnTarget, NameTarget } from "./cursor";

/** A table's column, or a symbol of one action's SQL. */
export type NamedColumn = ColumnRef | { readonly action: AnalyzedAction; readonly symbol: ColumnSymbol };

/** What the name under the cursor stands for: in an incremental table, once for each run. */
export function columnsOfTarget(target: NameTarget | ConfigColumnTarget): NamedColumn[] {
  if (target.kind === "config_column") return [target.column];
  return target.uses.flatMap(({ symbols, uncertain }) =>
    (uncertain ? symbols : symbols.slice(0, 1)).map((symbol) => ({ action: target.action, symbol })),
  );
}

/** The column itself, then each that it is named after, up to an alias or a table that the project does not write. */
export function nameAncestry(snapshot: Snapshot, start: NamedColumn): NamedColumn[] {
  const ancestry = new Map<string, NamedColumn>();
  for (let next: NamedColumn | undefined = start; next; next = namedAfter(snapshot, next)) {
    if ("symbol" in next && next.symbol.kind === "table")
      next = { table: next.symbol.table, column: next.symbol.column };
    const key = "symbol" in next ? symbolKey(next.action, next.symbol) : columnKey(next);
    if (ancestry.has(key)) break;
    ancestry.set(key, next);
  }
  return [...ancestry.values()];
}

/** The same for a symbol however often its action's detail is computed. */
export function symbolKey(action: AnalyzedAction, symbol: ColumnSymbol): string {
  if (symbol.kind === "table") return columnKey(symbol);
  return [action.id, symbol.item.piece, symbol.item.start, symbol.item.end, symbol.name.toLowerCase()].join("\n");
}

export function lastStep(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}

/** Whether the table's schema lists the column or field. */
export function isKnown(snapshot: Snapshot, { table, column }: ColumnRef): boolean {
  let level: TableSchema | undefined = snapshot.schemaOf(table);
  return column.split(".").every((step) => {
    const found = level?.columns.find(({ name }) => sameName(name, step));
    level = found?.fields;
    return found !== undefined;
  });
}

/** Lineage that is stated or imported tells where a value comes from, but not how the column gets its name. */
export function sqlEdgesInto(snapshot: Snapshot, { table, column }: ColumnRef): ColumnEdge[] {
  return snapshot.graph.outputsInto(table).flatMap(({ job: { id } }) => {
    const job = snapshot.action(id)?.job;
    const output = job && outputsOf(job).find((each) => each.table === table);
    return output ? edgesInto(job, output, column) : [];
  });
}

function namedAfter(snapshot: Snapshot, named: NamedColumn): NamedColumn | undefined {
  if (!("symbol" in named)) return namerOf(snapshot, named);
  const symbol = named.symbol.kind === "local" ? named.symbol.namedAfter : undefined;
  return symbol && { action: named.action, symbol };
}

function namerOf(snapshot: Snapshot, { table, column }: ColumnRef): NamedColumn | undefined {
  const isItself = (other: ColumnRef): boolean => other.table === table && sameName(other.column, column);
  for (const { job } of snapshot.graph.outputsInto(table)) {
    const action = snapshot.action(job.id);
    const listed = action && snapshot.detailOf(action).columns.find(isItself);
    const symbol = listed?.symbols.find((each) => each.kind === "local" || !isItself(each));
    if (action && symbol) return { action, symbol };
    if (listed && job.id === table) return undefined;
  }
  // It is behind an open star, or in a struct that is passed on whole.
  const below = findColumn(snapshot.graph.columnsOf(table), column)?.rest ?? "";
  const sources = sqlEdgesInto(snapshot, { table, column }).flatMap(({ from, possible }): ColumnRef[] => {
    if (possible || from.type !== "DIRECT") return [];
    if (from.subtype === "IDENTITY") return [{ table: from.table, column: from.column }];
    const field = { table: from.table, column: joinPath(from.column, below) };
    return below && isKnown(snapshot, field) ? [field] : [];
  });
  return sources.find((source) => !isItself(source) && sameName(lastStep(source.column), lastStep(column)));
}
