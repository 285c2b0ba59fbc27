// Finds a column in a schema, whatever its letter case.
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { fieldsIn } from "../types/type";

const byName = memoize((schema: TableSchema) => groupBy(schema.columns, (column) => column.name.toLowerCase()));

export function schemaColumnNamed(schema: TableSchema, name: string): SchemaColumn | undefined {
  return byName(schema).get(name.toLowerCase())?.[0];
}

/** `path` is dotted for a nested field. */
export function schemaColumnAt(table: TableSchema, path: string): SchemaColumn | undefined {
  let schema: TableSchema | undefined = table;
  let found: SchemaColumn | undefined;
  for (const step of path.split(".")) {
    found = schema && schemaColumnNamed(schema, step);
    schema = found && fieldsIn(found.type);
  }
  return found;
}
