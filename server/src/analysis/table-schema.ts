import type { CompiledAction } from "../project/action";
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import type { Resolution } from "../resolve/resolution";
import { UNKNOWN, withoutTypes } from "../types/type";

/**
 * An action's table as its readers see it. The action's SQL has the first word; where that leaves the
 * table open, a schema from outside and the `columns` of its config add to it.
 */
export function tableSchemaOf(action: CompiledAction, resolution: Resolution, outside: TableSchema): TableSchema {
  const own = resolution.schema;
  if (!own.open) return own;

  // A broken file may be about to give the table columns that the saved schema lacks, and its config cannot be checked.
  const broken = action.failure?.reason === "compile" || resolution.gaps.some((gap) => gap.reason === "syntax");
  const documented = broken
    ? []
    : action.config.columns.flatMap(({ path: [name] }) => (name === undefined ? [] : { name, type: UNKNOWN }));
  const open = outside.open || broken;
  const columns = open
    ? distinct([...own.columns, ...(broken ? withoutTypes(outside) : outside).columns, ...documented])
    : distinct([...outside.columns, ...own.columns], own.columns);
  const absent = new Set(own.absent);
  return { ...own, columns: columns.filter(({ name }) => !absent.has(name.toLowerCase())), open };
}

/** The first of each name, in order, unless `preferred` has a column of that name. */
function distinct(columns: readonly SchemaColumn[], preferred: readonly SchemaColumn[] = []): SchemaColumn[] {
  const byName = new Map<string, SchemaColumn>();
  for (const column of columns) {
    if (!byName.has(column.name.toLowerCase())) byName.set(column.name.toLowerCase(), column);
  }
  for (const column of preferred) byName.set(column.name.toLowerCase(), column);
  return [...byName.values()];
}
