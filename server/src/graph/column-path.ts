// Dotted column paths. BigQuery ignores letter case in them.
import { memoize } from "../text/memoize";
import { compareText } from "../text/order";
import type { Column, ColumnRef } from "./model";

export function topLevelName(path: string): string {
  const dot = path.indexOf(".");
  return dot < 0 ? path : path.slice(0, dot);
}

/** Of a column's path or a table's id. */
export function lastPart(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1);
}

export function joinPath(parent: string, child: string): string {
  return parent && child ? `${parent}.${child}` : parent || child;
}

/** What `path` has below `ancestor`: empty when they are the same, undefined when it is not below it. */
export function pathBelow(ancestor: string, path: string): string | undefined {
  if (ancestor === "") return path;
  if (path.length > ancestor.length && path[ancestor.length] !== ".") return undefined;
  return sameName(path.slice(0, ancestor.length), ancestor) ? path.slice(ancestor.length + 1) : undefined;
}

/** By table and then by path, as they are spelt. */
export function compareColumnRefs(a: ColumnRef, b: ColumnRef): number {
  return a.table === b.table ? compareText(a.column, b.column) : compareText(a.table, b.table);
}

/** Whether one is the other or a field of it. */
export function pathsOverlap(a: string, b: string): boolean {
  return pathBelow(a, b) !== undefined || pathBelow(b, a) !== undefined;
}

export function sameName(a: string, b: string): boolean {
  return a === b || a.toLowerCase() === b.toLowerCase();
}

export function columnKey({ table, column }: ColumnRef): string {
  return `${table}\0${column.toLowerCase()}`;
}

export function topLevelKey({ table, column }: ColumnRef): string {
  return columnKey({ table, column: topLevelName(column) });
}

export interface FoundColumn {
  readonly column: Column;
  /** The column's path, as the table spells it. */
  readonly path: string;
  /** The part of the wanted path that lies below the column, inside a struct that is passed on whole. */
  readonly rest: string;
}

const byName = memoize(
  (columns: readonly Column[]) => new Map(columns.map((column) => [column.name.toLowerCase(), column])),
);

export function columnNamed(columns: readonly Column[], name: string): Column | undefined {
  return byName(columns).get(name.toLowerCase());
}

/** The deepest listed column or field on a path. */
export function findColumn(columns: readonly Column[], wanted: string): FoundColumn | undefined {
  let found: FoundColumn | undefined;
  for (let rest = wanted, level = columns; rest !== "";) {
    const name = topLevelName(rest);
    const column = columnNamed(level, name);
    if (!column) break;
    rest = rest.slice(name.length + 1);
    found = { column, path: joinPath(found?.path ?? "", column.name), rest };
    level = column.fields ?? [];
  }
  return found;
}

/** Every column and field, parents first. */
export function* withFields(columns: readonly Column[], parent = ""): Generator<{ column: Column; path: string }> {
  for (const column of columns) {
    const path = joinPath(parent, column.name);
    yield { column, path };
    if (column.fields) yield* withFields(column.fields, path);
  }
}
