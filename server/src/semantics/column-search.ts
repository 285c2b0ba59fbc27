// Finds columns throughout the graph, by name or by policy tag.
import type { Snapshot } from "../analysis/snapshot";
import { joinPath, lastPart, pathBelow, sameName, withFields } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { SchemaColumn } from "../resolve/catalog";
import { sortedUnique } from "../text/order";
import { fieldsIn } from "../types/type";
import { isShown } from "./shown-nodes";

/** BigQuery's limit. Types can share their parts, so that a small schema has millions of paths. */
const MAX_PATHS = 10_000;

/** Each after those that it reads. An assertion's rows are only those of another table. */
export function tablesInOrder(snapshot: Snapshot): string[] {
  const own = snapshot.allActionsInOrder.flatMap(({ id, job, compiled }) =>
    job.own && compiled.type !== "assertion" ? id : [],
  );
  return [...new Set([...snapshot.graph.jobs.externalTables(), ...own])].filter((id) => isShown(snapshot, id));
}

/** The dotted paths of a table's columns and fields, as far as its schema, its SQL or its readers show them. */
export function columnPathsOf(snapshot: Snapshot, table: string): string[] {
  const paths = [...withFields(snapshot.graph.columnsOf(table))].map(({ path }) => path);
  const add = (columns: readonly SchemaColumn[], parent: string): void => {
    for (const { name, type } of paths.length < MAX_PATHS ? columns : []) {
      paths.push(joinPath(parent, name));
      add(fieldsIn(type)?.columns ?? [], joinPath(parent, name));
    }
  };
  add(snapshot.schemaOf(table).columns, "");
  const uses = snapshot.graph.jobs.touching(table).flatMap((job) => job.uses.filter((use) => use.table === table));
  const all = [...paths, ...uses.map(({ column }) => column)].filter(Boolean);
  const seen = new Set<string>();
  return all.filter((path) => seen.size < seen.add(path.toLowerCase()).size);
}

/** The keys that the project reads from a JSON column. */
export function jsonKeysOf({ graph }: Snapshot, column: ColumnRef): string[] {
  const own = graph.edgesFrom(column).filter(({ from }) => sameName(from.column, column.column));
  return sortedUnique(own.flatMap(({ from }) => from.keys ?? []));
}

/** Columns, fields and JSON keys, by their own name or their dotted path. A struct stands for its fields. */
export function columnsMatching(snapshot: Snapshot, pattern: RegExp): ColumnRef[] {
  return tablesInOrder(snapshot).flatMap((table) => {
    const paths = columnPathsOf(snapshot, table).flatMap((column) => [
      column,
      ...jsonKeysOf(snapshot, { table, column }).map((key) => joinPath(column, key)),
    ]);
    const found = paths.filter((path) => pattern.test(lastPart(path)) || pattern.test(path));
    const isField = (path: string): boolean => found.some((other) => pathBelow(other, path));
    return found.filter((path) => !isField(path)).map((column) => ({ table, column }));
  });
}

export function taggedColumns(snapshot: Snapshot): ColumnRef[] {
  return tablesInOrder(snapshot).flatMap((table) => {
    const tagged = snapshot.columnNotesOf(table).filter(({ policyTags }) => policyTags.length > 0);
    return sortedUnique(tagged.map(({ path }) => path.join("."))).map((column) => ({ table, column }));
  });
}
