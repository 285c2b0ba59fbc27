// Finds columns throughout the graph, by name or by policy tag.
import type { Snapshot } from "../analysis/snapshot";
import { joinPath, lastPart, sameName, withFields } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import { pathsDownTo } from "../text/dotted-path";
import { sortedUnique } from "../text/order";
import { fieldsIn } from "../types/type";
import { isShown } from "./shown-nodes";

/** BigQuery's limit. Types can share their parts, so that a small schema has millions of paths. */
const MAX_PATHS = 10_000;

/** Each after those that it reads. An assertion's rows are only those of another table. */
function tablesInOrder(snapshot: Snapshot): string[] {
  const own = snapshot.allActionsInOrder.flatMap(({ id, job, compiled }) =>
    job.own && compiled.type !== "assertion" ? id : [],
  );
  return [...new Set([...snapshot.graph.jobs.externalTables(), ...own])].filter((id) => isShown(snapshot, id));
}

/** The dotted paths of the columns and fields that a table surely has, parents first. */
export function schemaPathsOf(schema: TableSchema): string[] {
  const paths: string[] = [];
  const add = (columns: readonly SchemaColumn[], parent: string): void => {
    for (const { name, type } of paths.length < MAX_PATHS ? columns.filter((column) => column.name) : []) {
      paths.push(joinPath(parent, name));
      add(fieldsIn(type)?.columns ?? [], joinPath(parent, name));
    }
  };
  add(schema.columns, "");
  return paths;
}

/** Those, and the ones that only its readers show. */
function columnPathsOf(snapshot: Snapshot, table: string): string[] {
  const listed = [...withFields(snapshot.graph.columnsOf(table))].map(({ path }) => path);
  const uses = snapshot.graph.jobs.touching(table).flatMap((job) => job.uses.filter((use) => use.table === table));
  const all = [...listed, ...schemaPathsOf(snapshot.schemaOf(table)), ...uses.map(({ column }) => column)].filter(
    Boolean,
  );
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
    const holders = new Set(found);
    const isField = (path: string): boolean => pathsDownTo(path).some((above) => above !== path && holders.has(above));
    return found.filter((path) => !isField(path)).map((column) => ({ table, column }));
  });
}

export function taggedColumns(snapshot: Snapshot): ColumnRef[] {
  return tablesInOrder(snapshot).flatMap((table) => {
    const tagged = snapshot.columnNotesOf(table).filter(({ policyTags }) => policyTags.length > 0);
    return sortedUnique(tagged.map(({ path }) => path.join("."))).map((column) => ({ table, column }));
  });
}
