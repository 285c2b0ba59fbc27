// What a table's path means: a CTE, a temporary table, or a permanent table with what earlier statements did to it.
import type { Path } from "../../sql/tree";
import { getOrCreate } from "../../text/maps";
import { UNKNOWN_SCHEMA, type CatalogTable, type TableSchema } from "../catalog";
import { NO_TABLE, type Context } from "../context";
import type { Budget } from "../limits";
import { rowOf, storedTable } from "../model/fields";
import { joinRows, keyOf, Row, unknownRelation, type Entry, type Relation } from "../model/row";
import { isEmpty, NOTHING, passThrough, shapeOf, type Stored, type Value } from "../model/value";
import type { TableState } from "../pass";
import { schemaOf } from "../report/schema";
import { SYNTAX_ERROR_HERE } from "./expression";
import type { Scope } from "./scope";

export interface TableRelation extends Relation {
  /** Present for a permanent table. */
  readonly table?: Stored;
}

/** Listing a column takes as long as this many steps. */
const LISTING_WORK = 8;
const METADATA = /^(INFORMATION_SCHEMA|__TABLES__|__TABLES_SUMMARY__)$/i;

export function readTable(scope: Scope, path: Path): TableRelation {
  const { context } = scope;
  const [first, second] = path.parts;
  if (!first || path.parts.some(({ name }) => name === "")) return unknownRelation(SYNTAX_ERROR_HERE);
  context.suggestAt(first, () => ({ kind: "table", scope }));
  const cte = second ? undefined : scope.relation(first.name);
  if (cte) {
    cte.uses?.push(context.locate(path));
    return cte.relation;
  }
  const temporary = context.state.session.tables.get(temporaryKey(path) ?? "");
  if (temporary) {
    temporary.uses?.push(context.locate(path));
    return temporaryRelation(temporary);
  }
  // The caller of a procedure may make the temporary tables that it reads.
  if (temporaryKey(path) && (second || !context.state.executes))
    return unknownRelation("The temporary table is made elsewhere.");
  const table = catalogTable(context, path);
  const mayExist = second || table.schema.columns.length > 0 || "dataset" in context.state.session.defaults;
  if (!mayExist && !context.pass.hasUnknownSql && !context.state.connection) context.meanings?.strangeTables.add(path);
  const isMetadata = path.parts.some(({ name }) => METADATA.test(name));
  context.read(table.id, context.state.connection ? "federated" : isMetadata ? "metadata" : "table", path);
  return permanentRelation(context, table);
}

/** The key under which a path would name a temporary table. */
export function temporaryKey({ parts }: Path): string | undefined {
  const [first, second] = parts;
  if (parts.length === 1) return first && keyOf(first.name);
  return parts.length === 2 && first?.name.toUpperCase() === "_SESSION" ? second && keyOf(second.name) : undefined;
}

export function catalogTable(context: Context, path: Path, needsColumns = true): CatalogTable {
  const names = path.parts.map(({ name }) => name);
  if (names.includes("")) return { id: NO_TABLE, schema: UNKNOWN_SCHEMA };
  const { connection, session } = context.state;
  if (connection) return { id: `${connection}/${names.join(".")}`, schema: UNKNOWN_SCHEMA };
  const { catalog } = context.pass;
  const qualified = session.qualify(names);
  return needsColumns || !catalog.tableId
    ? catalog.table(qualified)
    : { id: catalog.tableId(qualified), schema: UNKNOWN_SCHEMA };
}

export function temporaryRelation({ row, influence, columnsMayDiffer }: TableState): Relation {
  return {
    row: columnsMayDiffer ? joinRows([row, unknownRelation("Its columns may have changed.").row]) : row,
    influence,
  };
}

export function permanentRelation(context: Context, catalogued: CatalogTable): TableRelation {
  const { pass } = context;
  const { id } = catalogued;
  const state = pass.written.get(id);
  // The action's own table is never taken from the catalog, whose entry for it is this very result.
  const outside = id === pass.self ? pass.ownSchema : catalogued.schema;
  if (id === pass.self && !state?.defined) pass.lackedOwnSchema = true;
  const schema = state ? getOrCreate(pass.schemas, state, () => currentSchema(state, outside, pass.budget)) : outside;
  let table = pass.stored.get(id);
  if (table?.fields !== schema) pass.stored.set(id, (table = storedTable(id, schema)));
  const row = rowOf(table);
  return {
    row: state?.defined && id === context.state.destination ? asRewritten(row, state.row) : row,
    influence: NOTHING,
    table,
  };
}

function currentSchema(state: TableState, outside: TableSchema, budget: Budget): TableSchema {
  // Every statement that changes the table has its columns listed anew.
  budget.spend(state.row.entries.length * LISTING_WORK);
  if (state.defined) return schemaOf(state.row, state.columnsMayDiffer);
  const listed = new Set(outside.columns.map(({ name }) => keyOf(name)));
  const added = schemaOf(state.row, true).columns.filter(({ name }) => !listed.has(keyOf(name)));
  if (state.columnsMayDiffer) return { columns: added, open: true };
  return outside.open ? { columns: [...outside.columns, ...added], open: true } : outside;
}

/** When a statement rewrites a table from its own columns, their values still come from where the action got them. */
function asRewritten(stored: Row, written: Row): Row {
  const earlier = (entry: Entry): Value | undefined => {
    if (entry.kind === "column") return written.find(entry.key)[0]?.value;
    return written.stars.length === 1 ? written.stars[0]?.of : undefined;
  };
  return stored.mapValues((value, entry) => {
    const source = earlier(entry);
    return source && !isEmpty(source) ? { ...passThrough([source, value], shapeOf(value)), split: true } : value;
  });
}
